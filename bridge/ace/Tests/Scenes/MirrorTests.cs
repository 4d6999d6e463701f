using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Managers;
using ACE.Server.WorldObjects;
using Footfall.V1;

namespace Footfall.Tests;

internal static class MirrorTests
{
    public static void ADoorIsOpenForTheVeryNextReport()
    {
        using var scene = new Scene(Scene.Enforce);
        var visitor = Scene.LogIn("Visitor", Island.BeforeVault);
        var inside = Island.Step(visitor.At, new(0, 4.5f, 0));
        Host.Run(0.6);

        scene.Door.PhysicsObj.State |= PhysicsState.Ethereal;
        visitor.WarpTo(inside);
        Host.Settle();
        Assert.That(Scene.Violations.Count == 0 && visitor.IsInStep);
        Assert.Equal((uint)scene.Door.PhysicsObj.State, scene.Service.Find(scene.Door)?.Object?.State);

        scene.Door.PhysicsObj.State &= ~PhysicsState.Ethereal;
        scene.AwaitMirrored(scene.Door, door => door?.Object is { Kind: Kind.Door, State: 0x10008, MotionTable: 0x09000001 });
    }

    public static void ADoorIsMirroredBeforeALongLegThatBeganBesideIt()
    {
        using var scene = new Scene();
        var runner = Scene.LogIn("Runner", Island.Crossroads);
        var gate = Island.Put(new Door(0x80000001, Island.SmallItem), Island.Outdoors(Island.Village, 98, 97));
        scene.AwaitMirrored(gate, found => found is not null);

        // No scan runs meanwhile, so only the look before the report can see this scale.
        gate.PhysicsObj.Scale = 1.2345f;
        runner.WarpTo(Island.Outdoors(Island.Village, 96, 126));
        gate.PhysicsObj.Scale = 1;

        Host.Settle();
        Assert.That(scene.Relay.Commands.Any(command => command.Update?.Scale == 1.2345f));
    }

    public static void ALandblockIsUnloadedAndReloaded()
    {
        using var scene = new Scene();

        LandblockManager.Unload(new LandblockId(Island.Dungeon));
        scene.AwaitMirrored(scene.Door, door => door is null);

        var dungeon = LandblockManager.Load(new LandblockId(Island.Dungeon));
        dungeon.CreateWorldObjectsCompleted = false;
        var door = Island.CloseVault();
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);
        Assert.Contains("1 unknown", Host.Command("status"));

