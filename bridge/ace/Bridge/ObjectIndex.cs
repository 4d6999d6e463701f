using System.Numerics;
using System.Runtime.InteropServices;

namespace Footfall.Bridge;

/// <summary>Some of a landblock's objects from west to east, so that a report passes over only a strip of them.</summary>
internal sealed class ObjectIndex
{
    private readonly List<float> _eastings = [];
    private readonly List<(Vector2 Place, MirroredObject Object)> _objects = [];

    public void Clear()
    {
        _eastings.Clear();
        _objects.Clear();
    }

    /// <summary>Call <see cref="Sort"/> after the last.</summary>
    public void Add(MirroredObject mirrored)
    {
        _eastings.Add(mirrored.Place.X);
        _objects.Add((mirrored.Place, mirrored));
    }

    public void Sort() => CollectionsMarshal.AsSpan(_eastings).Sort(CollectionsMarshal.AsSpan(_objects));

    /// <summary>Those that stood within so many metres of a place when they were added.</summary>
    public IEnumerable<MirroredObject> Near(Vector2 place, float reach)
    {
        var found = _eastings.BinarySearch(place.X - reach);
        for (var index = found < 0 ? ~found : found; index < _objects.Count && _objects[index].Place.X < place.X + reach; index++)
        {
            if (Vector2.DistanceSquared(place, _objects[index].Place) < reach * reach)
            {
                yield return _objects[index].Object;
            }
        }
    }
}
