using System.Collections.Concurrent;
using System.Diagnostics.CodeAnalysis;
using System.Threading.Channels;
using Footfall.V1;

namespace Footfall;

/// <summary>One life of a <see cref="Link"/>'s stream. Nothing here waits for the network.</summary>
public sealed class Connection
{
    /// <summary>Commands that may await their replies: 20 s of a 1,000-player server's reports.</summary>
    private const int MaxBacklog = 65_536;

    /// <summary>Commands in a batch: enough to spread a message's cost, and well inside the service's limit.</summary>
    private const int MaxBatch = 256;

    /// <summary>How often an empty batch asks for a sign of life, which also keeps proxies from closing an idle stream.</summary>
    private static readonly TimeSpan Heartbeat = TimeSpan.FromSeconds(2);

    private readonly Channel<Command[]> _outgoing = Channel.CreateUnbounded<Command[]>();
    private readonly ConcurrentQueue<Reply> _replies = new();
    private int _backlog;
    private volatile bool _overflowed;

    internal Connection(ulong epoch, DescribeResponse service) => (Epoch, Service) = (epoch, service);

    /// <summary>The world's epoch.</summary>
    public ulong Epoch { get; }

    /// <summary>The service's version and data files.</summary>
    public DescribeResponse Service { get; }

    /// <summary>The commands whose replies have not been taken.</summary>
    public int Backlog => Volatile.Read(ref _backlog);

    /// <summary>
    /// Queues commands, which must not be changed afterwards. False means that the connection has
    /// ended, or ends now because too many await their replies: none is ever skipped in silence.
    /// </summary>
    public bool TrySend(IReadOnlyCollection<Command> commands)
    {
        if (Interlocked.Add(ref _backlog, commands.Count) > MaxBacklog)
        {
            _overflowed = true;
            Complete();
        }

        return _outgoing.Writer.TryWrite([.. commands]);
    }

    /// <summary>Takes a reply, if one has arrived.</summary>
    public bool TryReceive([NotNullWhen(true)] out Reply? reply)
    {
        if (!_replies.TryDequeue(out reply))
        {
            return false;
        }

        Interlocked.Decrement(ref _backlog);
        return true;
    }

    /// <summary>Ends the connection once what is queued has been answered.</summary>
    internal void Complete() => _outgoing.Writer.TryComplete();

    /// <summary>Carries commands and replies until the stream ends, or is silent for <paramref name="timeout"/>.</summary>
    internal async Task PumpAsync(CommandChannel channel, TimeSpan timeout, CancellationToken cancel)
    {
        using var stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
        using var heartbeat = new Timer(_ => Beat(), null, Heartbeat, Heartbeat);
        var sending = SendAsync(channel, stop.Token);
        try
        {
            stop.CancelAfter(timeout);
            while (await channel.ReceiveAsync(stop.Token).ConfigureAwait(false) is { } replies && !_overflowed)
            {
                stop.CancelAfter(timeout);
                foreach (var reply in replies)
                {
                    _replies.Enqueue(reply);
                }
            }
        }
        finally
        {
            // Whatever fails the sender fails the receiver too, and the receiver has the status.
            Complete();
            await stop.CancelAsync().ConfigureAwait(false);
            await sending.ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }

        throw _overflowed
            ? new FootfallException(StatusCode.ResourceExhausted, $"more than {MaxBacklog} commands await their replies")
            : new FootfallException(StatusCode.Unavailable, "the stream has ended");
    }

    private void Beat()
    {
        if (_outgoing.Reader.Count == 0)
        {
            _outgoing.Writer.TryWrite([]);
        }
    }

    private async Task SendAsync(CommandChannel channel, CancellationToken cancel)
    {
        await foreach (var commands in _outgoing.Reader.ReadAllAsync(cancel).ConfigureAwait(false))
        {
            foreach (var batch in commands.Chunk(MaxBatch).DefaultIfEmpty([]))
            {
                await channel.SendAsync(batch, cancel).ConfigureAwait(false);
            }
        }

        channel.Complete();
    }
}
