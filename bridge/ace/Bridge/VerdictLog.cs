using System.Globalization;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>What became of a rejected move.</summary>
internal enum Penalty
{
    None,
    Discarded,
    Corrected,
}

/// <summary>Counts verdicts, logs violations, and keeps the latest for admins.</summary>
internal sealed class VerdictLog(IGame game, Notices notices)
{
    public const int MaxRecent = 200;

    /// <summary>Lines for one player in a <see cref="LogWindow"/>: above a cheating retail client's rate, and no flood.</summary>
    private const int LinesPerWindow = 100;

    /// <summary>In seconds.</summary>
    private const double LogWindow = 60;

    private readonly Dictionary<Verdict, long> _verdicts = [];
    private readonly Queue<(string Player, string Line)> _recent = new();
    private readonly Dictionary<string, int> _linesInWindow = [];
    private double _windowStart;

    /// <summary>Reports that got no verdict: cut off, refused, or sent while footfall was away.</summary>
    public long Unjudged { get; set; }

    /// <summary>Held moves whose verdicts did not come in time.</summary>
    public long Late { get; set; }

    public long Corrections { get; private set; }

    /// <summary>Oldest first.</summary>
    public IEnumerable<(string Player, string Line)> Recent => _recent;

    public long Count(Verdict verdict) => _verdicts.GetValueOrDefault(verdict);

    public void Record(PendingReport report, Judgement judgement, Penalty penalty)
    {
        Corrections += penalty == Penalty.Corrected ? 1 : 0;
        if (judgement.Verdict != Verdict.Reject)
        {
            _verdicts[judgement.Verdict] = Count(judgement.Verdict) + 1;
            return;
        }

        var from = judgement.PutBack is { } putBack ? Location.From(putBack) : report.From;
        Reject(report.Player.Source, judgement.Check.ToString().ToLowerInvariant(), judgement.Reason, from, report.Claim.At, penalty);
    }

    /// <summary>Records a claim that makes no sense, and so has no verdict.</summary>
    public void Invalid(IGamePlayer player, string reason, Location from, Location to, Penalty penalty) => Reject(player, "invalid", reason, from, to, penalty);

    public void Refused(Refusal? refusal)
    {
        Unjudged++;
        notices.Once($"report {refusal?.Reason}", Severity.Warning, $"a report was refused, so it was not judged: {refusal?.Message}");
    }

    private static string OneLine(string text) => string.Concat(text.Select(letter => char.IsControl(letter) ? ' ' : letter));

    private void Reject(IGamePlayer player, string check, string reason, Location from, Location to, Penalty penalty)
    {
        _verdicts[Verdict.Reject] = Count(Verdict.Reject) + 1;
        var name = player.Name;
        var outcome = penalty switch { Penalty.Corrected => "pulled back", Penalty.Discarded => "not applied", _ => "observed" };
        var line = OneLine($"{name} (0x{player.Id:X8}) failed the {check} check, {outcome}: {reason} | from @teleloc {from} | to @teleloc {to}");
        _recent.Enqueue((name, string.Create(CultureInfo.InvariantCulture, $"{DateTime.Now:HH:mm:ss} {line}")));
        if (_recent.Count > MaxRecent)
        {
            _recent.Dequeue();
        }

        Log(name, line, Clock.Now);
    }

    private void Log(string name, string line, double now)
    {
        if (now - _windowStart > LogWindow)
        {
            _linesInWindow.Clear();
            _windowStart = now;
        }

        var lines = _linesInWindow[name] = _linesInWindow.GetValueOrDefault(name) + 1;
        if (lines <= LinesPerWindow)
        {
            game.Log(Severity.Warning, lines < LinesPerWindow ? line : $"{line} | no more of this player's are logged for up to a minute");
        }
    }
}
