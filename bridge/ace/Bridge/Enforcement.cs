using Footfall.V1;

namespace Footfall.Bridge;

internal enum Mode
{
    Observe,
    Enforce,
}

/// <summary>What is done about rejects. Admins change the mode while the server runs.</summary>
internal sealed class Enforcement(Settings settings, DataCheck data)
{
    public Mode Mode { get; set; } = settings.Mode;

    /// <summary>On other data than the game's, footfall would reject honest players.</summary>
    public bool IsEnforcing => Mode == Mode.Enforce && data.IsSame;

    /// <summary>The checks whose rejects are now corrected.</summary>
    public IReadOnlyList<Check> Checks => IsEnforcing ? settings.EnforcedChecks : [];

    /// <summary>How long a move waits for a footfall that answers nobody, apart from what is allowed for the work ahead.</summary>
    public double HoldSeconds { get; } = settings.HoldMilliseconds / 1000.0;
}
