using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>One object as footfall was last told it.</summary>
internal sealed class MirroredObject(ulong instance, IGameObject source, Outbox outbox)
{
    /// <summary>Seconds between two updates of a creature, unless a report needs it sooner. Most of what moves is creatures.</summary>
    private const double CreaturePeriod = 2;

    private ObjectSnapshot? _sent;
    private double _sentAt;
    private Kind _kind;
    private HouseGuests? _house;

    public ulong Id { get; } = source.Id;

    public IGameObject Source { get; private set; } = source;

    /// <summary>The landblock that last saw it, or null once it has been removed.</summary>
    public MirroredLandblock? Home { get; set; }

    /// <summary>How many objects that landblock saw before it.</summary>
    public int Index { get; set; }

    public bool IsHouse => _house is not null;

    /// <summary>Whether it can stop a player. A creature can only bear one, or be its target.</summary>
    public bool IsFixture => _kind != Kind.Creature;

    /// <summary>Whether a scan is to send its changes.</summary>
    public bool IsDue => IsFixture || outbox.Now - _sentAt >= CreaturePeriod;

    /// <summary>Whether footfall needs it: loot, portals, missiles and what clients never see stop nobody. An ethereal creature can be a target.</summary>
    public static bool IsNeeded(IGameObject gameObject, ObjectSnapshot snapshot) =>
        gameObject.IsHouse
        || (((snapshot.State & (uint)(StateBit.Ethereal | StateBit.Missile)) == 0 || gameObject.Kind is Kind.Door or Kind.Creature) && !gameObject.IsServerOnly);

    /// <summary>Sends the difference, if there is one.</summary>
    public void Follow(IGameObject current, ObjectSnapshot now)
    {
        if (_sent is not { } sent || !Source.Equals(current))
        {
            Spawn(current, now);
        }
        else if (now != sent)
        {
            Send(new Command
            {
                Update = new()
                {
                    Id = Id,
                    At = now.Location == sent.Location ? null : now.Location.ToBody(),
                    State = now.State == sent.State ? null : now.State,
                    Setup = now.Setup == sent.Setup ? null : now.Setup,
                    Scale = now.Scale == sent.Scale ? null : now.Scale,
                },
            });
            (_sent, _sentAt) = (now, outbox.Now);
        }
    }

    /// <summary>For a house: notices that it has opened or closed, or turned a guest away.</summary>
    public void CheckAccess()
    {
        if (_house?.Review() == true)
        {
            SendAccess(_house);
        }
    }

    /// <summary>For a house: asks whether it lets this player in.</summary>
    public void CheckGuest(IGamePlayer player)
    {
        if (Home is not null && _house?.Ask(player) == true)
        {
            SendAccess(_house);
        }
    }

    private void Spawn(IGameObject current, ObjectSnapshot now)
    {
        (Source, _kind, _sent) = (current, current.Kind, now);
        _house = current.IsHouse ? new HouseGuests(current) : null;
        var description = new GameObject
        {
            Id = Id,
            Kind = _kind,
            Setup = now.Setup,
            State = now.State,
            Scale = now.Scale,
            MotionTable = current.MotionTable,
            Access = _house?.ToAccess(),
        };
        Send(new Command { Spawn = new() { Object = description, At = now.Location.ToBody(), Replace = true } });
    }

    private void SendAccess(HouseGuests house) => Send(new Command { Update = new() { Id = Id, Access = house.ToAccess() } });

    private void Send(Command command) => outbox.Send(instance, command, IsFixture ? Home : null);
}
