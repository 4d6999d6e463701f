using System.Runtime.CompilerServices;

namespace Footfall.Tests;

internal static class Assert
{
    public static void That(bool condition, [CallerArgumentExpression(nameof(condition))] string text = "")
    {
        if (!condition)
        {
            throw new InvalidOperationException($"expected {text}");
        }
    }

    public static void Equal<T>(T expected, T actual, [CallerArgumentExpression(nameof(actual))] string text = "") =>
        That(EqualityComparer<T>.Default.Equals(expected, actual), $"{text} to be {expected}, but it is {actual}");

    public static void Contains(string part, string text) => That(text.Contains(part, StringComparison.Ordinal), $"'{part}' in '{text}'");

    public static T Throws<T>(Action action)
        where T : Exception
    {
        try
        {
            action();
        }
        catch (T error)
        {
            return error;
        }

        throw new InvalidOperationException($"expected a {typeof(T).Name}");
    }

    /// <summary>A path that test.sh passes in.</summary>
    public static string Variable(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"{name} is not set: run test.sh");
}
