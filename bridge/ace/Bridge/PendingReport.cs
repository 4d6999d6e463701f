using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>A report that awaits its verdict, and the move that may be held back until then.</summary>
internal sealed class PendingReport(Referee referee, TrackedPlayer player, Claim claim, double arrival) : IReplyHandler
{
    private readonly Stamps _serverStamps = player.Stamps;
    private Action? _apply;

    public TrackedPlayer Player => player;

    public Claim Claim => claim;

    public double Arrival => arrival;

    /// <summary>Where the game had the player when the report came.</summary>
    public Location From { get; } = player.Source.Location;

    public int Placements { get; } = player.Placements;

    public bool IsHeld => _apply is not null;

    /// <summary>Whether the client sent it before hearing of a teleport or a correction.</summary>
    public bool IsStale => claim.Stamps != _serverStamps;

    /// <summary>Keeps the move, as the action that would make it.</summary>
    public void Hold(Action apply) => _apply = apply;

    /// <summary>Lets a held move happen, unless the game has put the player elsewhere since.</summary>
    public void Release()
    {
        var apply = _apply;
        _apply = null;
        if (apply is not null && player.Source.Stamps == _serverStamps)
        {
            apply();
        }
    }

    public void Discard() => _apply = null;

    public void Handle(Reply reply) => referee.Settle(this, reply);
}
