using System.Buffers.Binary;

namespace Footfall.Wire;

/// <summary>Decodes protobuf fields. Malformed bytes give an <see cref="InvalidDataException"/>.</summary>
internal sealed class Reader(byte[] bytes)
{
    private int _position;
    private int _end = bytes.Length;
    private WireType _type;

    /// <summary>Reads fields up to the end of the current message.</summary>
    public T Fields<T>()
        where T : Message, new()
    {
        var message = new T();
        while (_position < _end)
        {
            var tag = Varint();
            _type = (WireType)(tag & 7);
            if (!message.Read((int)(tag >> 3), this))
            {
                Skip();
            }
        }

        return message;
    }

    public T Nested<T>()
        where T : Message, new()
    {
        var outer = Narrow();
        var message = Fields<T>();
        _end = outer;
        return message;
    }

    public T Single<T>(Codec<T> codec) =>
        _type == codec.Type ? codec.Read(this) : throw new InvalidDataException($"a {codec.Type} field arrived as {_type}");

    /// <summary>Reads one element of a repeated field, or a packed run of them.</summary>
    public void Repeated<T>(Codec<T> codec, List<T> values)
    {
        if (_type != WireType.Delimited || codec.Type == WireType.Delimited)
        {
            values.Add(Single(codec));
            return;
        }

        var outer = Narrow();
        while (_position < _end)
        {
            values.Add(codec.Read(this));
        }

        _end = outer;
    }

    public ulong Varint()
    {
        ulong value = 0;
        for (var shift = 0; shift < 64; shift += 7)
        {
            var next = Take(1)[0];
            value |= (ulong)(next & 0x7F) << shift;
            if (next < 0x80)
            {
                return value;
            }
        }

        throw new InvalidDataException("a number is longer than 64 bits");
    }

    public uint Fixed32() => BinaryPrimitives.ReadUInt32LittleEndian(Take(sizeof(uint)));

    public ulong Fixed64() => BinaryPrimitives.ReadUInt64LittleEndian(Take(sizeof(ulong)));

    public ReadOnlySpan<byte> Bytes() => Take(Varint());

    private void Skip() => _ = _type switch
    {
        WireType.Varint => Varint(),
        WireType.Fixed32 => Fixed32(),
        WireType.Fixed64 => Fixed64(),
        WireType.Delimited => (ulong)Bytes().Length,
        _ => throw new InvalidDataException($"wire type {(int)_type} is not part of proto3"),
    };

    /// <summary>Confines reading to the delimited value that starts here, and returns the former end.</summary>
    private int Narrow()
    {
        var outer = _end;
        var length = Bytes().Length;
        (_end, _position) = (_position, _position - length);
        return outer;
    }

    private ReadOnlySpan<byte> Take(ulong count)
    {
        if (count > (ulong)(_end - _position))
        {
            throw new InvalidDataException("a message is cut off");
        }

        _position += (int)count;
        return bytes.AsSpan(_position - (int)count, (int)count);
    }
}
