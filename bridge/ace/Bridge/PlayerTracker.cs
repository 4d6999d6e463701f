namespace Footfall.Bridge;

/// <summary>The players that footfall knows of, over one connection.</summary>
internal sealed class PlayerTracker(IGame game, Outbox outbox, Exemptions exemptions, Notices notices)
{
    /// <summary>Seconds between two looks at a player who sends nothing. Well within the lag that footfall allows a change of limits.</summary>
    private const double PollPeriod = 0.5;

    /// <summary>Players looked at in a tick. At 60 Hz it keeps the period up to 1,200 players.</summary>
    private const int PlayersPerTick = 40;

    /// <summary>Seconds between two looks at every player's packets and swings. A silence is measured to within this.</summary>
    private const double QuickPollPeriod = 0.2;

    private readonly Dictionary<ulong, TrackedPlayer> _players = [];
    private readonly Queue<TrackedPlayer> _turns = new();
    private readonly List<TrackedPlayer> _heard = [];
    private double _listedAt;
    private double _polledAt;
    private bool _hasListed;

    public int Count => _players.Values.Count(player => player.Instance is not null);

    public void Tick()
    {
        PollAll();
        if (_turns.Count == 0 && outbox.Now - _listedAt >= PollPeriod)
        {
            ListPlayers();
        }

        for (var count = 0; count < PlayersPerTick && _turns.TryDequeue(out var player); count++)
        {
            if (player.Follow() is not null)
            {
                player.FollowLimits();
            }
        }
    }

    public TrackedPlayer Track(IGamePlayer source)
    {
        if (!_players.TryGetValue(source.Id, out var player) || !player.Source.Equals(source))
        {
            player?.Leave();
            _players[source.Id] = player = new TrackedPlayer(source, isNew: _hasListed, outbox, exemptions, notices);
        }

        player.ListedAt = _listedAt;
        return player;
    }

    /// <summary>Takes every player out of footfall.</summary>
    public void Withdraw()
    {
        foreach (var player in _players.Values)
        {
            player.Leave();
        }
    }

    /// <summary>A packet counts as heard one tick after it was seen, when the game has handled the messages that came with it.</summary>
    private void PollAll()
    {
        foreach (var player in _heard)
        {
            player.Silence.OnMessage(outbox.Now);
        }

        _heard.Clear();
        if (outbox.Now - _polledAt < QuickPollPeriod)
        {
            return;
        }

        _polledAt = outbox.Now;
        foreach (var player in _players.Values)
        {
            player.Charge.Poll(_polledAt);
            if (player.PollPackets())
            {
                _heard.Add(player);
            }
        }
    }

    private void ListPlayers()
    {
        _listedAt = outbox.Now;
        foreach (var source in game.OnlinePlayers())
        {
            _turns.Enqueue(Track(source));
        }

        foreach (var (id, player) in _players)
        {
            if (player.ListedAt < _listedAt)
            {
                _players.Remove(id);
                player.Leave();
            }
        }

        _hasListed = true;
    }
}
