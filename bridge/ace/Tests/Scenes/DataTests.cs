using ACE.Server.Mods;
using Footfall.V1;

namespace Footfall.Tests;

internal static class DataTests
{
    public static void NothingIsEnforcedWhileFootfallHasOtherData()
    {
        using var scene = new Scene(Scene.Enforce, serverData: Assert.Variable("TEST_DATS"));
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);

        Scene.WalkIntoVault(blinker);

        Assert.Contains("door check, observed", Scene.Violations[0]);
        Assert.That(blinker is { Corrections: 0, IsInStep: true });
        Assert.Equal(0, scene.Service.Ask(new Command { GetPolicy = new() }).Policy?.Enforce.Count);
        Assert.Equal(1, Host.Logged("Warn: [Footfall] footfall has its built-in world").Count);
        Assert.Contains("Mode: enforce. Nothing is enforced", Host.Command("status"));
        Assert.Contains("Nothing is enforced", Host.Command("mode enforce"));
    }

    public static void OneDifferentByteInADatFileOrAMissingFileEndsEnforcement()
    {
        var data = Assert.Variable("TEST_DATS");
        using var service = new Service("--dat", data);
        using var host = new Host();
        Assert.That(Enforces(data) && Host.StatusHas("DAT files: the same as footfall's") && Host.Logged("Warn: ").Count == 0);

        Assert.That(!Enforces(host.ModFolder) && Host.Logged("could not be compared").Count == 1);

        File.Copy(Path.Combine(data, "client_portal.dat"), Path.Combine(host.ModFolder, "client_portal.dat"));
        var cells = File.ReadAllBytes(Path.Combine(data, "client_cell_1.dat"));
        cells[^1]++;
        File.WriteAllBytes(Path.Combine(host.ModFolder, "client_cell_1.dat"), cells);
        Assert.That(!Enforces(host.ModFolder) && Host.Logged("client_cell_1.dat is not the file that footfall has").Count == 1);

        bool Enforces(string folder)
        {
            ModManager.Disable();
            Host.UseDataIn(folder);
            host.Enable(service.Address, Scene.Enforce);
            Host.Settle();
            return service.Ask(new Command { GetPolicy = new() }).Policy?.Enforce.Count > 0;
        }
    }
}
