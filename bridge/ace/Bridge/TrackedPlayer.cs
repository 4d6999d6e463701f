using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>One login as footfall was last told it. Teleports and the game's own corrections show as new stamps.</summary>
/// <remarks>A player who <c>isNew</c> has logged in during this connection, so is placed and not resumed, even if it claims to have left portal space.</remarks>
internal sealed class TrackedPlayer(IGamePlayer source, bool isNew, Outbox outbox, Exemptions exemptions, Notices notices) : IReplyHandler
{
    /// <summary>Seconds for which a player is left out after footfall has refused its body.</summary>
    private const double RetryAfter = 10;

    private Traits? _traits;
    private Limits? _limits;
    private long? _lastPacket = source.LastPacket;
    private ulong _lastInstance;
    private double _retryAt;
    private bool _lostTrack;
    private bool _owesTeleport = isNew;

    public IGamePlayer Source => source;

    public string Name { get; } = source.Name;

    public PlayerOutbox Commands { get; } = new(outbox);

    public SilenceTimer Silence { get; } = new();

    public ChargeTimer Charge { get; } = new(source);

    /// <summary>The instance in which footfall has it, or null if footfall has not.</summary>
    public ulong? Instance { get; private set; }

    /// <summary>The server's stamps, when they were last looked at.</summary>
    public Stamps Stamps { get; private set; } = source.Stamps;

    /// <summary>Counts the times that footfall has been told where the player is, or has refused to hear it.</summary>
    public int Declarations { get; private set; }

    /// <summary>The arrival of the newest move that the game has been given. An older one must not follow it.</summary>
    public double NewestMove { get; set; }

    /// <summary>When the game last listed it.</summary>
    public double ListedAt { get; set; }

    /// <summary>Whether a packet has come since the last call, and none is missing before it.</summary>
    public bool PollPackets()
    {
        var before = _lastPacket;
        _lastPacket = source.LastPacket;
        return _lastPacket != before && !source.AwaitsLostPacket;
    }

    /// <summary>Tells footfall what has changed. Returns the player's landblock, or null if it is not to be judged.</summary>
    public IGameLandblock? Follow()
    {
        var landblock = source.Landblock;
        if (landblock is null || outbox.Now < _retryAt || exemptions.Covers(Name, source.AccessLevel, landblock.Key.Id))
        {
            // One who plays unjudged may go anywhere from the place at which the game has put it.
            (Stamps, _owesTeleport) = (source.Stamps, _owesTeleport && landblock is null);
            Remove();
            return null;
        }

        var (instance, stamps, traits) = (landblock.Key.Instance, source.Stamps, source.Traits);
        if (Instance != instance || stamps != Stamps || _lostTrack || _owesTeleport)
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
            Commands.Send(instance, new Command { SetLimits = new() { Id = source.Id, RunSpeed = limits.RunSpeed, JumpHeight = limits.JumpHeight } }, this);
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
        if (Instance is not null || Commands.Count > 0)
        {
            Commands.Close(_lastInstance, new Command { Remove = new() { Id = source.Id } });
        }

        (Instance, _retryAt) = (null, double.PositiveInfinity);
    }

    /// <summary>Limits and traits that footfall had no room for are sent again.</summary>
    public void Handle(Reply reply)
    {
        if (reply.Refusal is { Reason: Reason.Limit })
        {
            (_limits, _traits) = (null, null);
        }
    }

    private void Remove()
    {
        if (Instance is { } instance)
        {
            Commands.Send(instance, new Command { Remove = new() { Id = source.Id } }, this);
            Instance = null;
        }
    }

    private void Declare(ulong instance, Stamps stamps, Traits traits)
    {
        var wasMoved = _owesTeleport || stamps != Stamps || (Instance is null && source.IsTeleporting);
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
            PlayerName = source.Name,
            Account = source.Account,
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
        Commands.Send(instance, new Command { Teleport = teleport }, new Declaration(this, wasMoved));
        (Instance, _lastInstance, Stamps, _traits, _limits) = (instance, instance, stamps, traits, null);
        (_lostTrack, _owesTeleport) = (false, false);
        Declarations++;
        FollowLimits();
    }

    /// <summary>A client has a say in its place and in its queue, so a refusal of those is only tried again. Any other would freeze an honest player.</summary>
    private void OnDeclarationRefused(Refusal refusal, bool wasMoved)
    {
        Declarations++;
        if (refusal.Field.Split('.')[0] is "to" or "waiting_commands")
        {
            (_lostTrack, _owesTeleport) = (true, _owesTeleport || wasMoved);
            return;
        }

        _retryAt = Math.Max(_retryAt, outbox.Now + RetryAfter);
        notices.Once($"player {refusal.Field}", Severity.Warning, $"player {Name} is not judged, because it was refused: {refusal.Message}");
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
        Commands.Send(_lastInstance, new Command { Update = update }, this);
        _traits = traits;
    }

    private sealed class Declaration(TrackedPlayer player, bool wasMoved) : IReplyHandler
    {
        public void Handle(Reply reply)
        {
            if (reply.Refusal is { } refusal)
            {
                player.OnDeclarationRefused(refusal, wasMoved);
            }
        }
    }
}
