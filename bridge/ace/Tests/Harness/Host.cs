using System.Diagnostics;
using System.IO.Compression;
using System.Runtime.CompilerServices;
using System.Text;
using ACE.DatLoader;
using ACE.Entity.Enum;
using ACE.Server.Managers;
using ACE.Server.Mods;
using ACE.Server.Network;
using ACE.Server.Network.Managers;

namespace Footfall.Tests;

/// <summary>The stand-in server with the mod's zip installed. The test's own thread is its world thread.</summary>
internal sealed class Host : IDisposable
{
    /// <summary>How long anything may take, on a busy machine, before a test fails.</summary>
    public static readonly TimeSpan Patience = TimeSpan.FromSeconds(30);

    private readonly DirectoryInfo _root = Directory.CreateTempSubdirectory("footfall-");

    public Host()
    {
        ZipFile.ExtractToDirectory(Assert.Variable("MOD_ZIP"), _root.FullName);
        UseDataIn(null);
        InboundMessageManager.Initialize();
    }

    public string ModFolder => Path.Combine(_root.FullName, "Footfall");

    public string SettingsPath => Path.Combine(ModFolder, "Settings.json");

    /// <summary>The load context of the mod that was last enabled.</summary>
    public WeakReference? ModContext { get; private set; }

    /// <summary>Whether the test means the mod to log an error. Otherwise one fails it.</summary>
    public bool ExpectsErrors { get; set; }

    /// <summary>Names the server's DAT files, or none for footfall's built-in world. Either way it has the island's cells.</summary>
    public static void UseDataIn(string? folder)
    {
        DatManager.PortalDat = new() { FilePath = PathOf("client_portal.dat") };
        DatManager.CellDat = new() { FilePath = PathOf("client_cell_1.dat") };
        foreach (var id in Island.CellRecords)
        {
            DatManager.CellDat.AllFiles[id] = new();
        }

        string? PathOf(string name) => folder is null ? null : Path.Combine(folder, name);
    }

    public static List<string> Logged(string part) => [.. ModManager.Lines.Where(line => line.Contains(part, StringComparison.Ordinal))];

    /// <summary>One loop of the world thread, after the message handlers.</summary>
    public static void Tick()
    {
        WorldManager.RunActions();
        PlayerManager.Online.ForEach(player => player.TakeRequestedStep());
    }

    public static void Run(double seconds)
    {
        var watch = Stopwatch.StartNew();
        RunUntil(() => watch.Elapsed.TotalSeconds >= seconds);
    }

    public static void RunUntil(Func<bool> condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        var watch = Stopwatch.StartNew();
        for (Tick(); !condition(); Tick())
        {
            Assert.That(watch.Elapsed < Patience, $"in the end: {text}");
            Thread.Sleep(2);
        }
    }

    /// <summary>What an admin sees after typing <c>/footfall</c> and these words.</summary>
    public static string Command(string words)
    {
        var admin = new Session { AccessLevel = AccessLevel.Admin };
        ModManager.RunCommand(admin, $"footfall {words}");
        return string.Join('\n', admin.Chat);
    }

    public static bool StatusHas(string part) => Command("status").Contains(part, StringComparison.Ordinal);

    /// <summary>Runs until footfall has the world, and has answered all that it was sent.</summary>
    public static void Settle() => RunUntil(() => StatusHas(": judging") && !StatusHas("not compared yet") && StatusHas("; 0 commands unanswered"));

    /// <summary>Enables the mod. Moves are held for as long as they may be, so that a busy machine does not change a test's course.</summary>
    public void Enable(Uri address, string settings = "", int holdMilliseconds = 1000) =>
        Enable(Encoding.UTF8.GetBytes($$"""{ "Address": "{{address}}", "HoldMilliseconds": {{holdMilliseconds}}, {{settings}} }"""));

    public void Enable(byte[] settings)
    {
        File.WriteAllBytes(SettingsPath, settings);
        ModContext = ModManager.Enable(ModFolder);
    }

    public void Dispose()
    {
        ModManager.Disable();
        WorldManager.Actions.Clear();
        PlayerManager.Online.Clear();
        LandblockManager.Loaded.Clear();
        _root.Delete(recursive: true);
        if (!ExpectsErrors)
        {
            Assert.Equal("", string.Join('\n', Logged("Error: ")));
        }
    }
}
