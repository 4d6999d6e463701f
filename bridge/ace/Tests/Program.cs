using System.Diagnostics;
using System.Reflection;
using ACE.Server.Mods;
using Footfall.Tests;

// Runs the benchmark, or every public method of the classes named ...Tests whose name holds the argument.
// The retail recordings are not in the repository, so their tests need $SHARED.
if (args is ["--bench"])
{
    return Benchmark.Run();
}

var tests = Assembly.GetExecutingAssembly().GetTypes()
    .Where(type => type.Name.EndsWith("Tests", StringComparison.Ordinal))
    .SelectMany(type => type.GetMethods(BindingFlags.Public | BindingFlags.Static))
    .Select(method => (Name: $"{method.DeclaringType?.Name}.{method.Name}", Run: method.CreateDelegate<Action>()))
    .Where(test => RetailTests.Folder is not null || !test.Name.StartsWith(nameof(RetailTests), StringComparison.Ordinal))
    .Where(test => args.Length == 0 || args.Any(part => test.Name.Contains(part, StringComparison.OrdinalIgnoreCase)))
    .ToList();
var failures = tests.Count(test => !Passes(test.Name, test.Run));
Console.WriteLine($"{tests.Count - failures} passed, {failures} failed");
return failures == 0 && tests.Count > 0 ? 0 : 1;

static bool Passes(string name, Action test)
{
    var watch = Stopwatch.StartNew();
    try
    {
        ModManager.Lines.Clear();
        test();
        Console.WriteLine($"ok     {name} ({watch.Elapsed.TotalSeconds:F1} s)");
        return true;
    }
    catch (Exception error)
    {
        Console.WriteLine($"FAILED {name}: {error}\n  The server's log:\n  {string.Join("\n  ", ModManager.Lines.TakeLast(20))}");
        return false;
    }
}
