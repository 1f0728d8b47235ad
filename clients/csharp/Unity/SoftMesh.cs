// A Unity mesh that follows a soft body.
#nullable enable
using System;
using System.Linq;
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
            if (form.Triangles.Length > 0 || form.Segments == null) SetTriangles(form);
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

        // The first submesh is the skin, and each of the caps has the next.
        private void SetTriangles(SoftBodyDescription form)
        {
            var submeshes = new int[form.Triangles.Length / 3];
            for (int i = 0; i < form.Caps.Count; i++)
                foreach (long triangle in form.Caps[i].Triangles) submeshes[triangle] = i + 1;
            Mesh.subMeshCount = form.Caps.Count + 1;
            for (int i = 0; i <= form.Caps.Count; i++)
            {
                int[] own = form.Triangles.Where((_, corner) => submeshes[corner / 3] == i).ToArray();
                Mesh.SetIndices(own, MeshTopology.Triangles, i);
            }
        }
    }
}
