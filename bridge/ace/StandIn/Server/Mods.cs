using System.Collections.Concurrent;
using System.Reflection;
using System.Runtime.Loader;
using ACE.Entity.Enum;
using ACE.Server.Command;
using ACE.Server.Network;

namespace ACE.Server.Command
{
    public enum CommandHandlerFlag { None }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class CommandHandlerAttribute(
        string command, AccessLevel access, CommandHandlerFlag flags, int parameterCount, string description, string usage) : Attribute
    {
        public string Command => command;

        public AccessLevel Access => access;

        public CommandHandlerFlag Flags => flags;

        public int ParameterCount => parameterCount;

        public string Description => description;

        public string Usage => usage;
    }
}

namespace ACE.Server.Mods
{
    public interface IHarmonyMod : IDisposable
    {
        void Initialize();
    }

    /// <summary>Holds one mod, loaded from memory into a collectible context in which the host's assemblies win.</summary>
    public static class ModManager
    {
        private static IHarmonyMod _mod;
        private static string _folder;

        public enum LogLevel { Error = 1, Info = 3, Warn = 4 }

        public static ConcurrentQueue<string> Lines { get; } = new();

        public static void Log(string message, LogLevel level = LogLevel.Info) => Lines.Enqueue($"{level}: {message}");

        public static string GetFolder(this IHarmonyMod mod) => mod == _mod ? _folder : "";

        /// <summary>Returns its load context, which is collected once nothing of the mod is left.</summary>
        public static WeakReference Enable(string folder)
        {
            var name = Path.GetFileName(folder);
            var context = new AssemblyLoadContext(name, isCollectible: true);
            var assembly = context.LoadFromStream(new MemoryStream(File.ReadAllBytes(Path.Combine(folder, $"{name}.dll"))));
            (_mod, _folder) = ((IHarmonyMod)Activator.CreateInstance(assembly.GetType($"{name}.Mod")), folder);
            _mod.Initialize();
            return new WeakReference(context, trackResurrection: true);
        }

        public static void Disable()
        {
            if (_mod is not null)
            {
                _mod.Dispose();
                AssemblyLoadContext.GetLoadContext(_mod.GetType().Assembly).Unload();
                _mod = null;
            }
        }

        /// <summary>Runs one of the mod's commands. The console has no session.</summary>
        public static void RunCommand(Session session, string line)
        {
            var words = line.Split(' ');
            var handler = _mod.GetType().GetMethods().Single(method => method.GetCustomAttribute<CommandHandlerAttribute>()?.Command == words[0]);
            handler.CreateDelegate<Action<Session, string[]>>()(session, words[1..]);
        }
    }
}
