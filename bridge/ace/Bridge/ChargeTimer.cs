namespace Footfall.Bridge;

/// <summary>Knows whether the game has a client charging at a melee target or stuck to one. Sticking outlasts a quick swing.</summary>
internal sealed class ChargeTimer(IGamePlayer player)
{
    /// <summary>Seconds for which a client sticks to its target from the start of a swing.</summary>
    private const double StickTime = 1;

    private Swing? _swing = player.Swing;
    private ulong _target;
    private double _until = double.NegativeInfinity;
    private double _reportedAt;

    /// <summary>Call more often than a player can swing.</summary>
    public void Poll(double now)
    {
        if (player.Swing is { } swing && !ReferenceEquals(swing.Motion, _swing?.Motion))
        {
            (_swing, _target, _until) = (swing, swing.Target, now + StickTime);
        }

        if (player.MeleeTarget is { } target)
        {
            (_target, _until) = (target, Math.Max(_until, now));
        }
    }

    /// <summary>For a report that arrives now: the target, if the player has charged or stuck since the last. A stall may have held the report up.</summary>
    public ulong? OnReport(double now)
    {
        Poll(now);
        var wasCharging = _until > _reportedAt;
        _reportedAt = now;
        return wasCharging ? _target : null;
    }
}
