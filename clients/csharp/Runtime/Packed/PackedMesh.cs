// A shape's whole numbers, which its pieces are coded against.
#nullable enable
using System;

namespace Kerf
{
    internal readonly struct PackedVertex
    {
        public readonly Steps At;
        public readonly long U, V;

        public PackedVertex(Steps at, Steps uv) =>
            (At, U, V) = (at.Within(BitReader.MaxSteps), uv.Within(BitReader.MaxSteps).X, uv.Y);

        public Steps Uv => new(U, V, 0);
    }

    /// <summary>A vertex, with the weights of its source's second and third corners.</summary>
    internal readonly struct PackedCorner
    {
        public readonly int Vertex, S, T;

        public PackedCorner(int vertex, Steps weights) =>
            (Vertex, S, T) = (vertex, (int)weights.Within(8 * PackedMesh.Unit).X, (int)weights.Y);

        public Steps Weights => new(S, T, 0);
    }

    internal sealed class PackedMesh
    {
        /// <summary>Steps in a UV's unit, and in a weight's.</summary>
        public const int Unit = 16384;

        public PackedMesh(PackedVertex[] vertices, PackedCorner[] corners, int[] sources) =>
            (Vertices, Corners, Sources) = (vertices, corners, sources);

        public static PackedMesh Empty { get; } =
            new(Array.Empty<PackedVertex>(), Array.Empty<PackedCorner>(), Array.Empty<int>());

        public PackedVertex[] Vertices { get; }

        /// <summary>Three for each triangle.</summary>
        public PackedCorner[] Corners { get; }

        /// <summary>One for each triangle.</summary>
        public int[] Sources { get; }
    }
}
