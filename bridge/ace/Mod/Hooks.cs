using System.Collections;
using System.Reflection;
using ACE.Server.Network;
using ACE.Server.Network.GameAction;
using ACE.Server.Network.Managers;
using ACE.Server.WorldObjects;
using Footfall.Bridge;
using Footfall.V1;
using Handler = ACE.Server.Network.Managers.InboundMessageManager.ActionHandler;
using Position = ACE.Entity.Position;

namespace Footfall;

/// <summary>Wraps ACE's handlers of the three movement messages.</summary>
internal sealed class Hooks(GameBridge bridge) : IDisposable
{
    private readonly List<Action> _undo = [];
    private bool _disposed;

    /// <summary>Installs the hooks unless they are installed. False once they have been disposed.</summary>
    public bool TryInstall()
    {
        lock (_undo)
        {
            if (!_disposed && _undo.Count == 0)
            {
                Wrap(GameActionType.AutonomousPosition, ReportKind.Position);
                Wrap(GameActionType.MoveToState, ReportKind.MoveState);
                Wrap(GameActionType.Jump, ReportKind.Jump);
            }

            return !_disposed;
        }
    }

    public void Dispose()
    {
        lock (_undo)
        {
            _disposed = true;
            _undo.ForEach(undo => undo());
            _undo.Clear();
        }
    }

    private void Wrap(GameActionType action, ReportKind kind)
    {
        var table = typeof(InboundMessageManager).GetField("actionHandlers", BindingFlags.NonPublic | BindingFlags.Static)?.GetValue(null);
        var entry = (table as IDictionary)?[action];
        if (entry?.GetType().GetProperty("Handler") is not { } slot || slot.GetValue(entry) is not Handler original)
        {
            throw new MissingMemberException($"this ACE has no InboundMessageManager.actionHandlers[{action}].Handler, so nothing is judged");
        }

        Handler wrapper = (message, session) => Handle(kind, original, message, session);
        slot.SetValue(entry, wrapper);

        // If another mod has wrapped this wrapper since, it stays in that chain, and only passes messages on.
        _undo.Add(() => slot.SetValue(entry, wrapper.Equals(slot.GetValue(entry)) ? original : slot.GetValue(entry)));
    }

    private void Handle(ReportKind kind, Handler original, ClientMessage message, Session session)
    {
        (bool IsDropped, Action? TakeBack) handling = default;
        if (!_disposed)
        {
            bridge.Guard(() => handling = Submit(kind, message, session.Player));
        }

        if (handling.IsDropped)
        {
            return;
        }

        try
        {
            original(message, session);
        }
        finally
        {
            // Also when ACE's handler throws, since it may have stored the move first.
            if (handling.TakeBack is { } takeBack)
            {
                bridge.Guard(takeBack);
            }
        }
    }

    /// <summary>Reports a message. If its move is to be held, <c>TakeBack</c> takes that from ACE again.</summary>
    private (bool IsDropped, Action? TakeBack) Submit(ReportKind kind, ClientMessage message, Player player)
    {
        var start = message.Data.Position;
        var payload = message.Data.ToArray().AsSpan((int)start);
        var handling = bridge.OnMessage(new AcePlayer(player), kind, payload);

        // The bridge may have changed its copy.
        message.Data.Write(payload);
        message.Data.Position = start;
        if (handling.Held is not { } report)
        {
            return (handling.IsDropped, null);
        }

        var before = Request.Of(player);
        return (false, TakeBack);

        void TakeBack()
        {
            var after = Request.Of(player);
            before.Restore(player);
            bridge.Hold(report, () => after.ApplyChanges(before, player));
        }
    }

    /// <summary>
    /// What a handler stores for the next physics tick. The last ground position is held back too,
    /// because ACE's own height check sends players there.
    /// </summary>
    private readonly record struct Request(Position? Location, bool Broadcast, Position? Ground)
    {
        public static Request Of(Player player) => new(player.RequestedLocation, player.RequestedLocationBroadcast, player.LastGroundPos);

        public void Restore(Player player) =>
            (player.RequestedLocation, player.RequestedLocationBroadcast, player.LastGroundPos) = (Location, Broadcast, Ground);

        public void ApplyChanges(Request before, Player player)
        {
            if (!ReferenceEquals(Location, before.Location))
            {
                player.SetRequestedLocation(Location, Broadcast);
            }

            if (!ReferenceEquals(Ground, before.Ground))
            {
                player.LastGroundPos = Ground;
            }
        }
    }
}
