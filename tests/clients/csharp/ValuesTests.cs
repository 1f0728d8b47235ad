// MessagePack, JSON, addresses and colours, against their specifications.
using System.Globalization;

namespace Kerf.Tests;

internal static class ValuesTests
{
    public static void EveryFormOfMessagePackIsReadAndSkipped()
    {
        (string Hex, string? Json)[] cases =
        [
            ("7f", "127"),
            ("e0", "-32"),
            ("ccff", "255"),
            ("cd0100", "256"),
            ("ce00010000", "65536"),
            ("cf001fffffffffffff", "9007199254740991"),
            ("d080", "-128"),
            ("d18000", "-32768"),
            ("d2ffffffff", "-1"),
            ("d3fffffffffffffffe", "-2"),
            ("ca3fc00000", "1.5"),
            ("cbc004000000000000", "-2.5"),
            ("c0", "null"),
            ("c2", "false"),
            ("c3", "true"),
            ("a2c3a9", "\"é\""),
            ("d90161", "\"a\""),
            ("da000161", "\"a\""),
            ("db0000000161", "\"a\""),
            ("c40100", "\"AA==\""),
            ("c5000100", "\"AA==\""),
            ("c60000000100", "\"AA==\""),
            ("920190", "[1,[]]"),
            ("dc000101", "[1]"),
            ("dd0000000101", "[1]"),
            ("81a16101", "{\"a\":1}"),
            ("de0001a16101", "{\"a\":1}"),
            ("df00000001a16101", "{\"a\":1}"),
            ("d40500", null),
            ("d60500000000", null),
            ("c702050000", null),
            ("c80001050a", null),
        ];
        foreach ((string hex, string? json) in cases)
        {
            if (json != null) Equal(ReaderOf(hex).ReadJson().ToString(), json);
            MessageReader reader = ReaderOf(hex + "2a");
            reader.Skip();
            Equal(reader.ReadLong(), 42, hex);
        }
    }

    public static void NoCountOrDepthIsBelieved()
    {
        foreach (string hex in new[] { "ddffffffff", "dfffffffff", "dbffffffff", "c6ffffffff", "c1", "", "cb00" })
        {
            Equal(Throws<KerfException>(() => ReaderOf(hex).ReadJson()).Code, "corrupt", hex);
            Equal(Throws<KerfException>(() => ReaderOf(hex).Skip()).Code, "corrupt", hex);
        }
        string deep = string.Concat(Enumerable.Repeat("91", 1000000)) + "00";
        ReaderOf(deep).Skip();
        Equal(Throws<KerfException>(() => ReaderOf(deep).ReadJson()).Code, "corrupt");
    }

    public static void AnyValueSurvivesTextAndTheWireInAnyCulture()
    {
        var comma = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        comma.NumberFormat.NumberDecimalSeparator = ",";
        CultureInfo.CurrentCulture = comma;
        var random = new Random(4);
        for (int i = 0; i < 2000; i++)
        {
            JsonValue value = Any(random, 0);
            Equal(JsonValue.Parse(value.ToString()).ToString(), value.ToString());
            Equal(Frames.Of(new MessageCommand { Data = value }).Json()["data"].ToString(), value.ToString());
            using var theirs = System.Text.Json.JsonDocument.Parse(value.ToString());
            Equal(JsonValue.Parse(System.Text.Json.JsonSerializer.Serialize(theirs)).ToString(), value.ToString());
        }
    }

    public static void BadJsonIsRefusedWithItsPlace()
    {
        Equal(JsonValue.Parse("\uFEFF{\r\n\t\"a\": [1e2, \"\\u00e9\"]\r\n}\r\n").ToString(), "{\"a\":[100,\"é\"]}");
        Equal(Throws<FormatException>(() => JsonValue.Parse("{\n \"a\": 1\n \"b\": 2}")).Message,
            "line 3, column 2: expected a comma or }");
        string[] bad = ["", "[1,]", "{\"a\"}", "\"open", "\"\\x\"", "\"\\u12", "1e999", "1 2", new('[', 99999)];
        foreach (string text in bad) Throws<FormatException>(() => JsonValue.Parse(text), text);
    }

    public static void AddressesAreReadAsPeopleWriteThem()
    {
        (string, string, int, bool)[] cases =
        [
            ("localhost", "localhost", 7777, false),
            (" 10.0.0.1:80\n", "10.0.0.1", 80, false),
            ("[::1]:9", "::1", 9, false),
            ("tls://Example.com:443/", "example.com", 443, true),
            ("tcp://my_host", "my_host", 7777, false),
            ("ws://[::1]:9", "::1", 9, false),
            ("wss://example.com/kerf/", "example.com", 443, true),
        ];
        foreach ((string text, string host, int port, bool tls) in cases)
        {
            ServerAddress address = ServerAddress.Parse(ServerAddress.Parse(text).ToString());
            Equal((address.Host, address.Port, address.Tls), (host, port, tls));
        }
        string[] bad = ["", ":7777", "a:0", "a:70000", "a:b", "ws://a:0/ws", "http://a", "a/room", "me@a"];
        foreach (string text in bad) Throws<FormatException>(() => ServerAddress.Parse(text), text);
    }

    public static void ColoursAreReadInEachForm()
    {
        foreach (JsonValue form in new[] { "#f306", "#FF330066", JsonValue.List(1, 0.2, 0, 0.4) })
            Equal(Rgba.From(form) is Rgba color ? (color.R, color.G, color.B, color.A) : default, (1, 0.2f, 0, 0.4f));
        Equal((Rgba.From("#f30")?.A, Rgba.From("#ff3300")?.G, Rgba.From(JsonValue.List(1, 1, 1))?.A), (1, 0.2f, 1));
        True(new JsonValue?[] { null, "oak", "#ggg", "#12345", 3 }.All(form => Rgba.From(form) == null));
    }

    private static MessageReader ReaderOf(string hex)
    {
        var reader = new MessageReader(Axes.Server, 1 << 30);
        reader.Start(Convert.FromHexString(hex));
        return reader;
    }

    private static JsonValue Any(Random random, int depth) => random.Next(depth < 2 ? 8 : 6) switch
    {
        0 => JsonValue.Null,
        1 => random.Next(2) == 0,
        2 => (random.NextInt64(1L << 53) >> random.Next(53)) * (1 - 2 * random.Next(2)),
        3 => Math.ScaleB(random.NextDouble() - 0.5, random.Next(-200, 200)),
        4 => random.NextSingle(),
        5 => string.Concat(random.GetItems<string>(["a", "\"", "\\", "\n", "\0", "é", "🍉"], random.Next(40))),
        6 => JsonValue.List(Enumerable.Range(0, random.Next(20)).Select(_ => Any(random, depth + 1)).ToArray()),
        _ => JsonValue.Map(Enumerable.Range(0, random.Next(20))
            .Select(i => ($"k{i}", (JsonValue?)Any(random, depth + 1))).ToArray()),
    };
}
