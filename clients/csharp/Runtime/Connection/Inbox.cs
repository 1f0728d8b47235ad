// Carries one connection's messages from the thread that reads them to the game's, in two batches that change places.
#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Threading;

namespace Kerf
{
    /// <summary>A message in a batch, with the time at which it came, and the shape if it is one.</summary>
    internal readonly struct Arrival
    {
        public readonly int Offset, Size;
        public readonly double Time;
        public readonly Shape? Shape;

        public Arrival(int offset, int size, double time, Shape? shape) =>
            (Offset, Size, Time, Shape) = (offset, size, time, shape);
    }

    internal sealed class Batch
    {
        public ByteBuffer Bytes { get; } = new(1 << 16);

        public List<Arrival> Arrivals { get; } = new(256);

        /// <summary>Its bytes, with those of its shapes.</summary>
        public long Weight { get; set; }
    }

    internal sealed class Inbox
    {
        private const int LengthBytes = 4, ReadBytes = 1 << 15;
        private const int MaxWelcomeBytes = 1 << 16; // so that another kind of server is found out by its first bytes
        private const int MostWaitingBytes = 1 << 20, MostWaitingWeight = 64 << 20;

        private readonly object _gate = new();
        private readonly ByteBuffer _partial = new(2 * ReadBytes);
        private readonly ShapeReader _shapes;
        private readonly Func<double> _now;
        private readonly int _maxMessageBytes;
        private Batch _filling = new(), _taken = new();
        private long _received;
        private bool _greeted, _closed;

        public Inbox(Axes axes, ClientOptions options, Func<double> now) =>
            (_shapes, _maxMessageBytes, _now) =
                (new ShapeReader(axes, options.MaxWorldBytes), options.MaxMessageBytes, now);

        public long BytesReceived => Interlocked.Read(ref _received);

        /// <summary>
        /// Where the reading thread is to put its next bytes. It waits while the game is behind, so that the server
        /// sees a slow client, and leaves snapshots out.
        /// </summary>
        public ArraySegment<byte> AwaitRoom()
        {
            lock (_gate)
            {
                while (!_closed && (_filling.Bytes.Count > MostWaitingBytes || _filling.Weight > MostWaitingWeight))
                    Monitor.Wait(_gate);
            }
            _partial.Reserve(ReadBytes);
            return new ArraySegment<byte>(_partial.Bytes, _partial.Count, ReadBytes);
        }

        /// <summary>On the reading thread, once so many bytes are there.</summary>
        public void Fill(int count)
        {
            Interlocked.Add(ref _received, count);
            _partial.Count += count;
            int at = 0;
            while (_partial.Count - at >= LengthBytes)
            {
                uint size = BinaryPrimitives.ReadUInt32BigEndian(_partial.Span[at..]);
                if (!_greeted && size > MaxWelcomeBytes)
                    throw KerfException.Corrupt(
                        "its first bytes are no welcome. Is it a Kerf server, and does it want TLS?");
                if (size > _maxMessageBytes)
                    throw new KerfException("too_large",
                        $"The server sent a message of {size} bytes, over {nameof(ClientOptions.MaxMessageBytes)}");
                if (size > _partial.Count - at - LengthBytes) break;
                Add(new ArraySegment<byte>(_partial.Bytes, at + LengthBytes, (int)size));
                at += LengthBytes + (int)size;
                _greeted = true;
            }
            _partial.RemoveFirst(at);
        }

        /// <summary>On the game's thread. The batch lasts until the next call.</summary>
        public Batch Take()
        {
            _taken.Bytes.Clear();
            _taken.Arrivals.Clear();
            _taken.Weight = 0;
            lock (_gate)
            {
                (_taken, _filling) = (_filling, _taken);
                Monitor.Pulse(_gate);
            }
            return _taken;
        }

        /// <summary>Later messages are thrown away.</summary>
        public void Close()
        {
            lock (_gate)
            {
                _closed = true;
                Monitor.Pulse(_gate);
            }
        }

        private void Add(ArraySegment<byte> message)
        {
            Shape? shape = _shapes.Read(message);
            lock (_gate)
            {
                if (_closed) return;
                _filling.Arrivals.Add(new Arrival(_filling.Bytes.Count, message.Count, _now(), shape));
                _filling.Bytes.Append(message);
                _filling.Weight += message.Count + (long)ShapeReader.TriangleBytes * (shape?.Sources.Length ?? 0);
            }
        }
    }
}
