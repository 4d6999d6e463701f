using System.Buffers.Binary;
using System.Numerics;

namespace Footfall.Wire;

/// <summary>Encodes protobuf fields into a growing buffer.</summary>
internal sealed class Writer
{
    private byte[] _buffer = new byte[256];
    private int _length;

    public byte[] ToArray() => _buffer[.._length];

    /// <summary>A field that is left out when it has its type's default value.</summary>
    public void Plain<T>(int field, Codec<T> codec, T value)
    {
        var isDefault = value switch
        {
            // Minus zero equals zero, and yet is not the default.
            float number => BitConverter.SingleToUInt32Bits(number) == 0,
            double number => BitConverter.DoubleToUInt64Bits(number) == 0,
            "" or byte[] { Length: 0 } => true,
            _ => EqualityComparer<T>.Default.Equals(value, default),
        };
        if (!isDefault)
        {
            Tagged(field, codec, value);
        }
    }

    public void Optional<T>(int field, Codec<T> codec, T? value)
        where T : class
    {
        if (value is not null)
        {
            Tagged(field, codec, value);
        }
    }

    public void Optional<T>(int field, Codec<T> codec, T? value)
        where T : struct
    {
        if (value is { } present)
        {
            Tagged(field, codec, present);
        }
    }

    /// <summary>A repeated field. Numbers are packed.</summary>
    public void Repeated<T>(int field, Codec<T> codec, List<T> values)
    {
        if (codec.Type == WireType.Delimited)
        {
            values.ForEach(value => Tagged(field, codec, value));
        }
        else if (values.Count > 0)
        {
            Tag(field, WireType.Delimited);
            var start = _length;
            values.ForEach(value => codec.Write(this, value));
            InsertLength(start);
        }
    }

    public void Varint(ulong value) => PutVarint(Grow(VarintSize(value)), value);

    public void Fixed32(uint value) => BinaryPrimitives.WriteUInt32LittleEndian(Grow(sizeof(uint)), value);

    public void Fixed64(ulong value) => BinaryPrimitives.WriteUInt64LittleEndian(Grow(sizeof(ulong)), value);

    public void Bytes(ReadOnlySpan<byte> bytes)
    {
        Varint((ulong)bytes.Length);
        bytes.CopyTo(Grow(bytes.Length));
    }

    public void Nested(Message message)
    {
        var start = _length;
        message.Write(this);
        InsertLength(start);
    }

    private static int VarintSize(ulong value) => (BitOperations.Log2(value) / 7) + 1;

    private static void PutVarint(Span<byte> room, ulong value)
    {
        for (var i = 0; i < room.Length; i++, value >>= 7)
        {
            room[i] = (byte)(value > 0x7F ? value | 0x80 : value);
        }
    }

    private void Tag(int field, WireType type) => Varint(((ulong)field << 3) | (uint)type);

    private void Tagged<T>(int field, Codec<T> codec, T value)
    {
        Tag(field, codec.Type);
        codec.Write(this, value);
    }

    /// <summary>Puts the length of all that has been written since <paramref name="start"/> in front of it.</summary>
    private void InsertLength(int start)
    {
        var length = _length - start;
        var size = Grow(VarintSize((ulong)length)).Length;
        _buffer.AsSpan(start, length).CopyTo(_buffer.AsSpan(start + size));
        PutVarint(_buffer.AsSpan(start, size), (ulong)length);
    }

    private Span<byte> Grow(int count)
    {
        _length += count;
        if (_length > _buffer.Length)
        {
            Array.Resize(ref _buffer, 2 * _length);
        }

        return _buffer.AsSpan(_length - count, count);
    }
}
