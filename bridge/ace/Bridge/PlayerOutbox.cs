using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// Sends one player's commands in order, with only a few unanswered at a time. The rest wait here with their times,
/// so that a flood delays nobody else, and fills no queue of footfall's or of the connection's.
/// </summary>
internal sealed class PlayerOutbox(Outbox outbox)
{
    /// <summary>More than a client sends while footfall answers, and at most about 20 ms of footfall's work outside its search threads.</summary>
    private const int MaxUnanswered = 8;

    private readonly Queue<Entry> _waiting = new();
    private int _unanswered;

    /// <summary>The commands that await their replies, sent or not.</summary>
    public int Count => _unanswered + _waiting.Count;

    public void Send(ulong instance, Command command, IReplyHandler handler)
    {
        command.Time = outbox.Now;
        _waiting.Enqueue(new Entry(this, instance, command, handler));
        SendWaiting();
    }

    /// <summary>Forgets what has not been sent, and sends a last command at once, ahead of those of the player's next login.</summary>
    public void Close(ulong instance, Command last)
    {
        _waiting.Clear();
        outbox.Send(instance, last);
    }

    private void SendWaiting()
    {
        for (; _unanswered < MaxUnanswered && _waiting.TryDequeue(out var next); _unanswered++)
        {
            outbox.Send(next.Instance, next.Command, next);
        }
    }

    private sealed record Entry(PlayerOutbox Owner, ulong Instance, Command Command, IReplyHandler Handler) : IReplyHandler
    {
        public void Handle(Reply reply)
        {
            Owner._unanswered--;
            Owner.SendWaiting();
            Handler.Handle(reply);
        }
    }
}
