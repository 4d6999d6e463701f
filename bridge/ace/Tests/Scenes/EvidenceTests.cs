using ACE.Entity.Enum;
using ACE.Server.Entity;
using ACE.Server.Physics.Animation;
using ACE.Server.WorldObjects;

namespace Footfall.Tests;

/// <summary>What footfall is told beside a player's position.</summary>
internal static class EvidenceTests
{
    private const uint Walk = 1, Run = 2, MinusOne = 0xBF800000;

    public static void AMoveStateGivesItsKeys()
    {
        using var scene = new Scene();
        var client = Scene.LogIn("Typist", Island.Crossroads);
        (uint Flags, uint[] Fields, string Keys)[] cases =
        [
            (0, [], ""),
            (0b111, [Run, 0x8000003C, 0x45000005], "forward run"),
            (0b100, [0x44000007], "forward run"),
            (0b1101, [Run, 0x45000006, Walk], "back"),
            (0b101, [Run, 0x41000012], "run"),
            (0b1_0010_0000, [0x65000010, 0x6500000D], "left turn_right"),
            (0b1_0110_0000, [0x6500000F, Run, 0x6500000E], "right turn_left run"),
            (0b101_0000_0000, [0x6500000D, MinusOne], "turn_left"),
        ];

        Array.ForEach(cases, sent => client.SendMoveState(sent.Flags, sent.Fields));
        client.SendJump(1);

        var reported = string.Join(", ", scene.ReportsOf(client).Select(report => KeyNames.Of(report.Keys)));
        Assert.Equal($"unknown, {string.Join(", ", cases.Select(sent => sent.Keys))}, unknown", reported);
    }

    public static void AStandingPlayerIsHeardAndAStalledLinkIsNot()
    {
        using var scene = new Scene();
        GameClient[] clients = [.. Enumerable.Range(0, 3).Select(_ => Scene.LogIn("Client", Island.Crossroads))];
        var (standing, stalled, lossy) = (clients[0], clients[1], clients[2]);
        Assert.That(scene.ReportsOf(standing)[0].Silence is null, "no silence to be known at first");

        for (var packet = 0; packet < 15; packet++)
        {
            standing.Player.Session.Network.Receive();
            lossy.Player.Session.Network.Receive(isEarly: true);
            Host.Run(0.2);
        }

        Array.ForEach(clients, client => client.SendPosition());
        stalled.SendPosition();
        Assert.That(scene.ReportsOf(standing)[^1].Silence < 1.5 && scene.ReportsOf(lossy)[^1].Silence > 2.5);
        Assert.That(scene.ReportsOf(stalled) is [.., { Silence: > 2.5f } first, var second] && first.Silence == second.Silence);

        Host.Run(0.6);
        stalled.SendPosition();
        Assert.That(scene.ReportsOf(stalled)[^1].Silence < 2.5);
    }

    public static void AStallOfTheWorldThreadIsASilence()
    {
        using var scene = new Scene();
        var client = Scene.LogIn("Client", Island.Crossroads);
        Host.Run(0.6);

        // The thread stalls in the handlers, then ticks, and is slow in physics, before it handles what came meanwhile.
        Thread.Sleep(2_000);
        client.Player.Session.Network.Receive();
        Host.Tick();
        Thread.Sleep(600);
        client.SendPosition();

        Assert.That(scene.ReportsOf(client)[^1].Silence > 2.6);
    }

    public static void TheRunSpeedComesFromTheMotionTable()
    {
        using var scene = new Scene();
        (MotionTable.RunSpeeds[0x09000002], MotionTable.RunSpeeds[0x09000003]) = (5, 3.2f);

        // All have run rate 2. The last two are slower on the ground than in a jump.
        (uint Table, float Scale, float Speed)[] cases = [(0x09000002, 1.2f, 12), (0x09000009, 1.5f, 12), (0x09000003, 1.2f, 8), (0x09000002, 0.6f, 8)];
        foreach (var (table, scale, speed) in cases)
        {
            var client = new GameClient("Runner", Island.Crossroads);
            (client.Player.MotionTableId, client.Player.PhysicsObj.Scale) = (table, scale);
            client.Arrive();
            Host.Settle();
            Assert.Equal(speed, scene.Relay.Commands.Select(command => command.SetLimits).Single(limits => limits?.Id == client.Player.Guid.Full)?.RunSpeed);
        }
    }

    public static void ChargingIsSetForAChargeOrASwingAndNothingElse()
    {
        using var scene = new Scene();
        var client = Scene.LogIn("Fighter", Island.Crossroads);
        var (player, monster) = (client.Player, Island.Put(new Creature(0x80000001, Island.Human), Island.Crossroads));

        player.Attacking = true;
        Assert.That(!IsCharging(), "an archer not to charge");
        (player.Attacking, player.MeleeTarget) = (false, monster);
        Assert.That(!IsCharging(), "one who waits for its power bar not to charge");
        player.IsMoving = true;
        Assert.That(IsCharging() && IsCharging());
        (player.IsMoving, player.Attacking) = (false, true);
        Assert.That(IsCharging() && IsCharging());
        (player.Attacking, player.MeleeTarget) = (false, null);
        IsCharging();
        Assert.That(!IsCharging());

        // The client sticks for a second, although these swings are over before anything looks.
        Swing();
        client.SendPosition();
        Assert.That(IsCharging() && scene.ReportsOf(client)[^2].Charging);
        Host.Run(1.2);
        Assert.That(IsCharging(), "the next report to tell of the end of that second");
        Assert.That(!IsCharging());
        Swing();
        Host.Run(2.3);
        Assert.That(IsCharging(), "a report that a stall has held up to tell of it too");
        Assert.That(!IsCharging());

        void Swing() => player.CurrentMotionState = new Motion { MotionFlags = MotionFlags.StickToObject, TargetGuid = monster.Guid };

        bool IsCharging()
        {
            client.SendPosition();
            return scene.ReportsOf(client)[^1].Charging;
        }
    }
}
