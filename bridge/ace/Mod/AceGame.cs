using ACE.DatLoader;
using ACE.Entity;
using ACE.Server.Entity;
using ACE.Server.Managers;
using ACE.Server.Mods;
using ACE.Server.WorldObjects;
using Footfall.Bridge;
using Kind = Footfall.V1.Kind;

namespace Footfall;

/// <summary>ACE as the bridge sees it.</summary>
internal sealed class AceGame : IGame
{
    /// <summary>The land cells of a landblock are numbered from 1 to this, and its rooms from <see cref="FirstRoom"/> to <see cref="LastRoom"/>.</summary>
    private const ushort LastLandCell = 0x40, FirstRoom = 0x100, LastRoom = 0xFFFD;

    public IEnumerable<IGameLandblock> LoadedLandblocks() =>
        LandblockManager.GetLoadedLandblocks().Select(landblock => new AceLandblock(landblock));

    public IEnumerable<IGamePlayer> OnlinePlayers() => PlayerManager.GetAllOnline().Select(player => new AcePlayer(player));

    public IReadOnlyList<string> DataFiles() => [.. new[] { DatManager.PortalDat.FilePath, DatManager.CellDat.FilePath }.OfType<string>()];

    /// <summary>Reads only the file's directory. Asking ACE for the cell would load its landblock, and cache an empty room.</summary>
    public bool HasCell(uint cell) => (ushort)cell switch
    {
        >= 1 and <= LastLandCell => DatManager.CellDat.AllFiles.ContainsKey(cell | 0xFFFF),
        >= FirstRoom and <= LastRoom => DatManager.CellDat.AllFiles.ContainsKey(cell),
        _ => false,
    };

    public void Log(Severity severity, string message) => ModManager.Log($"[Footfall] {message}", severity switch
    {
        Severity.Error => ModManager.LogLevel.Error,
        Severity.Warning => ModManager.LogLevel.Warn,
        _ => ModManager.LogLevel.Info,
    });
}

internal sealed class AceLandblock(Landblock landblock) : IGameLandblock
{
    /// <summary>ACE has one copy of the map. A fork that has more gives the landblock's instance or variation here.</summary>
    public LandblockKey Key => new(Instance: 0, landblock.Id.Landblock);

    public bool IsPopulated => landblock.CreateWorldObjectsCompleted;

    public IEnumerable<IGameObject> Objects() =>
        landblock.GetAllWorldObjectsForDiagnostics().Where(found => found is not Player).Select(found => new AceObject(found));
}

internal sealed record AceObject(WorldObject Object) : IGameObject
{
    /// <summary>A smaller scale is not sent to clients, which then take it to be 1.</summary>
    private const float LeastScale = 0.001f;

    public ulong Id => Object.Guid.Full;

    public Kind Kind => Object switch
    {
        Door => Kind.Door,
        Creature => Kind.Creature,
        Corpse => Kind.Corpse,
        Storage => Kind.Storage,
        _ => Kind.Object,
    };

    public bool IsHouse => Object is House;

    public bool IsServerOnly => Object.Visibility;

    public uint MotionTable => Object.MotionTableId;

    /// <summary>Reads the physics object: its fields are what collides, and cost none of the locks that properties take.</summary>
    public ObjectSnapshot? Snapshot()
    {
        if (Object.CurrentLandblock is null || Object.PhysicsObj is not { CurCell: not null, PartArray: { } parts } body)
        {
            return null;
        }

        var frame = body.Position.Frame;
        var location = new Location(body.Position.ObjCellID, frame.Origin, frame.Orientation);

        // To clients a house hook looks like the item on it, while its physics object stays the empty hook.
        var (setup, scale) = Object is Hook hook ? (hook.SetupTableId, hook.ObjScale ?? 1) : (parts.GetDataID(), body.Scale);
        return new ObjectSnapshot(location, (uint)body.State, setup, Math.Abs(scale) < LeastScale ? 1 : scale);
    }

    public bool AdmitsAll() => RootHouse() is not { HouseOwner: not null, OpenStatus: false };

    public bool Admits(IGamePlayer player) => RootHouse()?.HasPermission(((AcePlayer)player).Player) ?? true;

    /// <summary>Null if its landblock is not loaded, when ACE would read it from the database on this thread. A fixed object's guid is 0x7LLLLnnn.</summary>
    private House? RootHouse() =>
        Object is House house && LandblockManager.IsLoaded(new LandblockId((house.RootGuid.Full << 4) | 0xFFFF)) ? house.RootHouse : null;
}
