using System.IO.Compression;
using System.Numerics;
using System.Text.Json.Nodes;
using ACE.DatLoader;
using ACE.Server.Network.GameAction;
using Footfall.V1;

namespace Footfall.Tests;

/// <summary>The messages of real retail clients, which are reference data outside the repository.</summary>
internal static class RetailTests
{
    private const string Payloads = "-payloads.jsonl.gz";

    private static readonly Dictionary<string, (GameActionType Action, ReportKind Kind)> Kinds = new()
    {
        ["position"] = (GameActionType.AutonomousPosition, ReportKind.Position),
        ["move_state"] = (GameActionType.MoveToState, ReportKind.MoveState),
        ["jump"] = (GameActionType.Jump, ReportKind.Jump),
    };

    internal static string? Folder => Environment.GetEnvironmentVariable("SHARED") is { Length: > 0 } shared ? Path.Combine(shared, "retail") : null;

    public static void EveryPayloadIsReportedAsItsCaptureHasIt()
    {
        using var scene = new Scene();
        var recordings = Directory.GetFiles(Folder!, $"*{Payloads}");
        Assert.That(recordings.Length > 0);

        foreach (var path in recordings)
        {
            var messages = Read(path);
            var captured = Read(path.Replace(Payloads, ".jsonl.gz", StringComparison.Ordinal))
                .Where(line => (string?)line["op"] == "report")
                .ToDictionary(line => $"{line["name"]}");
            var reports = Play(scene, messages);

            Assert.That(messages.Count > 0 && reports.Count == messages.Count && captured.Count == messages.Count);
            foreach (var (report, message) in reports.Zip(messages))
            {
                Compare(report, message, captured[$"{message["name"]}"]);
            }

            Console.WriteLine($"       {Path.GetFileName(path)}: {reports.Count} messages");
        }
    }

    /// <summary>The client stays in portal space, so the server does not follow it to landblocks that footfall lacks.</summary>
    private static List<Report> Play(Scene scene, List<JsonNode> messages)
    {
        var client = new GameClient("Retail", Island.Crossroads);
        foreach (var chunk in messages.Chunk(100))
        {
            foreach (var message in chunk)
            {
                DatManager.CellDat.AllFiles[Cell(message)] = DatManager.CellDat.AllFiles[Cell(message) | 0xFFFF] = new();
                client.Send(Kinds[$"{message["kind"]}"].Action, writer => writer.Write(Convert.FromHexString($"{message["payload"]}")));
            }

            Host.Settle();
        }

        return scene.ReportsOf(client);
    }

    /// <summary>The capture has moved each position to a plain, so cells and origins come from the list of payloads.</summary>
    private static void Compare(Report report, JsonNode message, JsonNode captured)
    {
        var name = $"{message["name"]}";
        Assert.Equal(Kinds[$"{captured["kind"]}"].Kind, report.Kind, $"the kind of {name}");
        Assert.Equal((Cell(message), Vector(message["origin"])), (report.At!.Cell, Vector(report.At.Origin)), $"the place of {name}");
        Assert.Equal(((uint)message["teleport_stamp"]!, (uint)message["force_stamp"]!), (report.TeleportStamp, report.ForceStamp), $"the stamps of {name}");
        Assert.Equal((bool?)captured["contact"] ?? false, report.Contact, $"the contact of {name}");
        Assert.Equal(Vector(captured["jump_velocity"]), Vector(report.JumpVelocity), $"the jump of {name}");
        Assert.Equal(captured["keys"] is JsonArray keys ? string.Join(' ', keys) : KeyNames.Of(null), KeyNames.Of(report.Keys), $"the keys of {name}");

        var (sent, turn) = (report.At.Rotation!, captured["at"]!["rotation"]!);
        var unit = Quaternion.Normalize(new Quaternion((float)turn["x"]!, (float)turn["y"]!, (float)turn["z"]!, (float)turn["w"]!));
        Assert.Equal(unit, new Quaternion(sent.X, sent.Y, sent.Z, sent.W), $"the rotation of {name}");
    }

    private static uint Cell(JsonNode message) => Convert.ToUInt32($"{message["cell"]}", 16);

    private static Vector3? Vector(JsonNode? list) => list is null ? null : new Vector3((float)list[0]!, (float)list[1]!, (float)list[2]!);

    private static Vector3? Vector(Vec3? vector) => vector is null ? null : new Vector3(vector.X, vector.Y, vector.Z);

    private static List<JsonNode> Read(string path)
    {
        using var reader = new StreamReader(new GZipStream(File.OpenRead(path), CompressionMode.Decompress));
        return [.. reader.ReadToEnd().Split('\n', StringSplitOptions.RemoveEmptyEntries).Select(line => JsonNode.Parse(line)!)];
    }
}
