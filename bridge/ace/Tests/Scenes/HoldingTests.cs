using System.Numerics;
using Footfall.V1;
using Position = ACE.Entity.Position;

namespace Footfall.Tests;

/// <summary>In enforce mode, nothing that a client does gets it a move without a verdict, or a resume.</summary>
internal static class HoldingTests
{
    private static Reply Unproven => new() { Judgement = new() { Verdict = Verdict.Unknown, Check = Check.Way, Discard = true } };

    public static void DiscardIsObeyedWhateverTheVerdict()
    {
        using var scene = new Scene(Scene.Enforce);
        var client = Scene.LogIn("Doubtful", Island.Crossroads);
        var start = client.At;

        foreach (var verdict in new[] { Verdict.Unknown, Verdict.Suspect, Verdict.Reject })
        {
            scene.Relay.Answer = command => command.Report is null ? null : new() { Judgement = new() { Verdict = verdict, Check = Check.Way, Discard = true } };
            client.WarpTo(Ahead(client));
            Host.Settle();
            Assert.That(client.Player.Location.Pos == start.Pos && client.Player.LastGroundPos.Pos == start.Pos && client.Corrections == 0);
        }

        Assert.Contains("way check, not applied", Scene.Violations.Single());
        Assert.Equal(1, scene.TeleportsOf(client).Count);
    }

    public static void TenWhoBlinkTogetherAllWaitForTheirSearches()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        var blinkers = Enumerable.Range(0, 10).Select(_ => Scene.LogIn("Blinker", Island.BeforeVault)).ToList();
        var inside = Island.Step(blinkers[0].At, new Vector3(0, 5, 0));
        Host.Run(1);

        scene.Relay.Delays = command => command.Report is { } report && report.Id != honest.Player.Guid.Full;
        blinkers.ForEach(blinker => blinker.WarpTo(inside));
        honest.Walk(20);
        Host.RunUntil(() => honest.IsInStep);
        scene.Relay.EndDelay();
        Host.Settle();

