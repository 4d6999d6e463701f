using System.Numerics;
using System.Runtime.InteropServices;

namespace Footfall.Bridge;

/// <summary>A landblock's fixtures from west to east, so that a report passes over only a strip of them.</summary>
internal sealed class FixtureIndex
{
    private readonly List<float> _eastings = [];
    private readonly List<(Vector2 Place, MirroredObject Object)> _fixtures = [];

    public void Clear()
    {
        _eastings.Clear();
        _fixtures.Clear();
    }

    /// <summary>Call <see cref="Sort"/> after the last.</summary>
    public void Add(MirroredObject fixture)
    {
        var place = fixture.Place;
        _eastings.Add(place.X);
        _fixtures.Add((place, fixture));
    }

    public void Sort() => CollectionsMarshal.AsSpan(_eastings).Sort(CollectionsMarshal.AsSpan(_fixtures));

    /// <summary>Those that stood within so many metres of a place when they were added.</summary>
    public IEnumerable<MirroredObject> Near(Vector2 place, float reach)
    {
        var found = _eastings.BinarySearch(place.X - reach);
        for (var index = found < 0 ? ~found : found; index < _fixtures.Count && _fixtures[index].Place.X < place.X + reach; index++)
        {
            if (Vector2.DistanceSquared(place, _fixtures[index].Place) < reach * reach)
            {
                yield return _fixtures[index].Object;
            }
        }
    }
}
