using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// Tells players' long searches from a footfall that is slow for everyone, by timing a cheap command. That overtakes
/// a search, but waits like any other behind a backlog or a stall. No verdict's delay counts, since a client can choose it.
/// </summary>
internal sealed class SlownessCheck(Outbox outbox, double periodSeconds) : IReplyHandler
{
    /// <summary>Seconds allowed for each command ahead, and for all. The first is ten times what a report can cost outside a search thread.</summary>
    private const double PerCommand = 0.025, ForAllCommands = 1;

    /// <summary>Seconds that one tick counts for at most, so that a pause of the game's own is not blamed on footfall.</summary>
    private const double LongestTick = 0.02;

    /// <summary>Seconds of prompt answers after which a slow footfall is waited for again.</summary>
    private const double RecoverySeconds = 2;

    private bool _isAwaited;
    private double _sentAt;
    private double _secondsLeft;
    private double _tickedAt;
    private double _missedAt = double.NegativeInfinity;

    /// <summary>footfall has answered a command sent at this time, so an older report that has no verdict is waiting for a search.</summary>
    public double AnsweredUpTo { get; private set; }

    public bool IsSlow => _tickedAt - _missedAt < RecoverySeconds;

    /// <param name="waitingSince">The arrival of the oldest report after <see cref="AnsweredUpTo"/> whose verdict is waited for.</param>
    public void Tick(double? waitingSince)
    {
        var now = outbox.Now;
        _secondsLeft -= Math.Min(now - _tickedAt, LongestTick);
        _tickedAt = now;
        if (_isAwaited)
        {
            _missedAt = _secondsLeft < 0 ? now : _missedAt;
        }
        else if (now - (IsSlow ? _sentAt : waitingSince) > periodSeconds)
        {
            (_isAwaited, _sentAt, _secondsLeft) = (true, now, periodSeconds + Math.Min(PerCommand * outbox.Backlog, ForAllCommands));
            outbox.Send(0, new Command { GetPolicy = new() }, this);
        }
    }

    public void Handle(Reply reply) => (_isAwaited, AnsweredUpTo) = (false, _sentAt);
}
