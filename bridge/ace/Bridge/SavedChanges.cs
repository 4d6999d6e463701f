using System.Text.Json;

namespace Footfall.Bridge;

/// <summary>
/// The mode and the exemptions as admins have changed them by command. They are kept beside Settings.json,
/// as differences from it, so that a later edit of the settings still takes effect.
/// </summary>
internal sealed class SavedChanges(string folder, Settings settings, Enforcement enforcement, Exemptions exemptions)
{
    public const string FileName = "Changes.json";

    private readonly string _path = Path.Combine(folder, FileName);
    private readonly string[] _configured = [.. exemptions.Entries];

    /// <exception cref="SettingsException">The file cannot be used.</exception>
    public void Load()
    {
        var isStale = false;
        foreach (var (key, value) in SettingsFile.Read(_path))
        {
            try
            {
                switch (key)
                {
                    case "Mode":
                        enforcement.Mode = Settings.OneOf(Enum.GetValues<Mode>(), value);
                        isStale |= enforcement.Mode == settings.Mode;
                        break;
                    case "Exempt":
                        Settings.ParseExemptions(value).ForEach(entry => isStale |= !exemptions.Add(entry));
                        break;
                    case "NotExempt":
                        Settings.ParseExemptions(value).ForEach(entry => isStale |= !exemptions.Remove(entry));
                        break;
                    default:
                        throw new FormatException("is unknown");
                }
            }
            catch (FormatException error)
            {
                throw new SettingsException($"\"{key}\" {error.Message}");
            }
        }

        // A change that the settings have caught up with must not undo their next edit.
        if (isStale)
        {
            Save();
        }
    }

    /// <summary>Returns why they could not be saved, or null.</summary>
    public string? Save()
    {
        try
        {
            using (var file = File.Create($"{_path}.new"))
            using (var json = new Utf8JsonWriter(file, new JsonWriterOptions { Indented = true }))
            {
                json.WriteStartObject();
                if (enforcement.Mode != settings.Mode)
                {
                    json.WriteString("Mode", AdminCommands.Word(enforcement.Mode));
                }

                Write(json, "Exempt", exemptions.Entries.Except(_configured, StringComparer.OrdinalIgnoreCase));
                Write(json, "NotExempt", _configured.Except(exemptions.Entries, StringComparer.OrdinalIgnoreCase));
                json.WriteEndObject();
            }

            File.Move($"{_path}.new", _path, overwrite: true);
            return null;
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            return error.Message;
        }
    }

    private static void Write(Utf8JsonWriter json, string key, IEnumerable<string> entries)
    {
        json.WriteStartArray(key);
        foreach (var entry in entries)
        {
            json.WriteStringValue(entry);
        }

        json.WriteEndArray();
    }
}
