using System.Runtime.CompilerServices;
using System.Text;

namespace Footfall.Wire;

/// <summary>How protobuf lays a value out: the low three bits of its tag.</summary>
internal enum WireType
{
    Varint = 0,
    Fixed64 = 1,
    Delimited = 2,
    Fixed32 = 5,
}

/// <summary>How one protobuf type is written and read.</summary>
internal sealed record Codec<T>(WireType Type, Action<Writer, T> Write, Func<Reader, T> Read);

/// <summary>The scalar types.</summary>
internal static class Codecs
{
    public static readonly Codec<bool> Bool = new(WireType.Varint, (w, v) => w.Varint(v ? 1u : 0u), r => r.Varint() != 0);
    public static readonly Codec<uint> UInt32 = new(WireType.Varint, (w, v) => w.Varint(v), r => (uint)r.Varint());
    public static readonly Codec<ulong> UInt64 = new(WireType.Varint, (w, v) => w.Varint(v), r => r.Varint());
    public static readonly Codec<uint> Fixed32 = new(WireType.Fixed32, (w, v) => w.Fixed32(v), r => r.Fixed32());
    public static readonly Codec<ulong> Fixed64 = new(WireType.Fixed64, (w, v) => w.Fixed64(v), r => r.Fixed64());
    public static readonly Codec<byte[]> Bytes = new(WireType.Delimited, (w, v) => w.Bytes(v), r => r.Bytes().ToArray());

    public static readonly Codec<float> Float = new(
        WireType.Fixed32,
        (w, v) => w.Fixed32(BitConverter.SingleToUInt32Bits(v)),
        r => BitConverter.UInt32BitsToSingle(r.Fixed32()));

    public static readonly Codec<double> Double = new(
        WireType.Fixed64,
        (w, v) => w.Fixed64(BitConverter.DoubleToUInt64Bits(v)),
        r => BitConverter.UInt64BitsToDouble(r.Fixed64()));

    public static readonly Codec<string> String = new(
        WireType.Delimited,
        (w, v) => w.Bytes(Encoding.UTF8.GetBytes(v)),
        r => Encoding.UTF8.GetString(r.Bytes()));
}

/// <summary>An enum. A value that a later release has added keeps its number.</summary>
internal static class EnumCodec<T>
    where T : struct, Enum
{
    public static readonly Codec<T> Instance = new(
        WireType.Varint,
        (w, v) => w.Varint((ulong)Unsafe.BitCast<T, int>(v)),
        r => Unsafe.BitCast<int, T>((int)r.Varint()));
}

/// <summary>A message within another.</summary>
internal static class MessageCodec<T>
    where T : Message, new()
{
    public static readonly Codec<T> Instance = new(WireType.Delimited, (w, v) => w.Nested(v), r => r.Nested<T>());
}

/// <summary>The one field of a oneof that is set.</summary>
internal struct OneOf
{
    private int _field;
    private object? _value;

    public readonly object? Get(int field) => field == _field ? _value : null;

    public void Set(int field, object? value)
    {
        if (value is not null || field == _field)
        {
            (_field, _value) = (field, value);
        }
    }
}
