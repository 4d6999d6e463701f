using System.Collections;
using System.Reflection;
using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Managers;
using ACE.Server.Network;
using ACE.Server.Network.Sequence;
using ACE.Server.Physics;
using ACE.Server.Physics.Animation;
using ACE.Server.WorldObjects;
using Footfall.Bridge;
using Pk = Footfall.V1.Pk;

namespace Footfall;

/// <summary>One of ACE's players as the bridge sees it.</summary>
internal sealed record AcePlayer(Player Player) : IGamePlayer
{
    /// <summary>Metres a second at run rate 1, of a human on the ground and of any body in a jump.</summary>
    private const float BaseRunSpeed = 4;

    /// <summary>Metres a second squared.</summary>
    private const float Gravity = 9.8f;

    /// <summary>Metres a second: next to nothing.</summary>
    private const float Nudge = 0.001f;

    /// <summary>The bits that portal space changes, and what they are outside it. The client moves before ACE hears that it has arrived.</summary>
    private const PhysicsState PortalSpace = PhysicsState.Hidden | PhysicsState.IgnoreCollisions, Arrived = PhysicsState.ReportCollisions;

    /// <summary>Where a session keeps packets that came early. Null in a fork that has renamed it.</summary>
    private static readonly FieldInfo? EarlyPackets = typeof(NetworkSession).GetField("outOfOrderPackets", BindingFlags.NonPublic | BindingFlags.Instance);

    public ulong Id => Player.Guid.Full;

    public string Name => Player.Name;

    public string Account => Player.Session.Account ?? "";

    public int AccessLevel => (int)Player.Session.AccessLevel;

    public IGameLandblock? Landblock => Player is { CurrentLandblock: { } landblock, PhysicsObj: not null } ? new AceLandblock(landblock) : null;

    public Location Location => ToLocation(Player.Location);

    public Stamps Stamps => new(Stamp(SequenceType.ObjectTeleport), Stamp(SequenceType.ObjectForcePosition));

    /// <summary>Only a charge sets a player's <c>IsMoving</c>. Archers are <c>Attacking</c> too, but have no melee target.</summary>
    public ulong? MeleeTarget => Player.MeleeTarget is { } target && (Player.IsMoving || Player.Attacking) ? target.Guid.Full : null;

    public Swing? Swing =>
        Player.CurrentMotionState is { } motion && (motion.MotionFlags & MotionFlags.StickToObject) != 0 ? new Swing(motion, motion.TargetGuid.Full) : null;

    /// <summary>ACE puts off a session's timeout for every packet, on a network thread.</summary>
    public long? LastPacket => EarlyPackets is null ? null : Player.Session.Network.TimeoutTick;

    public bool AwaitsLostPacket => EarlyPackets?.GetValue(Player.Session.Network) is ICollection { Count: > 0 };

    public bool IsTeleporting => Player.Teleporting;

    public Traits Traits =>
        new((uint)((Body.State & ~PortalSpace) | Arrived), Body.PartArray.GetDataID(), Body.Scale, Pk, Player.IgnoreHouseBarriers);

    public Limits Limits
    {
        get
        {
            // ACE gives 0 for a motion table that has no run. A slow body jumps forward as fast as any.
            var stride = MotionTable.GetRunSpeed(Player.MotionTableId) is > 0 and var own ? own : BaseRunSpeed;
            var runSpeed = Player.GetRunRate() * Math.Max(BaseRunSpeed, stride * Body.Scale);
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
        CancelJump();
        if (Player.CurrentLandblock.Id.Landblock != to.Landblock)
        {
            LandblockManager.RelocateObjectForPhysics(Player, adjacencyMove: true);
        }

        Player.Sequences.GetNextSequence(SequenceType.ObjectForcePosition);
        Player.SendUpdatePosition();
    }

    public void Tell(string line) => ChatPacket.SendServerMessage(Player.Session, line, ChatMessageType.Broadcast);

    public void CancelJump()
    {
        Body.set_current_pos(new ACE.Server.Physics.Common.Position(Player.Location));

        // ACE runs no physics for a body without velocity, so one that has jumped would never land.
        Body.Velocity = new(0, 0, Body.TransientState.HasFlag(TransientStateFlags.OnWalkable) ? 0 : -Nudge);
    }

    private static Location ToLocation(Position at) => new(at.Cell, at.Pos, at.Rotation);

    private ushort Stamp(SequenceType type) => BitConverter.ToUInt16(Player.Sequences.GetCurrentSequence(type));
}
