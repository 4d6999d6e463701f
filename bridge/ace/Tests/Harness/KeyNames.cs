using Footfall.V1;

namespace Footfall.Tests;

internal static class KeyNames
{
    /// <summary>The keys that are down, named and ordered as in a capture.</summary>
    public static string Of(Keys? keys)
    {
        if (keys is null)
        {
            return "unknown";
        }

        (bool IsDown, string Name)[] all =
        [
            (keys.Forward, "forward"), (keys.Back, "back"), (keys.Left, "left"), (keys.Right, "right"),
            (keys.TurnLeft, "turn_left"), (keys.TurnRight, "turn_right"), (keys.Run, "run"),
        ];
        return string.Join(' ', all.Where(key => key.IsDown).Select(key => key.Name));
    }
}
