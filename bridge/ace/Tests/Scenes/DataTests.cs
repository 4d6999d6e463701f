using ACE.Server.Mods;

namespace Footfall.Tests;

internal static class DataTests
{
    public static void TheBuiltInWorldDrawsAWarning()
    {
        using var scene = new Scene();

        Host.RunUntil(() => Host.StatusHas("start it with --dat"));

        Assert.Equal(1, Host.Logged("Warn: [Footfall] footfall has its built-in world").Count);
    }

    public static void OneDifferentByteInADatFileDrawsAWarning()
    {
        var data = Assert.Variable("TEST_DATS");
        using var service = new Service("--dat", data);
        using var host = new Host();
        Host.UseDataIn(data);
        host.Enable(service.Address);
        Host.RunUntil(() => Host.StatusHas("DAT files: the same as footfall's"));
        Assert.Equal(0, Host.Logged("is not the file").Count);
        ModManager.Disable();

        File.Copy(Path.Combine(data, "client_portal.dat"), Path.Combine(host.ModFolder, "client_portal.dat"));
        var cells = File.ReadAllBytes(Path.Combine(data, "client_cell_1.dat"));
        cells[^1]++;
        File.WriteAllBytes(Path.Combine(host.ModFolder, "client_cell_1.dat"), cells);
        Host.UseDataIn(host.ModFolder);
        host.Enable(service.Address);

        Host.RunUntil(() => Host.Logged("client_cell_1.dat is not the file that footfall has").Count == 1);
    }
}
