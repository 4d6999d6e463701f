namespace Footfall.Bridge;

/// <summary>The game's log, for things that would otherwise be said on every tick.</summary>
internal sealed class Notices(IGame game)
{
    /// <summary>Past this many topics, one more line would tell an operator nothing.</summary>
    private const int MaxTopics = 256;

    private readonly HashSet<string> _said = [];

    public void Once(string topic, Severity severity, string message)
    {
        if (_said.Count < MaxTopics && _said.Add(topic))
        {
            game.Log(severity, message);
        }
    }
}
