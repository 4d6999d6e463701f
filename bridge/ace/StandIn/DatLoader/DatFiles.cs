namespace ACE.DatLoader;

public sealed class DatFile;

public abstract class DatDatabase
{
    /// <summary>Null when the game is played on footfall's built-in world.</summary>
    public string FilePath { get; init; }

    public Dictionary<uint, DatFile> AllFiles { get; } = [];
}

public sealed class PortalDatDatabase : DatDatabase;

public sealed class CellDatDatabase : DatDatabase;

public static class DatManager
{
    public static PortalDatDatabase PortalDat { get; set; }

    public static CellDatDatabase CellDat { get; set; }
}
