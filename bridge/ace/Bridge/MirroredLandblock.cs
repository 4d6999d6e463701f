using System.Numerics;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>One landblock as footfall was last told it. Unless it is loaded there, its reports are answered unknown.</summary>
internal sealed class MirroredLandblock(
    IGameLandblock source,
    Dictionary<(ulong Instance, ulong Id), MirroredObject> everything,
    Outbox outbox,
    Notices notices) : IReplyHandler
{
    /// <summary>Metres a second of the fastest runner.</summary>
    private const float TopSpeed = 18;

    /// <summary>Metres between two honest reports at most: the 2 s that a frozen client catches up in one frame.</summary>
    private const float LongestMove = 2 * TopSpeed;

    /// <summary>Metres from a fixture's origin at which a body can touch it, as at the end of a town gate.</summary>
    private const float FixtureReach = 7;

    /// <summary>Metres from a creature's origin at which a body can stand on it.</summary>
    private const float CreatureReach = 3;

    /// <summary>Metres a second of a running creature.</summary>
    private const float CreatureSpeed = 10;

    /// <summary>Seconds for which a landblock is left out after footfall has refused a part of it.</summary>
    private const double RetryAfter = 10;

    private readonly LandblockKey _key = source.Key;
    private readonly ObjectIndex _fixtures = new();
    private readonly ObjectIndex _creatures = new();
    private readonly List<MirroredObject> _houses = [];

    /// <summary>What the last scan saw, in its order, and what the running one has seen.</summary>
    private List<MirroredObject> _objects = [], _seen = [];
    private bool _knownUnloaded;
    private double _retryAt;
    private double _scannedAt;

    public IGameLandblock Source { get; set; } = source;

    public bool IsLoaded { get; private set; }

    /// <summary>When the game last listed it.</summary>
    public double ListedAt { get; set; }

    /// <summary>When it is next to be scanned.</summary>
    public double TurnAt { get; set; }

    public bool HasHadTurn { get; set; }

    /// <summary>Sends whatever has changed, and returns the number of objects looked at.</summary>
    public int Scan()
    {
        if (!Source.IsPopulated || outbox.Now < _retryAt)
        {
            Unload();
            return 0;
        }

        try
        {
            return Compare();
        }
        catch
        {
            Suspend();
            throw;
        }
    }

    /// <summary>
    /// Sends what has changed near a player's report since the last scan. A client can have met such a change only after
    /// that scan, so no further back than it can have run since, or than it has come since its last report.
    /// </summary>
    public void Prepare(IGamePlayer player, Location from, Location report)
    {
        if (!IsLoaded)
        {
            Scan();
        }

        var place = report.OnMap;
        var sinceScan = (float)(outbox.Now - _scannedAt);
        var run = Math.Max(TopSpeed * sinceScan, Vector2.Distance(from.OnMap, place));
        foreach (var fixture in _fixtures.Near(place, FixtureReach + Math.Min(run, LongestMove)))
        {
            if (fixture.Home == this)
            {
                Refresh(fixture);
            }
        }

        foreach (var creature in _creatures.Near(place, CreatureReach + Math.Min(CreatureSpeed * sinceScan, LongestMove)))
        {
            if (creature.Home == this && creature.Source.Snapshot() is { } snapshot
                && Vector2.DistanceSquared(snapshot.Location.OnMap, place) < CreatureReach * CreatureReach)
            {
                creature.Follow(creature.Source, snapshot);
            }
        }

        foreach (var house in _houses)
        {
            house.CheckGuest(player);
        }
    }

    /// <summary>Sends what has changed about one of its objects.</summary>
    public void Refresh(MirroredObject mirrored)
    {
        if (mirrored.Source.Snapshot() is { } snapshot)
        {
            mirrored.Follow(mirrored.Source, snapshot);
        }
        else
        {
            Remove(mirrored);
        }
    }

    public void Unload()
    {
        if (_knownUnloaded)
        {
            return;
        }

        outbox.Send(_key.Instance, new Command { UnloadLandblock = new() { Landblock = _key.FullId } });
        foreach (var mirrored in _objects.Where(mirrored => mirrored.Home == this))
        {
            Forget(mirrored);
        }

        _objects.Clear();
        ClearIndexes();
        (IsLoaded, _knownUnloaded) = (false, true);
    }

    /// <summary>A missing door or platform would wrong honest players, so a refusal takes the whole landblock out of judging.</summary>
    public void Handle(Reply reply)
    {
        if (reply.Refusal is { } refusal && IsLoaded)
        {
            var name = $"0x{_key.FullId:X8}";
            notices.Once(name, Severity.Warning, $"landblock {name} is not judged, because a part of it was refused: {refusal.Message}");
            Suspend();
        }
    }

    private void Suspend()
    {
        _retryAt = outbox.Now + RetryAfter;
        Unload();
    }

    private int Compare()
    {
        if (!IsLoaded)
        {
            // Objects follow one by one, so that a creature that is refused does not fail the rest.
            outbox.Send(_key.Instance, new Command { LoadLandblock = new() { Landblock = _key.FullId, Replace = true } }, this);
            (IsLoaded, _knownUnloaded) = (true, false);
        }

        _scannedAt = outbox.Now;
        ClearIndexes();
        var (seen, next) = (0, 0);
        try
        {
            foreach (var gameObject in Source.Objects())
            {
                seen++;
                if (gameObject.Snapshot() is { } snapshot && Find(gameObject, snapshot, ref next) is { } mirrored)
                {
                    SendAndIndex(mirrored, gameObject, snapshot);
                }
            }
        }
        finally
        {
            Sweep();
        }

        return seen;
    }

    /// <summary>The game mostly lists its objects in the order of the last scan, so the one after the last found is tried before a look-up.</summary>
    private MirroredObject? Find(IGameObject gameObject, in ObjectSnapshot snapshot, ref int next)
    {
        var id = gameObject.Id;
        if (next < _objects.Count && _objects[next] is var expected && expected.Id == id && expected.Home == this)
        {
            next++;
            return expected;
        }

        if (everything.TryGetValue((_key.Instance, id), out var mirrored))
        {
            next = mirrored.Home == this ? mirrored.Index + 1 : next;
            return mirrored;
        }

        return MirroredObject.IsNeeded(gameObject, snapshot) ? everything[(_key.Instance, id)] = new MirroredObject(_key.Instance, gameObject, outbox) : null;
    }

    /// <summary>Sends an object's changes, and indexes it for <see cref="Prepare"/>.</summary>
    private void SendAndIndex(MirroredObject mirrored, IGameObject gameObject, in ObjectSnapshot snapshot)
    {
        (mirrored.Home, mirrored.Index) = (this, _seen.Count);
        _seen.Add(mirrored);
        if (mirrored.IsDue || !mirrored.Source.Equals(gameObject))
        {
            mirrored.Follow(gameObject, snapshot);
        }

        if (mirrored.IsHouse)
        {
            mirrored.CheckAccess();
            _houses.Add(mirrored);
        }
        else
        {
            (mirrored.IsFixture ? _fixtures : _creatures).Add(mirrored, snapshot.Location.OnMap);
        }
    }

    /// <summary>Drops what the scan did not see.</summary>
    private void Sweep()
    {
        foreach (var mirrored in _objects)
        {
            if (mirrored.Home == this && (mirrored.Index >= _seen.Count || _seen[mirrored.Index] != mirrored))
            {
                Remove(mirrored);
            }
        }

        (_objects, _seen) = (_seen, _objects);
        _seen.Clear();
    }

    private void ClearIndexes()
    {
        _fixtures.Clear();
        _creatures.Clear();
        _houses.Clear();
    }

    private void Remove(MirroredObject mirrored)
    {
        outbox.Send(_key.Instance, new Command { Remove = new() { Id = mirrored.Id } });
        Forget(mirrored);
    }

    private void Forget(MirroredObject mirrored)
    {
        everything.Remove((_key.Instance, mirrored.Id));
        mirrored.Home = null;
    }
}
