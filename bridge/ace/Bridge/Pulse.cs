using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// Tells one player's long search from a slow service. A cheap command overtakes a search,
/// but waits like any other behind a backlog or a stall.
/// </summary>
internal sealed class Pulse(Outbox outbox, double periodSeconds) : IReplyHandler
{
    private double _changedAt;

    /// <summary>Whether the command awaits its reply.</summary>
    public bool IsAwaited { get; private set; }

    /// <summary>Whether it has done so for longer than the period.</summary>
    public bool IsMissed => IsAwaited && HasPeriodPassed;

    private bool HasPeriodPassed => outbox.Now - _changedAt > periodSeconds;

    /// <summary>Sends the command, unless it is awaited or was answered within the period.</summary>
    public void Take()
    {
        if (!IsAwaited && HasPeriodPassed)
        {
            outbox.Send(0, new Command { GetPolicy = new() }, this);
            (IsAwaited, _changedAt) = (true, outbox.Now);
        }
    }

    public void Handle(Reply reply) => (IsAwaited, _changedAt) = (false, outbox.Now);
}
