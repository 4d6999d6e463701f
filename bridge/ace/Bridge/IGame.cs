using System.Numerics;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>All that the bridge needs of a game server. Only <see cref="Log"/> is called off the world thread.</summary>
internal interface IGame
{
    IEnumerable<IGameLandblock> LoadedLandblocks();

    IEnumerable<IGamePlayer> OnlinePlayers();

    /// <summary>The paths of the portal and cell DAT files. A game on footfall's built-in world has none.</summary>
    IReadOnlyList<string> DataFiles();

    /// <summary>Whether the game's own data has this land cell or room.</summary>
    bool HasCell(uint cell);

    void Log(Severity severity, string message);
}

internal enum Severity
{
    Info,
    Warning,
    Error,
}

internal interface IGameLandblock
{
    LandblockKey Key { get; }

    /// <summary>Whether its fixed objects have all arrived.</summary>
    bool IsPopulated { get; }

    /// <summary>What stands in it, players aside.</summary>
    IEnumerable<IGameObject> Objects();
}

/// <summary>An object. Two handles of one object are equal.</summary>
internal interface IGameObject
{
    ulong Id { get; }

    Kind Kind { get; }

    bool IsHouse { get; }

    /// <summary>Whether clients are never told of it. Read only until the object is sent, so it may be slow.</summary>
    bool IsServerOnly { get; }

    /// <summary>Read only when the object is sent, so it may be slow.</summary>
    uint MotionTable { get; }

    /// <summary>How it is now, or null if it has left the world.</summary>
    ObjectSnapshot? Snapshot();

    /// <summary>For a house: whether it lets everyone in.</summary>
    bool AdmitsAll();

    /// <summary>For a house: whether it lets this player in.</summary>
    bool Admits(IGamePlayer player);
}

/// <summary>A player's character. Two handles of one login are equal.</summary>
internal interface IGamePlayer
{
    ulong Id { get; }

    string Name { get; }

    string Account { get; }

    /// <summary>The account's rank, from 0 for a player to 5 for an admin.</summary>
    int AccessLevel { get; }

    /// <summary>The landblock that holds the player, or null if none does.</summary>
    IGameLandblock? Landblock { get; }

    Location Location { get; }

    /// <summary>The newest stamps that the server has taken.</summary>
    Stamps Stamps { get; }

    Traits Traits { get; }

    Limits Limits { get; }

    /// <summary>The id of what the server has the player charging or swinging at just now.</summary>
    ulong? MeleeTarget { get; }

    /// <summary>The melee swing that the player was last given, unless another motion has followed it.</summary>
    Swing? Swing { get; }

    /// <summary>A number that changes whenever any packet comes from the client. Null if the server cannot tell.</summary>
    long? LastPacket { get; }

    /// <summary>Whether packets that have come are kept back until an earlier one does.</summary>
    bool AwaitsLostPacket { get; }

    /// <summary>Whether the player is in portal space.</summary>
    bool IsTeleporting { get; }

    /// <summary>Puts the player and its physics object back, takes a new force stamp, and tells the client.</summary>
    void Correct(Location to);

    /// <summary>Puts the physics object back where the player is, to come down there. The client is not told.</summary>
    void CancelJump();

    /// <summary>Shows a line in its chat window.</summary>
    void Tell(string line);
}

/// <summary>A landblock of one instance. <c>Id</c> is the high half of its cells' ids.</summary>
internal readonly record struct LandblockKey(ulong Instance, ushort Id)
{
    /// <summary>As the game writes it: 0xA9B4FFFF.</summary>
    public uint FullId => ((uint)Id << 16) | 0xFFFF;
}

/// <summary>What can change about an object.</summary>
internal readonly record struct ObjectSnapshot(Location Location, uint State, uint Setup, float Scale);

/// <summary>What physics knows of a player, apart from its place.</summary>
internal readonly record struct Traits(uint State, uint Setup, float Scale, Pk Pk, bool IgnoresBarriers);

/// <summary>Metres a second straight ahead, and metres at full power.</summary>
internal readonly record struct Limits(float RunSpeed, float JumpHeight);

internal readonly record struct Stamps(ushort Teleport, ushort Force);

/// <summary>A melee swing, which makes the client stick to its target. Each has a <c>Motion</c> of its own.</summary>
internal readonly record struct Swing(object Motion, ulong Target);

/// <summary>A movement message, as the client sent it. <c>IsFinite</c> covers all its numbers, also those that are not kept.</summary>
internal readonly record struct Claim(ReportKind Kind, Location At, Stamps Stamps, bool Contact, Vector3 JumpVelocity, Keys? Keys, bool IsFinite);
