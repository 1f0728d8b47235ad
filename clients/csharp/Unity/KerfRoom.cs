// A component that joins a room, and draws its bodies and soft bodies. It has never been run in the Unity editor.
#nullable enable
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Kerf
{
    /// <summary>
    /// While it is enabled, it holds a client, and has a child object for each body and soft body. That object is the
    /// entity's <see cref="Entity.Tag"/>.
    /// </summary>
    [DefaultExecutionOrder(-100)] // so that other scripts see this frame's picture
    public class KerfRoom : MonoBehaviour
    {
        /// <summary>As in <c>localhost:7777</c> or <c>tls://example.com:7777</c>.</summary>
        public string address = "localhost:7777";

        /// <summary>Empty for the default one.</summary>
        public string room = "";

        /// <summary>Copied, and tinted, for each colour that the scene has.</summary>
        public Material? material;

        private readonly Dictionary<Color, Material> _tints = new();
        private readonly Dictionary<Entity, SoftMesh> _softMeshes = new();
        private readonly Dictionary<Shape, Mesh> _meshes = new();
        private readonly HashSet<GameObject> _views = new();

        /// <summary>
        /// There from <c>OnEnable</c> on, so other scripts can use it in <c>Start</c>. It speaks Unity's axes.
        /// </summary>
        public KerfClient? Client { get; private set; }

        /// <summary>
        /// For the next time that it is enabled. They are no field, so that no token is saved with a scene.
        /// </summary>
        public ClientOptions Options { get; } = new();

        /// <summary>Override it to give parts and caps materials of your own.</summary>
        protected virtual Material? MaterialFor(Body body, MeshGroup group) => Tint(body.ColorOf(group));

        /// <summary>The same for a soft body. Cloth needs one that shows both faces.</summary>
        protected virtual Material? MaterialFor(SoftBody body) => Tint(Rgba.From(body.Material.Color));

        /// <summary>And for what cuts and tears have bared of a soft solid.</summary>
        protected virtual Material? MaterialFor(SoftBody body, SoftCap cap) =>
            Tint(Rgba.From(cap.Look?["color"]) ?? Rgba.From(body.Material.Color));

        /// <summary>Connects.</summary>
        protected virtual void OnEnable()
        {
            if (material == null) Debug.LogWarning("Kerf: the room has no material to draw with", this);
            if (room.Length > 0) Options.Room = room;
            KerfClient client = Client = new KerfClient(address, Axes.Unity, Options);
            client.Refused += refusal => Debug.LogWarning($"Kerf: {refusal.Message}", this);
            client.StatusChanged += status =>
            {
                if (client.Error != null && Client == client)
                    Debug.LogWarning($"Kerf: {status}: {client.Error.Message}", this);
            };
            client.World.Added += Dress;
            client.World.Changed += Dress;
            client.World.Removed += Remove;
            client.World.ShapeReleased += Release;
        }

        /// <summary>Polls.</summary>
        protected virtual void Update() => Client?.Poll();

        /// <summary>Moves what has moved, and with that a character that a script has walked in this frame.</summary>
        protected virtual void LateUpdate()
        {
            if (Client == null) return;
            foreach (Body body in Client.World.Bodies)
                if (body.Moved) Place(body);
            foreach (SoftBody body in Client.World.SoftBodies)
                if (body.Moved) Place(body);
        }

        /// <summary>Leaves the room, and destroys all that it made.</summary>
        protected virtual void OnDisable()
        {
            KerfClient? client = Client;
            Client = null;
            client?.Dispose();
            foreach (GameObject view in _views) Destroy(view);
            foreach (SoftMesh soft in _softMeshes.Values) Destroy(soft.Mesh);
            foreach (Mesh mesh in _meshes.Values) Destroy(mesh);
            foreach (Material tint in _tints.Values) Destroy(tint);
            _views.Clear();
            _softMeshes.Clear();
            _meshes.Clear();
            _tints.Clear();
        }

        private void Dress(Entity entity)
        {
            if (Client == null) return;
            if (entity is Body { Description: { Sensor: not true } } body)
            {
                if (!_meshes.TryGetValue(body.Shape, out Mesh? mesh)) _meshes[body.Shape] = mesh = body.Shape.ToUnity();
                Show(body, mesh, body.Shape.Groups.Select(group => MaterialFor(body, group)).ToArray());
            }
            else if (entity is SoftBody soft)
            {
                if (_softMeshes.Remove(soft, out SoftMesh? old)) Destroy(old.Mesh);
                var caps = soft.Description.Caps.Select(cap => MaterialFor(soft, cap));
                Show(soft, (_softMeshes[soft] = new SoftMesh(soft)).Mesh, caps.Prepend(MaterialFor(soft)).ToArray());
            }
        }

        private void Show(Entity entity, Mesh mesh, Material?[] materials)
        {
            if (entity.Tag is not GameObject view || view == null)
            {
                entity.Tag = view = new GameObject(entity.Name ?? $"{entity.Id}");
                view.transform.SetParent(transform, false);
                view.AddComponent<MeshFilter>();
                view.AddComponent<MeshRenderer>();
                _views.Add(view);
            }
            view.GetComponent<MeshFilter>().sharedMesh = mesh;
            view.GetComponent<MeshRenderer>().sharedMaterials = materials;
            Place(entity);
        }

        // Unity's == also finds an object that the game has destroyed.
        private void Place(Entity entity)
        {
            if (entity.Tag is not GameObject view || view == null) return;
            if (entity is Body body)
                view.transform.SetPositionAndRotation(body.Position.ToUnity(), body.Rotation.ToUnity());
            else if (_softMeshes.TryGetValue(entity, out SoftMesh? soft))
                view.transform.SetPositionAndRotation(soft.Follow().ToUnity(), Quaternion.identity);
        }

        private void Remove(Entity entity)
        {
            if (_softMeshes.Remove(entity, out SoftMesh? soft)) Destroy(soft.Mesh);
            if (entity.Tag is GameObject view && _views.Remove(view)) Destroy(view);
        }

        private void Release(Shape shape)
        {
            if (_meshes.Remove(shape, out Mesh? mesh)) Destroy(mesh);
        }

        private Material? Tint(Rgba? wanted)
        {
            if (material == null || wanted == null) return material;
            Color color = wanted.Value.ToUnity();
            if (!_tints.TryGetValue(color, out Material? tint))
                _tints[color] = tint = new Material(material) { color = color };
            return tint;
        }
    }
}
