// Stands between a client and the server: to delay, to swallow, to hang up, or to speak TLS.
using System.Collections.Concurrent;
using System.Diagnostics;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Security.Cryptography.X509Certificates;

namespace Kerf.Tests;

internal sealed class Proxy : IDisposable
{
    private readonly TcpListener _listener = new(IPAddress.Loopback, 0);
    private readonly ConcurrentBag<TcpClient> _ends = [];
    private readonly double _delay;
    private volatile bool _swallowing;

    /// <summary>The delay is in seconds, each way.</summary>
    public Proxy(ServerAddress server, double delay = 0, X509Certificate2? certificate = null)
    {
        _delay = delay;
        _listener.Start();
        Address = new ServerAddress("127.0.0.1", ((IPEndPoint)_listener.LocalEndpoint).Port, certificate != null);
        Run(() =>
        {
            for (; ; )
            {
                TcpClient near = _listener.AcceptTcpClient();
                Run(() => Serve(near, server, certificate));
            }
        });
    }

    public ServerAddress Address { get; }

    /// <summary>What the server says is lost, until the next drop.</summary>
    public void SwallowReplies() => _swallowing = true;

    public void Drop()
    {
        while (_ends.TryTake(out TcpClient? end)) end.Dispose();
        _swallowing = false;
    }

    public void Dispose()
    {
        _listener.Dispose();
        Drop();
    }

    private static void Run(Action work, Action? after = null) => new Thread(() =>
    {
        try
        {
            work();
        }
        catch (Exception end) when (
            end is IOException or SocketException or InvalidOperationException or AuthenticationException)
        {
            // One side has hung up.
        }
        after?.Invoke();
    })
    { IsBackground = true }.Start();

    private void Serve(TcpClient near, ServerAddress server, X509Certificate2? certificate)
    {
        var far = new TcpClient(server.Host, server.Port) { NoDelay = near.NoDelay = true };
        _ends.Add(near);
        _ends.Add(far);
        Stream front = certificate == null ? near.GetStream() : new SslStream(near.GetStream());
        (front as SslStream)?.AuthenticateAsServer(certificate!);
        Relay(front, far.GetStream(), false);
        Relay(far.GetStream(), front, true);
    }

    private void Relay(Stream from, Stream to, bool replies)
    {
        var underWay = new BlockingCollection<(long Sent, byte[] Bytes)>();
        Run(() =>
        {
            var buffer = new byte[65536];
            for (int count; (count = from.Read(buffer)) > 0;)
                if (!replies || !_swallowing) underWay.Add((Stopwatch.GetTimestamp(), buffer[..count]));
        }, underWay.CompleteAdding);
        Run(() =>
        {
            foreach ((long sent, byte[] bytes) in underWay.GetConsumingEnumerable())
            {
                while (Stopwatch.GetElapsedTime(sent).TotalSeconds < _delay) Thread.Sleep(1);
                to.Write(bytes);
            }
        }, to.Dispose);
    }
}
