namespace Footfall.Bridge;

/// <summary>Times the gaps in what the world thread hears from one client, so a stall of that thread is a silence too.</summary>
internal sealed class SilenceTimer
{
    /// <summary>Seconds after the end of a silence in which all that arrives was held up by it.</summary>
    private const double Burst = 0.5;

    private double _heardAt = double.NegativeInfinity;
    private double _endedAt = double.NegativeInfinity;
    private double _seconds = double.PositiveInfinity;

    /// <summary>The silence before what was last heard. Null if it began before the timer did.</summary>
    public float? Seconds => double.IsFinite(_seconds) ? (float)_seconds : null;

    public void OnMessage(double now)
    {
        var gap = now - _heardAt;
        if (gap > _seconds || now - _endedAt > Burst)
        {
            (_seconds, _endedAt) = (gap, now);
        }

        _heardAt = now;
    }
}
