using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>A report that awaits its verdict, and the move that may be held back until then.</summary>
internal sealed class PendingReport(ReportProcessor processor, TrackedPlayer player, Claim claim, double arrival, bool isAwaited) : IReplyHandler
{
    private readonly Stamps _serverStamps = player.Stamps;
    private readonly int _declarations = player.Declarations;
    private Action? _apply;
    private bool _jumpIsCancelled;

    public TrackedPlayer Player => player;

    public Claim Claim => claim;

    public double Arrival => arrival;

    /// <summary>Where the game had the player when the report came.</summary>
    public Location From { get; } = player.Source.Location;

    /// <summary>Whether what it claims still needs a verdict to take effect.</summary>
    public bool IsAwaited { get; private set; } = isAwaited;

    /// <summary>Whether footfall has since been told where the player is, which makes the verdict void.</summary>
    public bool IsVoid => player.Declarations != _declarations;

    /// <summary>Whether the client sent it before hearing of a teleport or a correction.</summary>
    public bool IsStale => claim.Stamps != _serverStamps;

    /// <summary>Whether the game has not put the player elsewhere since.</summary>
    private bool IsCurrent => !IsVoid && player.Source.Stamps == _serverStamps;

    /// <summary>Keeps the move, as the action that would make it.</summary>
    public void Hold(Action apply) => _apply = apply;

    /// <summary>Lets a held move happen, unless the player has been moved since.</summary>
    public void Release()
    {
        var apply = _apply;
        (_apply, IsAwaited) = (null, false);
        if (apply is not null && arrival >= player.NewestMove && IsCurrent)
        {
            player.NewestMove = arrival;
            apply();
        }
    }

    /// <summary>Drops a held move, or cancels a jump. False if it is too late for that.</summary>
    public bool Discard()
    {
        var wasHeld = _apply is not null;
        (_apply, IsAwaited) = (null, false);
        CancelJump();
        return wasHeld || _jumpIsCancelled;
    }

    /// <summary>A jump is not held, so the game has already launched its own copy of the body.</summary>
    public void CancelJump()
    {
        if (claim.Kind == ReportKind.Jump && !_jumpIsCancelled && IsCurrent && player.Source.Landblock is not null)
        {
            _jumpIsCancelled = true;
            player.Source.CancelJump();
        }
    }

    public void Handle(Reply reply) => processor.HandleReply(this, reply);
}
