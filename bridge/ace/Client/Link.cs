namespace Footfall;

/// <summary>
/// Keeps a stream open in the background, for a game loop that must never wait. It creates the world
/// if that is missing, and reconnects with back-off.
/// </summary>
/// <remarks>
/// Whenever <see cref="Current"/> is a connection that you have not seen, send your world again:
/// the epoch may be new, and even if it is not, the last commands may have been lost.
/// </remarks>
public sealed class Link : IDisposable
{
    /// <summary>The first wait before trying again. It doubles, up to <see cref="LongestWait"/>.</summary>
    private static readonly TimeSpan FirstWait = TimeSpan.FromMilliseconds(50);

    /// <summary>Short enough that a failover is not held up by its clients.</summary>
    private static readonly TimeSpan LongestWait = TimeSpan.FromSeconds(1);

    /// <summary>A service that says nothing for this long, five heartbeats, is taken to be gone.</summary>
    private static readonly TimeSpan AnswerTimeout = TimeSpan.FromSeconds(10);

    /// <summary>How long <see cref="Dispose"/> lets queued commands go out.</summary>
    private static readonly TimeSpan Linger = TimeSpan.FromMilliseconds(250);

    private readonly FootfallClient _client;
    private readonly CancellationTokenSource _stop = new();
    private readonly Task _running;
    private readonly bool _startEmpty;
    private volatile Connection? _current;
    private volatile string? _problem;
    private volatile bool _closing;

    /// <summary>Starts connecting. It throws only as <see cref="FootfallClient"/>'s constructor does.</summary>
    /// <param name="options">The service and the world.</param>
    /// <param name="startEmpty">
    /// Whether each connection empties the world first, as its only writer should: a node that is
    /// returned to may hold objects that have since gone.
    /// </param>
    public Link(ClientOptions options, bool startEmpty = false)
    {
        _startEmpty = startEmpty;
        _client = new FootfallClient(options);
        _running = Task.Run(RunAsync);
    }

    /// <summary>The open connection, if there is one.</summary>
    public Connection? Current => _current;

    /// <summary>Why there is no connection. Null while there is one, and until the first try has failed.</summary>
    public string? Problem => _problem;

    /// <summary>Gives queued commands a moment to go out, then stops all background work.</summary>
    public void Dispose()
    {
        _closing = true;
        _current?.Complete();
        _stop.CancelAfter(_current is null ? TimeSpan.Zero : Linger);
        _running.Wait();
        _client.Dispose();
    }

    private async Task RunAsync()
    {
        var wait = FirstWait;
        while (!_closing)
        {
            var started = Environment.TickCount64;
            await TryServeAsync().ConfigureAwait(false);
            if (_closing)
            {
                return;
            }

            // Only a connection that lasted starts the back-off afresh. The jitter keeps clients from returning in step.
            var lasted = Environment.TickCount64 - started > LongestWait.TotalMilliseconds;
            wait = lasted ? FirstWait : TimeSpan.FromTicks(Math.Min(2 * wait.Ticks, LongestWait.Ticks));
            await Task.Delay(wait * (1 - (Random.Shared.NextDouble() / 2)), _stop.Token).ConfigureAwait(ConfigureAwaitOptions.SuppressThrowing);
        }
    }

    private async Task TryServeAsync()
    {
        try
        {
            using var opening = CancellationTokenSource.CreateLinkedTokenSource(_stop.Token);
            opening.CancelAfter(AnswerTimeout);
            using var channel = await OpenAsync(opening.Token).ConfigureAwait(false);
            var connection = new Connection(channel.Epoch, await _client.DescribeAsync(opening.Token).ConfigureAwait(false));
            opening.CancelAfter(Timeout.InfiniteTimeSpan);
            (_current, _problem) = (connection, null);
            await connection.PumpAsync(channel, AnswerTimeout, _stop.Token).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            _problem = error is OperationCanceledException ? $"no answer for {AnswerTimeout.TotalSeconds} s" : error.Message;
            _current = null;
        }
    }

    private async Task<CommandChannel> OpenAsync(CancellationToken cancel)
    {
        if (_startEmpty)
        {
            await _client.ReplaceWorldAsync(cancel: cancel).ConfigureAwait(false);
        }

        try
        {
            return await _client.OpenAsync(cancel).ConfigureAwait(false);
        }
        catch (FootfallException error) when (error.Code == StatusCode.NotFound)
        {
            await _client.CreateWorldAsync(cancel: cancel).ConfigureAwait(false);
            return await _client.OpenAsync(cancel).ConfigureAwait(false);
        }
    }
}
