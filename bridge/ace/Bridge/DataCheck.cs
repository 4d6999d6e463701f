using System.Security.Cryptography;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Warns when the game's DAT files are not footfall's. They are hashed once, in the background.</summary>
internal sealed class DataCheck(IGame game) : IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private readonly Dictionary<string, string> _hashes = [];
    private Task _running = Task.CompletedTask;
    private volatile string _finding = "not compared yet";

    public string Finding => _finding;

    public void Start(DescribeResponse service) => _running = RunAsync(_running, game.DataFiles(), service.Files);

    public void Dispose()
    {
        _stop.Cancel();
        _running.Wait();
    }

    private async Task RunAsync(Task previous, IReadOnlyList<string> paths, List<DataFile> theirs)
    {
        await previous.ConfigureAwait(ConfigureAwaitOptions.ForceYielding);
        string? warning;
        try
        {
            warning = await CompareAsync(paths, theirs).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            warning = $"this server's DAT files could not be compared with footfall's: {error.Message}";
        }

        if (warning is not null && warning != _finding && !_stop.IsCancellationRequested)
        {
            game.Log(Severity.Warning, warning);
        }

        _finding = warning ?? "the same as footfall's";
    }

    private async Task<string?> CompareAsync(IReadOnlyList<string> paths, List<DataFile> theirs)
    {
        if (theirs.Count == 0)
        {
            return "footfall has its built-in world, not this server's DAT files: start it with --dat";
        }

        foreach (var path in paths)
        {
            var file = theirs.Find(file => file.Name.Equals(Path.GetFileName(path), StringComparison.OrdinalIgnoreCase));
            if (file is null || file.Size != (ulong)new FileInfo(path).Length
                || !file.Sha256.Equals(await HashAsync(path).ConfigureAwait(false), StringComparison.OrdinalIgnoreCase))
            {
                return $"{path} is not the file that footfall has, so honest players may be rejected: give footfall this server's DAT files";
            }
        }

        return null;
    }

    private async Task<string> HashAsync(string path)
    {
        if (!_hashes.TryGetValue(path, out var hash))
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 1 << 20);
            _hashes[path] = hash = Convert.ToHexString(await SHA256.HashDataAsync(file, _stop.Token).ConfigureAwait(false));
        }

        return hash;
    }
}
