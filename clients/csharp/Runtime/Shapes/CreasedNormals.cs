// A normal for each corner of a mesh: smooth across UV seams and gentle edges, and sharp across creases and groups.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class CreasedNormals
    {
        private const double CreaseCosine = 0.766; // of 40°
        private const int MostCompared = 64; // faces around a place, past which each is compared only with their mean

        private readonly Vec3[] _faces, _normals;
        private readonly double[] _weights;

        private CreasedNormals(PackedMesh mesh)
        {
            (_faces, _normals, _weights) =
                (new Vec3[mesh.Sources.Length], new Vec3[mesh.Corners.Length], new double[mesh.Corners.Length]);
            for (int face = 0; face < _faces.Length; face++)
            {
                Vec3 a = Place(0), b = Place(1), c = Place(2), normal = Vec3.Cross(b - a, c - a);
                double area = normal.Length;
                _faces[face] = normal.Normalized;
                // By angle, so that the way a side is split doesn't show; by area, so that a cut's slivers don't.
                _weights[3 * face] = area * Math.Atan2(area, Vec3.Dot(b - a, c - a));
                _weights[3 * face + 1] = area * Math.Atan2(area, Vec3.Dot(c - b, a - b));
                _weights[3 * face + 2] = area * Math.Atan2(area, Vec3.Dot(a - c, b - c));

                Vec3 Place(int k) => mesh.Vertices[mesh.Corners[3 * face + k].Vertex].At.Over(1);
            }
        }

        /// <summary>
        /// In the server's axes. <paramref name="groups"/> has one for each triangle, and never falls.
        /// </summary>
        public static Vec3[] Of(PackedMesh mesh, int[] groups)
        {
            var normals = new CreasedNormals(mesh);
            int[] welded = Weld(mesh.Vertices);
            // The corners, sorted by place with a counting sort.
            int[] starts = new int[welded.Length + 2], fans = new int[mesh.Corners.Length];
            foreach (PackedCorner corner in mesh.Corners) starts[welded[corner.Vertex] + 2]++;
            for (int i = 1; i < starts.Length; i++) starts[i] += starts[i - 1];
            for (int i = 0; i < fans.Length; i++) fans[starts[welded[mesh.Corners[i].Vertex] + 1]++] = i;
            for (int place = 0; place < welded.Length; place++)
            {
                for (int first = starts[place], end = first; first < starts[place + 1]; first = end)
                {
                    while (end < starts[place + 1] && groups[fans[end] / 3] == groups[fans[first] / 3]) end++;
                    normals.Smooth(fans.AsSpan(first, end - first));
                }
            }
            return normals._normals;
        }

        /// <summary>For each vertex, the first at its place.</summary>
        private static int[] Weld(PackedVertex[] vertices)
        {
            var firsts = new Dictionary<Steps, int>(vertices.Length);
            var welded = new int[vertices.Length];
            for (int i = 0; i < vertices.Length; i++)
                welded[i] = firsts.TryAdd(vertices[i].At, i) ? i : firsts[vertices[i].At];
            return welded;
        }

        private void Smooth(ReadOnlySpan<int> fan)
        {
            Vec3 mean = Mean(fan, default, -1);
            foreach (int corner in fan)
            {
                Vec3 face = _faces[corner / 3], normal;
                if (face == default) normal = mean;
                else if (fan.Length <= MostCompared) normal = Mean(fan, face, CreaseCosine);
                else normal = Vec3.Dot(face, mean) >= CreaseCosine ? mean : face;
                _normals[corner] = normal == default ? new Vec3(0, 1, 0) : normal;
            }
        }

        private Vec3 Mean(ReadOnlySpan<int> fan, Vec3 near, double leastCosine)
        {
            Vec3 sum = default;
            foreach (int corner in fan)
                if (Vec3.Dot(_faces[corner / 3], near) >= leastCosine) sum += _faces[corner / 3] * _weights[corner];
            return sum.Normalized;
        }
    }
}
