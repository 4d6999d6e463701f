using ACE.Entity.Enum;
using ACE.Server.Command;
using ACE.Server.Entity.Actions;
using ACE.Server.Managers;
using ACE.Server.Mods;
using ACE.Server.Network;
using Footfall.Bridge;

namespace Footfall;

/// <summary>What ACE loads. Only this folder names ACE's types, so it is all that a fork changes.</summary>
[System.Diagnostics.CodeAnalysis.SuppressMessage("Naming", "CA1716", Justification = "ACE looks for this name.")]
public sealed class Mod : IHarmonyMod
{
    private static volatile GameBridge? _running;
    private static volatile string _whyOff = "it is disabled";

    private readonly AceGame _game = new();
    private GameBridge? _bridge;
    private Hooks? _hooks;

    /// <summary>ACE lets all staff this far, and the bridge then goes by rank.</summary>
    [CommandHandler("footfall", AccessLevel.Advocate, CommandHandlerFlag.None, 0, "Shows and steers the judging of movement.", AdminCommands.Usage)]
    public static void Administer(Session? session, params string[] parameters)
    {
        Action<string> tell = session is null ? line => ModManager.Log(line) : line => ChatPacket.SendServerMessage(session, line, ChatMessageType.Broadcast);
        var caller = new Caller(session?.Player?.Name ?? "the console", (int?)session?.AccessLevel ?? AdminCommands.Admin, tell);
        foreach (var line in _running?.Administer(caller, parameters) ?? [caller.Rank < AdminCommands.Admin ? "The bridge is off." : $"The bridge is off: {_whyOff}"])
        {
            tell(line);
        }
    }

    /// <summary>At start-up this runs before ACE has a world or handlers, so the rest waits for the first tick.</summary>
    public void Initialize()
    {
        // After `mod find`, a changed DLL also restarts the copies that ACE has dropped. ACE logs this, and registers no command.
        var folder = this.GetFolder() is { Length: > 0 } known ? known : throw new InvalidOperationException("ACE no longer lists this copy of the mod");
        try
        {
            _running = _bridge = new GameBridge(_game, Settings.Load(folder), folder);
        }
        catch (SettingsException error)
        {
            _whyOff = $"{error.File}: {error.Message}. Mend it, then run /mod restart Footfall";
            _game.Log(Severity.Error, $"the bridge is off: {_whyOff}");
            return;
        }

        _hooks = new Hooks(_bridge);
        KeepTicking(_bridge, _hooks);
    }

    public void Dispose()
    {
        (_running, _whyOff) = (null, "it is disabled");

        // The hooks go last: that ends the ticks, and the final one must find the bridge disposed, to let held moves through.
        using (_hooks)
        {
            _bridge?.Dispose();
        }

        (_hooks, _bridge) = (null, null);
    }

    /// <summary>An action that queues itself runs once in each loop of the world thread, where an exception would end the server.</summary>
    private static void KeepTicking(GameBridge bridge, Hooks hooks)
    {
        ActionEventDelegate? tick = null;
        Action work = () =>
        {
            if (hooks.TryInstall())
            {
                WorldManager.EnqueueAction(tick);
            }

            bridge.Tick();
        };
        tick = new ActionEventDelegate(() => bridge.Guard(work));
        WorldManager.EnqueueAction(tick);
    }
}
