using System.Globalization;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>The <c>/footfall</c> command.</summary>
internal sealed class AdminCommands(GameBridge bridge, IGame game, string admin)
{
    public const string Usage = "status | mode [observe|enforce] | exempt [add|remove NAME|0xA9B4] | recent [COUNT] [NAME]";

    /// <summary>As many as fit a chat window.</summary>
    private const int DefaultRecent = 10;

    private const string Impermanent = "This lasts until the mod is loaded again; to keep it, edit Settings.json.";

    public static string Word(Enum value) => value.ToString().ToLowerInvariant();

    public IEnumerable<string> Run(string[] words) => words.Select(word => word.ToLowerInvariant()).ToArray() switch
    {
        [] or ["status"] => Status(),
        ["mode"] => [$"Mode: {Word(bridge.Enforcement.Mode)}", .. Hindrance()],
        ["mode", "observe"] => SetMode(Mode.Observe),
        ["mode", "enforce"] => SetMode(Mode.Enforce),
        ["exempt"] => [$"Exempt: {string.Join(", ", bridge.Exemptions.Entries.Prepend("staff"))}"],
        ["exempt", "add", _, ..] => Exempt(string.Join(' ', words[2..])),
        ["exempt", "remove", _, ..] => Unexempt(string.Join(' ', words[2..])),
        ["recent", var first, ..] when int.TryParse(first, NumberStyles.None, CultureInfo.InvariantCulture, out var count) => Recent(count, words[2..]),
        ["recent", ..] => Recent(DefaultRecent, words[1..]),
        _ => [$"Usage: /footfall {Usage}"],
    };

    private IEnumerable<string> Status()
    {
        var (ledger, conversation) = (bridge.Ledger, bridge.Conversation);
        var state = conversation switch
        {
            null => $"not connected ({bridge.Problem ?? "connecting"})",
            { IsJudging: false } => "sending the world",
            { Referee.IsSlow: true } => "judging, but too slowly to hold moves",
            _ => "judging",
        };
        yield return $"footfall at {bridge.Settings.Address}, world {bridge.Settings.World}: {state}";
        yield return string.Join(". ", Hindrance().Prepend($"Mode: {Word(bridge.Enforcement.Mode)}"));
        if (conversation is not null)
        {
            yield return $"Mirrored: {conversation.Mirror.LandblockCount} landblocks, {conversation.Mirror.ObjectCount} objects, "
                + $"{conversation.Roster.Count} players; {conversation.Connection.Backlog} commands unanswered";
        }

        yield return $"Reports: {ledger.Count(Verdict.Accept)} accepted, {ledger.Count(Verdict.Suspect)} suspect, "
            + $"{ledger.Count(Verdict.Reject)} rejected, {ledger.Count(Verdict.Unknown)} unknown, {ledger.Unjudged} unjudged; "
            + $"{ledger.Corrections} corrections, {ledger.Late} late verdicts";
        yield return $"DAT files: {bridge.DataCheck.Finding}";
    }

    private string[] SetMode(Mode mode)
    {
        bridge.Enforcement.Mode = mode;
        return [.. Changed($"set the mode to {Word(mode)}"), .. Hindrance()];
    }

    /// <summary>Why enforce mode enforces nothing, if footfall is there and it does not.</summary>
    private string[] Hindrance() => bridge is { Conversation: not null, Enforcement: { Mode: Mode.Enforce, IsEnforcing: false } }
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
        game.Log(Severity.Info, $"{admin} {what}");
        return [$"You have {what}. {Impermanent}"];
    }

    private IEnumerable<string> Recent(int count, string[] name) => bridge.Ledger.Recent
        .Where(violation => name.Length == 0 || violation.Player.Equals(string.Join(' ', name), StringComparison.OrdinalIgnoreCase))
        .TakeLast(count)
        .Select(violation => violation.Line)
        .DefaultIfEmpty("No violations.");
}
