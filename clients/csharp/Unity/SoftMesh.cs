// A Unity mesh that follows a soft body.
#nullable enable
using System;
using System.Runtime.InteropServices;
using UnityEngine;

namespace Kerf
{
    internal sealed class SoftMesh
    {
        private readonly SoftBody _body;
        private readonly Vector3[] _positions, _normals;

        /// <summary>A rope, or a frame with no panels, is drawn as lines.</summary>
        public SoftMesh(SoftBody body)
        {
            SoftBodyDescription form = body.Description;
            (_body, _positions, _normals) = (body, new Vector3[form.Particles], new Vector3[form.Particles]);
            Mesh = UnityTypes.NewMesh(form.Particles);
            Mesh.MarkDynamic();
            Mesh.SetVertices(_positions);
            if (form.Uvs != null)
                Mesh.SetUVs(0, Array.ConvertAll(form.Uvs, uv => new Vector2((float)uv[0], (float)uv[1])));
            if (form.Triangles.Length > 0 || form.Segments == null)
                Mesh.SetIndices(form.Triangles, MeshTopology.Triangles, 0);
            else Mesh.SetIndices(form.Segments, MeshTopology.Lines, 0);
        }

        public Mesh Mesh { get; }

        /// <summary>Gives the place from which the vertices count.</summary>
        public Vec3 Follow()
        {
            Vec3 origin = _body.Particles.IsEmpty ? default : _body.Particles[0];
            _body.CopyVertices(Floats(_positions), Floats(_normals), origin);
            Mesh.SetVertices(_positions);
            Mesh.SetNormals(_normals);
            Mesh.RecalculateBounds();
            return origin;

            static Span<float> Floats(Vector3[] vectors) => MemoryMarshal.Cast<Vector3, float>(vectors.AsSpan());
        }
    }
}
