// What the server sends ahead of a snapshot: shapes, materials, and the descriptions that name them.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    internal sealed class Catalog
    {
        private const int EntryBytes = 256;

        private readonly Dictionary<long, Shape> _shapes = new();
        private readonly Dictionary<long, (MaterialMessage Material, long Size)> _materials = new();
        private readonly long _maxBytes;
        private long _materialBytes, _describedBytes;

        public Catalog(long maxBytes) => _maxBytes = maxBytes;

        /// <summary>Since the last snapshot, by id.</summary>
        public Dictionary<long, Form> Described { get; } = new();

        /// <summary>Ids mean nothing on another connection.</summary>
        public void Clear()
        {
            _shapes.Clear();
            _materials.Clear();
            Described.Clear();
            _materialBytes = _describedBytes = 0;
        }

        public void Add(long id, Shape shape) => _shapes[id] = shape;

        /// <summary>
        /// Ignores a message that describes nothing. <paramref name="size"/> is about the bytes that it takes.
        /// </summary>
        public void Take(ServerMessage? message, long size)
        {
            switch (message)
            {
                case MaterialMessage material:
                    DropMaterial(material.Id);
                    _materials[material.Id] = (material, size);
                    _materialBytes += size;
                    break;
                case BodiesMessage bodies:
                    foreach (BodyDescription body in bodies.Bodies)
                        Describe(body.Id,
                            new Form(body) { Shape = ShapeOf(body.Shape), Material = MaterialOf(body.Material) });
                    break;
                case SoftBodyMessage { SoftBody: SoftBodyDescription soft }:
                    Check(soft);
                    Describe(soft.Id, new Form(soft) { Material = MaterialOf(soft.Material) });
                    break;
                case JointsMessage joints:
                    foreach (JointDescription joint in joints.Joints) Describe(joint.Id, new Form(joint));
                    break;
                case ProjectilesMessage projectiles:
                    foreach (ProjectileDescription shot in projectiles.Projectiles)
                        for (long i = 0; i < (shot.Count ?? 1); i++) Describe(shot.Id + i, new Form(shot));
                    break;
                default:
                    return;
            }
            Charge(size);
        }

        /// <summary>Once a snapshot has been applied.</summary>
        public void Finish(SnapshotMessage snapshot)
        {
            foreach (long id in snapshot.DroppedShapes) _shapes.Remove(id);
            foreach (long id in snapshot.DroppedMaterials) DropMaterial(id);
            Described.Clear();
            _describedBytes = 0;
        }

        private static void Check(SoftBodyDescription soft)
        {
            bool sound = (soft.Uvs?.Length ?? soft.Particles) == soft.Particles;
            soft.Triangles ??= Array.Empty<int>();
            foreach (int[]? particles in new[] { soft.Triangles, soft.Segments })
                sound &= particles == null ||
                    Array.TrueForAll(particles, index => index >= 0 && index < soft.Particles);
            if (!sound) throw KerfException.Corrupt($"soft body {soft.Id} names particles that it lacks");
            if (soft.Caps.Exists(cap => cap.Triangles.Exists(index => index < 0 || index >= soft.Triangles.Length / 3)))
                throw KerfException.Corrupt($"soft body {soft.Id} has caps on triangles that it lacks");
        }

        private void Describe(long id, Form form)
        {
            Charge(EntryBytes);
            Described[id] = form;
        }

        private void Charge(long bytes)
        {
            if ((_describedBytes += bytes) + _materialBytes > _maxBytes) throw KerfException.WorldTooLarge();
        }

        private void DropMaterial(long id)
        {
            if (_materials.Remove(id, out (MaterialMessage, long Size) dropped)) _materialBytes -= dropped.Size;
        }

        private Shape ShapeOf(long id) =>
            _shapes.GetValueOrDefault(id) ?? throw KerfException.Corrupt($"shape {id} was never sent");

        private MaterialMessage MaterialOf(long id) =>
            _materials.GetValueOrDefault(id).Material ?? throw KerfException.Corrupt($"material {id} was never sent");
    }
}
