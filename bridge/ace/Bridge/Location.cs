using System.Globalization;
using System.Numerics;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>A cell, a point from its landblock's corner, and a heading.</summary>
internal readonly record struct Location(uint Cell, Vector3 Origin, Quaternion Rotation)
{
    /// <summary>The side of a landblock, in metres.</summary>
    private const float LandblockSide = 192;

    public ushort Landblock => (ushort)(Cell >> 16);

    /// <summary>False also for numbers so great that their squares are not finite.</summary>
    public bool IsFinite => float.IsFinite(Origin.LengthSquared()) && float.IsFinite(Rotation.LengthSquared());

    /// <summary>Metres east and north of the map's corner.</summary>
    public Vector2 OnMap => new(((Landblock >> 8) * LandblockSide) + Origin.X, ((Landblock & 0xFF) * LandblockSide) + Origin.Y);

    public static Location From(Position position) => new(
        position.Cell,
        position.Origin is { } origin ? new Vector3(origin.X, origin.Y, origin.Z) : Vector3.Zero,
        position.Rotation is { } turn ? new Quaternion(turn.X, turn.Y, turn.Z, turn.W) : Quaternion.Identity);

    public static Vec3 ToVec3(Vector3 vector) => new() { X = vector.X, Y = vector.Y, Z = vector.Z };

    public Position ToPosition() => new() { Cell = Cell, Origin = ToVec3(Origin), Rotation = UnitRotation() };

    public Body ToBody() => new() { Cell = Cell, Origin = ToVec3(Origin), Rotation = UnitRotation() };

    /// <summary>As <c>@loc</c> prints it and <c>@teleloc</c> takes it.</summary>
    public override string ToString() => string.Create(
        CultureInfo.InvariantCulture,
        $"0x{Cell:X8} [{Origin.X:F6} {Origin.Y:F6} {Origin.Z:F6}] {Rotation.W:F6} {Rotation.X:F6} {Rotation.Y:F6} {Rotation.Z:F6}");

    /// <summary>World databases hold rounded and even zero rotations, which footfall would refuse.</summary>
    private Rotation? UnitRotation()
    {
        var unit = Quaternion.Normalize(Rotation);
        return float.IsNormal(unit.LengthSquared()) ? new Rotation { W = unit.W, X = unit.X, Y = unit.Y, Z = unit.Z } : null;
    }
}
