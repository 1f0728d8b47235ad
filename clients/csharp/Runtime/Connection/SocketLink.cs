// TCP, or TLS over it, with one thread that reads and one that writes. Blocking calls need no memory, as tasks would.
#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;
using System.Security.Authentication;
using System.Threading;
using System.Threading.Tasks;

namespace Kerf
{
    internal sealed class SocketLink : ILink
    {
        private const int FlushMilliseconds = 100, LingerMilliseconds = 1000;

        private readonly object _gate = new();
        private readonly ServerAddress _address;
        private readonly RemoteCertificateValidationCallback? _validate;
        private readonly Inbox _inbox;
        private ByteBuffer _outbox = new(1 << 14);
        private Socket? _socket;
        private Thread? _writer;
        private KerfException? _failure;
        private bool _closed;

        public SocketLink(ServerAddress address, RemoteCertificateValidationCallback? validate, Inbox inbox)
        {
            (_address, _validate, _inbox) = (address, validate, inbox);
            Start("Kerf reader", Read);
        }

        public KerfException? Failure => Volatile.Read(ref _failure);

        public void Send(ReadOnlySpan<byte> bytes)
        {
            lock (_gate)
            {
                _outbox.Append(bytes);
                Monitor.Pulse(_gate);
            }
        }

        public void Close(bool flush)
        {
            StopWriting();
            _inbox.Close();
            if (flush) Volatile.Read(ref _writer)?.Join(FlushMilliseconds);
            // After a goodbye the server hangs up first, so that no reset overtakes it.
            Task.Delay(flush ? LingerMilliseconds : 1).ContinueWith(_ => HangUp(), TaskScheduler.Default);
        }

        private static Thread Start(string name, ThreadStart work)
        {
            var thread = new Thread(work) { Name = name, IsBackground = true };
            thread.Start();
            return thread;
        }

        private void Read()
        {
            string stage = $"Can't reach {_address}";
            try
            {
                using var plain = new NetworkStream(Connect());
                using SslStream? secure = _address.Tls ? new SslStream(plain, true, _validate) : null;
                secure?.AuthenticateAsClient(_address.Host);
                Stream stream = (Stream?)secure ?? plain;
                stage = $"Lost the connection to {_address}";
                Volatile.Write(ref _writer, Start("Kerf writer", () => Write(stream)));
                for (; ; )
                {
                    ArraySegment<byte> room = _inbox.AwaitRoom();
                    int count = stream.Read(room.Array!, room.Offset, room.Count);
                    _inbox.Fill(count > 0 ? count : throw new EndOfStreamException("the server closed it"));
                }
            }
            catch (Exception cause) // on this thread, any that got away would end the game
            {
                string code = cause is AuthenticationException ? "tls" : "disconnected";
                Volatile.Write(ref _failure, cause as KerfException ??
                    new KerfException(code, $"{stage}: {cause.GetBaseException().Message}", null, cause));
            }
            StopWriting();
            HangUp();
        }

        private Socket Connect()
        {
            IPAddress[] hosts = IPAddress.TryParse(_address.Host, out IPAddress? literal)
                ? new[] { literal }
                : Dns.GetHostAddresses(_address.Host);
            var refusal = new SocketException((int)SocketError.HostNotFound);
            // IPv4 goes first: a network without it says so at once, but broken IPv6 is often silent.
            foreach (IPAddress host in hosts.OrderBy(host => host.AddressFamily != AddressFamily.InterNetwork))
            {
                try
                {
                    Socket socket;
                    lock (_gate)
                    {
                        if (_closed) break;
                        _socket = socket =
                            new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    }
                    socket.Connect(host, _address.Port);
                    return socket;
                }
                catch (SocketException cause)
                {
                    refusal = cause;
                    HangUp();
                }
            }
            throw refusal;
        }

        private void Write(Stream stream)
        {
            var sending = new ByteBuffer(1 << 14);
            try
            {
                for (; ; sending.Clear())
                {
                    lock (_gate)
                    {
                        while (_outbox.Count == 0 && !_closed) Monitor.Wait(_gate);
                        (_outbox, sending) = (sending, _outbox);
                    }
                    if (sending.Count == 0) return;
                    stream.Write(sending.Bytes, 0, sending.Count);
                }
            }
            catch (Exception)
            {
                // The reader meets the same end, after the server's last words.
            }
        }

        private void StopWriting()
        {
            lock (_gate)
            {
                _closed = true;
                Monitor.Pulse(_gate);
            }
        }

        private void HangUp() => Interlocked.Exchange(ref _socket, null)?.Dispose();
    }
}
