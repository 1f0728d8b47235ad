// Messages as bytes: written from JSON, split, read back, and captured from the real server.
using System.Buffers.Binary;
using System.Net.Sockets;

namespace Kerf.Tests;

internal static class Frames
{
    /// <summary>The JSON may have ' for ".</summary>
    public static byte[] Of(string json) => Of(new Verbatim(JsonValue.Parse(json.Replace('\'', '"'))));

    public static byte[] Of(ClientMessage message, Axes axes = Axes.Server) =>
        new MessageWriter(axes).Frame(message, 0, 0).ToArray();

    public static List<byte[]> Split(byte[] bytes)
    {
        var frames = new List<byte[]>();
        for (int at = 0; at < bytes.Length; at += frames[^1].Length)
            frames.Add(bytes[at..(at + 4 + BinaryPrimitives.ReadInt32BigEndian(bytes.AsSpan(at)))]);
        return frames;
    }

    public static JsonValue Json(this byte[] frame)
    {
        var reader = new MessageReader(Axes.Server, 1 << 30);
        reader.Start(new ArraySegment<byte>(frame)[4..]);
        return reader.ReadJson();
    }

    /// <summary>
    /// All that a subscriber at 20 snapshots a second gets of a scene's first ticks, each with its tick.
    /// </summary>
    public static List<(long Tick, byte[] Frame)> Capture(string scene, int ticks, InterestDef? interest = null)
    {
        using var server = new Server(scene, "--paused");
        using var socket = new TcpClient(server.Address.Host, server.Address.Port) { ReceiveTimeout = 60000 };
        using var input = new BinaryReader(socket.GetStream());
        socket.GetStream().Write(Of(new HelloRequest { Protocol = 1 }));
        socket.GetStream().Write(Of(new SubscribeRequest { Interest = interest }));
        socket.GetStream().Write(Of(new StepRequest { Ticks = (uint)ticks }));
        var captured = new List<(long, byte[])>();
        var waiting = new List<byte[]>();
        for (long tick = 0; tick < ticks;)
        {
            byte[] length = input.ReadBytes(4);
            byte[] frame = [.. length, .. input.ReadBytes(BinaryPrimitives.ReadInt32BigEndian(length))];
            JsonValue message = frame.Json();
            if (message["type"].Text is not ("welcome" or "ok" or "heartbeat")) waiting.Add(frame);
            if (message["type"].Text != "snapshot") continue;
            tick = (long)message["tick"].Number!;
            captured.AddRange(waiting.Select(each => (tick, each)));
            waiting.Clear();
        }
        return captured;
    }

    private sealed class Verbatim(JsonValue map) : ClientMessage
    {
        internal override void Write(MessageWriter w)
        {
            foreach ((string key, JsonValue value) in map.Members) w.Key(key).Write(value);
        }
    }
}
