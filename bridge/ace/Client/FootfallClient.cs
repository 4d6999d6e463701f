using System.Net.Http.Headers;
using System.Security.Cryptography;
using System.Security.Cryptography.X509Certificates;
using Footfall.V1;
using Footfall.Wire;

namespace Footfall;

/// <summary>
/// Calls one world of a footfall service. A failed call throws <see cref="FootfallException"/>.
/// For a stream that reconnects by itself and never blocks, see <see cref="Link"/>.
/// </summary>
public sealed class FootfallClient : IDisposable
{
    private readonly HttpClient _http;

    /// <summary>Connects at the first call.</summary>
    /// <exception cref="IOException">The CA file cannot be read.</exception>
    /// <exception cref="CryptographicException">The CA file holds no certificate.</exception>
    /// <exception cref="ArgumentException">The token cannot be sent in a header.</exception>
    public FootfallClient(ClientOptions options)
    {
        // Checked here because HttpClient's own complaint would quote the token.
        if (options.Token is { } token && !IsToken(token))
        {
            throw new ArgumentException("a token is printable ASCII, without spaces", nameof(options));
        }

        World = options.World;
        var handler = new SocketsHttpHandler { UseProxy = false, UseCookies = false, AllowAutoRedirect = false };
        handler.SslOptions.CertificateChainPolicy = options.CaFile is null ? null : TrustOnly(options.CaFile);
        _http = new HttpClient(handler) { BaseAddress = options.Address, Timeout = Timeout.InfiniteTimeSpan };
        _http.DefaultRequestHeaders.Add("te", "trailers");
        _http.DefaultRequestHeaders.Add("x-footfall-shard", options.Shard ?? options.World);
        _http.DefaultRequestHeaders.Authorization = options.Token is null ? null : new AuthenticationHeaderValue("Bearer", options.Token);
    }

    /// <summary>The name of the world.</summary>
    public string World { get; }

    /// <summary>Describes the service, the world and the data files.</summary>
    public Task<DescribeResponse> DescribeAsync(CancellationToken cancel = default) =>
        UnaryAsync<DescribeResponse>("Describe", new DescribeRequest { World = World }, cancel);

    /// <summary>Creates the world, unless it exists.</summary>
    public Task<CreateWorldResponse> CreateWorldAsync(Rules rules = Rules.Unspecified, CancellationToken cancel = default) =>
        UnaryAsync<CreateWorldResponse>("CreateWorld", new CreateWorldRequest { Name = World, Rules = rules, ExistOk = true }, cancel);

    /// <summary>Puts an empty world with a new epoch in place of any that exists, whose streams end.</summary>
    public Task<CreateWorldResponse> ReplaceWorldAsync(Rules rules = Rules.Unspecified, CancellationToken cancel = default) =>
        UnaryAsync<CreateWorldResponse>("CreateWorld", new CreateWorldRequest { Name = World, Rules = rules, Replace = true }, cancel);

    /// <summary>Drops the world, with all its objects.</summary>
    public Task<DropWorldResponse> DropWorldAsync(CancellationToken cancel = default) =>
        UnaryAsync<DropWorldResponse>("DropWorld", new DropWorldRequest { Name = World }, cancel);

    /// <summary>Carries out one batch. The replies are in the order of the commands.</summary>
    public Task<ExecuteResponse> ExecuteAsync(IEnumerable<Command> commands, CancellationToken cancel = default) =>
        UnaryAsync<ExecuteResponse>("Execute", new ExecuteRequest { World = World, Commands = [.. commands] }, cancel);

    /// <summary>Lists the players in the record, the worst first. The request's world is filled in.</summary>
    public Task<ListPlayersResponse> ListPlayersAsync(ListPlayersRequest request, CancellationToken cancel = default)
    {
        request.World = World;
        return UnaryAsync<ListPlayersResponse>("ListPlayers", request, cancel);
    }

    /// <summary>Lists incidents, the newest first. The request's world is filled in.</summary>
    public Task<ListIncidentsResponse> ListIncidentsAsync(ListIncidentsRequest request, CancellationToken cancel = default)
    {
        request.World = World;
        return UnaryAsync<ListIncidentsResponse>("ListIncidents", request, cancel);
    }

    /// <summary>Returns what staff should be told. The request's world is filled in.</summary>
    public Task<ListAlertsResponse> ListAlertsAsync(ListAlertsRequest request, CancellationToken cancel = default)
    {
        request.World = World;
        return UnaryAsync<ListAlertsResponse>("ListAlerts", request, cancel);
    }

    /// <summary>Opens a stream of batches.</summary>
    public async Task<CommandChannel> OpenAsync(CancellationToken cancel = default)
    {
        var call = await Call.StartAsync(_http, "Stream", new StreamRequest { World = World }, more: true, cancel).ConfigureAwait(false);
        try
        {
            return new CommandChannel(call, (await FirstAsync<StreamResponse>(call, cancel).ConfigureAwait(false)).Epoch);
        }
        catch
        {
            call.Dispose();
            throw;
        }
    }

    /// <summary>Ends every call, and closes the connection.</summary>
    public void Dispose() => _http.Dispose();

    internal static bool IsToken(string text) => text.All(letter => letter is > ' ' and <= '~');

    private static X509ChainPolicy TrustOnly(string pemFile)
    {
        var policy = new X509ChainPolicy { TrustMode = X509ChainTrustMode.CustomRootTrust, RevocationMode = X509RevocationMode.NoCheck };
        policy.CustomTrustStore.ImportFromPem(File.ReadAllText(pemFile));
        return policy.CustomTrustStore.Count > 0 ? policy : throw new CryptographicException($"{pemFile} holds no PEM certificate");
    }

    private static async Task<T> FirstAsync<T>(Call call, CancellationToken cancel)
        where T : Message, new() =>
        await call.ReceiveAsync<T>(cancel).ConfigureAwait(false)
        ?? throw new FootfallException(StatusCode.Internal, "the call ended without an answer");

    private async Task<T> UnaryAsync<T>(string method, Message request, CancellationToken cancel)
        where T : Message, new()
    {
        using var call = await Call.StartAsync(_http, method, request, more: false, cancel).ConfigureAwait(false);
        var response = await FirstAsync<T>(call, cancel).ConfigureAwait(false);
        await call.ReceiveAsync<T>(cancel).ConfigureAwait(false);
        return response;
    }
}
