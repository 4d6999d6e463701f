using System.Diagnostics;
using System.Runtime.InteropServices;
using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Managers;
using ACE.Server.WorldObjects;

namespace Footfall.Tests;

/// <summary>
/// What the mod costs the world thread, in enforce mode against a real footfall. The thread loops as
/// ACE's does, sleeping 1 ms between loops, and the handlers and the action queue are timed.
/// </summary>
internal sealed class Benchmark
{
    private const int Players = 500, Objects = 20_000, TicksPerSecond = 60;
    private const double TickMicroseconds = 1e6 / TicksPerSecond, TargetPercent = 5;

    /// <summary>Ticks between two reports of a player (3 a second) and two moves of a creature (5 a second).</summary>
    private const int ReportEvery = 20, MoveEvery = 12;

    /// <summary>Linux's CLOCK_THREAD_CPUTIME_ID.</summary>
    private const int ThreadClock = 3;

    private readonly Random _random = new(1);
    private readonly List<GameClient> _clients = [];
    private readonly List<Creature> _wanderers = [];
    private readonly List<Door> _doors = [];
    private double _spent;

    public static int Run()
    {
        using var service = new Service();
        using var host = new Host();
        var benchmark = new Benchmark();
        benchmark.Populate();
        var without = benchmark.Play(seconds: 3).Average();

        host.Enable(service.Address, Scene.Enforce);
        Host.RunUntil(() => Host.StatusHas(": judging"));
        benchmark.Play(seconds: 5);
        var ticks = benchmark.Play(seconds: 10).Select(spent => spent - without).Order().ToList();

        var percent = 100 * ticks.Average() / TickMicroseconds;
        Console.WriteLine(Host.Command("status"));
        Console.WriteLine($"World thread, {(OperatingSystem.IsLinux() ? "CPU" : "elapsed")} time for each 60 Hz tick, less {without:F0} us without the mod:");
        Console.WriteLine($"  mean {ticks.Average():F0} us ({percent:F1}% of a tick), 99th percentile {ticks[ticks.Count * 99 / 100]:F0} us");
        return percent < TargetPercent && Host.StatusHas(": judging") ? 0 : 1;
    }

    private static double Microseconds() =>
        OperatingSystem.IsLinux() && ClockGetTime(ThreadClock, out var time) == 0
            ? (time.Seconds * 1e6) + (time.Nanoseconds / 1e3)
            : Stopwatch.GetTimestamp() * 1e6 / Stopwatch.Frequency;

    [DllImport("libc", EntryPoint = "clock_gettime")]
    private static extern int ClockGetTime(int clock, out TimeSpec time);

    /// <summary>Of the objects, 60% are creatures, half of which keep moving, 10% are doors and 30% are other solid things.</summary>
    private void Populate()
    {
        var spots = Enumerable.Range(0, 2_000).Select(_ => Anywhere()).ToArray();
        for (var index = 0u; index < Objects; index++)
        {
            var guid = 0x80000000 + index;
            WorldObject thing = (index % 10) switch
            {
                < 6 => new Creature(guid, Island.Human),
                6 => new Door(guid, Island.SmallItem),
                _ => new WorldObject(guid, Island.SmallItem),
            };
            thing.Place(spots[index % spots.Length]);
            _doors.AddRange(thing is Door door ? [door] : []);
            _wanderers.AddRange(thing is Creature creature && index % 2 == 0 ? [creature] : []);
        }

        _clients.AddRange(Enumerable.Range(0, Players).Select(_ => new GameClient("Player", Anywhere())));
        _clients.ForEach(client => client.Arrive());
        GameClient.Deliver = (handler, message, session) => Time(() => handler(message, session));
    }

    /// <summary>A place on the nine landblocks of the island.</summary>
    private Position Anywhere()
    {
        var landblock = ((uint)_random.Next(0x7F, 0x82) << 24) | ((uint)_random.Next(0x7F, 0x82) << 16) | 0xFFFF;
        return Island.Outdoors(landblock, 1 + (_random.NextSingle() * 190), 1 + (_random.NextSingle() * 190));
    }

    /// <summary>The microseconds spent in each tick.</summary>
    private List<double> Play(int seconds)
    {
        var (ticks, watch) = (new List<double>(), Stopwatch.StartNew());
        for (var tick = 0; tick < seconds * TicksPerSecond; tick++)
        {
            _spent = 0;
            Act(tick);
            do
            {
                Time(WorldManager.RunActions);
                Thread.Sleep(1);
            }
            while (watch.Elapsed.TotalSeconds * TicksPerSecond < tick + 1);
            PlayerManager.Online.ForEach(player => player.TakeRequestedStep());
            ticks.Add(_spent);
        }

        return ticks;
    }

    private void Act(int tick)
    {
        for (var index = tick % ReportEvery; index < _clients.Count; index += ReportEvery)
        {
            _clients[index].SendPosition();
        }

        for (var index = tick % MoveEvery; index < _wanderers.Count; index += MoveEvery)
        {
            var at = _wanderers[index].Location;
            _wanderers[index].Place(new Position(at.Cell, at.Pos with { Z = at.Pos.Z + 0.001f }, at.Rotation));
        }

        _doors[_random.Next(_doors.Count)].PhysicsObj.State ^= PhysicsState.Ethereal;
    }

    private void Time(Action work)
    {
        var start = Microseconds();
        work();
        _spent += Microseconds() - start;
    }

    private readonly record struct TimeSpec(long Seconds, long Nanoseconds);
}
