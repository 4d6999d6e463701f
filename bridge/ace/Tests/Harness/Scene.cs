using ACE.Entity;
using ACE.Server.WorldObjects;

namespace Footfall.Tests;

/// <summary>A server whose vault is shut, a footfall that has been told so, and the network between them.</summary>
internal sealed class Scene : IDisposable
{
    public const string Enforce = """ "Mode": "enforce" """;

    public Scene(string settings = "", int holdMilliseconds = 1000, string? serverData = null)
    {
        Host.UseDataIn(serverData);
        Relay = new Relay(Service);
        try
        {
            Host.Enable(Relay.Address, settings, holdMilliseconds);
            Host.Settle();
            Host.Run(Service.DoorGraceSeconds);
        }
        catch
        {
            Dispose();
            throw;
        }
    }

    public Service Service { get; } = new();

    public Host Host { get; } = new();

    public Relay Relay { get; }

    public Door Door { get; } = Island.CloseVault();

    public static List<string> Violations => Host.Logged(" failed the ");

    public static GameClient LogIn(string name, Position at)
    {
        var client = new GameClient(name, at).Arrive();
        Host.Settle();
        return client;
    }

    /// <summary>Walks from outside the vault to well inside it, unless pulled back, and waits for the verdicts.</summary>
    public static void WalkIntoVault(GameClient client)
    {
        client.Stand(Service.DoorGraceSeconds + Service.LagSeconds);
        client.Walk(6);
        Host.Settle();
    }

    /// <summary>The reports that footfall has been sent for a player, once it has answered all.</summary>
    public List<V1.Report> ReportsOf(GameClient client)
    {
        Host.Settle();
        return [.. Relay.Commands.Select(command => command.Report).OfType<V1.Report>().Where(report => report.Id == client.Player.Guid.Full)];
    }

    /// <summary>The teleports that footfall has been sent for a player so far.</summary>
    public List<V1.Teleport> TeleportsOf(GameClient client) =>
        [.. Relay.Commands.Select(command => command.Teleport).OfType<V1.Teleport>().Where(teleport => teleport.Id == client.Player.Guid.Full)];

    /// <summary>Waits until footfall's copy of an object is as wanted. Null stands for none.</summary>
    public void AwaitMirrored(WorldObject thing, Func<V1.Registered?, bool> wanted) => Host.RunUntil(() => wanted(Service.Find(thing)));

    public void Dispose()
    {
        using (Service)
        using (Relay)
        {
            Host.Dispose();
        }
    }
}
