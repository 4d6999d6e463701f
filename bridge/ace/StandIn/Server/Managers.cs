using System.Collections.Concurrent;
using ACE.Entity;
using ACE.Server.Entity;
using ACE.Server.Entity.Actions;
using ACE.Server.WorldObjects;

namespace ACE.Server.Entity
{
    public sealed class Landblock(LandblockId id)
    {
        public LandblockId Id => id;

        public bool CreateWorldObjectsCompleted { get; set; } = true;

        public HashSet<WorldObject> Objects { get; } = [];

        public List<WorldObject> GetAllWorldObjectsForDiagnostics() => [.. Objects];
    }

    public sealed class Motion
    {
        public ACE.Entity.Enum.MotionFlags MotionFlags;

        public ObjectGuid TargetGuid;
    }
}

namespace ACE.Server.Entity.Actions
{
    public interface IAction
    {
        Action Action { get; }
    }

    public sealed record ActionEventDelegate(Action Action) : IAction;
}

namespace ACE.Server.Managers
{
    public static class WorldManager
    {
        public static ConcurrentQueue<IAction> Actions { get; } = new();

        public static void EnqueueAction(IAction action) => Actions.Enqueue(action);

        /// <summary>Runs the actions that are queued now. Nothing catches their exceptions.</summary>
        public static void RunActions()
        {
            for (var left = Actions.Count; left > 0 && Actions.TryDequeue(out var next); left--)
            {
                next.Action();
            }
        }
    }

    public static class PlayerManager
    {
        public static List<Player> Online { get; } = [];

        public static List<Player> GetAllOnline() => [.. Online];
    }

    public static class LandblockManager
    {
        public static Dictionary<ushort, Landblock> Loaded { get; } = [];

        public static List<Landblock> GetLoadedLandblocks() => [.. Loaded.Values];

        public static bool IsLoaded(LandblockId id) => Loaded.ContainsKey(id.Landblock);

        public static Landblock Load(LandblockId id) =>
            Loaded.TryGetValue(id.Landblock, out var landblock) ? landblock : Loaded[id.Landblock] = new Landblock(id);

        public static void Unload(LandblockId id)
        {
            Loaded[id.Landblock].GetAllWorldObjectsForDiagnostics().ForEach(resident => resident.Destroy());
            Loaded.Remove(id.Landblock);
        }

        public static void RelocateObjectForPhysics(WorldObject moved, bool adjacencyMove)
        {
            var landblock = Load(new LandblockId(moved.Location.Cell));
            if (landblock != moved.CurrentLandblock)
            {
                moved.Destroy();
                landblock.Objects.Add(moved);
                moved.CurrentLandblock = landblock;
            }
        }
    }
}
