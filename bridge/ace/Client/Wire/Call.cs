using System.Buffers.Binary;
using System.Globalization;
using System.Net;
using System.Net.Http.Headers;
using System.Threading.Channels;

namespace Footfall.Wire;

/// <summary>One gRPC call over HTTP/2, with any number of messages each way.</summary>
internal sealed class Call : IDisposable
{
    /// <summary>A compression flag and a big-endian length come before each message.</summary>
    private const int PrefixBytes = 5;

    /// <summary>Far above any real response; it stops a wrong peer from claiming gigabytes.</summary>
    private const int MaxResponseBytes = 64 << 20;

    private readonly Channel<Message> _outgoing = Channel.CreateBounded<Message>(1);
    private readonly CancellationTokenSource _ended = new();
    private HttpResponseMessage? _response;
    private Stream _body = Stream.Null;

    /// <summary>Sends the first message, and returns once the service has taken the call.</summary>
    public static async Task<Call> StartAsync(HttpClient http, string method, Message first, bool more, CancellationToken cancel)
    {
        var call = new Call();
        call._outgoing.Writer.TryWrite(first);
        if (!more)
        {
            call.Complete();
        }

        try
        {
            await call.OpenAsync(http, method, cancel).ConfigureAwait(false);
            return call;
        }
        catch
        {
            call.Dispose();
            throw;
        }
    }

    /// <summary>Waits while the service is not reading.</summary>
    public async Task SendAsync(Message message, CancellationToken cancel)
    {
        try
        {
            await _outgoing.Writer.WriteAsync(message, cancel).ConfigureAwait(false);
        }
        catch (ChannelClosedException)
        {
            throw new FootfallException(StatusCode.Unavailable, "the stream has ended");
        }
    }

    /// <summary>Tells the service that no more messages will come.</summary>
    public void Complete() => _outgoing.Writer.TryComplete();

    /// <summary>The next message, or null if the call has ended well.</summary>
    public async Task<T?> ReceiveAsync<T>(CancellationToken cancel)
        where T : Message, new()
    {
        try
        {
            return await ReadFrameAsync(cancel).ConfigureAwait(false) is { } frame ? Message.Decode<T>(frame) : null;
        }
        catch (Exception error) when (error is IOException or HttpRequestException or InvalidDataException)
        {
            throw Unavailable(error);
        }
    }

    public void Dispose()
    {
        Complete();
        _ended.Cancel();
        _response?.Dispose();
    }

    private static FootfallException Unavailable(Exception error) =>
        new(StatusCode.Unavailable, error.GetBaseException().Message, error);

    /// <summary>Whether the headers give a status. One that is not OK is thrown.</summary>
    private static bool HasStatus(HttpHeaders headers)
    {
        if (!headers.TryGetValues("grpc-status", out var status))
        {
            return false;
        }

        var code = int.TryParse(status.First(), CultureInfo.InvariantCulture, out var number) ? (StatusCode)number : StatusCode.Unknown;
        var message = headers.TryGetValues("grpc-message", out var text) ? Uri.UnescapeDataString(text.First()) : code.ToString();
        return code == StatusCode.Ok ? true : throw new FootfallException(code, message);
    }

    private async Task OpenAsync(HttpClient http, string method, CancellationToken cancel)
    {
        var request = new HttpRequestMessage(HttpMethod.Post, $"/footfall.v1.FootfallService/{method}")
        {
            Version = HttpVersion.Version20,
            VersionPolicy = HttpVersionPolicy.RequestVersionExact,
            Content = new Frames(_outgoing, _ended.Token),
        };
        try
        {
            _response = await http.SendAsync(request, HttpCompletionOption.ResponseHeadersRead, cancel).ConfigureAwait(false);
            _body = await _response.Content.ReadAsStreamAsync(cancel).ConfigureAwait(false);
        }
        catch (Exception error) when (error is IOException or HttpRequestException)
        {
            throw Unavailable(error);
        }

        if (!HasStatus(_response.Headers) && _response.StatusCode != HttpStatusCode.OK)
        {
            throw new FootfallException(StatusCode.Unavailable, $"HTTP status {(int)_response.StatusCode} in place of a gRPC answer");
        }
    }

    private async Task<byte[]?> ReadFrameAsync(CancellationToken cancel)
    {
        var prefix = new byte[PrefixBytes];
        var read = await _body.ReadAtLeastAsync(prefix, PrefixBytes, throwOnEndOfStream: false, cancel).ConfigureAwait(false);
        if (read == 0 && _response is not null && (HasStatus(_response.TrailingHeaders) || HasStatus(_response.Headers)))
        {
            return null;
        }

        var length = BinaryPrimitives.ReadUInt32BigEndian(prefix.AsSpan(1));
        if (read < PrefixBytes || prefix[0] != 0 || length > MaxResponseBytes)
        {
            throw new InvalidDataException("the answer is cut off, or is not gRPC");
        }

        var frame = new byte[length];
        await _body.ReadExactlyAsync(frame, cancel).ConfigureAwait(false);
        return frame;
    }

    /// <summary>A request body that stays open. Messages are encoded here, off the sender's thread.</summary>
    private sealed class Frames : HttpContent
    {
        private readonly Channel<Message> _messages;
        private readonly CancellationToken _ended;

        public Frames(Channel<Message> messages, CancellationToken ended)
        {
            (_messages, _ended) = (messages, ended);
            Headers.ContentType = new MediaTypeHeaderValue("application/grpc");
        }

        protected override Task SerializeToStreamAsync(Stream stream, TransportContext? context) =>
            SerializeToStreamAsync(stream, context, CancellationToken.None);

        protected override async Task SerializeToStreamAsync(Stream stream, TransportContext? context, CancellationToken cancellationToken)
        {
            using var stop = CancellationTokenSource.CreateLinkedTokenSource(_ended, cancellationToken);
            try
            {
                await foreach (var message in _messages.Reader.ReadAllAsync(stop.Token).ConfigureAwait(false))
                {
                    byte[] frame = [0, 0, 0, 0, 0, .. message.Encode()];
                    BinaryPrimitives.WriteInt32BigEndian(frame.AsSpan(1), frame.Length - PrefixBytes);
                    await stream.WriteAsync(frame, stop.Token).ConfigureAwait(false);
                    await stream.FlushAsync(stop.Token).ConfigureAwait(false);
                }
            }
            finally
            {
                _messages.Writer.TryComplete();
            }
        }

        protected override bool TryComputeLength(out long length)
        {
            length = 0;
            return false;
        }
    }
}
