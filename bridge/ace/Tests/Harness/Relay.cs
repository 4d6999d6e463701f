using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Text;

namespace Footfall.Tests;

/// <summary>A network between a client and a service, which a test can stall, cut and read.</summary>
internal sealed class Relay : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentDictionary<TcpClient, bool> _clients = new();
    private readonly ConcurrentQueue<string> _requests = new();
    private volatile bool _stalled;

    public Relay(Service service)
    {
        _listener.Start();
        Address = new Uri($"http://{_listener.LocalEndpoint}");
        _ = AcceptAsync(service.Port);
    }

    public Uri Address { get; }

    /// <summary>While set, no bytes pass.</summary>
    public bool IsStalled { get => _stalled; set => _stalled = value; }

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
            await Task.WhenAny(CopyAsync(client, service, _requests), CopyAsync(service, client, record: null));
        }
        finally
        {
            client.Dispose();
            _clients.TryRemove(client, out _);
        }
    }

    private async Task CopyAsync(TcpClient from, TcpClient to, ConcurrentQueue<string>? record)
    {
        var buffer = new byte[1 << 16];
        while (await from.GetStream().ReadAsync(buffer) is > 0 and var count)
        {
            record?.Enqueue(Encoding.Latin1.GetString(buffer, 0, count));
            while (_stalled)
            {
                await Task.Delay(5);
            }

            await to.GetStream().WriteAsync(buffer.AsMemory(0, count));
        }
    }
}
