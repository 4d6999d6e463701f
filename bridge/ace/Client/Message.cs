using Footfall.Wire;

namespace Footfall;

/// <summary>A protobuf message of footfall's API.</summary>
public abstract class Message
{
    private protected Message()
    {
    }

    /// <summary>Decodes a message. Fields that a later release has added are skipped.</summary>
    /// <exception cref="InvalidDataException">The bytes are not such a message.</exception>
    public static T Decode<T>(byte[] bytes)
        where T : Message, new() => new Reader(bytes).Fields<T>();

    /// <summary>Encodes the message.</summary>
    public byte[] Encode()
    {
        var writer = new Writer();
        Write(writer);
        return writer.ToArray();
    }

    internal virtual void Write(Writer writer)
    {
    }

    /// <summary>Reads one field's value, or returns false if the field is unknown.</summary>
    internal virtual bool Read(int field, Reader reader) => false;
}
