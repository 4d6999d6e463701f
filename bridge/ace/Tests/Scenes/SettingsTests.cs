using System.Text;
using ACE.Server.Mods;

namespace Footfall.Tests;

internal static class SettingsTests
{
    public static void TheShippedFileReadsAlikeHoweverWindowsSavesIt()
    {
        using var service = new Service();
        using var host = new Host();
        var text = File.ReadAllText(host.SettingsPath)
            .Replace("127.0.0.1:7420", service.Address.Authority, StringComparison.Ordinal)
            .Replace("\"Mode\": \"observe\"", "\"mode\" : \"ENFORCE\" /* for now */", StringComparison.Ordinal)
            .Replace("\"Exempt\": []", "\"Exempt\": [\"Zoë\", \"0xa9b4\",],", StringComparison.Ordinal)
            .ReplaceLineEndings("\r\n\r\n");
        Encoding[] encodings = [new UTF8Encoding(false), Encoding.UTF8, Encoding.Unicode, Encoding.BigEndianUnicode];

        foreach (var encoding in encodings)
        {
            host.Enable([.. encoding.GetPreamble(), .. encoding.GetBytes(text)]);
            Assert.Equal("Mode: enforce", Host.Command("mode"));
            Assert.Equal("Exempt: staff, Zoë, 0xA9B4", Host.Command("exempt"));
            ModManager.Disable();
        }
    }

    public static void ABadSettingIsNamedAndTheTokenIsNot()
    {
        (string Settings, string Message)[] cases =
        [
            (""" "Mdoe": "enforce" """, "\"Mdoe\" is not a setting"),
            (""" "Mode": "enforced" """, "\"Mode\" takes only observe, enforce"),
            (""" "Mode": 1 """, "\"Mode\" must be text"),
            (""" "Mode": "observe", "mode": "enforce" """, "\"mode\" is given twice"),
            (""" "Address": "https://me:s3cret@127.0.0.1" """, "\"Address\" must be like"),
            (""" "World": "my world" """, "\"World\" must be"),
            (""" "HoldMilliseconds": -1 """, "\"HoldMilliseconds\" must be a number from 1"),
            (""" "EnforcedChecks": ["doors"] """, "\"EnforcedChecks\" takes only solid, way, door"),
            (""" "Exempt": "Bob" """, "\"Exempt\" must be a list"),
            (""" "Exempt": ["A9B4"] """, "\"Exempt\" takes players' names, and landblocks"),
            (""" "Token": "s3cret\n" """, "\"Token\" must be printable"),
            (""" "Token": s3cret """, "line 1, at or after \"Token\", is not JSON"),
            (""" "Token": “s3cret” """, "curly quotes"),
            (""" "CaFile": "C:\ACE\ca.pem" """, "\"CaFile\", has a lone backslash"),
            (""" "CaFile": "C:\tls\root.pem" """, "\"CaFile\" has a lone backslash"),
            (""" "CaFile": "ca.pem" """, "\"Address\" does not start with https://"),
            (""" "Address": "https://127.0.0.1:1", "CaFile": "missing.pem" """, "\"CaFile\" cannot be used"),
            (""" "Address": "https://127.0.0.1:1", "CaFile": "Meta.json" """, "holds no PEM certificate"),
        ];
        using var host = new Host { ExpectsErrors = true };

        foreach (var (settings, message) in cases)
        {
            host.Enable(Encoding.UTF8.GetBytes($"{{{settings}}}"));
            Assert.Contains(message, Host.Logged("Error: [Footfall] the bridge is off: Settings.json: ")[^1]);
            Assert.Contains(message, Host.Command("status"));
            ModManager.Disable();
        }

        host.Enable(Encoding.Latin1.GetBytes("""{ "Exempt": ["Zoë"] }"""));
        Assert.Contains("the file is not UTF-8", Host.Command("status"));
        ModManager.Disable();

        host.Enable([]);
        Assert.Contains("the file is empty", Host.Command("status"));
        Assert.Equal(0, Host.Logged("s3cret").Count);
    }

    public static void TheConsoleIsAnsweredInTheLog()
    {
        using var scene = new Scene();

        ModManager.RunCommand(session: null, "footfall mode sideways");

        Assert.Equal(1, Host.Logged("Usage: /footfall status").Count);
        Assert.Equal("Mode: observe", Host.Command("mode"));
    }
}
