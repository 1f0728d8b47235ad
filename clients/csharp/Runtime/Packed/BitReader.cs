// The packed format's codes, as docs/packed.md gives them.
#nullable enable
using System;

namespace Kerf
{
    internal sealed class BitReader
    {
        public const long MaxNumber = (1L << 53) - 1, MaxSteps = 1L << 42;
        private const int MaxLevel = 1 << 28, QuietLevel = 6, MaxCodeBits = 55;

        private byte[] _bytes = Array.Empty<byte>();
        private int _at, _end, _heldCount;
        private ulong _held;

        public void Start(ArraySegment<byte> data) =>
            (_bytes, _at, _end, _heldCount) =
                (data.Array ?? Array.Empty<byte>(), data.Offset, data.Offset + data.Count, 0);

        public static void Expect(bool sound, string otherwise)
        {
            if (!sound) throw KerfException.Corrupt($"packed data has {otherwise}");
        }

        public long Bits(int count)
        {
            for (; _heldCount < count; _heldCount += 8)
            {
                Expect(_at < _end, "too few bytes");
                _held = _held << 8 | _bytes[_at++];
            }
            _heldCount -= count;
            return (long)(_held >> _heldCount & ((1UL << count) - 1));
        }

        public bool Flag() => Bits(1) != 0;

        public long Number(int order = 0)
        {
            int zeros = 0;
            while (!Flag()) Expect(++zeros + order < MaxCodeBits, "a number that is too long");
            long quotient = zeros <= 2 ? zeros : 1 + (1L << (zeros - 2)) + Bits(zeros - 2);
            return Bounded(quotient << order | Bits(order), MaxNumber);
        }

        public long Signed(int order) => Unfold(Number(order));

        public Steps SignedSteps(int order) => new(Signed(order), Signed(order), Signed(order));

        /// <summary>Of items that take at least a bit each.</summary>
        public int Count()
        {
            long count = Number();
            Expect(count <= Math.Min(8L * (_end - _at) + _heldCount, int.MaxValue), "a count beyond its end");
            return (int)count;
        }

        public long IdAfter(long previous) => Bounded(previous + 1 + Number(), MaxNumber);

        public void Align() => _heldCount = 0;

        /// <summary>One to three values; the others are 0.</summary>
        public Steps Adaptive(ref int level, int count = 3)
        {
            if (level < QuietLevel && !Flag())
            {
                level /= 2;
                return default;
            }
            return new Steps(Adapt(ref level), count > 1 ? Adapt(ref level) : 0, count > 2 ? Adapt(ref level) : 0);
        }

        public int Level() => (int)Bounded(Number(4), MaxLevel);

        public static long Bounded(long value, long most)
        {
            Expect(value >= -most && value <= most, "a number out of range");
            return value;
        }

        private static long Unfold(long folded) => (folded & 1) == 0 ? folded / 2 : -(folded + 1) / 2;

        private long Adapt(ref int level)
        {
            int order = 0;
            for (int rest = level >> 4; rest > 0; rest >>= 1) order++;
            long folded = Number(order);
            level = (int)Math.Min((3L * level + 8 * folded) / 4, MaxLevel);
            return Unfold(folded);
        }
    }
}
