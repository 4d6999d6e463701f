using ACE.Entity.Enum;
using ACE.Server.Mods;
using ACE.Server.Network;

namespace Footfall.Tests;

internal static class RecordTests
{
    public static void AModeratorReadsTheRecordAndCannotSteer()
    {
        using var scene = new Scene();
        Assert.Equal("The record has no incidents.", Ask(AccessLevel.Sentinel, "top"));
        var cheat = Scene.LogIn("Sly Fox", Island.BeforeVault);
        Scene.WalkIntoVault(cheat);

        Assert.Contains("1. Sly Fox (0x", Ask(AccessLevel.Sentinel, "top"));
        var history = Ask(AccessLevel.Sentinel, "player sly FOX");
        Assert.Contains("score 10.0, 1 incident\n#1, ", history);
        Assert.Contains("door", history);
        Assert.Contains("nobody called Bob", Ask(AccessLevel.Sentinel, "player Bob"));
        Assert.Contains("rank", Ask(AccessLevel.Advocate, "top"));
        Assert.Contains("rank", Ask(AccessLevel.Developer, "mode enforce"));
        Assert.Equal("Mode: observe", Host.Command("mode"));
        Assert.Equal(cheat.Player.Session.Account, scene.TeleportsOf(cheat)[0].Account);
    }

    public static void OnlyStaffOfTheChosenRankAreToldOfAMarkedPlace()
    {
        using var scene = new Scene(""" "RecordLevel": "envoy" """);
        var (envoy, sentinel) = (Scene.LogIn("Envoy", Island.BeforeVault), Scene.LogIn("Sentinel", Island.BeforeVault));
        (envoy.Player.Session.AccessLevel, sentinel.Player.Session.AccessLevel) = (AccessLevel.Envoy, AccessLevel.Sentinel);

        foreach (var name in (string[])["Ann", "Bea", "Cid"])
        {
            Scene.WalkIntoVault(Scene.LogIn(name, Island.BeforeVault));
        }

        Host.RunUntil(() => envoy.Player.Session.Chat.Count > 0);
        Assert.Contains("[Footfall] 3 players have failed the door check by ", envoy.Player.Session.Chat[0]);
        Assert.Equal(0, sentinel.Player.Session.Chat.Count);
    }

    public static void WhatIsSetByCommandLastsUntilTheSettingsSayOtherwise()
    {
        using var service = new Service();
        using var host = new Host();
        void Restart(string settings)
        {
            ModManager.Disable();
            host.Enable(service.Address, settings);
        }

        const string Observe = """ "Exempt": ["Bob", "Cid"] """;
        Restart(Observe);
        Array.ForEach(["mode enforce", "exempt add Zoë", "exempt add 0xA9B4", "exempt remove bob"], words => Host.Command(words));

        Restart(Observe);
        Assert.Equal("Mode: enforce", Host.Command("mode"));
        Assert.Equal("Exempt: staff, Cid, Zoë, 0xA9B4", Host.Command("exempt"));

        Restart($"{Scene.Enforce}, {Observe}");
        Restart(""" "Exempt": ["Dan"] """);
        Assert.Equal("Mode: observe", Host.Command("mode"));
        Assert.Equal("Exempt: staff, Dan, Zoë, 0xA9B4", Host.Command("exempt"));
    }

    public static void DamagedChangesAreNamed()
    {
        using var service = new Service();
        using var host = new Host { ExpectsErrors = true };
        File.WriteAllText(Path.Combine(host.ModFolder, "Changes.json"), """{ "Mode": "sideways" }""");

        host.Enable(service.Address);

        Assert.Contains("Changes.json: \"Mode\" takes only observe, enforce", Host.Command("status"));
    }

    private static string Ask(AccessLevel rank, string words)
    {
        var staff = new Session { AccessLevel = rank };
        ModManager.RunCommand(staff, $"footfall {words}");
        Host.RunUntil(() => staff.Chat.Count > 0);
        return string.Join('\n', staff.Chat);
    }
}
