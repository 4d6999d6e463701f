using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>One login as footfall was last told it. Teleports and the game's own corrections show as new stamps.</summary>
internal sealed class TrackedPlayer(IGamePlayer source, Outbox outbox, Exemptions exemptions)
{
    private Traits _traits;
    private Limits? _limits;
    private bool _lostTrack;
    private bool _hasLeft;

    public IGamePlayer Source => source;

    public string Name { get; } = source.Name;

    /// <summary>The instance in which footfall has it, or null if footfall has not.</summary>
    public ulong? Instance { get; private set; }

    /// <summary>The server's stamps, as footfall knows them.</summary>
    public Stamps Stamps { get; private set; }

    /// <summary>Counts the times that the game has placed the player. A verdict from before the last is void.</summary>
    public int Placements { get; private set; }

    /// <summary>When the game last listed it.</summary>
    public double ListedAt { get; set; }

    /// <summary>Its reports that await a verdict, oldest first.</summary>
    public Queue<PendingReport> Pending { get; } = new();

    /// <summary>Tells footfall what has changed. Returns the player's landblock, or null if it is not to be judged.</summary>
    public IGameLandblock? Follow()
    {
        var landblock = _hasLeft ? null : source.Landblock;
        if (landblock is null || exemptions.Covers(Name, source.AccessLevel, landblock.Key.Id))
        {
            Remove();
            return null;
        }

        var (instance, stamps, traits) = (landblock.Key.Instance, source.Stamps, source.Traits);
        if (Instance != instance || stamps != Stamps || _lostTrack)
        {
            Declare(instance, stamps, traits);
        }
        else if (traits != _traits)
        {
            SendTraits(traits);
        }

        return landblock;
    }

    public void FollowLimits()
    {
        var limits = source.Limits;
        if (Instance is { } instance && limits != _limits)
        {
            outbox.Send(instance, new Command { SetLimits = new() { Id = source.Id, RunSpeed = limits.RunSpeed, JumpHeight = limits.JumpHeight } });
            _limits = limits;
        }
    }

    /// <summary>Carries out a correction that footfall asked for, which therefore is not declared.</summary>
    public void Correct(Location to)
    {
        _lostTrack = true;
        source.Correct(to);
        (Stamps, _lostTrack) = (source.Stamps, false);
    }

    /// <summary>Has footfall pick the player up afresh, after a report or a correction has gone astray.</summary>
    public void LoseTrack() => _lostTrack = true;

    public void Leave()
    {
        _hasLeft = true;
        Remove();
    }

    private void Remove()
    {
        if (Instance is { } instance)
        {
            outbox.Send(instance, new Command { Remove = new() { Id = source.Id } });
            Instance = null;
        }
    }

    private void Declare(ulong instance, Stamps stamps, Traits traits)
    {
        var wasMoved = Instance is null ? source.IsTeleporting : stamps != Stamps;
        if (Instance != instance)
        {
            Remove();
        }

        var teleport = new Teleport
        {
            Id = source.Id,
            To = source.Location.ToPosition(),
            TeleportStamp = stamps.Teleport,
            ForceStamp = stamps.Force,
            Resume = !wasMoved,
            Object = new()
            {
                Kind = Kind.Player,
                Setup = traits.Setup,
                State = traits.State,
                Scale = traits.Scale,
                Pk = traits.Pk,
                IgnoresBarriers = traits.IgnoresBarriers,
            },
        };
        outbox.Send(instance, new Command { Teleport = teleport });
        (Instance, Stamps, _traits, _limits, _lostTrack) = (instance, stamps, traits, null, false);
        Placements += wasMoved ? 1 : 0;
        FollowLimits();
    }

    private void SendTraits(Traits traits)
    {
        var update = new Update
        {
            Id = source.Id,
            State = traits.State,
            Setup = traits.Setup,
            Scale = traits.Scale,
            Pk = traits.Pk,
            IgnoresBarriers = traits.IgnoresBarriers,
        };
        outbox.Send(Instance.GetValueOrDefault(), new Command { Update = update });
        _traits = traits;
    }
}