        Assert.That(blinkers.All(blinker => blinker is { Corrections: 1, FurthestNorth: < Island.VaultDoorY }));
        Assert.That(honest.Corrections == 0 && Host.Logged("footfall is slow").Count == 0);
    }

    public static void AnHonestMoveThatWaitedForASearchIsThenMade()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        var start = honest.At;

        scene.Relay.Delays = command => command.Report is not null;
        honest.Walk(15);
        Assert.Equal(start.Pos, honest.Player.Location.Pos);
        scene.Relay.EndDelay();
        Host.Settle();

        Assert.That(honest is { IsInStep: true, Corrections: 0 } && Scene.Violations.Count == 0);
    }

    public static void AMoveThatWaitedForASearchIsNotMadeWhenFootfallThenFails()
    {
        using var scene = new Scene(Scene.Enforce);
        var (cheat, honest) = (Scene.LogIn("Cheat", Island.BeforeVault), Scene.LogIn("Honest", Island.Crossroads));
        var start = cheat.At;
        scene.Relay.Delays = command => command.Report is not null;
        cheat.WarpTo(Island.Step(start, new Vector3(0, 5, 0)));
        Host.Run(2);

        scene.Relay.IsStalled = true;
        honest.WarpTo(Ahead(honest));
        Host.RunUntil(() => honest.IsInStep);
        scene.Relay.Cut();
        Host.RunUntil(() => Host.StatusHas("not connected"));
        scene.Relay.IsStalled = false;
        Host.Settle();

        Assert.Equal(start.Pos, cheat.Player.Location.Pos);
        Assert.That(scene.TeleportsOf(cheat)[^1] is { Resume: true, To.Origin: { } origin } && origin.Y == start.Pos.Y);
    }

    public static void AHeldMoveDoesNotFollowANewerOne()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        scene.Relay.Delays = command => command.Report is { Kind: ReportKind.Position };
        honest.WarpTo(Ahead(honest));
        Host.Run(0.1);

        Host.Command("mode observe");
        honest.At = Ahead(honest);
        honest.SendMoveState();
        Host.Run(0.1);
        scene.Relay.EndDelay();
        Host.Settle();

        Assert.That(honest.IsInStep);
    }

    /// <summary>Sent as they come, these reports would keep footfall from answering anyone for 15 s.</summary>
    public static void AFloodOfDearReportsDelaysNobodyElseAndIsNotASlowFootfall()
    {
        using var scene = new Scene(Scene.Enforce, holdMilliseconds: 100);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        var cheats = Enumerable.Range(0, 5).Select(_ => Scene.LogIn("Cheat", Island.Crossroads)).ToList();
        var (start, elsewhere) = (honest.At, Ahead(honest));
        scene.Relay.ReportCost = TimeSpan.FromMilliseconds(3);
        scene.Relay.Answer = command => command.Report is { } report && report.Id != honest.Player.Guid.Full ? Unproven : null;

        for (var report = 0; report < 1_500; report++)
        {
            cheats.ForEach(cheat => cheat.WarpTo(elsewhere));
        }

        honest.WarpTo(elsewhere);
        Host.RunUntil(() => honest.IsInStep);
        Assert.That(scene.Relay.Commands.Count(command => command.Report is not null) < 200);
        Host.Run(2);
        scene.Relay.ReportCost = TimeSpan.Zero;
        Host.Settle();

        Assert.Equal(0, Host.Logged("footfall is slow").Count);
        Assert.That(cheats.All(cheat => cheat.Player.Location.Pos == start.Pos && scene.TeleportsOf(cheat).Count == 1));
    }

    public static void AnHonestBurstIsSentWholeAndInOrderWithItsTimesOfArrival()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        scene.Relay.Answer = command => command.Report is null ? null : new() { Judgement = new() { Verdict = Verdict.Accept } };
        scene.Relay.Delays = command => command.Report is not null;
        var speeds = Enumerable.Range(1, 600).Select(index => index / 100f).ToList();

        speeds.ForEach(upwards => honest.SendJump(upwards));
        Host.Run(2);
        scene.Relay.EndDelay();

        Assert.That(scene.ReportsOf(honest).Skip(1).Select(report => report.JumpVelocity!.Z).SequenceEqual(speeds));
        var times = scene.Relay.Commands.Where(command => command.Report?.Kind == ReportKind.Jump).Select(command => command.Time).ToList();
        Assert.That(times[^1] - times[0] < 2);
    }

    public static void ARefusedReportIsNotAppliedAndDrawsNoResume()
    {
        using var scene = new Scene(Scene.Enforce);
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);
        var start = cheat.At;

        foreach (var reason in new[] { Reason.Limit, Reason.Hole, Reason.Internal, Reason.Invalid })
        {
            scene.Relay.Answer = command => command.Report is null ? null : Refusal(reason, "waiting_commands");
            cheat.WarpTo(Ahead(cheat));
            Host.Settle();
        }

        scene.Relay.Answer = _ => null;
        Assert.Equal(start.Pos, cheat.Player.Location.Pos);
        cheat.WarpTo(start);
        Host.Settle();
        Assert.Equal(1, scene.TeleportsOf(cheat).Count);
    }

    public static void ATeleportRefusedForAFullQueueIsSentAgainAsATeleport()
    {
        using var scene = new Scene(Scene.Enforce);
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);
        scene.Relay.Answer = command => command.Teleport is null ? null : Refusal(Reason.Limit, "waiting_commands");

        cheat.Teleport(Island.BeforeVault);
        var start = cheat.At;
        cheat.WarpTo(Ahead(cheat));
        Host.Settle();
        Assert.Equal(start.Pos, cheat.Player.Location.Pos);

        scene.Relay.Answer = _ => null;
        cheat.SendPosition();
        Host.Settle();
        Assert.That(cheat.IsInStep && !scene.TeleportsOf(cheat).Any(teleport => teleport.Resume));
    }

    public static void APlayerWhoseBodyFootfallRefusesIsNotFrozen()
    {
        using var scene = new Scene(Scene.Enforce);
        var odd = new GameClient("Odd", Island.Crossroads);
        odd.Player.PhysicsObj.PartArray = new(0x02ABCDEF);

        odd.Arrive();
        Host.Settle();
        odd.Walk(3);

        Assert.That(odd.IsInStep && Host.Logged("player Odd is not judged").Count == 1);
    }

    public static void APlayerWhomFootfallHasLostIsResumedWhereTheServerHasIt()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        var start = honest.At;

        scene.Service.Ask(new Command { Remove = new() { Id = honest.Player.Guid.Full } });
        honest.Walk(3);
        Host.Settle();

        Assert.That(scene.TeleportsOf(honest) is [_, { Resume: true, To.Origin: { } origin }] && origin.Y == start.Pos.Y);
        Assert.That(honest is { IsInStep: true, Corrections: 0 });
    }

    public static void LeavingPortalSpaceAtOnceDrawsNoResume()
    {
        using var scene = new Scene($"""{Scene.Enforce}, "Exempt": ["0x8081"]""");
        var cheat = new GameClient("Cheat", Island.Crossroads);
        cheat.Player.Teleporting = false;
        cheat.SendPosition();
        cheat.Teleport(Island.Outdoors(0x8081FFFF, 96, 20));

        cheat.Player.Sequences.GetNextSequence(ACE.Server.Network.Sequence.SequenceType.ObjectTeleport);
        cheat.Player.Place(Island.BeforeVault);
        cheat.Player.SendUpdatePosition();
        cheat.SendPosition();
        Host.Settle();

        Assert.That(scene.TeleportsOf(cheat) is [{ Resume: false }, { Resume: false }]);
    }

    public static void AJumpThatIsDiscardedOrKeptWaitingDoesNotCarryTheServersBodyAway()
    {
        using var scene = new Scene(Scene.Enforce);
        var (stale, searched) = (Scene.LogIn("Stale", Island.Crossroads), Scene.LogIn("Searched", Island.Crossroads));
        scene.Relay.Answer = command => command.Report?.Id == stale.Player.Guid.Full ? Unproven : null;
        scene.Relay.Delays = command => command.Report?.Id == searched.Player.Guid.Full;

        foreach (var cheat in new[] { stale, searched })
        {
            var body = cheat.Player.PhysicsObj;
            cheat.SendJump(upwards: 1);
            Assert.That(body.Velocity.Z > 0);
            body.set_current_pos(new(new Position(cheat.At.Cell, cheat.At.Pos + Vector3.UnitZ, cheat.At.Rotation)));

            Host.RunUntil(() => body.Velocity.Z < 0);
            Assert.That(cheat is { IsInStep: true, Corrections: 0 });
        }
    }

    public static void AnAcceptedJumpFliesOn()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);

        honest.SendJump(upwards: 3);
        Host.Tick();
        Thread.Sleep(1_000);
        Host.Run(0.1);

        Assert.That(honest.Player.PhysicsObj.Velocity.Z > 0);
    }

    private static Position Ahead(GameClient client) => Island.Step(client.At, new Vector3(0, 0.25f, 0));

    private static Reply Refusal(Reason reason, string field) => new() { Refusal = new() { Reason = reason, Field = field, Message = "refused" } };
}
