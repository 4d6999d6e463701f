using System.Collections.Concurrent;
using System.Globalization;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// footfall's record, for staff in the game: its answers to their commands, and its alerts. It is asked
/// off the world thread, and staff are told in a later <see cref="Tick"/>.
/// </summary>
internal sealed class StaffRecord(IGame game, FootfallClient client, int leastRank) : IDisposable
{
    /// <summary>As many as fit a chat window.</summary>
    private const uint Rows = 10;

    /// <summary>Seconds between two looks for alerts.</summary>
    private const double AlertPeriod = 2;

    private static readonly TimeSpan Patience = TimeSpan.FromSeconds(5);

    private readonly ConcurrentQueue<Action> _toTell = new();
    private Task _alerts = Task.CompletedTask;
    private double _nextLook;
    private ulong _latestAlert;

    public void Tick(bool isConnected)
    {
        while (_toTell.TryDequeue(out var tell))
        {
            tell();
        }

        if (isConnected && _alerts.IsCompleted && Clock.Now >= _nextLook)
        {
            _nextLook = Clock.Now + AlertPeriod;
            _alerts = Task.Run(FetchAlertsAsync);
        }
    }

    public void Top(Action<string> tell) => Answer(tell, async cancel =>
    {
        var players = (await client.ListPlayersAsync(new() { Limit = Rows }, cancel).ConfigureAwait(false)).Players;
        return players.Select((player, index) => $"{index + 1}. {Standing(player)}").DefaultIfEmpty("The record has no incidents.");
    });

    public void Player(string name, Action<string> tell) => Answer(tell, async cancel =>
    {
        var plain = name.TrimStart('+');
        var found = (await client.ListPlayersAsync(new() { Search = plain, Limit = Rows }, cancel).ConfigureAwait(false)).Players;
        var player = found.Count == 1 ? found[0] : found.Find(one => one.Name.TrimStart('+').Equals(plain, StringComparison.OrdinalIgnoreCase));
        if (player is null)
        {
            return [found.Count == 0 ? $"The record has nobody called {name}." : $"Which of these? {string.Join(", ", found.Select(one => one.Name))}"];
        }

        var latest = await client.ListIncidentsAsync(new() { Player = player.Id, Limit = Rows }, cancel).ConfigureAwait(false);
        return [Standing(player), .. latest.Incidents.Select(Line)];
    });

    public void Dispose() => client.Dispose();

    private static string Standing(RecordedPlayer player) => string.Create(
        CultureInfo.InvariantCulture,
        $"{player.Name} (0x{player.Id:X8}): score {player.Score:F1}, {player.Incidents} incident{(player.Incidents == 1 ? "" : "s")}");

    private static string Line(Incident incident)
    {
        var where = incident.At is { Coordinates.Length: > 0 } ? incident.At.Coordinates : incident.At?.Loc;
        var review = incident.Review != Review.Unspecified ? AdminCommands.Word(incident.Review) : incident.Excused ? "excused" : "open";
        var began = DateTimeOffset.FromUnixTimeSeconds((long)incident.Began).ToLocalTime();
        return string.Create(CultureInfo.InvariantCulture, $"#{incident.Id}, {began:yyyy-MM-dd HH:mm}, at {where}, {review}: {incident.Reason}");
    }

    private void Answer(Action<string> tell, Func<CancellationToken, Task<IEnumerable<string>>> ask) => _ = Task.Run(async () =>
    {
        List<string> lines;
        try
        {
            using var patience = new CancellationTokenSource(Patience);
            lines = [.. await ask(patience.Token).ConfigureAwait(false)];
        }
        catch (Exception error) when (IsOfTheCall(error))
        {
            lines = [$"footfall's record cannot be read: {(error is FootfallException ? error.Message : "there was no answer")}"];
        }

        _toTell.Enqueue(() => lines.ForEach(tell));
    });

    private async Task FetchAlertsAsync()
    {
        try
        {
            using var patience = new CancellationTokenSource(Patience);
            var response = await client.ListAlertsAsync(new() { After = _latestAlert }, patience.Token).ConfigureAwait(false);
            _latestAlert = response.Latest;
            response.Alerts.ForEach(alert => _toTell.Enqueue(() => TellStaff(alert)));
        }
        catch (Exception error) when (IsOfTheCall(error))
        {
            // The link says that footfall is away, and the next look fetches what this one has missed.
        }
    }

    private static bool IsOfTheCall(Exception error) => error is FootfallException or OperationCanceledException or ObjectDisposedException;

    private void TellStaff(string alert)
    {
        game.Log(Severity.Warning, $"alert: {alert}");
        foreach (var player in game.OnlinePlayers().Where(player => player.AccessLevel >= leastRank))
        {
            player.Tell($"[Footfall] {alert}");
        }
    }
}
