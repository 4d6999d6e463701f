using System.Numerics;
using ACE.Entity;
using ACE.Server.Managers;
using ACE.Server.Network;
using ACE.Server.Network.GameAction;
using ACE.Server.Network.Managers;
using ACE.Server.Network.Sequence;
using ACE.Server.WorldObjects;

namespace Footfall.Tests;

/// <summary>A game client: it sends the retail client's bytes, echoes stamps and obeys corrections.</summary>
internal sealed class GameClient
{
    /// <summary>Metres and seconds of one reported step, which is under the player's 8 m/s.</summary>
    private const float Stride = 0.75f, StrideSeconds = 0.1f;

    private static uint _lastGuid = 0x50000000;

    private ushort _teleportStamp;
    private ushort _forceStamp;

    /// <summary>Logs in. The player is in portal space until <see cref="Arrive"/>.</summary>
    public GameClient(string name, Position at)
    {
        Player = new Player(++_lastGuid, name) { Teleporting = true, PositionSent = Hear };
        Player.Session = new Session { Player = Player };
        Player.PhysicsObj.State = Island.Walker;
        Player.Place(At = at);
        PlayerManager.Online.Add(Player);
        (_teleportStamp, _forceStamp) = (Stamp(SequenceType.ObjectTeleport), Stamp(SequenceType.ObjectForcePosition));
    }

    /// <summary>How handlers are called. The benchmark times it.</summary>
    public static Action<InboundMessageManager.ActionHandler, ClientMessage, Session> Deliver { get; set; } =
        (handler, message, session) => handler(message, session);

    public Player Player { get; }

    /// <summary>Where the client takes itself to be.</summary>
    public Position At { get; set; }

    /// <summary>How often the server has forced its position.</summary>
    public int Corrections { get; private set; }

    /// <summary>Its last message, as the server's handler got it.</summary>
    public byte[] LastPayload { get; private set; } = [];

    /// <summary>The greatest y to which the server has ever moved the player.</summary>
    public float FurthestNorth { get; private set; }

    /// <summary>Whether the server and its physics object both have the player where the client is.</summary>
    public bool IsInStep => Player.Location.Pos == At.Pos && Player.PhysicsObj.Position.Frame.Origin == At.Pos
        && Player.CurrentLandblock.Id.Landblock == At.Cell >> 16;

    /// <summary>Reports from the destination, and leaves portal space.</summary>
    public GameClient Arrive()
    {
        SendPosition();
        Player.Teleporting = false;
        return this;
    }

    public void Teleport(Position to)
    {
        Player.Teleporting = true;
        Player.Sequences.GetNextSequence(SequenceType.ObjectTeleport);
        Player.Place(to);
        Player.SendUpdatePosition();
        Host.Tick();
        Arrive();
    }

    public void LogOut()
    {
        PlayerManager.Online.Remove(Player);
        Player.Destroy();
    }

    /// <summary>Walks north, or south, with both kinds of report. It stops if it is corrected.</summary>
    public void Walk(float metres)
    {
        var corrections = Corrections;
        for (var step = 0; step < Math.Abs(metres) / Stride && Corrections == corrections; step++)
        {
            At = Island.Step(At, new Vector3(0, Math.Sign(metres) * Stride, 0));
            (step % 2 == 0 ? SendPosition : (Action)SendMoveState)();
            Host.Run(StrideSeconds);
        }
    }

    /// <summary>Reports nothing, but is heard from, as a client is that stands still on a good link.</summary>
    public void Stand(double seconds)
    {
        for (var stood = 0.0; stood < seconds; stood += StrideSeconds)
        {
            Player.Session.Network.Receive();
            Host.Run(StrideSeconds);
        }
    }

    public void WarpTo(Position to)
    {
        At = to;
        SendPosition();
    }

    public void SendPosition() => Send(GameActionType.AutonomousPosition, writer => WritePlace(writer).Write(1));

    /// <summary>With three optional fields and one emote before the position.</summary>
    public void SendMoveState() => Send(GameActionType.MoveToState, writer =>
    {
        writer.Write((1 << 11) | 0b1_0101);
        writer.Write(new byte[(3 * 4) + 8]);
        WritePlace(writer).Write(1);
    });

    /// <summary>With these flags, and a field for each.</summary>
    public void SendMoveState(uint flags, params uint[] fields) => Send(GameActionType.MoveToState, writer =>
    {
        Array.ForEach([flags, .. fields], writer.Write);
        WritePlace(writer).Write(1);
    });

    public void SendJump(float upwards, float extent = 1) => Send(GameActionType.Jump, writer =>
    {
        Array.ForEach([extent, 0, 0, upwards], writer.Write);
        WritePlace(writer);
    });

    /// <summary>Calls the server's handler, with the stream just past the opcodes and the sequence number.</summary>
    public void Send(GameActionType action, Action<BinaryWriter> write)
    {
        var writer = new BinaryWriter(new MemoryStream());
        Array.ForEach([0xF7B1, 1, (int)action], writer.Write);
        var start = writer.BaseStream.Position;
        write(writer);
        writer.BaseStream.Position = start;
        Player.Session.Network.Receive();
        Deliver(InboundMessageManager.HandlerOf(action), new ClientMessage((MemoryStream)writer.BaseStream), Player.Session);
        LastPayload = ((MemoryStream)writer.BaseStream).ToArray()[(int)start..];
    }

    private BinaryWriter WritePlace(BinaryWriter writer)
    {
        writer.Write(At.Cell);
        Array.ForEach([At.Pos.X, At.Pos.Y, At.Pos.Z, At.Rotation.W, At.Rotation.X, At.Rotation.Y, At.Rotation.Z], writer.Write);
        Array.ForEach<ushort>([7, 9, _teleportStamp, _forceStamp], writer.Write);
        return writer;
    }

    private ushort Stamp(SequenceType type) => BitConverter.ToUInt16(Player.Sequences.GetCurrentSequence(type));

    private void Hear()
    {
        FurthestNorth = Math.Max(FurthestNorth, Player.Location.Pos.Y);
        var (teleport, force) = (Stamp(SequenceType.ObjectTeleport), Stamp(SequenceType.ObjectForcePosition));
        Corrections += force == _forceStamp ? 0 : 1;
        At = (teleport, force) == (_teleportStamp, _forceStamp) ? At : Player.Location;
        (_teleportStamp, _forceStamp) = (teleport, force);
    }
}
