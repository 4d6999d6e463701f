using System.Numerics;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>What opens a move state: a flag for each optional 4-byte field and a count of actions, then those fields, then the actions.</summary>
internal readonly ref struct MotionState(Span<byte> payload)
{
    private const int FlagBits = 11, FieldBytes = 4, ActionBytes = 8;

    /// <summary>The flags' positions. Each of the three axes has a command, then a hold key, then a speed.</summary>
    private const int HoldKey = 0, ForwardAxis = 2, SidestepAxis = 5, TurnAxis = 8;

    private const uint RunKey = 2;
    private const uint WalkForward = 0x45000005, RunForward = 0x44000007, WalkBack = 0x45000006;
    private const uint SidestepRight = 0x6500000F, SidestepLeft = 0x65000010, TurnRight = 0x6500000D, TurnLeft = 0x6500000E;

    private readonly Span<byte> _payload = payload;
    private readonly uint _header = payload.Length < sizeof(uint) ? 0 : BitConverter.ToUInt32(payload);

    /// <summary>In bytes. The other members need the payload to be as long.</summary>
    public int Length => Offset(FlagBits) + (ActionBytes * (ushort)(_header >> FlagBits));

    public bool IsFinite => float.IsFinite(Speed(ForwardAxis)) && float.IsFinite(Speed(SidestepAxis)) && float.IsFinite(Speed(TurnAxis));

    public Keys ToKeys()
    {
        var forward = Direction(ForwardAxis, WalkForward, WalkBack) + Direction(ForwardAxis, RunForward, WalkBack);
        var (right, turn) = (Direction(SidestepAxis, SidestepRight, SidestepLeft), Direction(TurnAxis, TurnRight, TurnLeft));
        var runs = (forward != 0 && Runs(ForwardAxis)) || (right != 0 && Runs(SidestepAxis)) || Field(ForwardAxis) == RunForward;
        return new Keys
        {
            Forward = forward > 0,
            Back = forward < 0,
            Right = right > 0,
            Left = right < 0,
            TurnRight = turn > 0,
            TurnLeft = turn < 0,
            Run = forward == 0 && right == 0 ? Field(HoldKey) == RunKey : runs,
        };
    }

    /// <summary>Lowers forward and sidestep speeds above 1, which no key gives. The game runs a killer's body at them, with no report.</summary>
    public void LimitSpeeds()
    {
        foreach (var axis in (ReadOnlySpan<int>)[ForwardAxis, SidestepAxis])
        {
            if (Math.Abs(Speed(axis)) > 1)
            {
                BitConverter.TryWriteBytes(_payload[Offset(axis + 2)..], MathF.CopySign(1, Speed(axis)));
            }
        }
    }

    /// <summary>1, -1, or 0 for neither command. A negative speed reverses a command, as it does in turning by mouse.</summary>
    private int Direction(int axis, uint positive, uint negative) =>
        (Field(axis) == positive ? 1 : Field(axis) == negative ? -1 : 0) * (Speed(axis) < 0 ? -1 : 1);

    private bool Runs(int axis) => (Field(axis + 1) is not 0 and var own ? own : Field(HoldKey)) == RunKey;

    private float Speed(int axis) => BitConverter.UInt32BitsToSingle(Field(axis + 2));

    /// <summary>Zero if it is absent.</summary>
    private uint Field(int flag) => (_header & (1u << flag)) == 0 ? 0 : BitConverter.ToUInt32(_payload[Offset(flag)..]);

    private int Offset(int flag) => sizeof(uint) + (FieldBytes * BitOperations.PopCount(_header & ((1u << flag) - 1)));
}
