using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Entity;
using ACE.Server.Managers;
using ACE.Server.Network;
using ACE.Server.Network.Sequence;
using ACE.Server.Physics;

namespace ACE.Server.WorldObjects;

public class WorldObject(uint guid, uint setup)
{
    public ObjectGuid Guid { get; } = new(guid);

    /// <summary>Virtual, because ACE puts a plus before the names of staff.</summary>
    public virtual string Name => "";

    public PhysicsObj PhysicsObj { get; } = new(setup);

    public Landblock CurrentLandblock { get; internal set; }

    public Position Location { get; set; }

    public uint MotionTableId { get; set; }

    public uint SetupTableId { get; set; } = setup;

    public float? ObjScale { get; set; }

    public bool Visibility { get; init; }

    public SequenceManager Sequences { get; } = new();

    public Position RequestedLocation { get; set; }

    public bool RequestedLocationBroadcast { get; set; }

    public bool Teleporting { get; set; }

    public Motion CurrentMotionState { get; set; } = new();

    public bool IgnoreHouseBarriers { get; set; }

    public PlayerKillerStatus PlayerKillerStatus { get; set; }

    public uint? HouseOwner { get; set; }

    /// <summary>Stands for the network: it is called whenever the client is told its position.</summary>
    public Action PositionSent { get; set; }

    public void SendUpdatePosition(bool adminMove = false) => PositionSent?.Invoke();

    /// <summary>Puts it somewhere, and in that landblock.</summary>
    public void Place(Position at)
    {
        Location = at;
        PhysicsObj.set_current_pos(new Physics.Common.Position(at));
        LandblockManager.RelocateObjectForPhysics(this, adjacencyMove: true);
    }

    public void Destroy()
    {
        CurrentLandblock?.Objects.Remove(this);
        CurrentLandblock = null;
    }
}

public sealed class Door(uint guid, uint setup) : WorldObject(guid, setup);

public sealed class Hook(uint guid, uint setup) : WorldObject(guid, setup);

public sealed class Corpse(uint guid, uint setup) : WorldObject(guid, setup);

public sealed class Storage(uint guid, uint setup) : WorldObject(guid, setup);

public class Creature(uint guid, uint setup) : WorldObject(guid, setup)
{
    public bool IsMoving;

    public Func<float> RunRate { get; set; } = () => 2;

    public float GetRunRate() => RunRate();
}

public sealed class House(uint guid, uint setup) : WorldObject(guid, setup)
{
    public ObjectGuid RootGuid => Guid;

    public House RootHouse => this;

    public bool OpenStatus { get; set; }

    public HashSet<Player> Guests { get; } = [];

    public bool HasPermission(Player player, bool storage = false) => player.Guid.Full == HouseOwner || Guests.Contains(player);
}

public sealed class Player(uint guid, string name) : Creature(guid, setup: 0x02000001)
{
    public Position LastGroundPos;

    public bool Attacking;

    public Creature MeleeTarget;

    public override string Name => name;

    public Session Session { get; set; }

    public void SetRequestedLocation(Position position, bool broadcast) => (RequestedLocation, RequestedLocationBroadcast) = (position, broadcast);

    /// <summary>The physics tick, which believes whatever was requested.</summary>
    public void TakeRequestedStep()
    {
        if (RequestedLocation is not null && !Teleporting)
        {
            Place(RequestedLocation);
            SendUpdatePosition();
        }

        RequestedLocation = null;
    }
}
