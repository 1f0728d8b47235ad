// TCP, or TLS over it.
#nullable enable
using System;
using System.IO;
using System.Linq;
using System.Net;
using System.Net.Security;
using System.Net.Sockets;

namespace Kerf
{
    internal sealed class TcpChannel : IChannel
    {
        private readonly object _gate = new();
        private readonly ServerAddress _address;
        private readonly RemoteCertificateValidationCallback? _validate;
        private Socket? _socket;
        private Stream _stream = Stream.Null;
        private bool _disposed;

        public TcpChannel(ServerAddress address, ClientOptions options) =>
            (_address, _validate) = (address, options.ValidateCertificate);

        public void Open()
        {
            _stream = new NetworkStream(Connect());
            if (!_address.Tls) return;
            var secure = new SslStream(_stream, false, _validate);
            _stream = secure;
            secure.AuthenticateAsClient(_address.Host);
        }

        public int Read(ArraySegment<byte> room) => _stream.Read(room.Array!, room.Offset, room.Count);

        public void Write(ByteBuffer messages) => _stream.Write(messages.Bytes, 0, messages.Count);

        public void Dispose()
        {
            lock (_gate)
            {
                _disposed = true;
                _socket?.Dispose();
                _stream.Dispose();
            }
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
                        if (_disposed) break;
                        _socket?.Dispose();
                        _socket = socket =
                            new Socket(host.AddressFamily, SocketType.Stream, ProtocolType.Tcp) { NoDelay = true };
                    }
                    socket.Connect(host, _address.Port);
                    return socket;
                }
                catch (SocketException cause)
                {
                    refusal = cause;
                }
            }
            throw refusal;
        }
    }
}
