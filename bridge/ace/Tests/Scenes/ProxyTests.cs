using System.Diagnostics;
using System.Net;
using System.Net.Sockets;

namespace Footfall.Tests;

internal static class ProxyTests
{
    public static void BehindHAProxyTheModMovesToAnotherNodeAndJudgesAgain()
    {
        using Service first = new(), second = new(), third = new();
        Service[] nodes = [first, second, third];
        using var host = new Host();
        using var proxy = new Proxy(nodes);
        var door = Island.CloseVault();
        host.Enable(proxy.Address, Scene.Enforce);
        Host.Settle();
        var honest = Scene.LogIn("Honest", Island.Crossroads);
        var lost = nodes.Single(node => node.Find(door) is not null);

        lost.Kill();
        honest.Walk(6);
        Host.RunUntil(() => nodes.Any(node => node != lost && node.Find(door) is not null));
        Host.Settle();
        honest.Walk(6);
        var blinker = Scene.LogIn("Blinker", Island.BeforeVault);
        Scene.WalkIntoVault(blinker);

        Assert.That(honest is { Corrections: 0, IsInStep: true } && blinker.Corrections == 1);
    }

    /// <summary>HAProxy as it is deployed, on loopback.</summary>
    private sealed class Proxy : IDisposable
    {
        private readonly Process _process;

        public Proxy(Service[] nodes)
        {
            using (var free = new TcpListener(IPAddress.Loopback, 0))
            {
                free.Start();
                Address = new Uri($"http://{free.LocalEndpoint}");
            }

            var start = new ProcessStartInfo("haproxy", ["-q", "-db", "-f", Assert.Variable("PROXY_CONFIG")]);
            start.Environment["PROXY_LISTEN"] = Address.Authority;
            for (var number = 1; number <= nodes.Length; number++)
            {
                start.Environment[$"NODE{number}"] = nodes[number - 1].Address.Authority;
                start.Environment[$"NODE{number}_HTTP_PORT"] = $"{nodes[number - 1].HttpPort}";
            }

            _process = Process.Start(start)!;
        }

        public Uri Address { get; }

        public void Dispose()
        {
            _process.Kill();
            _process.Dispose();
        }
    }
}
