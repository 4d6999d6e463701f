using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Footfall.V1;

namespace Footfall.Tests;

/// <summary>A network between a client and a service, which a test can stall, cut and read.</summary>
internal sealed class Relay : IDisposable
{
    /// <summary>The bytes before an HTTP/2 frame's payload, and before a gRPC message.</summary>
    private const int FrameHeader = 9, MessagePrefix = 5;

    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentDictionary<TcpClient, bool> _clients = new();
    private readonly ConcurrentQueue<string> _requests = new();
    private volatile bool _stalled;
    private volatile bool _losesVerdicts;

    public Relay(Service service)
    {
        _listener.Start();
        Address = new Uri($"http://{_listener.LocalEndpoint}");
        _ = AcceptAsync(service.Port);
    }

    public Uri Address { get; }

    /// <summary>While set, no bytes pass.</summary>
    public bool IsStalled { get => _stalled; set => _stalled = value; }

    /// <summary>While set, other replies pass but verdicts do not, as if each needed an endless search.</summary>
    public bool LosesVerdicts { get => _losesVerdicts; set => _losesVerdicts = value; }

    public int OpenConnections => _clients.Count;

    /// <summary>All that clients have sent. .NET does not compress its headers.</summary>
    public string Requests => string.Concat(_requests);

    public void Cut()
    {
        foreach (var client in _clients.Keys)
        {
            client.Dispose();
        }
    }

    public void Dispose()
    {
        _listener.Dispose();
        IsStalled = false;
        Cut();
    }

    private async Task AcceptAsync(int port)
    {
        while (true)
        {
            _ = ServeAsync(await _listener.AcceptTcpClientAsync(), port);
        }
    }

    private async Task ServeAsync(TcpClient client, int port)
    {
        using var service = new TcpClient { NoDelay = true };
        try
        {
            _clients[client] = client.NoDelay = true;
            await service.ConnectAsync(IPAddress.Loopback, port);
            await Task.WhenAny(CopyRequestsAsync(client.GetStream(), service.GetStream()), CopyFramesAsync(service.GetStream(), client.GetStream()));
        }
        finally
        {
            client.Dispose();
            _clients.TryRemove(client, out _);
        }
    }

    private async Task CopyRequestsAsync(Stream from, Stream to)
    {
        var buffer = new byte[1 << 16];
        while (await from.ReadAsync(buffer) is > 0 and var count)
        {
            _requests.Enqueue(Encoding.Latin1.GetString(buffer, 0, count));
            await PassAsync(buffer.AsMemory(0, count), to);
        }
    }

    private async Task CopyFramesAsync(Stream from, Stream to)
    {
        var header = new byte[FrameHeader];
        while (await from.ReadAtLeastAsync(header, FrameHeader, throwOnEndOfStream: false) == FrameHeader)
        {
            var payload = new byte[BinaryPrimitives.ReadUInt32BigEndian(header) >> 8];
            await from.ReadExactlyAsync(payload);
            var isData = header[3] == 0;
            if (!(_losesVerdicts && isData && HasVerdict(payload)))
            {
                await PassAsync((byte[])[.. header, .. payload], to);
            }
        }
    }

    private async Task PassAsync(ReadOnlyMemory<byte> bytes, Stream to)
    {
        while (_stalled)
        {
            await Task.Delay(5);
        }

        await to.WriteAsync(bytes);
    }

    /// <summary>A quiet stream's frames hold whole messages.</summary>
    private static bool HasVerdict(byte[] messages)
    {
        if (messages.Length == 0)
        {
            return false;
        }

        var end = MessagePrefix + BinaryPrimitives.ReadInt32BigEndian(messages.AsSpan(1));
        return Message.Decode<StreamResponse>(messages[MessagePrefix..end]).Replies.Any(reply => reply.Judgement is not null) || HasVerdict(messages[end..]);
    }
}
