using System.Globalization;

namespace Footfall.Bridge;

/// <summary>Who is not judged: staff, named players, and players in named landblocks.</summary>
internal sealed class Exemptions(int staffLevel)
{
    private readonly HashSet<string> _players = new(StringComparer.OrdinalIgnoreCase);
    private readonly HashSet<ushort> _landblocks = [];

    public IEnumerable<string> Entries => _players.Order().Concat(_landblocks.Order().Select(id => $"0x{id:X4}"));

    public bool Covers(string name, int accessLevel, ushort landblock) =>
        accessLevel >= staffLevel || _landblocks.Contains(landblock) || (_players.Count > 0 && _players.Contains(Plain(name)));

    /// <summary>Takes a player's name, or a landblock as 0xA9B4 or as any of its cells.</summary>
    public bool Add(string entry) => Landblock(entry) is { } id ? _landblocks.Add(id) : _players.Add(Plain(entry));

    public bool Remove(string entry) => Landblock(entry) is { } id ? _landblocks.Remove(id) : _players.Remove(Plain(entry));

    /// <summary>Whether an entry can be a landblock or a name. No name has a digit.</summary>
    public static bool IsValid(string entry) => Landblock(entry) is not null || (Plain(entry).Length > 0 && !entry.Any(char.IsAsciiDigit));

    /// <summary>The game puts a plus before the names of staff.</summary>
    private static string Plain(string name) => name.Trim().TrimStart('+');

    private static ushort? Landblock(string entry)
    {
        var text = entry.Trim();
        if (!text.StartsWith("0x", StringComparison.OrdinalIgnoreCase) || text.Length is not (6 or 10)
            || !uint.TryParse(text[2..], NumberStyles.AllowHexSpecifier, CultureInfo.InvariantCulture, out var id))
        {
            return null;
        }

        return (ushort)(text.Length == 6 ? id : id >> 16);
    }
}
