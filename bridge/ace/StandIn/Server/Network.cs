using System.Collections.Concurrent;
using System.Numerics;
using ACE.Entity;
using ACE.Entity.Enum;
using ACE.Server.Network.GameAction;
using ACE.Server.WorldObjects;

namespace ACE.Server.Network
{
    public sealed record ClientMessage(MemoryStream Data);

    public sealed class NetworkSession
    {
        private readonly ConcurrentDictionary<uint, object> outOfOrderPackets = new();

        public long TimeoutTick { get; private set; }

        /// <summary>A packet comes, either ahead of one that was lost, or with nothing missing any more.</summary>
        public void Receive(bool isEarly = false)
        {
            TimeoutTick++;
            if (isEarly)
            {
                outOfOrderPackets[(uint)TimeoutTick] = null;
            }
            else if (!outOfOrderPackets.IsEmpty)
            {
                outOfOrderPackets.Clear();
            }
        }
    }

    public sealed class Session
    {
        public NetworkSession Network { get; } = new();

        public Player Player { get; init; }

        public string Account => $"account of {Player?.Name}";

        public AccessLevel AccessLevel { get; set; }

        public List<string> Chat { get; } = [];
    }

    public static class ChatPacket
    {
        public static void SendServerMessage(Session session, string message, ChatMessageType type) => session.Chat.Add(message);
    }
}

namespace ACE.Server.Network.GameAction
{
    public enum GameActionType { Jump = 0xF61B, MoveToState = 0xF61C, AutonomousPosition = 0xF753 }
}

namespace ACE.Server.Network.Sequence
{
    public enum SequenceType { ObjectTeleport = 4, ObjectForcePosition = 6 }

    public sealed class SequenceManager
    {
        /// <summary>They start at the end of their range, so that every test sees them wrap.</summary>
        private readonly ushort[] _stamps = [.. Enumerable.Repeat(ushort.MaxValue, (int)SequenceType.ObjectForcePosition + 1)];

        public byte[] GetCurrentSequence(SequenceType type) => BitConverter.GetBytes(_stamps[(int)type]);

        public byte[] GetNextSequence(SequenceType type) => BitConverter.GetBytes(++_stamps[(int)type]);
    }
}

namespace ACE.Server.Network.Managers
{
    public static class InboundMessageManager
    {
        /// <summary>Both position messages end with a position, four stamps and a padded contact byte.</summary>
        private const int TailBytes = 44;

        private static Dictionary<GameActionType, Entry> actionHandlers;

        public delegate void ActionHandler(ClientMessage message, Session session);

        public static void Initialize() => actionHandlers = new()
        {
            [GameActionType.AutonomousPosition] = new() { Handler = (message, session) => Request(message, session.Player, isPosition: true) },
            [GameActionType.MoveToState] = new() { Handler = (message, session) => Request(message, session.Player, isPosition: false) },
            [GameActionType.Jump] = new() { Handler = (_, session) => Jump(session.Player.PhysicsObj) },
        };

        public static void Reset() => actionHandlers = null;

        public static ActionHandler HandlerOf(GameActionType action) => actionHandlers[action].Handler;

        private static void Jump(Physics.PhysicsObj body) => (body.Velocity, body.TransientState) = (Vector3.UnitZ, default);

        private static void Request(ClientMessage message, Player player, bool isPosition)
        {
            if (message.Data.Length - message.Data.Position < TailBytes)
            {
                throw new EndOfStreamException();
            }

            message.Data.Seek(-TailBytes, SeekOrigin.End);
            var reader = new BinaryReader(message.Data);
            var (cell, origin) = (reader.ReadUInt32(), new Vector3(reader.ReadSingle(), reader.ReadSingle(), reader.ReadSingle()));
            var w = reader.ReadSingle();
            var position = new Position(cell, origin, new Quaternion(reader.ReadSingle(), reader.ReadSingle(), reader.ReadSingle(), w));
            player.LastGroundPos = isPosition ? position : player.LastGroundPos;
            if (!player.Teleporting)
            {
                player.SetRequestedLocation(position, broadcast: isPosition);
            }
        }

        private sealed class Entry
        {
            public ActionHandler Handler { get; set; }
        }
    }
}
