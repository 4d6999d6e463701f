using Footfall.V1;

namespace Footfall.Bridge;

/// <summary>
/// What a game server calls. No method waits for the network, except briefly <see cref="Dispose"/>,
/// and none throws. The lock is for consoles and mod loaders, which have threads of their own.
/// </summary>
internal sealed class GameBridge : IDisposable
{
    private readonly object _lock = new();
    private readonly IGame _game;
    private readonly Notices _notices;
    private readonly Link _link;
    private ReportProcessor? _dismissed;
    private bool _saidAbsent;
    private bool _disposed;

    /// <exception cref="SettingsException">The CA file or the saved changes cannot be used.</exception>
    public GameBridge(IGame game, Settings settings, string folder)
    {
        (_game, Settings, _notices) = (game, settings, new Notices(game));
        (VerdictLog, DataCheck) = (new VerdictLog(game, _notices), new DataCheck(game));
        Enforcement = new Enforcement(settings, DataCheck);
        Exemptions = new Exemptions(settings.StaffLevel);
        foreach (var entry in settings.Exempt)
        {
            Exemptions.Add(entry);
        }

        SavedChanges = new SavedChanges(folder, settings, Enforcement, Exemptions);
        try
        {
            SavedChanges.Load();
        }
        catch (SettingsException error)
        {
            throw new SettingsException(error.Message, SavedChanges.FileName);
        }

        if (Enforcement.Mode != settings.Mode)
        {
            game.Log(Severity.Info, $"the mode is {AdminCommands.Word(Enforcement.Mode)}, as set by /footfall mode; {SavedChanges.FileName} overrides {Settings.FileName}");
        }

        (_link, var client) = settings.Connect();
        StaffRecord = new StaffRecord(game, client, settings.RecordLevel);
    }

    public Settings Settings { get; }

    public Enforcement Enforcement { get; }

    public Exemptions Exemptions { get; }

    public SavedChanges SavedChanges { get; }

    public StaffRecord StaffRecord { get; }

    public VerdictLog VerdictLog { get; }

    public DataCheck DataCheck { get; }

    /// <summary>Null while footfall is away.</summary>
    public BridgeSession? BridgeSession { get; private set; }

    /// <summary>Why footfall is away.</summary>
    public string? Problem => _link.Problem;

    /// <summary>Call on the world thread, after the message handlers and before physics, and once more after <see cref="Dispose"/>.</summary>
    public void Tick()
    {
        lock (_lock)
        {
            try
            {
                if (_disposed)
                {
                    _dismissed?.ReleaseRecent();
                    return;
                }

                FollowLink();
                DataCheck.Tick();
                BridgeSession?.Tick();
                StaffRecord.Tick(isConnected: BridgeSession is not null);
            }
            catch (Exception error)
            {
                Fault(error);
            }
        }
    }

    /// <summary>Call on the world thread, before the game handles a movement message. In enforce mode it may change the payload.</summary>
    public Handling OnMessage(IGamePlayer player, ReportKind kind, Span<byte> payload)
    {
        lock (_lock)
        {
            try
            {
                if (MovementMessage.Parse(kind, payload, player) is { } claim)
                {
                    // This needs neither footfall nor its data, so it holds while they are away or differ.
                    if (WhyInvalid(player, claim) is { } why)
                    {
                        var drop = Enforcement.Mode == Mode.Enforce;
                        VerdictLog.Invalid(player, why, player.Location, claim.At, drop ? Penalty.Discarded : Penalty.None);
                        return drop ? Handling.Drop : Handling.Pass;
                    }

                    if (kind == ReportKind.MoveState && Enforcement.Mode == Mode.Enforce)
                    {
                        new MotionState(payload).LimitSpeeds();
                    }

                    if (BridgeSession is { IsJudging: true } session)
                    {
                        return session.Submit(player, claim);
                    }
                }
            }
            catch (Exception error)
            {
                Fault(error);
            }

            VerdictLog.Unjudged++;
            return Handling.Pass;
        }
    }

    /// <summary>Keeps a move until its verdict comes. <paramref name="apply"/> gives it back to the game.</summary>
    public void Hold(PendingReport report, Action apply)
    {
        lock (_lock)
        {
            report.Hold(apply);
        }
    }

    /// <summary>Runs a command, and returns the lines of its answer that need not wait for footfall.</summary>
    public IReadOnlyList<string> Administer(Caller caller, string[] words)
    {
        lock (_lock)
        {
            IReadOnlyList<string> lines = ["The command failed: see the log."];
            Guard(() => lines = [.. new AdminCommands(this, _game, caller).Run(words)]);
            return lines;
        }
    }

    /// <summary>Call on any thread. Only the world thread may move players, so held moves wait for the next <see cref="Tick"/>.</summary>
    public void Dispose()
    {
        lock (_lock)
        {
            _disposed = true;
            _dismissed ??= BridgeSession?.ReportProcessor;
            Guard(() => BridgeSession?.Withdraw());
            BridgeSession = null;
        }

        _link.Dispose();
        StaffRecord.Dispose();
        DataCheck.Dispose();
    }

    /// <summary>Runs something whose exceptions must not reach the game.</summary>
    public void Guard(Action action)
    {
        try
        {
            action();
        }
        catch (Exception error)
        {
            Fault(error);
        }
    }

    /// <summary>What is wrong with a claim on its face. A client echoes the cell that the game has put it in, whatever that is.</summary>
    private string? WhyInvalid(IGamePlayer player, Claim claim) =>
        !claim.IsFinite ? "it holds a number that is not finite"
        : claim.At.Cell == player.Location.Cell || _game.HasCell(claim.At.Cell) ? null
        : $"the DAT files have no cell 0x{claim.At.Cell:X8}";

    /// <summary>Logs once for each place that throws.</summary>
    private void Fault(Exception error)
    {
        lock (_lock)
        {
            _notices.Once($"{error.GetType()} {error.TargetSite}", Severity.Error, $"a fault in the bridge; play goes on: {error}");
        }
    }

    private void FollowLink()
    {
        var connection = _link.Current;
        if (BridgeSession is { } ended && ended.Connection != connection)
        {
            BridgeSession = null;
            ended.ReportProcessor.ReleaseRecent();
        }

        if (BridgeSession is null && connection is not null)
        {
            Begin(connection);
        }
        else if (connection is null && !_saidAbsent && Problem is { } problem)
        {
            _saidAbsent = true;
            _game.Log(Severity.Warning, $"no connection to footfall at {Settings.Address} ({problem}); play goes on unjudged until there is one");
        }
    }

    private void Begin(Connection connection)
    {
        BridgeSession = new BridgeSession(_game, connection, Enforcement, Exemptions, VerdictLog, _notices);
        _saidAbsent = false;
        _game.Log(Severity.Info, $"connected to footfall {connection.Service.Version} at {Settings.Address}, in {AdminCommands.Word(Enforcement.Mode)} mode");
        DataCheck.Start(connection.Service);
    }
}
