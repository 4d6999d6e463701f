using System.Numerics;

namespace ACE.Entity
{
    public sealed class Position(uint cell, Vector3 origin, Quaternion rotation)
    {
        public Position(Position other)
            : this(other.Cell, other.Pos, other.Rotation)
        {
        }

        public uint Cell => cell;

        public Vector3 Pos => origin;

        public Quaternion Rotation => rotation;

        public override string ToString() => $"0x{Cell:X8} {Pos}";
    }

    public readonly record struct ObjectGuid(uint Full);

    public readonly record struct LandblockId(uint Raw)
    {
        public ushort Landblock => (ushort)(Raw >> 16);
    }
}

namespace ACE.Entity.Enum
{
    public enum AccessLevel { Player, Advocate, Sentinel, Envoy, Developer, Admin }

    public enum ChatMessageType : uint { Broadcast }

    [Flags]
    public enum MotionFlags : byte { StickToObject = 1 }

    public enum PlayerKillerStatus : uint { NPK = 0x2, PK = 0x4, Free = 0x20, PKLite = 0x40 }

    [Flags]
    public enum PhysicsState
    {
        Ethereal = 0x4,
        ReportCollisions = 0x8,
        IgnoreCollisions = 0x10,
        Gravity = 0x400,
        Hidden = 0x4000,
        HasPhysicsBSP = 0x10000,
        EdgeSlide = 0x400000,
    }
}
