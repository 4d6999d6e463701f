using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>All that lives as long as one connection. A new one starts from nothing, and so sends everything.</summary>
internal sealed class BridgeSession : IReplyHandler
{
    private readonly Outbox _outbox;
    private readonly Enforcement _enforcement;
    private readonly Notices _notices;
    private bool? _sentEnforcing;
    private bool _hasPolicy;

    public BridgeSession(IGame game, Connection connection, Enforcement enforcement, Exemptions exemptions, VerdictLog verdictLog, Notices notices)
    {
        (_outbox, _enforcement, _notices) = (new Outbox(connection), enforcement, notices);
        Mirror = new Mirror(game, _outbox, notices);
        PlayerTracker = new PlayerTracker(game, _outbox, exemptions, notices);
        ReportProcessor = new ReportProcessor(game, _outbox, Mirror, enforcement, verdictLog);
    }

    public Connection Connection => _outbox.Connection;

    public Mirror Mirror { get; }

    public PlayerTracker PlayerTracker { get; }

    public ReportProcessor ReportProcessor { get; }

    /// <summary>Whether footfall has been given the whole world. Players follow only then, each from where the game has it.</summary>
    public bool IsJudging { get; private set; }

    public void Tick()
    {
        _outbox.Now = Clock.Now;
        try
        {
            _outbox.Deliver();
            FollowMode();
            ReportProcessor.Tick();
            if (IsJudging)
            {
                PlayerTracker.Tick();
            }

            Mirror.Tick();
            if (!IsJudging && _hasPolicy && Mirror.HasCaughtUp)
            {
                SetMirror(finished: true);
                PlayerTracker.Tick();
            }
        }
        finally
        {
            _outbox.Flush();
        }
    }

    public Handling Submit(IGamePlayer source, Claim claim)
    {
        _outbox.Now = Clock.Now;
        var player = PlayerTracker.Track(source);
        try
        {
            return ReportProcessor.Submit(player, claim);
        }
        catch
        {
            player.LoseTrack();
            throw;
        }
    }

    public void Handle(Reply reply)
    {
        if (reply.Policy is { } policy)
        {
            policy.Enforce.Clear();
            policy.Enforce.AddRange(_enforcement.Checks);
            _outbox.Send(0, new Command { SetPolicy = new() { Policy = policy } }, this);
            _hasPolicy = true;
        }
        else if (reply.Refusal is { } refusal)
        {
            _notices.Once("policy", Severity.Error, $"footfall refuses to judge for this server: {refusal.Message}");
        }
    }

    /// <summary>Takes out of footfall all that was put there.</summary>
    public void Withdraw()
    {
        SetMirror(finished: false);
        PlayerTracker.Withdraw();
        Mirror.Withdraw();
        _outbox.Flush();
    }

    /// <summary>Tells footfall which checks to enforce. Its policy is read first, so that its own exemptions are kept.</summary>
    private void FollowMode()
    {
        if (_sentEnforcing != _enforcement.IsEnforcing)
        {
            _sentEnforcing = _enforcement.IsEnforcing;
            _outbox.Send(0, new Command { GetPolicy = new() }, this);
        }
    }

    private void SetMirror(bool finished)
    {
        _outbox.Send(0, new Command { SetMirror = new() { Finished = finished, LoadedOnly = true } }, this);
        IsJudging = finished;
    }
}
