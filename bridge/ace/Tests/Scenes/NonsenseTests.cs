using System.Numerics;
using System.Runtime.InteropServices;
using ACE.Entity;

namespace Footfall.Tests;

/// <summary>Claims that make no sense, whatever footfall would say of them.</summary>
internal static class NonsenseTests
{
    private static readonly uint[] MadeUpCells = [0x80800F00, 0x80800041, 0x80800000, 0x8080FFFF, 0x12340001, 0x12340100];

    public static void NoneReachesTheServerInEnforce()
    {
        using var scene = new Scene(Scene.Enforce);
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);

        var count = SendAll(cheat);

        Assert.Equal(count, Host.Logged("failed the invalid check, not applied").Count);
        Assert.Contains("the DAT files have no cell 0x80800F00", Scene.Violations[0]);
        Assert.Equal(1, scene.TeleportsOf(cheat).Count);
    }

    public static void NoneReachesTheServerWhileFootfallIsAway()
    {
        using var scene = new Scene(Scene.Enforce);
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);
        scene.Service.Kill();
        Host.RunUntil(() => Host.StatusHas("not connected"));

        Assert.Equal(SendAll(cheat), Scene.Violations.Count);
    }

    public static void InObserveTheyAreOnlyLogged()
    {
        using var scene = new Scene();
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);

        cheat.SendJump(float.NaN);
        cheat.WarpTo(new Position(MadeUpCells[0], cheat.At.Pos, cheat.At.Rotation));
        Host.Tick();

        Assert.That(cheat.Player.Location.Cell == MadeUpCells[0] && cheat.Player.PhysicsObj.Velocity != Vector3.Zero);
        Assert.Equal(2, Host.Logged("failed the invalid check, observed").Count);
    }

    public static void TheEchoOfTheServersOwnBadDestinationIsNoViolation()
    {
        using var scene = new Scene(Scene.Enforce);
        var honest = Scene.LogIn("Honest", Island.Crossroads);

        honest.Teleport(new Position(MadeUpCells[0], honest.At.Pos, honest.At.Rotation));

        Assert.That(scene.ReportsOf(honest)[^1].At?.Cell == MadeUpCells[0] && Host.Logged("invalid check").Count == 0);
    }

    public static void KeysDriveTheServersBodyNoFasterThanKeysCanInEnforce()
    {
        using var scene = new Scene(Scene.Enforce);
        var cheat = Scene.LogIn("Cheat", Island.Crossroads);

        Assert.Equal((1, -1, 1.5f), SpeedsHandled(5, -3, 1.5f));
        Assert.Equal((0.5f, 1, -1), SpeedsHandled(0.5f, 1, -1));
        Host.Command("mode observe");
        Assert.Equal((5, -3, 1.5f), SpeedsHandled(5, -3, 1.5f));

        (float Forward, float Sidestep, float Turn) SpeedsHandled(params float[] speeds)
        {
            cheat.SendMoveState(0b100_1001_0000, [.. speeds.Select(BitConverter.SingleToUInt32Bits)]);
            var handled = MemoryMarshal.Cast<byte, float>(cheat.LastPayload);
            return (handled[1], handled[2], handled[3]);
        }
    }

    /// <summary>Returns how many were sent.</summary>
    private static int SendAll(GameClient cheat)
    {
        var start = cheat.At;
        Position[] places =
        [
            .. MadeUpCells.Select(cell => new Position(cell, start.Pos, start.Rotation)),
            new(start.Cell, new Vector3(float.NaN), start.Rotation),
            new(start.Cell, start.Pos, new Quaternion(0, 0, float.NaN, 1)),
        ];
        Action[] messages =
        [
            .. from place in places
               from send in new Action[] { cheat.SendPosition, cheat.SendMoveState, () => cheat.SendJump(1) }
               select (Action)(() =>
               {
                   cheat.At = place;
                   send();
               }),
            () => cheat.SendJump(float.NaN),
            () => cheat.SendJump(float.PositiveInfinity),
            () => cheat.SendJump(float.MaxValue),
            () => cheat.SendJump(1, extent: float.NaN),
            () => cheat.SendMoveState(0b1_0100, 0x45000005, BitConverter.SingleToUInt32Bits(float.NaN)),
        ];

        var deliver = GameClient.Deliver;
        try
        {
            // The stand-in's handlers of positions read the message, and that of jumps launches the body.
            GameClient.Deliver = (handler, message, session) =>
            {
                var unread = message.Data.Position;
                handler(message, session);
                Assert.That(message.Data.Position == unread && session.Player.PhysicsObj.Velocity == Vector3.Zero);
            };
            foreach (var send in messages)
            {
                cheat.At = start;
                send();
            }
        }
        finally
        {
            GameClient.Deliver = deliver;
        }

        return messages.Length;
    }
}
