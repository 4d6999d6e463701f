using System.Globalization;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Who gives a command. <c>Tell</c> is for a line that comes later, and is called on the world thread.</summary>
internal sealed record Caller(string Name, int Rank, Action<string> Tell);

/// <summary>The <c>/footfall</c> command.</summary>
internal sealed class AdminCommands(GameBridge bridge, IGame game, Caller caller)
{
    public const string Usage = "status | mode [observe|enforce] | exempt [add|remove NAME|0xA9B4] | recent [COUNT] [NAME] | top | player NAME";

    /// <summary>As many as fit a chat window.</summary>
    private const int DefaultRecent = 10;

    /// <summary>The rank that may give every command.</summary>
    public const int Admin = 5;

    public static string Word(Enum value) => value.ToString().ToLowerInvariant();

    public IEnumerable<string> Run(string[] words) => words.Select(word => word.ToLowerInvariant()).ToArray() switch
    {
        ["top"] when MayReadRecord => Later(() => bridge.StaffRecord.Top(caller.Tell)),
        ["player", _, ..] when MayReadRecord => Later(() => bridge.StaffRecord.Player(string.Join(' ', words[1..]), caller.Tell)),
        _ when caller.Rank < Admin => [MayReadRecord ? "Your rank allows: /footfall top | player NAME" : "Your rank allows no /footfall command."],
        [] or ["status"] => Status(),
        ["mode"] => [$"Mode: {Word(bridge.Enforcement.Mode)}", .. WhyNotEnforcing()],
        ["mode", "observe"] => SetMode(Mode.Observe),
        ["mode", "enforce"] => SetMode(Mode.Enforce),
        ["exempt"] => [$"Exempt: {string.Join(", ", bridge.Exemptions.Entries.Prepend("staff"))}"],
        ["exempt", "add", _, ..] => Exempt(string.Join(' ', words[2..])),
        ["exempt", "remove", _, ..] => Unexempt(string.Join(' ', words[2..])),
        ["recent", var first, ..] when int.TryParse(first, NumberStyles.None, CultureInfo.InvariantCulture, out var count) => Recent(count, words[2..]),
        ["recent", ..] => Recent(DefaultRecent, words[1..]),
        _ => [$"Usage: /footfall {Usage}"],
    };

    private bool MayReadRecord => caller.Rank >= Math.Min(bridge.Settings.RecordLevel, Admin);

    private static string[] Later(Action ask)
    {
        ask();
        return [];
    }

    private IEnumerable<string> Status()
    {
        var (verdictLog, session) = (bridge.VerdictLog, bridge.BridgeSession);
        var state = session switch
        {
            null => $"not connected ({bridge.Problem ?? "connecting"})",
            { IsJudging: false } => "sending the world",
            { ReportProcessor.IsSlow: true } => "judging, but too slowly to hold moves",
            _ => "judging",
        };
        yield return $"footfall at {bridge.Settings.Address}, world {bridge.Settings.World}: {state}";
        yield return string.Join(". ", WhyNotEnforcing().Prepend($"Mode: {Word(bridge.Enforcement.Mode)}"));
        if (session is not null)
        {
            yield return $"Mirrored: {session.Mirror.LandblockCount} landblocks, {session.Mirror.ObjectCount} objects, "
                + $"{session.PlayerTracker.Count} players; {session.Connection.Backlog} commands unanswered";
        }

        yield return $"Reports: {verdictLog.Count(Verdict.Accept)} accepted, {verdictLog.Count(Verdict.Suspect)} suspect, "
            + $"{verdictLog.Count(Verdict.Reject)} rejected, {verdictLog.Count(Verdict.Unknown)} unknown, {verdictLog.Unjudged} unjudged; "
            + $"{verdictLog.Corrections} corrections, {verdictLog.Late} late verdicts";
        yield return $"DAT files: {bridge.DataCheck.Finding}";
    }

    private string[] SetMode(Mode mode)
    {
        bridge.Enforcement.Mode = mode;
        return [.. Changed($"set the mode to {Word(mode)}"), .. WhyNotEnforcing()];
    }

    /// <summary>Why enforce mode enforces nothing, if footfall is there and it does not.</summary>
    private string[] WhyNotEnforcing() => bridge is { BridgeSession: not null, Enforcement: { Mode: Mode.Enforce, IsEnforcing: false } }
        ? ["Nothing is enforced until the DAT files are found to be the same as footfall's."]
        : [];

    private string[] Exempt(string entry)
    {
        if (!Exemptions.IsValid(entry))
        {
            return [$"{entry} is neither a player's name nor a landblock such as 0xA9B4."];
        }

        return bridge.Exemptions.Add(entry) ? Changed($"exempted {entry}") : [$"{entry} is exempt already."];
    }

    private string[] Unexempt(string entry) =>
        bridge.Exemptions.Remove(entry) ? Changed($"ended the exemption of {entry}") : [$"{entry} is not on the list."];

    private string[] Changed(string what)
    {
        game.Log(Severity.Info, $"{caller.Name} {what}");
        return [bridge.SavedChanges.Save() is { } why ? $"You have {what}, but only until the mod is loaded again: {why}" : $"You have {what}."];
    }

    private IEnumerable<string> Recent(int count, string[] name) => bridge.VerdictLog.Recent
        .Where(violation => name.Length == 0 || violation.Player.Equals(string.Join(' ', name), StringComparison.OrdinalIgnoreCase))
        .TakeLast(count)
        .Select(violation => violation.Line)
        .DefaultIfEmpty("No violations.");
}
