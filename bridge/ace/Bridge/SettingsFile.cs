using System.Text;
using System.Text.Json;

namespace Footfall.Bridge;

/// <summary>Reads a JSON object as people save one: UTF-8, or UTF-16 with a BOM, with comments and trailing commas.</summary>
internal static class SettingsFile
{
    public const string BackslashAdvice = @"has a lone backslash: write each as \\ or as /";

    private static readonly UTF8Encoding StrictUtf8 = new(encoderShouldEmitUTF8Identifier: false, throwOnInvalidBytes: true);

    public static List<(string Key, JsonElement Value)> Read(string path)
    {
        try
        {
            return File.Exists(path) ? Parse(File.ReadAllText(path, StrictUtf8).ReplaceLineEndings("\n")) : [];
        }
        catch (DecoderFallbackException)
        {
            throw new SettingsException("the file is not UTF-8: in Notepad, choose Save As, and then the encoding UTF-8");
        }
        catch (Exception error) when (error is IOException or UnauthorizedAccessException)
        {
            throw new SettingsException(error.Message);
        }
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
