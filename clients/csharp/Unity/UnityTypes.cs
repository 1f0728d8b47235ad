// Between Unity's types and the client's. They only copy numbers: a client made with Axes.Unity does the mirroring.
#nullable enable
using System;
using System.Runtime.InteropServices;
using UnityEngine;
using UnityEngine.Rendering;

namespace Kerf
{
    /// <summary>Conversions for a client that was made with <see cref="Axes.Unity"/>.</summary>
    public static class UnityTypes
    {
        /// <summary>The same numbers, as floats.</summary>
        public static Vector3 ToUnity(this Vec3 v) => new((float)v.X, (float)v.Y, (float)v.Z);

        /// <summary>The same numbers, as floats.</summary>
        public static Quaternion ToUnity(this Quat q) => new((float)q.X, (float)q.Y, (float)q.Z, (float)q.W);

        /// <summary>The same numbers.</summary>
        public static Color ToUnity(this Rgba color) => new(color.R, color.G, color.B, color.A);

        /// <summary>The same numbers.</summary>
        public static Vec3 ToKerf(this Vector3 v) => new(v.x, v.y, v.z);

        /// <summary>The same numbers.</summary>
        public static Quat ToKerf(this Quaternion q) => new(q.x, q.y, q.z, q.w);

        /// <summary>A new mesh, with a submesh for each of the shape's groups. The caller destroys it.</summary>
        public static Mesh ToUnity(this Shape shape)
        {
            Mesh mesh = NewMesh(shape.Positions.Length / 3);
            mesh.SetVertices(MemoryMarshal.Cast<float, Vector3>(shape.Positions.AsSpan()).ToArray());
            mesh.SetNormals(MemoryMarshal.Cast<float, Vector3>(shape.Normals.AsSpan()).ToArray());
            mesh.SetUVs(0, MemoryMarshal.Cast<float, Vector2>(shape.Uvs.AsSpan()).ToArray());
            mesh.subMeshCount = shape.Groups.Count;
            for (int i = 0; i < shape.Groups.Count; i++)
                mesh.SetIndices(shape.TrianglesOf(shape.Groups[i]).ToArray(), MeshTopology.Triangles, i);
            return mesh;
        }

        internal static Mesh NewMesh(int vertices) =>
            new() { indexFormat = vertices > ushort.MaxValue ? IndexFormat.UInt32 : IndexFormat.UInt16 };
    }
}
