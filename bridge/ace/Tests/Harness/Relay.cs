using System.Buffers.Binary;
using System.Collections.Concurrent;
using System.Net;
using System.Net.Sockets;
using System.Text;
using Footfall.V1;

namespace Footfall.Tests;

/// <summary>A network between a client and a service. A test can stall it, cut it, read its commands, and change or delay their replies.</summary>
internal sealed class Relay : IDisposable
{
    /// <summary>The bytes before an HTTP/2 client's first frame, before a frame's payload, and before a gRPC message.</summary>
    private const int Preface = 24, FrameHeader = 9, MessagePrefix = 5;

    private const byte DataFrame = 0, HeadersFrame = 1, WindowUpdateFrame = 8;

    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentDictionary<TcpClient, bool> _clients = new();
    private readonly ConcurrentQueue<string> _headers = new();
    private readonly ConcurrentQueue<Command> _commands = new();
    private readonly ConcurrentQueue<Func<Task>> _delayed = new();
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

    /// <summary>Gives the reply that the client gets in place of the service's, or null to keep that.</summary>
    public Func<Command, Reply?> Answer { get; set; } = _ => null;

    /// <summary>The commands whose replies wait for <see cref="EndDelay"/> while others pass, as they do behind a search.</summary>
    public Func<Command, bool> Delays { get; set; } = _ => false;

    /// <summary>How long each report keeps all later replies waiting, as the work does that is done outside a search thread.</summary>
    public TimeSpan ReportCost { get; set; }

    public int OpenConnections => _clients.Count;

    /// <summary>The headers of all calls. .NET does not compress them.</summary>
    public string Headers => string.Concat(_headers);

    /// <summary>All that clients have sent on streams.</summary>
    public IEnumerable<Command> Commands => _commands;

    public void EndDelay()
    {
        Delays = _ => false;
        while (_delayed.TryDequeue(out var send))
        {
            send().Wait();
        }
    }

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

    private static async Task<byte[]> ReadFrameAsync(Stream from)
    {
        var frame = new byte[FrameHeader];
        await from.ReadExactlyAsync(frame);
        Array.Resize(ref frame, FrameHeader + (int)(BinaryPrimitives.ReadUInt32BigEndian(frame) >> 8));
        await from.ReadExactlyAsync(frame.AsMemory(FrameHeader));
        return frame;
    }

    private static int StreamOf(byte[] frame) => BinaryPrimitives.ReadInt32BigEndian(frame.AsSpan(5));

    private static byte[] ToFrame(int stream, StreamResponse response)
    {
        var message = response.Encode();
        byte[] frame = [.. new byte[FrameHeader + MessagePrefix], .. message];
        BinaryPrimitives.WriteInt32BigEndian(frame, (MessagePrefix + message.Length) << 8);
        BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(5), stream);
        BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(FrameHeader + 1), message.Length);
        return frame;
    }

    private static byte[] WindowUpdate(int stream, int bytes)
    {
        byte[] frame = [0, 0, sizeof(int), WindowUpdateFrame, .. new byte[1 + (2 * sizeof(int))]];
        BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(5), stream);
        BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(FrameHeader), bytes);
        return frame;
    }

    /// <summary>Adds a data frame to what is left of earlier ones, and takes out the messages that are then whole.</summary>
    private static IEnumerable<T> TakeMessages<T>(List<byte> bytes, byte[] frame)
        where T : Message, new()
    {
        bytes.AddRange(frame[FrameHeader..]);
        while (bytes.Count >= MessagePrefix && MessagePrefix + BinaryPrimitives.ReadInt32BigEndian([.. bytes[1..MessagePrefix]]) is var end && end <= bytes.Count)
        {
            yield return Message.Decode<T>([.. bytes[MessagePrefix..end]]);
            bytes.RemoveRange(0, end);
        }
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
            var call = new StreamCall();
            await Task.WhenAny(CopyRequestsAsync(client.GetStream(), service.GetStream(), call), CopyResponsesAsync(service.GetStream(), client.GetStream(), call));
        }
        finally
        {
            client.Dispose();
            _clients.TryRemove(client, out _);
        }
    }

    private async Task CopyRequestsAsync(Stream from, Stream to, StreamCall call)
    {
        var preface = new byte[Preface];
        await from.ReadExactlyAsync(preface);
        await PassAsync(preface, to);
        List<byte> bytes = [];
        while (await ReadFrameAsync(from) is var frame)
        {
            if (frame[3] == HeadersFrame)
            {
                var headers = Encoding.Latin1.GetString(frame);
                _headers.Enqueue(headers);
                call.Stream = headers.Contains("FootfallService/Stream", StringComparison.Ordinal) ? StreamOf(frame) : call.Stream;
            }
            else if (frame[3] == DataFrame && StreamOf(frame) == call.Stream)
            {
                foreach (var command in TakeMessages<StreamRequest>(bytes, frame).SelectMany(request => request.Commands))
                {
                    _commands.Enqueue(call.Commands[command.Id] = command);
                }
            }

            await PassAsync(frame, to);
        }
    }

    private async Task CopyResponsesAsync(Stream from, Stream to, StreamCall call)
    {
        List<byte> bytes = [];
        while (await ReadFrameAsync(from) is var frame)
        {
            if (frame[3] != DataFrame || StreamOf(frame) != call.Stream)
            {
                await PassAsync(frame, to);
                continue;
            }

            // What is passed on may be shorter, so the client's own updates would not keep the service's window open.
            await from.WriteAsync(WindowUpdate(call.Stream, frame.Length));
            foreach (var response in TakeMessages<StreamResponse>(bytes, frame))
            {
                await Task.Delay(ReportCost * response.Replies.Count(reply => reply.Judgement is not null));
                await PassRepliesAsync(response, to, call);
            }
        }
    }

    /// <summary>Each reply gets a frame of its own, so that no frame is too long.</summary>
    private async Task PassRepliesAsync(StreamResponse response, Stream to, StreamCall call)
    {
        List<byte> frames = [.. ToFrame(call.Stream, new StreamResponse { Epoch = response.Epoch })];
        foreach (var original in response.Replies)
        {
            var command = call.Commands[original.Id];
            var reply = Answer(command) ?? original;
            reply.Id = original.Id;
            var frame = ToFrame(call.Stream, new StreamResponse { Replies = [reply] });
            if (Delays(command))
            {
                _delayed.Enqueue(() => PassAsync(frame, to));
            }
            else
            {
                frames.AddRange(frame);
            }
        }

        await PassAsync([.. frames], to);
    }

    private async Task PassAsync(byte[] bytes, Stream to)
    {
        while (_stalled)
        {
            await Task.Delay(5);
        }

        await to.WriteAsync(bytes);
    }

    /// <summary>A connection's call of Stream.</summary>
    private sealed class StreamCall
    {
        public int Stream { get; set; }

        public ConcurrentDictionary<ulong, Command> Commands { get; } = new();
    }
}
