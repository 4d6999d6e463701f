using System.Collections.Concurrent;
using System.Diagnostics;
using System.Globalization;
using System.Text.RegularExpressions;
using Footfall.V1;

namespace Footfall.Tests;

/// <summary>A real footfall process, on loopback.</summary>
internal sealed partial class Service : IDisposable
{
    /// <summary>A door blocks only once it has been solid for longer than lag explains. To keep tests short, little lag is allowed.</summary>
    public const double DoorGraceSeconds = 1.6, LagSeconds = 0.25;

    private readonly string[] _arguments;
    private readonly ConcurrentQueue<string> _log = new();
    private Process? _process;
    private FootfallClient? _client;

    public Service(params string[] arguments)
    {
        _arguments = arguments;
        AppDomain.CurrentDomain.ProcessExit += (_, _) => Kill();
        Start();
    }

    public int Port { get; private set; }

    /// <summary>The port of its pages.</summary>
    public int HttpPort { get; private set; }

    public Uri Address => new($"http://127.0.0.1:{Port}");

    public string Log => string.Join('\n', _log);

    /// <summary>Starts it, after the first time on the same port.</summary>
    public void Start()
    {
        string[] arguments = ["serve", "--listen", $"127.0.0.1:{Port}", "--http", "127.0.0.1:0", .. _arguments];
        var start = new ProcessStartInfo(Assert.Variable("FOOTFALL"), arguments) { RedirectStandardError = true };
        start.Environment["FOOTFALL_CAPTURE__DIR"] = "";
        start.Environment["FOOTFALL_JUDGE__TOLERANCES__LAG"] = LagSeconds.ToString(CultureInfo.InvariantCulture);
        start.Environment["FOOTFALL_JUDGE__TOLERANCES__DOOR_DELAY"] = "0.1";
        var listening = new TaskCompletionSource<int>();
        _process = new Process { StartInfo = start };
        _process.ErrorDataReceived += (_, line) =>
        {
            _log.Enqueue(line.Data ?? "");
            if (line.Data is null)
            {
                listening.TrySetException(new InvalidOperationException($"footfall ended: {Log}"));
            }
            else if (Ports().Match(line.Data) is { Success: true } match)
            {
                HttpPort = int.Parse(match.Groups[2].Value, provider: null);
                listening.TrySetResult(int.Parse(match.Groups[1].Value, provider: null));
            }
        };
        _process.Start();
        _process.BeginErrorReadLine();
        Port = listening.Task.WaitAsync(Host.Patience).Result;
    }

    public void Kill()
    {
        _client?.Dispose();
        _process?.Kill();
        _process?.WaitForExit();
        _process?.Dispose();
        (_client, _process) = (null, null);
    }

    public Reply Ask(Command command)
    {
        _client ??= new FootfallClient(new ClientOptions { Address = Address });
        return _client.ExecuteAsync([command]).Result.Replies.Single();
    }

    /// <summary>An object as footfall holds it, or null if it does not.</summary>
    public Registered? Find(ACE.Server.WorldObjects.WorldObject wanted) => Ask(new Command { Get = new() { Id = wanted.Guid.Full } }).Registered;

    public void Dispose() => Kill();

    [GeneratedRegex(@"grpc=127\.0\.0\.1:(\d+).* http=127\.0\.0\.1:(\d+)")]
    private static partial Regex Ports();
}
