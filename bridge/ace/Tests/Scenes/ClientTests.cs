using Footfall.V1;

namespace Footfall.Tests;

internal static class ClientTests
{
    public static void AStreamCarriesBatchesAndEndsWithItsStatus()
    {
        using var service = new Service();
        using var client = new FootfallClient(new ClientOptions { Address = service.Address, World = "alone" });
        Assert.Equal(StatusCode.NotFound, Assert.Throws<FootfallException>(() => client.OpenAsync().GetAwaiter().GetResult()).Code);
        var epoch = client.CreateWorldAsync().Result.World?.Epoch;
        using var channel = client.OpenAsync().Result;

        channel.SendAsync([new Command { Id = 7, QueryGround = new() { Landblock = Island.Village, X = 96, Y = 96 } }]).Wait();
        Assert.That(channel.ReceiveAsync().Result is [{ Id: 7, Ground.Height: 20 }]);
        Assert.Equal(epoch, channel.Epoch);

        client.DropWorldAsync().Wait();
        Assert.Equal(StatusCode.NotFound, Assert.Throws<FootfallException>(() => channel.ReceiveAsync().GetAwaiter().GetResult()).Code);
    }

    public static void ALinkCreatesItsWorldAndComesBackWithANewEpoch()
    {
        using var service = new Service();
        using var relay = new Relay(service);
        using var link = new Link(new ClientOptions { Address = relay.Address, World = "thistledown" });
        Host.RunUntil(() => link.Current is not null);
        var first = link.Current!;
        Assert.Contains("x-footfall-shard\vthistledown", relay.Headers);

        service.Kill();
        Host.RunUntil(() => link is { Current: null, Problem: not null });
        Assert.That(!first.TrySend([]));

        service.Start();
        Host.RunUntil(() => link.Current is { } second && second.Epoch != first.Epoch);
    }

    public static void ALinkEndsAConnectionWhoseRepliesAreNotTaken()
    {
        using var service = new Service();
        using var link = new Link(new ClientOptions { Address = service.Address });
        Host.RunUntil(() => link.Current is not null);
        var first = link.Current!;
        var batch = Enumerable.Repeat(new Command { GetPolicy = new() }, 1024).ToList();

        Assert.Equal(64, Enumerable.Range(0, 100).Count(_ => first.TrySend(batch)));

        Host.RunUntil(() => link.Current is { } second && second != first);
    }
}
