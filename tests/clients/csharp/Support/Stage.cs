// A client whose time and server are the test's: nothing here waits, or depends on the machine's load.
namespace Kerf.Tests;

internal sealed class Stage : IDisposable
{
    public Stage(Axes axes = Axes.Server, ClientOptions? options = null)
    {
        var platform = new Platform { Now = () => Now, Dial = Dial };
        Client = new KerfClient("first:1", axes, options, platform);
    }

    public double Now { get; set; } = 1000;

    public KerfClient Client { get; }

    public KerfWorld World => Client.World;

    public List<StagedLink> Links { get; } = [];

    public StagedLink Link => Links[^1];

    /// <summary>The client is welcomed, and its subscription has a snapshot in so many ticks.</summary>
    public Stage Admit(int interval = 3, bool paused = false, bool resumed = false)
    {
        Tell("{'type':'welcome','room':'hall','tick':0,'tick_rate':60,'speed':1,'resume':'key','heartbeat':5," +
            $"'paused':{(JsonValue)paused},'resumed':{(JsonValue)resumed}}}");
        Tell($"{{'type':'ok','req':2,'tick':0,'interval':{interval}}}");
        return this;
    }

    public void Tell(string json)
    {
        Link.Deliver(Frames.Of(json));
        Client.Poll();
    }

    public void Pass(double seconds)
    {
        Now += seconds;
        Client.Poll();
    }

    public void Dispose() => Client.Dispose();

    private StagedLink Dial(ServerAddress address, ClientOptions options, Inbox inbox)
    {
        Links.Add(new StagedLink(address, inbox, Now));
        return Link;
    }
}

internal sealed class StagedLink(ServerAddress address, Inbox inbox, double dialled) : ILink
{
    private readonly ByteBuffer _sent = new(1 << 20);

    public ServerAddress Address => address;

    public double Dialled => dialled;

    public KerfException? Failure { get; private set; }

    /// <summary>What the client has sent, but for its pings.</summary>
    public List<JsonValue> Heard =>
        Frames.Split(_sent.Span.ToArray()).Select(Frames.Json).Where(message => message["type"].Text != "ping")
            .ToList();

    public void Deliver(ReadOnlySpan<byte> bytes)
    {
        try
        {
            for (int count; !bytes.IsEmpty && Failure == null; bytes = bytes[count..])
            {
                Span<byte> room = inbox.AwaitRoom();
                bytes[..(count = Math.Min(room.Length, bytes.Length))].CopyTo(room);
                inbox.Fill(count);
            }
        }
        catch (KerfException cause)
        {
            Failure = cause;
        }
    }

    public void Break() => Failure = new KerfException("disconnected", "The test broke the link");

    public void Send(ReadOnlySpan<byte> bytes) => _sent.Append(bytes);

    public void Close(bool flush) => inbox.Close();
}
