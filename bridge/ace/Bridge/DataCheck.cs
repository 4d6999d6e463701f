using System.Security.Cryptography;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Finds whether the game's DAT files are footfall's. They are hashed once, in the background.</summary>
internal sealed class DataCheck(IGame game) : IDisposable
{
    private readonly CancellationTokenSource _stop = new();
    private Task<List<DataFile>>? _ours;
    private List<DataFile>? _theirs;
    private string? _warned;

    /// <summary>False until they have been compared.</summary>
    public bool IsSame { get; private set; }

    public string Finding { get; private set; } = "not compared yet";

    /// <summary>Call for each new connection, which may be to another footfall.</summary>
    public void Start(DescribeResponse service)
    {
        (IsSame, Finding, _theirs) = (false, "not compared yet", service.Files);
        if (_ours is null or { IsFaulted: true })
        {
            var paths = game.DataFiles();
            _ours = Task.Run(() => DescribeAsync(paths));
        }
    }

    /// <summary>Compares them once the hashes are ready.</summary>
    public void Tick()
    {
        if (_theirs is not { } theirs || _ours is not { IsCompleted: true } ours)
        {
            return;
        }

        var difference = ours.Exception?.InnerException is { } error
            ? $"this server's DAT files could not be compared with footfall's ({error.Message}), so nothing is enforced"
            : Difference(ours.Result, theirs);
        if (difference is not null && difference != _warned)
        {
            game.Log(Severity.Warning, difference);
        }

        (IsSame, Finding, _warned, _theirs) = (difference is null, difference ?? "the same as footfall's", difference, null);
    }

    public void Dispose()
    {
        _stop.Cancel();
        Task.WaitAny(_ours ?? Task.CompletedTask);
    }

    private static string? Difference(List<DataFile> ours, List<DataFile> theirs)
    {
        if (ours.Find(file => !theirs.Exists(other => IsCopy(file, other))) is not { } different)
        {
            return null;
        }

        return theirs.Count == 0
            ? "footfall has its built-in world, not this server's DAT files, so nothing is enforced: start it with --dat"
            : $"{different.Name} is not the file that footfall has, so nothing is enforced: give footfall this server's DAT files";
    }

    private static bool IsCopy(DataFile ours, DataFile theirs) =>
        theirs.Name.Equals(Path.GetFileName(ours.Name), StringComparison.OrdinalIgnoreCase)
        && theirs.Sha256.Equals(ours.Sha256, StringComparison.OrdinalIgnoreCase);

    /// <summary>Each is named by its path.</summary>
    private async Task<List<DataFile>> DescribeAsync(IReadOnlyList<string> paths)
    {
        List<DataFile> files = [];
        foreach (var path in paths)
        {
            using var file = new FileStream(path, FileMode.Open, FileAccess.Read, FileShare.ReadWrite, bufferSize: 1 << 20);
            files.Add(new DataFile { Name = path, Sha256 = Convert.ToHexString(await SHA256.HashDataAsync(file, _stop.Token).ConfigureAwait(false)) });
        }

        return files;
    }
}
