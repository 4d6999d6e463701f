using System.Diagnostics;

namespace Footfall.Bridge;

/// <summary>Seconds that never run backwards. They start from Unix time, so they carry on across a restart.</summary>
internal static class Clock
{
    private static readonly double Start = (DateTime.UtcNow - DateTime.UnixEpoch).TotalSeconds;
    private static readonly long Started = Stopwatch.GetTimestamp();

    public static double Now => Start + Stopwatch.GetElapsedTime(Started).TotalSeconds;
}
