namespace Footfall.Bridge;

/// <summary>
/// Keeps footfall's landblocks and objects as the game's are, over one connection. The game raises
/// no events, so every landblock is compared in turn with what was last sent.
/// </summary>
internal sealed class Mirror(IGame game, Outbox outbox, Notices notices)
{
    /// <summary>Seconds between two looks at a landblock: less than a door takes to swing, or a player to jump onto something new.</summary>
    private const double ScanPeriod = 0.5;

    /// <summary>Objects after which a tick starts no further landblock. At 60 Hz it keeps the period up to 30,000 objects.</summary>
    private const int ObjectsPerTick = 1_000;

    /// <summary>Unanswered commands at which scanning waits, so that reports never queue behind much.</summary>
    private const int MaxBacklog = 4_000;

    private readonly Dictionary<LandblockKey, MirroredLandblock> _landblocks = [];
    private readonly Dictionary<(ulong Instance, ulong Id), MirroredObject> _objects = [];
    private readonly Queue<MirroredLandblock> _turns = new();
    private double _listedAt;
    private int _unscanned;

    public int LandblockCount => _landblocks.Values.Count(landblock => landblock.IsLoaded);

    public int ObjectCount => _objects.Count;

    /// <summary>Whether every landblock that the game has listed has had its first turn.</summary>
    public bool HasCaughtUp => _listedAt > 0 && _unscanned == 0;

    public void Tick()
    {
        if (outbox.Now - _listedAt >= ScanPeriod)
        {
            ListLandblocks();
        }

        for (var seen = 0; seen < ObjectsPerTick && outbox.Backlog < MaxBacklog && NextTurn() is { } landblock;)
        {
            seen += 1 + landblock.Scan();
        }
    }

    /// <summary>Brings up to date what a report could be judged against: fixtures, house access, creatures close by and the melee target.</summary>
    public void Prepare(IGamePlayer player, IGameLandblock home, Location from, Location to, ulong? target)
    {
        if (target is { } id && _objects.TryGetValue((home.Key.Instance, id), out var mirrored))
        {
            mirrored.Home?.Refresh(mirrored);
        }

        Track(home).Prepare(player, from, to);
        if (to.Landblock != home.Key.Id && _landblocks.TryGetValue(home.Key with { Id = to.Landblock }, out var destination))
        {
            destination.Prepare(player, from, to);
        }
    }

    /// <summary>Takes everything out of footfall.</summary>
    public void Withdraw()
    {
        foreach (var landblock in _landblocks.Values)
        {
            landblock.Unload();
        }
    }

    private MirroredLandblock? NextTurn()
    {
        while (_turns.TryPeek(out var next) && next.TurnAt <= outbox.Now)
        {
            _turns.Dequeue();
            _unscanned -= next.HasHadTurn ? 0 : 1;
            next.HasHadTurn = true;
            if (next.ListedAt >= _listedAt)
            {
                next.TurnAt = outbox.Now + ScanPeriod;
                _turns.Enqueue(next);
                return next;
            }
        }

        return null;
    }

    private void ListLandblocks()
    {
        var loaded = game.LoadedLandblocks().ToList();
        _listedAt = outbox.Now;
        loaded.ForEach(landblock => Track(landblock));
        foreach (var (key, landblock) in _landblocks)
        {
            if (landblock.ListedAt < _listedAt)
            {
                _landblocks.Remove(key);
                landblock.Unload();
            }
        }
    }

    private MirroredLandblock Track(IGameLandblock source)
    {
        if (!_landblocks.TryGetValue(source.Key, out var landblock))
        {
            _landblocks[source.Key] = landblock = new MirroredLandblock(source, _objects, outbox, notices);
            _turns.Enqueue(landblock);
            _unscanned++;
        }

        (landblock.Source, landblock.ListedAt) = (source, _listedAt);
        return landblock;
    }
}
