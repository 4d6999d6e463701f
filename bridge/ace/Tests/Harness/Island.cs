using System.Numerics;
using ACE.Entity.Enum;
using ACE.Server.WorldObjects;
using Footfall.V1;
using Position = ACE.Entity.Position;

namespace Footfall.Tests;

/// <summary>Places and things in footfall's built-in world, and the physics by which test clients move in it.</summary>
internal static class Island
{
    public const uint Village = 0x8080FFFF, Dungeon = 0x0180FFFF;
    public const uint Human = 0x02000001, SmallItem = 0x0200F001, Crate = 0x0200F006;
    public const PhysicsState Walker = PhysicsState.ReportCollisions | PhysicsState.Gravity | PhysicsState.EdgeSlide;

    /// <summary>The vault lies north of this y, and its door is the only way in.</summary>
    public const float VaultDoorY = 110.3f;

    private static readonly Position VaultDoorway = new(0x01800100, new Vector3(60, VaultDoorY, -6), Quaternion.Identity);

    /// <summary>A footfall that knows of no objects, so that a client moved by it passes doors as a cheating one does.</summary>
    private static readonly Lazy<Service> Physics = new(() => new Service());

    /// <summary>The ids of the island's landblocks, and of enough rooms for its village and its dungeon.</summary>
    public static IEnumerable<uint> CellRecords =>
    [
        Dungeon,
        .. from x in Enumerable.Range(0x7F, 3) from y in Enumerable.Range(0x7F, 3) select (uint)((x << 24) | (y << 16) | 0xFFFF),
        .. from landblock in new[] { Village, Dungeon } from room in Enumerable.Range(0x100, 0x100) select (landblock & 0xFFFF0000) | (uint)room,
    ];

    /// <summary>The roads are clear for 70 m in all four directions.</summary>
    public static Position Crossroads => Outdoors(Village, 96, 96);

    public static Position BeforeVault => Step(Standing(VaultDoorway), new Vector3(0, -3, 0));

    public static Door CloseVault()
    {
        var door = new Door(0x70180001, setup: 0x020019FF) { MotionTableId = 0x09000001 };
        door.PhysicsObj.State |= PhysicsState.HasPhysicsBSP;
        door.Place(VaultDoorway);
        return door;
    }

    public static T Put<T>(T thing, Position at)
        where T : WorldObject
    {
        thing.Place(at);
        return thing;
    }

    public static Position Outdoors(uint landblock, float x, float y)
    {
        var ground = Physics.Value.Ask(new Command { QueryGround = new() { Landblock = landblock, X = x, Y = y } }).Ground!;
        return Standing(new Position(ground.Cell, new Vector3(x, y, ground.Height), Quaternion.Identity));
    }

    /// <summary>Where a walk in a straight line ends.</summary>
    public static Position Step(Position from, Vector3 offset)
    {
        var walker = new GameObject { Id = 1, Setup = Human, Kind = Kind.Player, State = (uint)Walker };
        var start = Physics.Value.Ask(new Command { QueryPlace = new() { Object = walker, Placement = new() { At = Wire(from.Cell, from.Pos) } } });
        var move = new QueryMove { Object = walker, From = start.Resolution!.Body, To = Wire(from.Cell, from.Pos + offset) };
        var end = Physics.Value.Ask(new Command { QueryMove = move }).Resolution!.Body!;
        return new Position(end.Cell, new Vector3(end.Origin!.X, end.Origin.Y, end.Origin.Z), from.Rotation);
    }

    /// <summary>A human's origin is 5 mm above the floor.</summary>
    private static Position Standing(Position floor) => new(floor.Cell, floor.Pos + new Vector3(0, 0, 0.005f), floor.Rotation);

    private static V1.Position Wire(uint cell, Vector3 at) => new() { Cell = cell, Origin = new() { X = at.X, Y = at.Y, Z = at.Z } };
}
