// Bytes that grow at their end, and keep their memory for the next use.
#nullable enable
using System;

namespace Kerf
{
    internal sealed class ByteBuffer
    {
        private const int MostKept = 4 << 20;

        private readonly int _firstSize;

        public ByteBuffer(int firstSize) => Bytes = new byte[_firstSize = firstSize];

        public byte[] Bytes { get; private set; }

        public int Count { get; set; }

        public ReadOnlySpan<byte> Span => Bytes.AsSpan(0, Count);

        /// <summary>Makes room for so many more.</summary>
        public void Reserve(int size)
        {
            if (size <= Bytes.Length - Count) return;
            var larger = new byte[Math.Max(Count + size, (int)Math.Min(2L * Bytes.Length, 1 << 30))];
            Span.CopyTo(larger);
            Bytes = larger;
        }

        public Span<byte> Extend(int size)
        {
            Reserve(size);
            Count += size;
            return Bytes.AsSpan(Count - size, size);
        }

        public void Append(ReadOnlySpan<byte> bytes) => bytes.CopyTo(Extend(bytes.Length));

        public void Clear() => RemoveFirst(Count);

        /// <summary>What one huge message needed is given back.</summary>
        public void RemoveFirst(int size)
        {
            if (size == 0) return;
            ReadOnlySpan<byte> rest = Span[size..];
            if (Bytes.Length > MostKept && rest.Length <= _firstSize) Bytes = new byte[_firstSize];
            rest.CopyTo(Bytes);
            Count = rest.Length;
        }
    }
}
