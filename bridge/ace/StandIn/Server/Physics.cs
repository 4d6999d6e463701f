using System.Numerics;
using ACE.Entity.Enum;

namespace ACE.Server.Physics.Common
{
    public sealed class ObjCell;

    public sealed class Position(ACE.Entity.Position at)
    {
        public uint ObjCellID = at.Cell;

        public Animation.AFrame Frame = new() { Origin = at.Pos, Orientation = at.Rotation };
    }

    public sealed class WeenieObject
    {
        /// <summary>Metres a second at full power, for a jump of 2 m.</summary>
        public float TakeOff { get; set; } = 6.26f;

        public bool InqJumpVelocity(float extent, out float velocity)
        {
            velocity = TakeOff * MathF.Sqrt(extent);
            return true;
        }
    }
}

namespace ACE.Server.Physics.Animation
{
    public sealed class AFrame
    {
        public Vector3 Origin;

        public Quaternion Orientation;
    }

    public static class MotionTable
    {
        public static Dictionary<uint, float> RunSpeeds { get; } = [];

        public static float GetRunSpeed(uint motionTable) => RunSpeeds.GetValueOrDefault(motionTable);
    }
}

namespace ACE.Server.Physics
{
    [Flags]
    public enum TransientStateFlags { OnWalkable = 2 }

    public sealed class PartArray(uint setup)
    {
        public uint GetDataID() => setup;
    }

    public sealed class PhysicsObj(uint setup)
    {
        private static readonly Common.ObjCell AnyCell = new();

        public Common.ObjCell CurCell;

        public PartArray PartArray = new(setup);

        public Common.Position Position;

        public Common.WeenieObject WeenieObj = new();

        public PhysicsState State = PhysicsState.ReportCollisions;

        public TransientStateFlags TransientState = TransientStateFlags.OnWalkable;

        public float Scale = 1;

        public Vector3 Velocity;

        public void set_current_pos(Common.Position position) => (Position, CurCell) = (position, AnyCell);
    }
}
