// Makes shapes of a connection's messages as they arrive, off the game's thread, since a large one takes many frames.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class ShapeReader
    {
        public const int TriangleBytes = 256;
        private const int ShapeBytes = 1024, GroupBytes = 256;

        private readonly Dictionary<long, (PackedMesh Mesh, long Size)> _parents = new();
        private readonly MessageReader _reader;
        private long _room;

        public ShapeReader(Axes axes, long maxBytes) =>
            (_reader, _room) = (new MessageReader(axes, maxBytes), maxBytes);

        /// <summary>Every message must pass through, in order. Gives null for any but a shape.</summary>
        public Shape? Read(ArraySegment<byte> message)
        {
            _reader.Start(message);
            string? type = _reader.FindText("type");
            if (type == "snapshot" && _reader.Seek("dropped_shapes"))
                for (int count = _reader.ReadListCount(); count > 0; count--) Drop(_reader.ReadLong());
            return type == "shape" ? ReadShape() : null;
        }

        private Shape ReadShape()
        {
            var message = new ShapeMessage();
            _reader.Rewind();
            message.Read(_reader);
            (PackedMesh Mesh, long) parent = (PackedMesh.Empty, 0);
            BitReader.Expect(message.Parent is not long id || _parents.TryGetValue(id, out parent),
                "an unknown parent");
            ArraySegment<byte> data = message.Data ?? throw KerfException.Corrupt("a shape is not packed");
            PackedMesh mesh = MeshDecoder.Decode(data, parent.Mesh, _room / TriangleBytes);
            long size =
                ShapeBytes + (long)TriangleBytes * mesh.Sources.Length + (long)GroupBytes * message.Groups.Count;
            Drop(message.Id);
            if ((_room -= size) < 0) throw KerfException.WorldTooLarge();
            _parents[message.Id] = (mesh, size);
            return ShapeBuilder.Build(message, mesh, _reader.Axes);
        }

        private void Drop(long id)
        {
            if (_parents.Remove(id, out (PackedMesh, long Size) dropped)) _room += dropped.Size;
        }
    }
}
