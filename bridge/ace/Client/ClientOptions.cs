namespace Footfall;

/// <summary>Where a service is, and how to be let in.</summary>
/// <remarks>Not a record, whose text would show the token.</remarks>
public sealed class ClientOptions
{
    /// <summary>The service or its proxy. An <c>https</c> address uses TLS.</summary>
    public Uri Address { get; init; } = new("http://127.0.0.1:7420");

    /// <summary>The world that every call is about.</summary>
    public string World { get; init; } = "default";

    /// <summary>Sent as <c>authorization: Bearer</c>.</summary>
    public string? Token { get; init; }

    /// <summary>A PEM file of the certificates to trust in place of the system's.</summary>
    public string? CaFile { get; init; }

    /// <summary>Sent as <c>x-footfall-shard</c>, by which a proxy picks a node. Null means the world's name.</summary>
    public string? Shard { get; init; }
}
