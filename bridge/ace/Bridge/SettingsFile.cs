using System.Text;
using System.Text.Json;

namespace Footfall.Bridge;

/// <summary>Reads a JSON object as people save one: any Windows encoding, comments and trailing commas.</summary>
internal static class SettingsFile
{
    public const string BackslashAdvice = @"has a lone backslash: write each as \\ or as /";

    public static List<(string Key, JsonElement Value)> Read(string path)
    {
        try
        {
            return File.Exists(path) ? Parse(Decode(File.ReadAllBytes(path))) : [];
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new SettingsException(error.Message);
        }
    }

    private static string Decode(byte[] bytes)
    {
        // A BOM overrides this guess. Without one, the zero half of the first character gives UTF-16 away.
        var guess = bytes switch
        {
            [0, _, ..] => Encoding.BigEndianUnicode,
            [_, 0, ..] => Encoding.Unicode,
            _ => System.Text.Unicode.Utf8.IsValid(bytes) ? Encoding.UTF8 : Encoding.Latin1,
        };
        using var reader = new StreamReader(new MemoryStream(bytes), guess, detectEncodingFromByteOrderMarks: true);
        return reader.ReadToEnd().ReplaceLineEndings("\n");
    }

    private static List<(string Key, JsonElement Value)> Parse(string text)
    {
        if (string.IsNullOrWhiteSpace(text))
        {
            throw new SettingsException("the file is empty; for the defaults, delete it");
        }

        List<(string Key, JsonElement Value)> entries = [];
        var options = new JsonReaderOptions { AllowTrailingCommas = true, CommentHandling = JsonCommentHandling.Skip };
        var reader = new Utf8JsonReader(Encoding.UTF8.GetBytes(text), options);
        string? key = null;
        try
        {
            if (!reader.Read() || reader.TokenType != JsonTokenType.StartObject)
            {
                throw new SettingsException("the settings must stand between { and }");
            }

            while (reader.Read())
            {
                if (reader.TokenType == JsonTokenType.PropertyName)
                {
                    key = $"{reader.GetString()}".Trim();
                    entries.Add((key, JsonElement.ParseValue(ref reader)));
                }
            }

            return entries;
        }
        catch (JsonException error)
        {
            throw new SettingsException(Explain(text, (int)error.LineNumber.GetValueOrDefault(), key));
        }
    }

    /// <summary>The parser's own message is left out, because it quotes the text.</summary>
    private static string Explain(string text, int lineIndex, string? key)
    {
        var line = text.Split('\n').ElementAtOrDefault(lineIndex) ?? "";
        var cause = line switch
        {
            _ when line.Replace(@"\\", "", StringComparison.Ordinal).Contains('\\') => BackslashAdvice,
            _ when line.AsSpan().ContainsAny("\u201C\u201D") => "has curly quotes: use straight ones",
            _ when line.Contains('\u00A0') => "has a no-break space: use an ordinary one",
            _ => "is not JSON: look for a missing comma, quote or bracket",
        };
        return $"line {lineIndex + 1}{(key is null ? "" : $", at or after \"{key}\",")} {cause}";
    }
}
