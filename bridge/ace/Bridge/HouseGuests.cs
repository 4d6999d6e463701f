using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// Whom a house lets in. The game admits whole allegiances and accounts, which cannot be listed, so
/// it is asked about each player who reports from the house's landblock.
/// </summary>
internal sealed class HouseGuests(IGameObject house)
{
    private readonly Dictionary<ulong, (IGamePlayer Player, bool Admitted)> _asked = [];
    private bool _open = house.AdmitsAll();

    public HouseAccess ToAccess() => new()
    {
        Open = _open,
        Guests = [.. _asked.Where(entry => entry.Value.Admitted).Select(entry => entry.Key)],
    };

    /// <summary>Asks about a player, unless that was done since the last review. True if the guests have changed.</summary>
    public bool Ask(IGamePlayer player)
    {
        if (_open || _asked.ContainsKey(player.Id))
        {
            return false;
        }

        var admitted = house.Admits(player);
        _asked[player.Id] = (player, admitted);
        return admitted;
    }

    /// <summary>Asks again about the house and its guests, and forgets the rest. True if anything has changed.</summary>
    public bool Review()
    {
        var wasOpen = _open;
        _open = house.AdmitsAll();
        var changed = _open != wasOpen;
        foreach (var (id, (player, admitted)) in _asked)
        {
            if (!admitted || player.Landblock is null || !house.Admits(player))
            {
                _asked.Remove(id);
                changed |= admitted;
            }
        }

        return changed;
    }
}
