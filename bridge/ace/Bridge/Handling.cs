namespace Footfall.Bridge;

/// <summary>What the game is to do with a movement message.</summary>
/// <param name="IsDropped">Whether the game's handler must not see it at all.</param>
/// <param name="Held">If set, take the move back after the handler has run, and give it to <see cref="GameBridge.Hold"/>.</param>
internal readonly record struct Handling(bool IsDropped, PendingReport? Held)
{
    public static Handling Pass => default;

    public static Handling Drop => new(IsDropped: true, null);

    public static Handling Hold(PendingReport report) => new(IsDropped: false, report);
}
