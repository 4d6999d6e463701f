using System.Numerics;
using ACE.Server.Managers;
using ACE.Server.Mods;
using ACE.Server.Network.GameAction;
using ACE.Server.Network.Managers;
using ACE.Server.WorldObjects;

namespace Footfall.Tests;

internal static class OutageTests
{
    public static void PlayGoesOnWhileFootfallIsKilledAndJudgingResumes()
    {
        using var scene = new Scene(Scene.Enforce);
        var (honest, blinker) = (Scene.LogIn("Honest", Island.Crossroads), Scene.LogIn("Blinker", Island.BeforeVault));
        honest.Walk(1.5f);

        honest.WarpTo(Island.Step(honest.At, new Vector3(0, 0.5f, 0)));
        scene.Service.Kill();
        Host.RunUntil(() => Host.StatusHas("not connected"));
        Assert.That(honest.IsInStep);
        honest.Walk(15);
        AssertMovesAtOnce(honest);
        Assert.Equal(1, Host.Logged("no connection to footfall").Count);

        scene.Service.Start();
        while (!Host.StatusHas(": judging") && honest.At.Pos.Y < 160)
        {
            honest.Walk(0.75f);
        }

        honest.Walk(3);
        Scene.WalkIntoVault(blinker);
        Assert.That(honest.Corrections == 0 && honest.IsInStep && scene.TeleportsOf(honest)[^1].Resume);
        Assert.That(blinker.Corrections == 1 && blinker.FurthestNorth < Island.VaultDoorY);
    }

    public static void TheServerMayStartFirst()
    {
        using var service = new Service();
        using var host = new Host();
        service.Kill();
        InboundMessageManager.Reset();
        host.Enable(service.Address, Scene.Enforce);
        InboundMessageManager.Initialize();

        Host.RunUntil(() => Host.Logged("no connection to footfall").Count == 1);
        AssertMovesAtOnce(new GameClient("Early", Island.Crossroads).Arrive());

        service.Start();
        Host.Settle();
    }

    public static void ASlowFootfallIsNotWaitedForAndCorrectsAfterTheFact()
    {
        using var scene = new Scene(Scene.Enforce);
        var (honest, warper) = (Scene.LogIn("Honest", Island.Crossroads), Scene.LogIn("Warper", Island.Crossroads));
        var start = warper.At;

        scene.Relay.IsStalled = true;
        warper.WarpTo(Island.Outdoors(0x8081FFFF, 96, 20));
        Host.RunUntil(() => warper.IsInStep);
        AssertMovesAtOnce(honest);
        AssertMovesAtOnce(honest);
        Assert.Equal(1, Host.Logged("footfall is slow").Count);

        scene.Relay.IsStalled = false;
        Host.RunUntil(() => warper.Corrections == 1);
        Assert.That(warper.IsInStep && warper.At.Cell >> 16 == start.Cell >> 16 && warper.At.Pos == start.Pos);

        while (Host.Logged("promptly again").Count == 0 && honest.At.Pos.Y < 160)
        {
            honest.Walk(0.75f);
        }

        Assert.That(Host.Logged("promptly again").Count == 1 && honest.Corrections == 0);
    }

    public static void QueuesAreBoundedWhileFootfallReadsNothing()
    {
        using var scene = new Scene();
        var chatty = Scene.LogIn("Chatty", Island.Crossroads);

        scene.Relay.IsStalled = true;
        for (var report = 0; report < 20_000; report++)
        {
            chatty.SendPosition();
            Host.Tick();
        }

        Assert.Contains("18976 unjudged", Host.Command("status"));
        var status = Host.Command("status").Split(" commands unanswered")[0];
        Assert.That(int.Parse(status[status.LastIndexOf(' ')..], provider: null) < 100);
    }

    public static void WhatWentDuringABreakIsRemoved()
    {
        using var scene = new Scene();
        var leaver = Scene.LogIn("Leaver", Island.Crossroads);
        var crate = Island.Put(new WorldObject(0x80000001, Island.Crate), Island.Outdoors(Island.Village, 96, 90));
        scene.AwaitMirrored(crate, found => found is not null);

        scene.Relay.IsStalled = true;
        scene.Relay.Cut();
        Host.RunUntil(() => Host.StatusHas("not connected"));
        leaver.LogOut();
        LandblockManager.Unload(new(Island.Village));
        scene.Relay.IsStalled = false;
        Host.Settle();

        Assert.That(scene.Service.Find(crate) is null && scene.Service.Find(leaver.Player) is null);
        Assert.That(scene.Service.Find(scene.Door) is not null);
    }

    public static void AFaultIsLoggedOnceAndNeverReachesTheServer()
    {
        using var scene = new Scene(Scene.Enforce);
        scene.Host.ExpectsErrors = true;
        var (broken, blinker) = (new GameClient("Broken", Island.Crossroads), Scene.LogIn("Blinker", Island.BeforeVault));
        broken.Player.RunRate = () => throw new InvalidOperationException("a fork's surprise");

        broken.Arrive().Walk(6);
        Scene.WalkIntoVault(blinker);

        Assert.Contains("a fork's surprise", Host.Logged("Error: ").Single());
        Assert.That(broken.IsInStep && blinker.Corrections == 1);
    }

    public static void TheModIsUnloadedWithoutTraceAndLoadedAgain()
    {
        using var service = new Service();
        using var relay = new Relay(service);
        using var host = new Host();
        var (door, original) = (Island.CloseVault(), Handlers());
        host.Enable(relay.Address, Scene.Enforce);
        Host.Settle();
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);
        blinker.WarpTo(Island.Step(blinker.At, new Vector3(0, -0.5f, 0)));

        Task.Run(ModManager.Disable).Wait();
        Assert.That(blinker.Player.RequestedLocation is null, "the console's thread to move nobody");
        Host.Tick();

        Assert.That(blinker.IsInStep && Handlers().SequenceEqual(original) && WorldManager.Actions.IsEmpty);
        Host.RunUntil(() => relay.OpenConnections == 0 && service.Find(door) is null && service.Find(blinker.Player) is null);
        Host.RunUntil(() => IsCollected(host.ModContext));

        host.Enable(relay.Address, Scene.Enforce);
        Host.Settle();
        Scene.WalkIntoVault(blinker);
        Assert.Equal(1, blinker.Corrections);
    }

    private static List<Delegate> Handlers() => [.. Enum.GetValues<GameActionType>().Select(InboundMessageManager.HandlerOf)];

    private static bool IsCollected(WeakReference? context)
    {
        GC.Collect();
        GC.WaitForPendingFinalizers();
        return context is { IsAlive: false };
    }

    /// <summary>A step is taken in the tick in which it is reported, as it is without the mod.</summary>
    private static void AssertMovesAtOnce(GameClient client)
    {
        client.WarpTo(Island.Step(client.At, new Vector3(0, 0.25f, 0)));
        Host.Tick();
        Assert.That(client.IsInStep);
    }
}
