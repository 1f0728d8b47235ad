// From a packed mesh's whole numbers to a shape in the client's axes.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal static class ShapeBuilder
    {
        private const int MaxPrecision = 40;

        public static Shape Build(ShapeMessage message, PackedMesh mesh, Axes axes)
        {
            BitReader.Expect(message.Precision <= MaxPrecision, "no precision, or too fine a one");
            var shape = new Shape
            {
                Primitive = message.Primitive,
                Size = message.Size ?? default,
                Groups = message.Groups,
                Sources = mesh.Sources,
                Triangles = new int[mesh.Corners.Length],
                Barycentrics = BarycentricsOf(mesh, axes),
            };
            var places = new Vec3[mesh.Vertices.Length];
            double steps = 1L << (int)message.Precision!.Value;
            for (int i = 0; i < places.Length; i++)
            {
                places[i] = (message.Origin ?? default) + axes.Convert(mesh.Vertices[i].At.Over(steps));
                shape.Radius = Math.Max(shape.Radius, places[i].Length);
            }
            int[] groups = GroupsOfTriangles(message.Groups, mesh.Sources.Length);
            Vec3[] normals = CreasedNormals.Of(mesh, groups);
            List<int> firstCorners = NumberVertices(mesh, groups, normals, shape.Triangles, axes);

            (shape.Positions, shape.Normals) = (new float[3 * firstCorners.Count], new float[3 * firstCorners.Count]);
            shape.Uvs = new float[2 * firstCorners.Count];
            for (int i = 0; i < firstCorners.Count; i++)
            {
                int corner = firstCorners[i], vertex = mesh.Corners[corner].Vertex;
                places[vertex].Put(shape.Positions, 3 * i);
                axes.Convert(normals[corner]).Put(shape.Normals, 3 * i);
                Vec3 uv = mesh.Vertices[vertex].Uv.Over(PackedMesh.Unit);
                bool flipped = message.Groups[groups[corner / 3]].UvsFromTop == true != axes.RunsDownTextures();
                (shape.Uvs[2 * i], shape.Uvs[2 * i + 1]) = ((float)uv.X, (float)(flipped ? 1 - uv.Y : uv.Y));
            }
            return shape;
        }

        private static int[] GroupsOfTriangles(List<MeshGroup> groups, int count)
        {
            var owners = new int[count];
            int next = 0;
            for (int i = 0; i < groups.Count; i++)
            {
                BitReader.Expect(groups[i].First == next && groups[i].Count >= 0 && groups[i].Count <= count - next,
                    "groups that don't fit it");
                Array.Fill(owners, i, next, groups[i].Count);
                next += groups[i].Count;
            }
            BitReader.Expect(next == count, "triangles in no group");
            return owners;
        }

        /// <summary>
        /// Corners share a vertex if they have the same group and normal too. Gives a corner for each vertex.
        /// </summary>
        private static List<int> NumberVertices(PackedMesh mesh, int[] groups, Vec3[] normals, int[] triangles,
            Axes axes)
        {
            const int MostTried = 8;
            var firstCorners = new List<int>(mesh.Vertices.Length);
            var olderCopies = new List<int>(mesh.Vertices.Length);
            var newestCopies = new int[mesh.Vertices.Length];
            Array.Fill(newestCopies, -1);
            for (int corner = 0; corner < triangles.Length; corner++)
            {
                ref int newest = ref newestCopies[mesh.Corners[corner].Vertex];
                int copy = newest;
                for (int tried = 1; copy >= 0 && !Alike(firstCorners[copy], corner); tried++)
                    copy = tried < MostTried ? olderCopies[copy] : -1;
                if (copy < 0)
                {
                    olderCopies.Add(newest);
                    copy = newest = firstCorners.Count;
                    firstCorners.Add(corner);
                }
                triangles[axes.ConvertCorner(corner)] = copy;
            }
            return firstCorners;

            bool Alike(int a, int b) => groups[a / 3] == groups[b / 3] && normals[a] == normals[b];
        }

        // A source's corners change places as the triangle's own do.
        private static float[] BarycentricsOf(PackedMesh mesh, Axes axes)
        {
            var weights = new float[3 * mesh.Corners.Length];
            for (int i = 0; i < mesh.Corners.Length; i++)
            {
                int at = 3 * axes.ConvertCorner(i);
                float s = (float)mesh.Corners[i].S / PackedMesh.Unit, t = (float)mesh.Corners[i].T / PackedMesh.Unit;
                (weights[at], weights[at + axes.ConvertCorner(1)], weights[at + axes.ConvertCorner(2)]) =
                    (1 - s - t, s, t);
            }
            return weights;
        }
    }
}
