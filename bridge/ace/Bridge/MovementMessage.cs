using System.Numerics;
using System.Runtime.InteropServices;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Reads the game's three movement messages. Like the game, it assumes a little-endian machine.</summary>
internal static class MovementMessage
{
    /// <summary>A position (cell, x y z, w x y z) and four stamps.</summary>
    private const int PlaceBytes = 40;

    /// <summary>A jump's extent and velocity, which come before its position.</summary>
    private const int JumpBytes = 16;

    /// <summary>The claim in what follows a game action's opcode, or null if that is cut off.</summary>
    public static Claim? Parse(ReportKind kind, Span<byte> payload, IGamePlayer sender)
    {
        var (isJump, isMoveState) = (kind == ReportKind.Jump, kind == ReportKind.MoveState);
        var motion = new MotionState(isMoveState ? payload : default);
        var start = isJump ? JumpBytes : isMoveState ? motion.Length : 0;
        if (payload.Length < start + PlaceBytes + (isJump ? 0 : 1))
        {
            // The game reads no position from a jump, and so carries out one that has none.
            return isJump && payload.Length >= JumpBytes ? Jump(payload, sender.Location, sender.Stamps) : null;
        }

        var place = payload[start..];
        var floats = MemoryMarshal.Cast<byte, float>(place[4..32]);
        var rotation = new Quaternion(floats[4], floats[5], floats[6], floats[3]);
        var at = new Location(BitConverter.ToUInt32(place), new Vector3(floats), rotation);
        var stamps = new Stamps(Teleport: BitConverter.ToUInt16(place[36..]), Force: BitConverter.ToUInt16(place[38..]));
        return kind switch
        {
            ReportKind.Jump => Jump(payload, at, stamps),
            ReportKind.MoveState => new Claim(kind, at, stamps, Contact: (place[PlaceBytes] & 1) != 0, default, motion.ToKeys(), at.IsFinite && motion.IsFinite),
            _ => new Claim(kind, at, stamps, Contact: place[PlaceBytes] != 0, default, Keys: null, at.IsFinite),
        };
    }

    private static Claim Jump(ReadOnlySpan<byte> payload, Location at, Stamps stamps)
    {
        var (extent, velocity) = (BitConverter.ToSingle(payload), MemoryMarshal.Read<Vector3>(payload[4..]));
        var isFinite = at.IsFinite && float.IsFinite(extent) && float.IsFinite(velocity.LengthSquared());
        return new Claim(ReportKind.Jump, at, stamps, Contact: false, velocity, Keys: null, isFinite);
    }
}
