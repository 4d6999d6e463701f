using ACE.DatLoader;
using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Entity;
using ACE.Server.Managers;
using ACE.Server.Mods;
using ACE.Server.Network.Sequence;
using ACE.Server.Physics;
using ACE.Server.WorldObjects;
using Footfall.Bridge;
using Kind = Footfall.V1.Kind;
using Pk = Footfall.V1.Pk;

namespace Footfall;

/// <summary>ACE as the bridge sees it.</summary>
internal sealed class AceGame : IGame
{
    public IEnumerable<IGameLandblock> LoadedLandblocks() =>
        LandblockManager.GetLoadedLandblocks().Select(landblock => new AceLandblock(landblock));

    public IEnumerable<IGamePlayer> OnlinePlayers() => PlayerManager.GetAllOnline().Select(player => new AcePlayer(player));

    public IReadOnlyList<string> DataFiles() => [DatManager.PortalDat.FilePath, DatManager.CellDat.FilePath];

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
    public Sighting? Look()
    {
        if (Object.CurrentLandblock is null || Object.PhysicsObj is not { CurCell: not null, PartArray: { } parts } body)
        {
            return null;
        }

        var frame = body.Position.Frame;
        var location = new Location(body.Position.ObjCellID, frame.Origin, frame.Orientation);

        // To clients a house hook looks like the item on it, while its physics object stays the empty hook.
        var (setup, scale) = Object is Hook hook ? (hook.SetupTableId, hook.ObjScale ?? 1) : (parts.GetDataID(), body.Scale);
        return new Sighting(location, (uint)body.State, setup, Math.Abs(scale) < LeastScale ? 1 : scale);
    }

    public bool AdmitsAll() => RootHouse() is not { HouseOwner: not null, OpenStatus: false };

    public bool Admits(IGamePlayer player) => RootHouse()?.HasPermission(((AcePlayer)player).Player) ?? true;

    /// <summary>Null if its landblock is not loaded, when ACE would read it from the database on this thread. A fixed object's guid is 0x7LLLLnnn.</summary>
    private House? RootHouse() =>
        Object is House house && LandblockManager.IsLoaded(new LandblockId((house.RootGuid.Full << 4) | 0xFFFF)) ? house.RootHouse : null;
}

internal sealed record AcePlayer(Player Player) : IGamePlayer
{
    /// <summary>Metres a second, at run rate 1.</summary>
    private const float BaseRunSpeed = 4;

    /// <summary>Metres a second squared.</summary>
    private const float Gravity = 9.8f;

    /// <summary>Metres a second: next to nothing.</summary>
    private const float Nudge = 0.001f;

    /// <summary>The bits that portal space changes, and what they are outside it. The client moves before ACE hears that it has arrived.</summary>
    private const PhysicsState PortalSpace = PhysicsState.Hidden | PhysicsState.IgnoreCollisions, Arrived = PhysicsState.ReportCollisions;

    public ulong Id => Player.Guid.Full;

    public string Name => Player.Name;

    public int AccessLevel => (int)Player.Session.AccessLevel;

    public IGameLandblock? Landblock => Player is { CurrentLandblock: { } landblock, PhysicsObj: not null } ? new AceLandblock(landblock) : null;

    public Location Location => ToLocation(Player.Location);

    public Stamps Stamps => new(Stamp(SequenceType.ObjectTeleport), Stamp(SequenceType.ObjectForcePosition));

    public bool IsCharging => Player.IsMoving || (Player.Attacking && Player.MeleeTarget is not null);

    public bool IsTeleporting => Player.Teleporting;

    public Traits Traits =>
        new((uint)((Body.State & ~PortalSpace) | Arrived), Body.PartArray.GetDataID(), Body.Scale, Pk, Player.IgnoreHouseBarriers);

    public Limits Limits
    {
        get
        {
            // A small body takes short strides, but jumps forward as fast as any.
            var runSpeed = BaseRunSpeed * Player.GetRunRate() * Math.Max(1, Body.Scale);
            Body.WeenieObj.InqJumpVelocity(1, out var takeOff);
            return new Limits(runSpeed, takeOff * takeOff / (2 * Gravity));
        }
    }

    private PhysicsObj Body => Player.PhysicsObj;

    private Pk Pk => Player.PlayerKillerStatus switch
    {
        PlayerKillerStatus.PK => Pk.Killer,
        PlayerKillerStatus.PKLite => Pk.Lite,
        PlayerKillerStatus.Free => Pk.Free,
        _ => Pk.NonKiller,
    };

    public void Correct(Location to)
    {
        var position = new Position(to.Cell, to.Origin, Player.Location.Rotation);
        (Player.RequestedLocation, Player.Location, Player.LastGroundPos) = (null, position, new Position(position));
        Body.set_current_pos(new ACE.Server.Physics.Common.Position(position));

        // ACE runs no physics for a body without velocity, so one that has jumped would never land.
        Body.Velocity = new(0, 0, Body.TransientState.HasFlag(TransientStateFlags.OnWalkable) ? 0 : -Nudge);
        if (Player.CurrentLandblock.Id.Landblock != to.Landblock)
        {
            LandblockManager.RelocateObjectForPhysics(Player, adjacencyMove: true);
        }

        Player.Sequences.GetNextSequence(SequenceType.ObjectForcePosition);
        Player.SendUpdatePosition();
    }

    private static Location ToLocation(Position at) => new(at.Cell, at.Pos, at.Rotation);

    private ushort Stamp(SequenceType type) => BitConverter.ToUInt16(Player.Sequences.GetCurrentSequence(type));
}
