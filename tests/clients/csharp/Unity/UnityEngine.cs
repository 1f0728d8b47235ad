// Stand-ins for the members of UnityEngine that the component uses. They keep what they are given, for tests to read in
// members that Unity lacks, which start with "Seen".
#pragma warning disable CA1716, CA1720, CA1822, IDE0060 // the names and signatures are Unity's
using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.Rendering
{
    public enum IndexFormat { UInt16, UInt32 }
}

namespace UnityEngine
{
    public enum MeshTopology { Triangles = 0, Lines = 3 }

    public struct Vector2
    {
        public float x, y;

        public Vector2(float x, float y) => (this.x, this.y) = (x, y);
    }

    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        public Quaternion(float x, float y, float z, float w) => (this.x, this.y, this.z, this.w) = (x, y, z, w);

        public static Quaternion identity => new(0, 0, 0, 1);
    }

    public struct Color
    {
        public float r, g, b, a;

        public Color(float r, float g, float b, float a) => (this.r, this.g, this.b, this.a) = (r, g, b, a);
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class DefaultExecutionOrderAttribute : Attribute
    {
        public DefaultExecutionOrderAttribute(int order)
        {
        }
    }

    public static class Debug
    {
        public static List<object> SeenWarnings { get; } = new();

        public static void LogWarning(object message, Object context) => SeenWarnings.Add(message);
    }

    public class Object
    {
        public Object() => SeenAlive.Add(this);

        public static HashSet<Object> SeenAlive { get; } = new();

        public static void Destroy(Object obj) => SeenAlive.Remove(obj);
    }

    public class Component : Object
    {
        private Transform? _transform;

        public Transform transform => _transform ??= new Transform();
    }

    public class MonoBehaviour : Component
    {
    }

    public class Transform : Component
    {
        public (Vector3 Position, Quaternion Rotation) SeenPose { get; private set; }

        public void SetParent(Transform parent, bool worldPositionStays)
        {
        }

        public void SetPositionAndRotation(Vector3 position, Quaternion rotation) => SeenPose = (position, rotation);
    }

    public sealed class GameObject : Object
    {
        private readonly List<Component> _components = new();

        public GameObject(string name)
        {
        }

        public Transform transform { get; } = new();

        public T AddComponent<T>() where T : Component
        {
            _components.Add(Activator.CreateInstance<T>());
            return GetComponent<T>();
        }

        public T GetComponent<T>() => _components.OfType<T>().First();
    }

    public sealed class MeshFilter : Component
    {
        public Mesh? sharedMesh { get; set; }
    }

    public class MeshRenderer : Component
    {
        public Material?[] sharedMaterials { get; set; } = Array.Empty<Material>();
    }

    public class Material : Object
    {
        public Material(Material? source)
        {
        }

        public Color color { get; set; }
    }

    public sealed class Mesh : Object
    {
        public Rendering.IndexFormat indexFormat { get; set; }

        public int subMeshCount { get; set; } = 1;

        public Vector3[] SeenVertices { get; private set; } = Array.Empty<Vector3>();

        public Vector3[] SeenNormals { get; private set; } = Array.Empty<Vector3>();

        public Dictionary<int, (int[] Indices, MeshTopology Topology)> SeenSubmeshes { get; } = new();

        public void SetVertices(Vector3[] inVertices) => SeenVertices = inVertices;

        public void SetNormals(Vector3[] inNormals) => SeenNormals = OneForEachVertex(inNormals);

        public void SetUVs(int channel, Vector2[] uvs) => OneForEachVertex(uvs);

        public void SetIndices(int[] indices, MeshTopology topology, int submesh) =>
            SeenSubmeshes[submesh] = submesh < subMeshCount && indices.All(index => index < SeenVertices.Length)
                ? (indices, topology)
                : throw new ArgumentException("A submesh or an index is out of range");

        public void MarkDynamic()
        {
        }

        public void RecalculateBounds()
        {
        }

        private T[] OneForEachVertex<T>(T[] items) =>
            items.Length == SeenVertices.Length ? items : throw new ArgumentException("An array is of the wrong size");
    }
}
