// Writes one framed MessagePack message, from the client's axes.
#nullable enable
using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Text;

namespace Kerf
{
    internal sealed class MessageWriter
    {
        private const int MaxDepth = 32, LengthBytes = 4;

        private readonly ByteBuffer _out = new(1024);
        private readonly (int Header, int Count)[] _maps = new (int, int)[MaxDepth];
        private int _depth;
        private string? _key;

        public MessageWriter(Axes axes) => Axes = axes;

        public Axes Axes { get; }

        /// <summary>The server's limit.</summary>
        public int MaxRequestBytes { get; set; } = 16 << 20;

        /// <summary>The frame lasts until the next. A number that is 0 is left out.</summary>
        public ReadOnlySpan<byte> Frame(ClientMessage message, long request, long sequence)
        {
            (_depth, _key) = (0, null);
            _out.Clear();
            _out.Extend(LengthBytes);
            BeginMap();
            message.Write(this);
            if (request != 0) Key("req").Write(request);
            if (sequence != 0) Key("seq").Write(sequence);
            EndMap();
            BinaryPrimitives.WriteInt32BigEndian(_out.Bytes, _out.Count - LengthBytes);
            return _out.Span;
        }

        public void BeginMap()
        {
            if (_depth == MaxDepth) throw TooDeep();
            _maps[_depth++] = (_out.Count + 1, 0);
            Put(0xde, 0, 2);
        }

        public MessageWriter Key(string key)
        {
            if (++_maps[_depth - 1].Count > ushort.MaxValue)
                throw Invalid($"an object may have at most {ushort.MaxValue} members");
            Write(_key = key);
            return this;
        }

        public void EndMap()
        {
            (int header, int count) = _maps[--_depth];
            BinaryPrimitives.WriteUInt16BigEndian(_out.Bytes.AsSpan(header), (ushort)count);
        }

        public void BeginList(int count)
        {
            if (count < 16) Put(0x90 + count);
            else Put(0xdd, count, 4);
        }

        public void Write(bool flag) => Put(flag ? 0xc3 : 0xc2);

        public void Write(long number)
        {
            if (number is >= 0 and < 128) Put((int)number);
            else if (number is >= short.MinValue and <= short.MaxValue) Put(0xd1, number, 2);
            else if (number is >= int.MinValue and <= int.MaxValue) Put(0xd2, number, 4);
            else Put(0xd3, number, 8);
        }

        public void Write(double number)
        {
            if (!double.IsFinite(number)) throw Invalid("must be a finite number");
            int single = BitConverter.SingleToInt32Bits((float)number);
            if (number == Math.Floor(number) && Math.Abs(number) <= BitReader.MaxNumber) Write((long)number);
            else if (BitConverter.Int32BitsToSingle(single) == number) Put(0xca, single, 4);
            else Put(0xcb, BitConverter.DoubleToInt64Bits(number), 8);
        }

        public void Write(string text)
        {
            int size = Encoding.UTF8.GetByteCount(text ?? throw Invalid("must not be null"));
            if (size < 32) Put(0xa0 + size);
            else Put(0xdb, size, 4);
            Extend(size);
            Encoding.UTF8.GetBytes(text, 0, text.Length, _out.Bytes, _out.Count - size);
        }

        public void Write(byte[] bytes)
        {
            Put(0xc6, bytes.Length, 4);
            bytes.CopyTo(Extend(bytes.Length));
        }

        public void Write(Target target)
        {
            if (target.Name != null) Write(target.Name);
            else Write(target.Id);
        }

        public void Write(Vec3 vector) => WriteSize(Axes.Convert(vector));

        public void WriteAxial(Vec3 vector) => WriteSize(Axes.ConvertAxial(vector));

        public void WriteSize(Vec3 size)
        {
            BeginList(3);
            Write(size.X);
            Write(size.Y);
            Write(size.Z);
        }

        public void Write(Quat rotation)
        {
            Quat converted = Axes.Convert(rotation);
            BeginList(4);
            Write(converted.X);
            Write(converted.Y);
            Write(converted.Z);
            Write(converted.W);
        }

        public void WriteTriangles(int[] corners)
        {
            if (corners.Length % 3 != 0) throw Invalid("must have three corners for each triangle");
            BeginList(corners.Length / 3);
            for (int i = 0; i < corners.Length; i++)
            {
                if (i % 3 == 0) BeginList(3);
                Write(corners[Axes.ConvertCorner(i)]);
            }
        }

        /// <summary>For one about an axis that is converted as a direction: a mirror reverses its sense.</summary>
        public void WriteAngle(double radians) => Write(Axes.IsLeftHanded() ? -radians : radians);

        public void WriteFlags(int flags, string[] words)
        {
            int count = 0;
            for (int i = 0; i < words.Length; i++) count += flags >> i & 1;
            BeginList(count);
            for (int i = 0; i < words.Length; i++)
                if ((flags >> i & 1) != 0) Write(words[i]);
        }

        public void WriteNumbers(double[] numbers)
        {
            BeginList(numbers?.Length ?? throw Invalid("must have no null row"));
            foreach (double number in numbers) Write(number);
        }

        public void WriteGrid(double[][] rows)
        {
            BeginList(rows.Length);
            foreach (double[] row in rows) WriteNumbers(row);
        }

        public void WriteUvs(double[][] uvs) => WriteGrid(
            Axes.RunsDownTextures()
                ? Array.ConvertAll(uvs, uv => uv?.Length == 2 ? new[] { uv[0], 1 - uv[1] } : uv!)
                : uvs);

        public void Write(JsonValue value) => Write(value, _depth);

        public KerfException Invalid(string cause) => new("invalid", $"{_key}: {cause}", _key);

        private void Write(JsonValue value, int depth)
        {
            if (depth > MaxDepth) throw TooDeep();
            if (value.IsMap)
            {
                BeginMap();
                foreach (KeyValuePair<string, JsonValue> member in value.Members)
                    Key(member.Key).Write(member.Value, depth + 1);
                EndMap();
            }
            else if (value.IsList)
            {
                BeginList(value.Items.Count);
                for (int i = 0; i < value.Items.Count; i++) Write(value.Items[i], depth + 1);
            }
            else if (value.Text is string text) Write(text);
            else if (value.Number is double number) Write(number);
            else if (value.Flag is bool flag) Write(flag);
            else Put(0xc0);
        }

        private void Put(int tag, long value = 0, int size = 0)
        {
            Span<byte> bytes = Extend(1 + size);
            bytes[0] = (byte)tag;
            for (; size > 0; size--, value >>= 8) bytes[size] = (byte)(value & 0xff);
        }

        // The server would hang up on a longer one, and again each time that it was sent anew.
        private Span<byte> Extend(int size) => size <= MaxRequestBytes + LengthBytes - _out.Count
            ? _out.Extend(size)
            : throw new KerfException("too_large", $"A request may have at most {MaxRequestBytes} bytes", _key);

        private KerfException TooDeep() => Invalid($"a request may nest at most {MaxDepth} deep");
    }
}
