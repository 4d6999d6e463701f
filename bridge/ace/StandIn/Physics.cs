using System.Numerics;
using ACE.Entity.Enum;

namespace ACE.Server.Physics.Common
{
    public sealed record AFrame(Vector3 Origin, Quaternion Orientation);

    public sealed class Position(ACE.Entity.Position at)
    {
        public uint ObjCellID { get; } = at.Cell;

        public AFrame Frame { get; } = new(at.Pos, at.Rotation);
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
        public object CurCell { get; set; }

        public PartArray PartArray { get; set; } = new(setup);

        public Common.Position Position { get; private set; }

        public Common.WeenieObject WeenieObj { get; } = new();

        public PhysicsState State { get; set; } = PhysicsState.ReportCollisions;

        public TransientStateFlags TransientState { get; set; } = TransientStateFlags.OnWalkable;

        public float Scale { get; set; } = 1;

        public Vector3 Velocity { get; set; }

        public void set_current_pos(Common.Position position) => (Position, CurCell) = (position, position);
    }
}
