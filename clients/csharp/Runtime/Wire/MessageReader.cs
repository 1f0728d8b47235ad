// Reads one MessagePack message, into the client's axes. No count is believed beyond the bytes that are there.
#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class MessageReader
    {
        // About what they take once they are read.
        private const int ItemBytes = 24, MapBytes = 256, JsonBytes = 48;

        private readonly WordCache _words = new();
        private readonly long _maxBytes;
        private ArraySegment<byte> _message;
        private int _at;
        private long _allowance;
        private string? _key;

        public MessageReader(Axes axes, long maxBytes) => (Axes, _maxBytes) = (axes, maxBytes);

        public Axes Axes { get; }

        /// <summary>About how many bytes it takes to keep what has been read.</summary>
        public long Cost => 2L * _at + _maxBytes - _allowance;

        public void Start(ArraySegment<byte> message) =>
            (_message, _at, _allowance, _key) = (message, 0, _maxBytes, null);

        public void Rewind() => Start(_message);

        /// <summary>Goes to the value of one of the message's own keys, if it has that.</summary>
        public bool Seek(string key)
        {
            Rewind();
            for (int count = ReadMapCount(); count > 0; count--)
            {
                if (ReadKey() == key) return true;
                Skip();
            }
            return false;
        }

        public string? FindText(string key) => Seek(key) ? ReadString() : null;

        public int ReadMapCount()
        {
            int count = ReadCount(0x80, 0xde, "a map");
            Spend(MapBytes);
            return count;
        }

        public int ReadListCount()
        {
            int count = ReadCount(0x90, 0xdc, "a list");
            Spend((long)count * ItemBytes);
            return count;
        }

        public string ReadKey() => _key = ReadString();

        public string ReadString()
        {
            byte tag = Take(1)[0];
            return _words.Get(Take(tag switch
            {
                >= 0xa0 and <= 0xbf => tag - 0xa0,
                >= 0xd9 and <= 0xdb => ReadLength(tag - 0xd9),
                _ => throw Expected("text"),
            }));
        }

        /// <summary>It lasts only as long as the message's bytes.</summary>
        public ArraySegment<byte> ReadBinary()
        {
            byte tag = Take(1)[0];
            int size = Take(tag is >= 0xc4 and <= 0xc6 ? ReadLength(tag - 0xc4) : throw Expected("bytes")).Length;
            return _message.Slice(_at - size, size);
        }

        public bool ReadBool() =>
            Take(1)[0] switch { 0xc2 => false, 0xc3 => true, _ => throw Expected("true or false") };

        public double ReadDouble()
        {
            byte tag = Take(1)[0];
            return tag switch
            {
                <= 0x7f => tag,
                >= 0xe0 => tag - 256,
                0xc0 => double.NaN, // the server's word for what JSON can't hold
                0xca => BitConverter.Int32BitsToSingle(BinaryPrimitives.ReadInt32BigEndian(Take(4))),
                0xcb => BitConverter.Int64BitsToDouble(BinaryPrimitives.ReadInt64BigEndian(Take(8))),
                >= 0xcc and <= 0xcf => ReadUnsigned(1 << (tag - 0xcc)),
                0xd0 => unchecked((sbyte)Take(1)[0]),
                0xd1 => BinaryPrimitives.ReadInt16BigEndian(Take(2)),
                0xd2 => BinaryPrimitives.ReadInt32BigEndian(Take(4)),
                0xd3 => BinaryPrimitives.ReadInt64BigEndian(Take(8)),
                _ => throw Expected("a number"),
            };
        }

        public long ReadLong() => ReadWhole(-BitReader.MaxNumber, BitReader.MaxNumber);

        public int ReadInt() => (int)ReadWhole(int.MinValue, int.MaxValue);

        public uint ReadUInt() => (uint)ReadWhole(0, uint.MaxValue);

        /// <summary>For a reply's <c>req</c>, which this client makes a number.</summary>
        public Target ReadTarget() => ReadLong();

        public Vec3 ReadVec3() => Axes.Convert(ReadSize());

        public Vec3 ReadAxial() => Axes.ConvertAxial(ReadSize());

        public Vec3 ReadSize() =>
            ReadListCount() == 3 ? new Vec3(ReadDouble(), ReadDouble(), ReadDouble()) : throw Expected("three numbers");

        public Quat ReadQuat() => ReadListCount() == 4
            ? Axes.Convert(new Quat(ReadDouble(), ReadDouble(), ReadDouble(), ReadDouble()))
            : throw Expected("four numbers");

        public int[] ReadTriangles()
        {
            var corners = new int[3L * ReadListCount()];
            for (int i = 0; i < corners.Length; i++)
            {
                if (i % 3 == 0 && ReadListCount() != 3) throw Expected("three corners");
                corners[Axes.ConvertCorner(i)] = ReadInt();
            }
            return corners;
        }

        public int[] ReadSegments()
        {
            var ends = new int[2L * ReadListCount()];
            for (int i = 0; i < ends.Length; i++)
                ends[i] = i % 2 == 1 || ReadListCount() == 2 ? ReadInt() : throw Expected("two ends");
            return ends;
        }

        public double[] ReadNumbers()
        {
            var numbers = new double[ReadListCount()];
            for (int i = 0; i < numbers.Length; i++) numbers[i] = ReadDouble();
            return numbers;
        }

        public double[][] ReadGrid()
        {
            var rows = new double[ReadListCount()][];
            for (int i = 0; i < rows.Length; i++) rows[i] = ReadNumbers();
            return rows;
        }

        public double[][] ReadUvs()
        {
            double[][] uvs = ReadGrid();
            foreach (double[] uv in uvs)
            {
                if (uv.Length != 2) throw Expected("two numbers");
                if (Axes.RunsDownTextures()) uv[1] = 1 - uv[1];
            }
            return uvs;
        }

        public JsonValue ReadJson() => ReadJson(0);

        /// <summary>Passes over a value of any kind and depth.</summary>
        public void Skip()
        {
            for (long left = 1; left > 0; left--)
            {
                byte tag = Take(1)[0];
                left += tag switch
                {
                    >= 0x80 and <= 0x8f => 2 * (tag - 0x80),
                    >= 0x90 and <= 0x9f => tag - 0x90,
                    0xdc or 0xdd => ReadLength(tag - 0xdc + 1),
                    0xde or 0xdf => 2 * ReadLength(tag - 0xde + 1),
                    _ => 0,
                };
                Take(tag switch
                {
                    >= 0xa0 and <= 0xbf => tag - 0xa0,
                    0xc1 => throw Expected("a value"),
                    >= 0xc4 and <= 0xc6 => ReadLength(tag - 0xc4),
                    >= 0xc7 and <= 0xc9 => ReadLength(tag - 0xc7) + 1,
                    0xca or 0xcb => 4 << (tag - 0xca),
                    >= 0xcc and <= 0xd3 => 1 << ((tag - 0xcc) % 4),
                    >= 0xd4 and <= 0xd8 => 1 + (1 << (tag - 0xd4)),
                    >= 0xd9 and <= 0xdb => ReadLength(tag - 0xd9),
                    _ => 0,
                });
            }
        }

        private JsonValue ReadJson(int depth)
        {
            if (depth > JsonValue.MaxDepth) throw Expected($"at most {JsonValue.MaxDepth} levels");
            Spend(JsonBytes);
            byte tag = Take(1)[0];
            _at--;
            switch (tag)
            {
                case (>= 0x80 and <= 0x8f) or 0xde or 0xdf:
                    var members = new List<(string, JsonValue?)>();
                    for (int count = ReadMapCount(); count > 0; count--)
                        members.Add((ReadString(), ReadJson(depth + 1)));
                    return JsonValue.Map(members.ToArray());
                case (>= 0x90 and <= 0x9f) or 0xdc or 0xdd:
                    var items = new JsonValue[ReadListCount()];
                    for (int i = 0; i < items.Length; i++) items[i] = ReadJson(depth + 1);
                    return JsonValue.List(items);
                case (>= 0xa0 and <= 0xbf) or (>= 0xd9 and <= 0xdb):
                    return ReadString();
                case >= 0xc4 and <= 0xc6:
                    return Convert.ToBase64String(ReadBinary());
                case 0xc2 or 0xc3:
                    return ReadBool();
                case 0xc0:
                    Skip();
                    return JsonValue.Null;
                default:
                    return ReadDouble();
            }
        }

        private long ReadWhole(long least, long most) =>
            ReadDouble() is var number && number >= least && number <= most && number == Math.Floor(number)
                ? (long)number
                : throw Expected($"a whole number from {least} to {most}");

        private int ReadCount(int shortTag, int longTag, string what)
        {
            int tag = Take(1)[0];
            long count = (tag & 0xf0) == shortTag ? tag - shortTag
                : (tag & 0xfe) == longTag ? ReadLength(tag - longTag + 1)
                : throw Expected(what);
            return count <= _message.Count - _at ? (int)count : throw Expected("more bytes");
        }

        private long ReadLength(int order) => (long)ReadUnsigned(1 << order);

        private ulong ReadUnsigned(int size)
        {
            ulong value = 0;
            foreach (byte b in Take(size)) value = value << 8 | b;
            return value;
        }

        private ReadOnlySpan<byte> Take(long size)
        {
            if (size > _message.Count - _at) throw Expected("more bytes");
            _at += (int)size;
            return _message.AsSpan(_at - (int)size, (int)size);
        }

        private void Spend(long bytes)
        {
            if ((_allowance -= bytes) < 0) throw KerfException.WorldTooLarge();
        }

        private KerfException Expected(string what) =>
            KerfException.Corrupt($"expected {what} at byte {_at} of a message" +
                (_key == null ? "" : $", after \"{_key}\""));
    }
}
