// Reads a packed shape's data: ranges of triangles that it keeps from its parent, and new ones.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class MeshDecoder
    {
        private const int Unit = PackedMesh.Unit, UnitBits = 14, FirstLevel = 4096, MostRecent = 16;
        private const long LongestEdge = 1L << 38;

        private readonly BitReader _bits = new();
        private readonly PackedMesh _parent;
        private readonly List<PackedVertex> _pool;
        private readonly List<int> _recent = new();
        private readonly PackedCorner[] _corners;
        private readonly int[] _sources;
        private PackedVertex _vertex;
        private long _index, _source, _next;
        private int _count, _lastRead = -1, _readBefore = -1;
        private int _placeLevel = FirstLevel, _uvLevel = FirstLevel, _indexLevel, _sourceLevel;
        private int _edgePlaceLevel, _edgeUvLevel, _edgeWeightLevel, _shareLevel;

        private MeshDecoder(ArraySegment<byte> data, PackedMesh parent, long maxTriangles)
        {
            _bits.Start(data);
            long count = _bits.Number();
            // A triangle that is not its parent's takes more than two bits.
            BitReader.Expect(count <= parent.Sources.Length + 4L * data.Count, "more triangles than bits");
            if (count > Math.Min(maxTriangles, int.MaxValue / 16)) throw KerfException.WorldTooLarge();
            (_parent, _pool) = (parent, new List<PackedVertex>(parent.Vertices));
            (_corners, _sources) = (new PackedCorner[3 * count], new int[count]);
        }

        public static PackedMesh Decode(ArraySegment<byte> data, PackedMesh parent, long maxTriangles) =>
            new MeshDecoder(data, parent, maxTriangles).ReadAll();

        private static Steps Whole(long corner) => new(corner == 1 ? Unit : 0, corner == 2 ? Unit : 0, 0);

        private static Steps Along(Steps from, Steps to, long share)
        {
            Steps span = (to - from).Within(LongestEdge);
            return from + new Steps(Part(span.X), Part(span.Y), Part(span.Z));

            long Part(long whole) => (whole * share + Unit / 2) >> UnitBits;
        }

        private static long ShareOf(Steps from, Steps to, Steps point)
        {
            Steps span = to - from;
            int axis = 0;
            for (int other = 1; other < 3; other++)
                if (Math.Abs(span[other]) > Math.Abs(span[axis])) axis = other;
            long length = Math.Abs(span[axis]), gone = Math.Abs(point[axis] - from[axis]);
            return gone >= length ? Unit - 1 : gone * Unit / length;
        }

        private PackedMesh ReadAll()
        {
            while (_count < _sources.Length)
            {
                bool kept = _bits.Flag();
                if (kept) _next += _bits.Signed(2);
                long run = 1 + _bits.Number(kept ? 1 : 0);
                BitReader.Expect(run <= _sources.Length - _count, "a run past its shape's end");
                if (kept) Keep((int)run);
                for (; !kept && run > 0; run--) ReadTriangle();
            }
            return new PackedMesh(TakeUsedVertices(), _corners, _sources);
        }

        private void Keep(int run)
        {
            BitReader.Expect(_next >= 0 && _next + run <= _parent.Sources.Length, "triangles that the parent lacks");
            Array.Copy(_parent.Corners, 3 * _next, _corners, 3L * _count, 3L * run);
            Array.Copy(_parent.Sources, _next, _sources, _count, run);
            _next += run;
            _count += run;
        }

        private void ReadTriangle()
        {
            Span<PackedCorner> corners = _corners.AsSpan(3 * _count, 3);
            bool whole;
            if (_parent.Sources.Length > 0 && _bits.Flag())
            {
                _next += _bits.Signed(0);
                BitReader.Expect(_next >= 0 && _next < _parent.Sources.Length, "a host that the parent lacks");
                whole = (_sources[_count] = _parent.Sources[_next]) < 0;
                for (int k = 0; k < 3; k++)
                    corners[k] = ReadHostedCorner(_parent.Corners.AsSpan(3 * (int)_next, 3), !whole);
            }
            else
            {
                _source += _bits.Adaptive(ref _sourceLevel, 1).X;
                BitReader.Expect(_source is >= -2 and <= int.MaxValue, "a source out of range");
                _sources[_count] = (int)_source;
                for (int k = 0; k < 3; k++) corners[k] = new PackedCorner(ReadVertex(), default);
                whole = _source < 0 || _bits.Flag();
                for (int k = 0; k < 3 && !whole; k++) corners[k] = ReadWeights(corners[k].Vertex);
            }
            for (int k = 0; k < 3 && whole; k++) corners[k] = new PackedCorner(corners[k].Vertex, Whole(k));
            (_readBefore, _lastRead) = (_lastRead, _count++);
        }

        private int ReadVertex()
        {
            long kind = _bits.Bits(2);
            if (kind == 1)
            {
                long rank = _bits.Number(1);
                BitReader.Expect(rank < _recent.Count, "a recent vertex that is not");
                return Use(_recent[(int)rank]);
            }
            if (kind != 0)
            {
                _index += _bits.Adaptive(ref _indexLevel, 1).X;
                BitReader.Expect(_index >= 0 && _index < _pool.Count, "a vertex out of range");
                if (kind == 2) return Use((int)_index);
            }
            Steps at = kind == 0 ? _vertex.At + _bits.Adaptive(ref _placeLevel) : _pool[(int)_index].At;
            return Add(at, _vertex.Uv + _bits.Adaptive(ref _uvLevel, 2));
        }

        private int Add(Steps at, Steps uv)
        {
            _pool.Add(new PackedVertex(at, uv));
            return Use(_pool.Count - 1);
        }

        private int Use(int vertex)
        {
            if (!_recent.Remove(vertex) && _recent.Count == MostRecent) _recent.RemoveAt(MostRecent - 1);
            _recent.Insert(0, vertex);
            _vertex = _pool[vertex];
            return vertex;
        }

        private PackedCorner? ReadEarlier(int vertex)
        {
            for (int i = 0; i < 6; i++)
            {
                int triangle = i < 3 ? _lastRead : _readBefore;
                if (triangle < 0 || _sources[triangle] != _sources[_count]) continue;
                PackedCorner corner = _corners[3 * triangle + i % 3];
                if (corner.Vertex == vertex) return _bits.Flag() ? corner : null;
            }
            return null;
        }

        private PackedCorner ReadWeights(int vertex)
        {
            if (ReadEarlier(vertex) is PackedCorner earlier) return earlier;
            long corner = _bits.Bits(2);
            if (corner < 3) return new PackedCorner(vertex, Whole(corner));
            long edge = _bits.Bits(2);
            if (edge == 3)
                return new PackedCorner(vertex, new Steps(_bits.Signed(UnitBits - 1), _bits.Signed(UnitBits - 1), 0));
            long weight = _bits.Bits(UnitBits);
            return new PackedCorner(vertex,
                new Steps(edge == 1 ? 0 : weight, edge == 0 ? Unit - weight : edge == 1 ? weight : 0, 0));
        }

        private PackedCorner ReadHostedCorner(ReadOnlySpan<PackedCorner> host, bool weighted)
        {
            int corner = (int)_bits.Bits(2);
            if (corner < 3) return host[corner];
            int edge = (int)_bits.Bits(2);
            if (edge < 3) return ReadOnEdge(host[edge], host[(edge + 1) % 3], weighted);
            return weighted ? ReadWeights(ReadVertex()) : new PackedCorner(ReadVertex(), default);
        }

        private PackedCorner ReadOnEdge(PackedCorner from, PackedCorner to, bool weighted)
        {
            PackedVertex a = _pool[from.Vertex], b = _pool[to.Vertex];
            long share = 0;
            int vertex;
            if (_bits.Flag())
            {
                share = _bits.Bits(UnitBits);
                vertex = Add(Along(a.At, b.At, share) + _bits.Adaptive(ref _edgePlaceLevel),
                    Along(a.Uv, b.Uv, share) + _bits.Adaptive(ref _edgeUvLevel, 2));
            }
            else
            {
                vertex = ReadVertex();
                if (weighted && ReadEarlier(vertex) is PackedCorner earlier) return earlier;
                if (weighted) share = ShareOf(a.At, b.At, _vertex.At) + _bits.Adaptive(ref _shareLevel, 1).X;
                BitReader.Bounded(share, Unit);
            }
            return new PackedCorner(vertex,
                weighted ? Along(from.Weights, to.Weights, share) + _bits.Adaptive(ref _edgeWeightLevel, 2) : default);
        }

        private PackedVertex[] TakeUsedVertices()
        {
            var used = new List<PackedVertex>();
            var numbers = new int[_pool.Count]; // from 1
            foreach (ref PackedCorner corner in _corners.AsSpan())
            {
                if (numbers[corner.Vertex] == 0)
                {
                    used.Add(_pool[corner.Vertex]);
                    numbers[corner.Vertex] = used.Count;
                }
                corner = new PackedCorner(numbers[corner.Vertex] - 1, corner.Weights);
            }
            return used.ToArray();
        }
    }
}
