using Footfall.V1;

namespace Footfall.Bridge;

internal enum Mode
{
    Observe,
    Enforce,
}

/// <summary>What is done about rejects. Admins change the mode while the server runs.</summary>
internal sealed class Enforcement(Settings settings)
{
    public Mode Mode { get; set; } = settings.Mode;

    public bool IsEnforcing => Mode == Mode.Enforce;

    /// <summary>The checks whose rejects are now corrected.</summary>
    public IReadOnlyList<Check> Checks => IsEnforcing ? settings.EnforcedChecks : [];

    /// <summary>How long a move waits for its verdict, unless that needs a search.</summary>
    public double HoldSeconds { get; } = settings.HoldMilliseconds / 1000.0;
}
