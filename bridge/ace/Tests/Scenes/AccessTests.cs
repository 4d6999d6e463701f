using System.Net;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using ACE.Server.Mods;

namespace Footfall.Tests;

internal static class AccessTests
{
    private const string Secret = "s3cret-of-the-game-server", WrongSecret = "s3cret-of-nobody-at-all";

    public static void ATokenOverTlsLetsTheModJudge()
    {
        using var host = new Host();
        using var service = SecureService(host.ModFolder);
        Island.CloseVault();

        host.Enable(new Uri($"https://127.0.0.1:{service.Port}"), $""" "World": "mine", "Token": "{Secret}", "CaFile": "ca.pem" """);
        Host.Settle();
        Scene.WalkIntoVault(Scene.LogIn("Blinker", Island.BeforeVault));

        Assert.Contains("door check", Scene.Violations[0]);
        Assert.That(Host.Logged("s3cret").Count == 0 && !Host.StatusHas("s3cret") && !service.Log.Contains("s3cret", StringComparison.Ordinal));
    }

    public static void ARefusedConnectionIsExplainedWithoutTheToken()
    {
        using var host = new Host();
        using var service = SecureService(host.ModFolder);
        using var stranger = Authority();
        File.WriteAllText(Path.Combine(host.ModFolder, "stranger.pem"), stranger.ExportCertificatePem());
        (string Host, string World, string Token, string CaFile, string Cause)[] cases =
        [
            ("127.0.0.1", "mine", "", "ca.pem", "token"),
            ("127.0.0.1", "mine", WrongSecret, "ca.pem", "token"),
            ("127.0.0.1", "theirs", Secret, "ca.pem", "theirs"),
            ("127.0.0.1", "mine", Secret, "", "certificate"),
            ("127.0.0.1", "mine", Secret, "stranger.pem", "certificate"),
            ("localhost", "mine", Secret, "ca.pem", "NameMismatch"),
        ];

        foreach (var (name, world, token, caFile, cause) in cases)
        {
            ModManager.Lines.Clear();
            host.Enable(new Uri($"https://{name}:{service.Port}"), $""" "World": "{world}", "Token": "{token}", "CaFile": "{caFile}" """);
            Host.RunUntil(() => Host.Logged("no connection").Count > 0);
            Assert.Contains(cause, Host.Logged("no connection").Single());
            Assert.Equal(0, Host.Logged("s3cret").Count);
            ModManager.Disable();
        }
    }

    /// <summary>A footfall that wants a token for the world "mine", with a certificate for 127.0.0.1 from the authority in ca.pem.</summary>
    private static Service SecureService(string folder)
    {
        using var authority = Authority();
        using var key = ECDsa.Create(ECCurve.NamedCurves.nistP256);
        var request = new CertificateRequest("CN=footfall", key, HashAlgorithmName.SHA256);
        var names = new SubjectAlternativeNameBuilder();
        names.AddIpAddress(IPAddress.Loopback);
        request.CertificateExtensions.Add(names.Build());
        using var certificate = request.Create(authority, authority.NotBefore, authority.NotAfter, serialNumber: [1]);

        Save("ca.pem", authority.ExportCertificatePem());
        return new Service("--config", Save("footfall.toml", $"""
            [tls]
            certificate = '{Save("certificate.pem", certificate.ExportCertificatePem())}'
            key = '{Save("key.pem", key.ExportPkcs8PrivateKeyPem())}'

            [access.tokens.ace]
            secret = '{Secret}'
            role = 'server'
            worlds = ['mine']
            """));

        string Save(string name, string text)
        {
            File.WriteAllText(Path.Combine(folder, name), text);
            return Path.Combine(folder, name);
        }
    }

    private static X509Certificate2 Authority()
    {
        var request = new CertificateRequest("CN=test authority", ECDsa.Create(ECCurve.NamedCurves.nistP256), HashAlgorithmName.SHA256);
        request.CertificateExtensions.Add(X509BasicConstraintsExtension.CreateForCertificateAuthority());
        return request.CreateSelfSigned(DateTimeOffset.Now.AddDays(-1), DateTimeOffset.Now.AddDays(1));
    }
}