        dungeon.CreateWorldObjectsCompleted = true;
        scene.AwaitMirrored(door, found => found is not null);
        Scene.WalkIntoVault(blinker);
        Assert.Contains("door check", Scene.Violations[0]);
    }

    public static void SolidObjectsComeChangeAndGo()
    {
        using var scene = new Scene();
        var crate = Island.Put(new WorldObject(0x80000001, Island.Crate), Island.Crossroads);
        var monster = Island.Put(new Creature(0x80000002, Island.Human), Island.Crossroads);
        var loot = Island.Put(new WorldObject(0x80000003, Island.SmallItem), Island.Crossroads);
        loot.PhysicsObj.State |= PhysicsState.Ethereal;
        scene.AwaitMirrored(monster, found => found?.Object?.Kind == Kind.Creature);

        crate.PhysicsObj.Scale = 2;
        monster.Place(Island.Outdoors(0x8081FFFF, 96, 1));
        scene.AwaitMirrored(crate, found => found?.Object?.Scale == 2);
        scene.AwaitMirrored(monster, found => found?.Body?.Cell >> 16 == 0x8081);
        Assert.That(scene.Service.Find(loot) is null);

        crate.Destroy();
        scene.AwaitMirrored(crate, found => found is null);
        Assert.That(scene.Service.Find(monster) is not null);
    }

    public static void ACreatureUnderAPlayerAndAMeleeTargetAreMirroredBeforeTheReport()
    {
        using var scene = new Scene();
        var fighter = Scene.LogIn("Fighter", Island.Crossroads);
        Creature[] creatures = [.. Enumerable.Range(1, 3).Select(index => new Creature(0x80000000 + (uint)index, Island.Human))];
        var (near, target, far) = (creatures[0], creatures[1], creatures[2]);
        target.PhysicsObj.State |= PhysicsState.Ethereal;
        Place(near: 97, others: 110);
        Array.ForEach(creatures, creature => scene.AwaitMirrored(creature, found => found is not null));

        Place(near: 96.5f, others: 109);
        (fighter.Player.MeleeTarget, fighter.Player.IsMoving) = (target, true);
        fighter.SendPosition();
        Host.Settle();

        var beforeReport = scene.Relay.Commands.TakeWhile(command => command.Report is not { Charging: true });
        Assert.That(beforeReport.Select(command => command.Update?.Id).OfType<ulong>().Order().SequenceEqual([near.Guid.Full, target.Guid.Full]));

        void Place(float near, float others)
        {
            creatures[0].Place(Island.Outdoors(Island.Village, 96, near));
            Array.ForEach([target, far], creature => creature.Place(Island.Outdoors(Island.Village, 96, others)));
        }
    }

    public static void ObjectsAreMirroredAsClientsSeeThem()
    {
        using var scene = new Scene();
        var unseen = Island.Put(new WorldObject(0x80000001, Island.Crate) { Visibility = true }, Island.Crossroads);
        var unscaled = Island.Put(new WorldObject(0x80000002, Island.Crate), Island.Crossroads);
        unscaled.PhysicsObj.Scale = 0;
        var hook = Island.Put(new Hook(0x80000003, Island.SmallItem), Island.Crossroads);
        scene.AwaitMirrored(hook, found => found?.Object?.Setup == Island.SmallItem);

        (hook.SetupTableId, hook.ObjScale) = (Island.Crate, 2);
        scene.AwaitMirrored(hook, found => found?.Object is { Setup: Island.Crate, Scale: 2 });
        Assert.That(scene.Service.Find(unscaled)?.Object is { Scale: null or 1 } && scene.Service.Find(unseen) is null);
    }

    public static void KillerStatusAndLogoutFollow()
    {
        using var scene = new Scene();
        var client = Scene.LogIn("Killer", Island.Crossroads);

        client.Player.PlayerKillerStatus = PlayerKillerStatus.PKLite;
        scene.AwaitMirrored(client.Player, found => found?.Object is { Kind: Kind.Player, Pk: Pk.Lite });

        client.LogOut();
        scene.AwaitMirrored(client.Player, found => found is null);
    }

    public static void HouseAccessFollows()
    {
        using var scene = new Scene();
        var house = Island.Put(new House(0x78080001, Island.SmallItem), Island.Outdoors(Island.Village, 110, 100));
        house.PhysicsObj.State |= PhysicsState.Ethereal;
        scene.AwaitMirrored(house, found => found?.Object?.Access?.Open == true);
        house.HouseOwner = 0x5FFFFFFF;
        scene.AwaitMirrored(house, found => found?.Object?.Access?.Open == false);

        var guest = new GameClient("Guest", Island.Crossroads);
        house.Guests.Add(guest.Player);
        guest.Arrive();
        Scene.LogIn("Stranger", Island.Crossroads);
        Assert.Equal(guest.Player.Guid.Full, scene.Service.Find(house)?.Object?.Access?.Guests.Single());

        house.Guests.Clear();
        scene.AwaitMirrored(house, found => found?.Object?.Access?.Guests.Count == 0);
    }

    public static void AFixtureThatFootfallRefusesTakesItsLandblockOutOfJudging()
    {
        using var scene = new Scene(Scene.Enforce);
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);

        Island.Put(new WorldObject(0x80000001, setup: 0x02ABCDEF), Island.BeforeVault);
        Host.RunUntil(() => Host.Logged("landblock 0x0180FFFF is not judged").Count == 1);
        Scene.WalkIntoVault(blinker);

        Assert.That(Scene.Violations.Count == 0 && blinker.IsInStep);
    }
}
