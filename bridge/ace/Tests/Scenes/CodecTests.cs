using System.Collections;
using System.Diagnostics;
using System.Reflection;
using Footfall.V1;

namespace Footfall.Tests;

/// <summary>That the messages match the .proto is checked by <c>generate.py --check</c>.</summary>
internal static class CodecTests
{
    /// <summary>Every message that the client sends or receives is one of these, or lies within one.</summary>
    private static readonly Type[] Envelopes =
    [
        typeof(StreamRequest), typeof(StreamResponse), typeof(ExecuteRequest), typeof(ExecuteResponse),
        typeof(DescribeRequest), typeof(DescribeResponse), typeof(CreateWorldRequest), typeof(CreateWorldResponse),
        typeof(DropWorldRequest), typeof(DropWorldResponse),
    ];

    public static void EveryMessageSurvivesATripThroughTheRustCodec()
    {
        var random = new Random(1);
        var start = new ProcessStartInfo(Assert.Variable("REENCODE")) { RedirectStandardInput = true, RedirectStandardOutput = true };
        using var rust = Process.Start(start)!;
        var covered = new HashSet<PropertyInfo>();

        foreach (var type in Envelopes.SelectMany(type => Enumerable.Repeat(type, 400)))
        {
            var sent = Invent(type, random);
            rust.StandardInput.WriteLine($"{type.Name} {Convert.ToHexString(((Message)sent).Encode())}");
            var bytes = Convert.FromHexString(rust.StandardOutput.ReadLine() ?? throw new EndOfStreamException($"Rust refused a {type.Name}"));
            var received = typeof(Message).GetMethod(nameof(Message.Decode))!.MakeGenericMethod(type).Invoke(null, [bytes]);
            Assert.Equal(Show(sent, covered), Show(received, covered));
        }

        var missed = covered.SelectMany(field => field.DeclaringType!.GetProperties()).Except(covered);
        Assert.Equal("", string.Join(", ", missed));
        rust.StandardInput.Close();
    }

    public static void UnknownFieldsAndValuesAreSkippedOrKept()
    {
        // Fields 1000 to 1003, one of each wire type.
        var unknown = Convert.FromHexString("C03EAC02" + "C93E0102030405060708" + "D23E03010203" + "DD3E01020304");
        var known = new Judgement { Verdict = (Verdict)77, Reason = "why" }.Encode();

        var judgement = Message.Decode<Judgement>([.. unknown, .. known, .. unknown]);

        Assert.Equal(((Verdict)77, "why"), (judgement.Verdict, judgement.Reason));
    }

    public static void RepeatedNumbersNeedNotBePacked() =>
        Assert.That(Message.Decode<Policy>(Convert.FromHexString("08030804")).Enforce is [Check.Door, Check.Speed]);

    public static void EveryCutOffReplyIsRefused()
    {
        var whole = new StreamResponse { Replies = [new() { Id = 300, Judgement = new() { Reason = "why", Correction = new() { Cell = 1 } } }] }.Encode();

        for (var length = 1; length < whole.Length; length++)
        {
            Assert.Throws<InvalidDataException>(() => Message.Decode<StreamResponse>(whole[..length]));
        }
    }

    private static object Invent(Type type, Random random) => (Nullable.GetUnderlyingType(type) ?? type) switch
    {
        { IsEnum: true } kind => Enum.GetValues(kind).GetValue(random.Next(Enum.GetValues(kind).Length))!,
        var kind when kind.IsSubclassOf(typeof(Message)) => InventMessage(kind, random),
        var kind when kind == typeof(string) => new string('é', random.Next(100)),
        var kind when kind == typeof(byte[]) => random.GetItems<byte>([0, 1, 255], random.Next(4)),
        var kind when kind == typeof(bool) => random.Next(2) == 0,
        var kind when kind == typeof(uint) => uint.MaxValue >> random.Next(32) & (uint)random.NextInt64(),
        var kind when kind == typeof(ulong) => (ulong)random.NextInt64(long.MinValue, long.MaxValue) >> random.Next(64),
        var kind when kind == typeof(double) => random.Next(-2, 3) * 1000 * (1 - random.NextDouble()),

        // A float, whose zero keeps its sign on the wire. Rust does not keep a double's.
        _ => (random.NextSingle() - 0.5f) * 1000 * random.Next(3),
    };

    /// <summary>Fields are set in a random order, so that any member of a oneof may be the last.</summary>
    private static object InventMessage(Type type, Random random)
    {
        var message = Activator.CreateInstance(type)!;
        foreach (var field in type.GetProperties().Where(_ => random.Next(5) > 0).OrderBy(_ => random.Next()))
        {
            if (field.PropertyType.IsGenericType && field.GetValue(message) is IList list)
            {
                for (var left = random.Next(4); left > 0; left--)
                {
                    list.Add(Invent(field.PropertyType.GenericTypeArguments[0], random));
                }
            }
            else
            {
                field.SetValue(message, Invent(field.PropertyType, random));
            }
        }

        return message;
    }

    /// <summary>A value as text, made without the codec. The fields that are present are added to <paramref name="covered"/>.</summary>
    private static string Show(object? value, HashSet<PropertyInfo> covered)
    {
        if (value is not Message)
        {
            return value is IList list ? $"[{string.Join(", ", list.Cast<object>().Select(item => Show(item, covered)))}]" : $"{value}";
        }

        var present = value.GetType().GetProperties().Where(field => field.GetValue(value) is not (null or IList { Count: 0 })).ToList();
        covered.UnionWith(present);
        return $"{{{string.Join(", ", present.Select(field => $"{field.Name}: {Show(field.GetValue(value), covered)}"))}}}";
    }
}
