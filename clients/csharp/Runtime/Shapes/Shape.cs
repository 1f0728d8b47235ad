// A mesh that bodies share, ready for a vertex buffer.
#nullable enable
using System;
using System.Collections.Generic;
using System.Threading;

namespace Kerf
{
    /// <summary>
    /// What a body looks like, in its own frame and the client's <see cref="Axes"/>. Bodies share shapes, so upload
    /// each once. The arrays never change, and a game must not change them.
    /// </summary>
    public sealed class Shape
    {
        private static long s_made;
        private int[]? _surface, _caps;

        internal Shape()
        {
        }

        /// <summary>
        /// A game's own, such as the engine's mesh. Free it at <see cref="KerfWorld.ShapeReleased"/>.
        /// </summary>
        public object? Tag { get; set; }

        /// <summary><c>box</c>, <c>sphere</c>, <c>capsule</c> or <c>cylinder</c>, if it is one and is uncut.</summary>
        public string? Primitive { get; internal set; }

        /// <summary>That primitive's full lengths.</summary>
        public Vec3 Size { get; internal set; }

        /// <summary>Metres from the body's origin to the furthest vertex.</summary>
        public double Radius { get; internal set; }

        /// <summary>x, y and z of each vertex. No vertex is in two groups.</summary>
        public float[] Positions { get; internal set; } = Array.Empty<float>();

        /// <summary>x, y and z for each vertex, of unit length, and smooth across edges of up to 40°.</summary>
        public float[] Normals { get; internal set; } = Array.Empty<float>();

        /// <summary>
        /// u and v of each vertex. v runs the engine's way, whichever way it ran in the model's file.
        /// </summary>
        public float[] Uvs { get; internal set; } = Array.Empty<float>();

        /// <summary>Three vertices for each triangle, wound so that the engine sees it from outside.</summary>
        public int[] Triangles { get; internal set; } = Array.Empty<int>();

        /// <summary>
        /// Runs of triangles with one material: each part's surface, then its caps. Make a submesh of each.
        /// </summary>
        public IReadOnlyList<MeshGroup> Groups { get; internal set; } = Array.Empty<MeshGroup>();

        /// <summary>For each triangle, the model's that it lies in; -1 for a cap, and -2 for a patch.</summary>
        public int[] Sources { get; internal set; } = Array.Empty<int>();

        /// <summary>Nine for each triangle: each corner as weights of its source's three.</summary>
        public float[] Barycentrics { get; internal set; } = Array.Empty<float>();

        /// <summary>
        /// Those of <see cref="Triangles"/> that no cut made, for a game that wants just two submeshes.
        /// </summary>
        public int[] SurfaceTriangles => _surface ??= Gather(false);

        /// <summary>Those that cuts made.</summary>
        public int[] CapTriangles => _caps ??= Gather(true);

        /// <summary>No other has the same, though the server's ids start anew with each connection.</summary>
        internal long Serial { get; } = Interlocked.Increment(ref s_made);

        /// <summary>How many bodies of the picture have it.</summary>
        internal int Users { get; set; }

        /// <summary>One group's part of <see cref="Triangles"/>.</summary>
        public ArraySegment<int> TrianglesOf(MeshGroup group) => new(Triangles, 3 * group.First, 3 * group.Count);

        private int[] Gather(bool caps)
        {
            var corners = new List<int>();
            for (int i = 0; i < Triangles.Length; i++)
                if (Sources[i / 3] == -1 == caps) corners.Add(Triangles[i]);
            return corners.ToArray();
        }
    }
}
