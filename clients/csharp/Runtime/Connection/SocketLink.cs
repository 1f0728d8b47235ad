// A channel, with one thread that reads and one that writes. Blocking calls need no memory, as tasks would.
#nullable enable
using System;
using System.IO;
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
        private readonly IChannel _channel;
        private readonly Inbox _inbox;
        private ByteBuffer _outbox = new(1 << 14);
        private Thread? _writer;
        private KerfException? _failure;
        private bool _closed;

        public SocketLink(ServerAddress address, ClientOptions options, Inbox inbox)
        {
            (_address, _inbox) = (address, inbox);
            _channel = address.Url is Uri url ? new WebSocketChannel(url, options) : new TcpChannel(address, options);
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
            Task.Delay(flush ? LingerMilliseconds : 1).ContinueWith(_ => _channel.Dispose(), TaskScheduler.Default);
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
                _channel.Open();
                stage = $"Lost the connection to {_address}";
                Volatile.Write(ref _writer, Start("Kerf writer", Write));
                for (; ; )
                {
                    int count = _channel.Read(_inbox.AwaitRoom());
                    _inbox.Fill(count > 0 ? count : throw new EndOfStreamException("the server closed it"));
                }
            }
            catch (Exception cause) // on this thread, any that got away would end the game
            {
                string code = IsAboutTls(cause) ? "tls" : "disconnected";
                Volatile.Write(ref _failure, cause as KerfException ??
                    new KerfException(code, $"{stage}: {cause.GetBaseException().Message}", null, cause));
            }
            StopWriting();
            _channel.Dispose();
        }

        private static bool IsAboutTls(Exception? cause) =>
            cause is AuthenticationException || (cause != null && IsAboutTls(cause.InnerException));

        private void Write()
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
                    _channel.Write(sending);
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
    }
}
