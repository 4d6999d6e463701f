using System.Numerics;

namespace Footfall.Bridge;

/// <summary>Some of a landblock's objects on a grid, so that a report passes over only a few. The grid wraps, since a dungeon outgrows its landblock.</summary>
internal sealed class ObjectIndex
{
    /// <summary>Metres along a square.</summary>
    private const float Side = 8;

    /// <summary>Squares along the grid: a power of two, and more than any search is wide.</summary>
    private const int Squares = 32;

    /// <summary>Each square's entries are a chain. A link is an index plus one, so that 0 ends it.</summary>
    private readonly int[] _firstLinks = new int[Squares * Squares];
    private readonly List<(Vector2 Place, int NextLink, MirroredObject Object)> _entries = [];

    public void Clear()
    {
        Array.Clear(_firstLinks);
        _entries.Clear();
    }

    public void Add(MirroredObject mirrored, Vector2 place)
    {
        ref var first = ref FirstLink(Square(place.X), Square(place.Y));
        _entries.Add((place, first, mirrored));
        first = _entries.Count;
    }

    /// <summary>Those that stood within so many metres of a place when they were added.</summary>
    public List<MirroredObject> Near(Vector2 place, float reach)
    {
        List<MirroredObject> found = [];
        var (west, south) = (Square(place.X - reach), Square(place.Y - reach));
        var (width, height) = (Square(place.X + reach) - west + 1, Square(place.Y + reach) - south + 1);
        for (var square = 0; square < width * height; square++)
        {
            for (var link = FirstLink(west + (square % width), south + (square / width)); link != 0; link = _entries[link - 1].NextLink)
            {
                if (Vector2.DistanceSquared(place, _entries[link - 1].Place) < reach * reach)
                {
                    found.Add(_entries[link - 1].Object);
                }
            }
        }

        return found;
    }

    /// <summary>A client may name any place, so squares far off the map are all one.</summary>
    private static int Square(float metres) => (int)MathF.Floor(Math.Clamp(metres / Side, short.MinValue, short.MaxValue));

    private ref int FirstLink(int x, int y) => ref _firstLinks[((x & (Squares - 1)) * Squares) + (y & (Squares - 1))];
}
