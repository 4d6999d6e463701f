using System.Security.Cryptography;
using System.Text.Json;
using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>A setting cannot be used. The message names the key, and never quotes a value, which might be the token.</summary>
internal sealed class SettingsException(string message, string file = Settings.FileName) : Exception(message)
{
    public string File => file;
}

/// <summary>The contents of Settings.json. Keys and names may be in any letter case.</summary>
internal sealed class Settings
{
    public const string FileName = "Settings.json";

    /// <summary>Clients slow down when their reports go unechoed for much longer than this.</summary>
    private const int MaxHoldMilliseconds = 1_000;

    /// <summary>The game's ranks, from 1. "None" is above them all.</summary>
    private static readonly string[] StaffLevels = ["Advocate", "Sentinel", "Envoy", "Developer", "Admin", "None"];

    private static readonly Check[] Enforceable = [.. Enum.GetValues<Check>().Except([Check.Unspecified, Check.Data])];

    private static readonly Dictionary<string, Action<Settings, JsonElement>> Keys = new(StringComparer.OrdinalIgnoreCase)
    {
        ["Address"] = (to, value) => to.Address = ParseAddress(Text(value)),
        ["World"] = (to, value) => to.World = ParseWorld(Text(value)),
        ["Token"] = (to, value) => to._token = ParseToken(Text(value)),
        ["CaFile"] = (to, value) => to.CaFile = ParsePath(Text(value)),
        ["Mode"] = (to, value) => to.Mode = OneOf(Enum.GetValues<Mode>(), value),
        ["EnforcedChecks"] = (to, value) => to.EnforcedChecks = [.. Items(value).Select(item => OneOf(Enforceable, item))],
        ["HoldMilliseconds"] = (to, value) => to.HoldMilliseconds = ParseHold(value),
        ["StaffLevel"] = (to, value) => to.StaffLevel = ParseRank(value),
        ["RecordLevel"] = (to, value) => to.RecordLevel = ParseRank(value),
        ["Exempt"] = (to, value) => to.Exempt = ParseExemptions(value),
    };

    private string? _token;

    public Uri Address { get; private set; } = new ClientOptions().Address;

    public string World { get; private set; } = new ClientOptions().World;

    public string? CaFile { get; private set; }

    public Mode Mode { get; private set; } = Mode.Observe;

    public IReadOnlyList<Check> EnforcedChecks { get; private set; } = Enforceable;

    public int HoldMilliseconds { get; private set; } = 100;

    /// <summary>The lowest rank that is not judged. By default Sentinel, the first that can cloak.</summary>
    public int StaffLevel { get; private set; } = 2;

    /// <summary>The lowest rank that may read the record, and is told of alerts.</summary>
    public int RecordLevel { get; private set; } = 2;

    public IReadOnlyList<string> Exempt { get; private set; } = [];

    /// <summary>Reads a mod folder's settings. Without the file, all are their defaults.</summary>
    public static Settings Load(string folder)
    {
        var settings = new Settings();
        var seen = new HashSet<string>(StringComparer.OrdinalIgnoreCase);
        foreach (var (key, value) in SettingsFile.Read(Path.Combine(folder, FileName)))
        {
            if (!Keys.TryGetValue(key, out var assign))
            {
                throw new SettingsException($"\"{key}\" is not a setting; they are {string.Join(", ", Keys.Keys)}");
            }

            try
            {
                assign(settings, seen.Add(key) ? value : throw new FormatException("is given twice"));
            }
            catch (FormatException error)
            {
                throw new SettingsException($"\"{key}\" {error.Message}");
            }
        }

        settings.CaFile = settings.CaFile is null ? null : Path.Combine(folder, settings.CaFile);
        return settings.CaFile is null || settings.Address.Scheme == Uri.UriSchemeHttps
            ? settings
            : throw new SettingsException("\"CaFile\" is set, but \"Address\" does not start with https://");
    }

    /// <summary>A link for the commands, and a client for the record.</summary>
    public (Link Link, FootfallClient Client) Connect()
    {
        try
        {
            var options = new ClientOptions { Address = Address, World = World, Token = _token, CaFile = CaFile };
            return (new Link(options, startEmpty: true), new FootfallClient(options));
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException or CryptographicException)
        {
            throw new SettingsException($"\"CaFile\" cannot be used: {error.Message}");
        }
    }

    private static string Text(JsonElement value) => value.ValueKind switch
    {
        JsonValueKind.String => $"{value.GetString()}".Replace('\u00A0', ' ').Trim(' '),
        JsonValueKind.Null => "",
        _ => throw new FormatException("must be text in double quotes"),
    };

    private static JsonElement.ArrayEnumerator Items(JsonElement value) =>
        value.ValueKind == JsonValueKind.Array ? value.EnumerateArray() : throw new FormatException("must be a list in square brackets");

    public static List<string> ParseExemptions(JsonElement value) => [.. Items(value).Select(item => ParseExemption(Text(item)))];

    public static T OneOf<T>(T[] choices, JsonElement value)
    {
        var index = Array.FindIndex(choices, choice => Text(value).Equals($"{choice}", StringComparison.OrdinalIgnoreCase));
        return index >= 0 ? choices[index] : throw new FormatException($"takes only {string.Join(", ", choices).ToLowerInvariant()}");
    }

    private static int ParseRank(JsonElement value) => 1 + Array.IndexOf(StaffLevels, OneOf(StaffLevels, value));

    private static Uri ParseAddress(string text) =>
        Uri.TryCreate(text.Contains("://", StringComparison.Ordinal) ? text : $"http://{text}", UriKind.Absolute, out var address)
        && address is { Scheme: "http" or "https", UserInfo: "", PathAndQuery: "/" }
            ? address
            : throw new FormatException("must be like 127.0.0.1:7420 or https://footfall.example:7420");

    private static string ParseWorld(string text) =>
        text.Length is > 0 and <= 64 && text.All(letter => char.IsAsciiLetterOrDigit(letter) || letter is '.' or '-' or '_')
            ? text
            : throw new FormatException("must be 1 to 64 letters, digits, dots, dashes and underscores");

    private static string? ParseToken(string text) =>
        text.Length == 0 ? null : FootfallClient.IsToken(text) ? text : throw new FormatException("must be printable ASCII, without spaces");

    /// <summary>JSON reads the backslashes of C:\tls\root.pem as a tab and a return.</summary>
    private static string? ParsePath(string text) =>
        text.Length == 0 ? null
        : text.Any(char.IsControl) ? throw new FormatException(SettingsFile.BackslashAdvice)
        : text.Replace('\\', Path.DirectorySeparatorChar);

    private static int ParseHold(JsonElement value) =>
        value.ValueKind == JsonValueKind.Number && value.TryGetDouble(out var hold) && hold is >= 1 and <= MaxHoldMilliseconds
            ? (int)hold
            : throw new FormatException($"must be a number from 1 to {MaxHoldMilliseconds}, without quotes");

    private static string ParseExemption(string text) =>
        Exemptions.IsValid(text) ? text : throw new FormatException("takes players' names, and landblocks such as \"0xA9B4\"");
}
