using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>Whoever wants the reply to a command.</summary>
internal interface IReplyHandler
{
    void Handle(Reply reply);
}

/// <summary>Gathers a tick's commands for one connection, and hands each reply to whoever asked.</summary>
internal sealed class Outbox(Connection connection)
{
    /// <summary>Replies handled in a tick, so that the end of a stall is not one long tick.</summary>
    private const int MaxRepliesPerTick = 2_000;

    private readonly List<Command> _batch = [];
    private readonly Dictionary<ulong, IReplyHandler> _waiting = [];
    private ulong _lastId;

    public Connection Connection => connection;

    public int Backlog => connection.Backlog + _batch.Count;

    /// <summary>The time given to commands that have none: the start of this tick, or the arrival of this report.</summary>
    public double Now { get; set; } = Clock.Now;

    public void Send(ulong instance, Command command, IReplyHandler? handler = null)
    {
        (command.Id, command.Instance, command.Time) = (++_lastId, instance, command.Time ?? Now);
        _batch.Add(command);
        if (handler is not null)
        {
            _waiting[command.Id] = handler;
        }
    }

    public void Flush()
    {
        if (_batch.Count > 0)
        {
            // A connection that refuses is ending, and everything is sent again on the next.
            connection.TrySend(_batch);
            _batch.Clear();
        }
    }

    public void Deliver()
    {
        for (var count = 0; count < MaxRepliesPerTick && connection.TryReceive(out var reply); count++)
        {
            if (_waiting.Remove(reply.Id, out var handler))
            {
                handler.Handle(reply);
            }
        }
    }
}
