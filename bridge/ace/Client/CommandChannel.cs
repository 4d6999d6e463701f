using Footfall.V1;
using Footfall.Wire;

namespace Footfall;

/// <summary>An open stream. One task may send while another receives.</summary>
public sealed class CommandChannel : IDisposable
{
    private readonly Call _call;

    internal CommandChannel(Call call, ulong epoch) => (_call, Epoch) = (call, epoch);

    /// <summary>The world's epoch. If it is new to you, register your objects again.</summary>
    public ulong Epoch { get; }

    /// <summary>Sends a batch, whose commands must not be changed afterwards.</summary>
    public Task SendAsync(IEnumerable<Command> commands, CancellationToken cancel = default) =>
        _call.SendAsync(new StreamRequest { Commands = [.. commands] }, cancel);

    /// <summary>The next replies, to be matched to commands by id; null once the stream has ended well.</summary>
    public async Task<IReadOnlyList<Reply>?> ReceiveAsync(CancellationToken cancel = default) =>
        (await _call.ReceiveAsync<StreamResponse>(cancel).ConfigureAwait(false))?.Replies;

    /// <summary>Sends no more. The stream ends after the last reply.</summary>
    public void Complete() => _call.Complete();

    /// <summary>Abandons the stream.</summary>
    public void Dispose() => _call.Dispose();
}
