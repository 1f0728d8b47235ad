// A WebSocket, for a server behind a proxy that passes only HTTP. Its messages have no lengths, so this adds them.
#nullable enable
using System;
using System.Buffers.Binary;
using System.Net.WebSockets;

namespace Kerf
{
    internal sealed class WebSocketChannel : IChannel
    {
        private const int LengthBytes = 4, ReadBytes = 1 << 15;

        private readonly ClientWebSocket _socket = new();
        private readonly ByteBuffer _message = new(2 * ReadBytes);
        private readonly Uri _url;
        private readonly int _maxMessageBytes;
        private int _given; // of the message

        public WebSocketChannel(Uri url, ClientOptions options)
        {
            (_url, _maxMessageBytes) = (url, options.MaxMessageBytes);
            _socket.Options.Proxy = null;
            _socket.Options.RemoteCertificateValidationCallback = options.ValidateCertificate;
        }

        public void Open() => _socket.ConnectAsync(_url, default).GetAwaiter().GetResult();

        public int Read(ArraySegment<byte> room)
        {
            if (_given == _message.Count && !Receive()) return 0;
            int count = Math.Min(room.Count, _message.Count - _given);
            _message.Span.Slice(_given, count).CopyTo(room);
            _given += count;
            return count;
        }

        public void Write(ByteBuffer messages)
        {
            for (int at = 0, size; at < messages.Count; at += LengthBytes + size)
            {
                size = BinaryPrimitives.ReadInt32BigEndian(messages.Span[at..]);
                var message = new ArraySegment<byte>(messages.Bytes, at + LengthBytes, size);
                _socket.SendAsync(message, WebSocketMessageType.Binary, true, default).GetAwaiter().GetResult();
            }
        }

        public void Dispose() => _socket.Dispose();

        /// <summary>It stops once a message is too long, which the inbox then finds by its length.</summary>
        private bool Receive()
        {
            (_message.Count, _given) = (LengthBytes, 0);
            for (bool whole = false; !whole && _message.Count - LengthBytes <= _maxMessageBytes;)
            {
                _message.Reserve(ReadBytes);
                var room = new ArraySegment<byte>(_message.Bytes, _message.Count, ReadBytes);
                WebSocketReceiveResult part = _socket.ReceiveAsync(room, default).GetAwaiter().GetResult();
                if (part.MessageType == WebSocketMessageType.Close) return false;
                (_message.Count, whole) = (_message.Count + part.Count, part.EndOfMessage);
            }
            BinaryPrimitives.WriteInt32BigEndian(_message.Bytes, _message.Count - LengthBytes);
            return true;
        }
    }
}
