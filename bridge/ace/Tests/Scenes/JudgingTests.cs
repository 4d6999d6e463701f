using System.Numerics;
using ACE.Entity.Enum;
using ACE.Server.Network.GameAction;
using ACE.Server.Network.Sequence;

namespace Footfall.Tests;

internal static class JudgingTests
{
    public static void AnHonestPlayerIsUntouched()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);

        honest.Walk(6);
        honest.SendJump(upwards: 3);
        Host.Run(0.7);
        honest.SendPosition();
        honest.Teleport(Island.BeforeVault);
        honest.Walk(-3);
        Host.Settle();

        Assert.Contains("16 accepted, 0 suspect, 0 rejected, 0 unknown, 0 unjudged", Host.Command("status"));
        Assert.Equal(0, honest.Corrections);
        Assert.That(honest.IsInStep);
    }

    public static void ADoorBlinkerIsLoggedInObserve()
    {
        using var scene = new Scene();
        var blinker = Scene.LogIn("Sly Blinker", Island.BeforeVault);

        Scene.WalkIntoVault(blinker);

        Assert.Contains("Warn: [Footfall] Sly Blinker (0x5", Scene.Violations[0]);
        Assert.Contains("door check, observed: ", Scene.Violations[0]);
        Assert.Contains("| from @teleloc 0x0180", Scene.Violations[0]);
        Assert.Contains("-5.995000] 1.000000 0.000000 0.000000 0.000000 | to @teleloc 0x0180", Scene.Violations[0]);
        Assert.Contains("Sly Blinker", Host.Command("recent 1 sly blinker"));
        Assert.Equal("No violations.", Host.Command("recent Honest"));
        Assert.That(blinker.Corrections == 0 && blinker.IsInStep && blinker.At.Pos.Y > Island.VaultDoorY + 2);
    }

    public static void ADoorBlinkerIsPulledBackOnceInEnforce()
    {
        using var scene = new Scene();
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);
        Host.Command("mode enforce");
        Host.Settle();

        // Three reports from inside are in flight before any verdict.
        blinker.At = Island.Step(blinker.At, new Vector3(0, 5, 0));
        blinker.SendPosition();
        blinker.SendMoveState();
        blinker.SendPosition();
        Host.Settle();
        blinker.Walk(-1.5f);
        Host.Settle();

        Assert.Contains("door check, pulled back", Scene.Violations.Single());
        Assert.Equal(1, blinker.Corrections);
        Assert.That(blinker.IsInStep && blinker.FurthestNorth < Island.VaultDoorY);
        Assert.That(blinker.Player.LastGroundPos.Pos.Y < Island.VaultDoorY);
    }

    public static void OnlyTheChosenChecksAreEnforced()
    {
        using var scene = new Scene($"""{Scene.Enforce}, "EnforcedChecks": ["height"]""");
        var cheat = Scene.LogIn("Cheat", Island.BeforeVault);

        Scene.WalkIntoVault(cheat);
        Assert.That(Scene.Violations.Count > 0 && cheat.Corrections == 0 && cheat.IsInStep);

        cheat.Teleport(Island.Crossroads);
        cheat.SendJump(upwards: 20);
        Host.Settle();
        Assert.Contains("height check, pulled back", Scene.Violations[^1]);
    }

    public static void ABuffJustBeforeAJumpCounts()
    {
        using var scene = new Scene(Scene.Enforce);
        var jumper = Scene.LogIn("Jumper", Island.Crossroads);

        jumper.Player.PhysicsObj.WeenieObj.TakeOff = 12;
        jumper.SendJump(upwards: 12);
        Host.Settle();

        Assert.Contains("2 accepted", Host.Command("status"));
    }

    public static void TheServersOwnBumpThroughADoorIsNoViolation()
    {
        using var scene = new Scene(Scene.Enforce);
        var bumped = Scene.LogIn("Bumped", Island.BeforeVault);

        bumped.Player.Place(Island.Step(bumped.At, new Vector3(0, 4.5f, 0)));
        bumped.Player.Sequences.GetNextSequence(SequenceType.ObjectForcePosition);
        bumped.Player.SendUpdatePosition();
        bumped.Walk(1.5f);
        Host.Settle();

        Assert.That(Scene.Violations.Count == 0 && bumped.IsInStep && bumped.At.Pos.Y > Island.VaultDoorY + 2);
    }

    public static void AHeldMoveDoesNotUndoATeleport()
    {
        using var scene = new Scene(Scene.Enforce);
        var traveller = Scene.LogIn("Traveller", Island.Crossroads);

        traveller.WarpTo(Island.Step(traveller.At, Vector3.UnitY));
        traveller.Teleport(Island.BeforeVault);
        Host.Settle();

        Assert.That(traveller.IsInStep && Scene.Violations.Count == 0);
    }

    public static void StaffAndTheExemptGoWhereTheyPlease()
    {
        using var scene = new Scene($"""{Scene.Enforce}, "Exempt": ["old friend"]""");
        var staff = Scene.LogIn("+Sentinel", Island.BeforeVault);
        staff.Player.Session.AccessLevel = AccessLevel.Sentinel;
        var (friend, tester) = (Scene.LogIn("Old Friend", Island.BeforeVault), Scene.LogIn("Tester", Island.BeforeVault));
        var inside = Island.Step(tester.At, new Vector3(0, 5, 0));
        Host.Command("exempt add 0x0180");
        tester.WarpTo(inside);
        Host.Command("exempt remove 0x0180FFFF");

        staff.WarpTo(inside);
        friend.WarpTo(inside);
        Host.Settle();
        Assert.That(Scene.Violations.Count == 0 && staff.IsInStep && friend.IsInStep && tester.IsInStep);
        Assert.Equal("Exempt: staff, old friend", Host.Command("exempt"));

        Host.Command("exempt remove Old Friend");
        friend.SendPosition();
        friend.Walk(-5);
        Host.Settle();
        Assert.Equal(1, friend.Corrections);
    }

    public static void AJumpWithoutAPositionIsJudgedAndTheBodyIsLeftToLand()
    {
        using var scene = new Scene(Scene.Enforce);
        var client = Scene.LogIn("Leaper", Island.Crossroads);

        client.Send(GameActionType.Jump, writer => Array.ForEach([1f, 0, 0, 50, 0, 0, 0, 0], writer.Write));
        Host.Settle();

        Assert.That(client is { Corrections: 1, Player.PhysicsObj.Velocity.Z: < 0 and > -0.01f });
    }

    public static void ACutOffMessageIsLeftToTheServer()
    {
        using var scene = new Scene(Scene.Enforce);
        var client = Scene.LogIn("Garbled", Island.Crossroads);

        Assert.Throws<EndOfStreamException>(() => client.Send(GameActionType.MoveToState, writer => writer.Write(uint.MaxValue)));

        Assert.Contains("1 unjudged", Host.Command("status"));
    }
}
