// Cloth, a rope or another soft body in the picture.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>A soft body. A cut or a tear that leaves it its id raises <see cref="KerfWorld.Changed"/>.</summary>
    public sealed class SoftBody : Entity
    {
        private readonly Axes _axes;
        private Vec3[] _particles = Array.Empty<Vec3>();

        internal SoftBody(long id, Form form, Axes axes) : base(id, form) => _axes = axes;

        /// <inheritdoc/>
        public override string? Name => Description.Name;

        /// <summary>
        /// Its type, thickness and <c>data</c>, and its triangles, segments and UVs, all by particle.
        /// </summary>
        public SoftBodyDescription Description => (SoftBodyDescription)Shown.Description;

        /// <summary>What it is made of.</summary>
        public MaterialMessage Material => Shown.Material!;

        /// <summary>In the world, at the picture's tick.</summary>
        public ReadOnlySpan<Vec3> Particles => _particles;

        /// <summary>Fills a vertex buffer's arrays with x, y and z for each particle. It makes no garbage.</summary>
        /// <param name="positions">Gets the particles, less <paramref name="origin"/>.</param>
        /// <param name="normals">Gets the surface's unit normals, or zeros where it has none.</param>
        /// <param name="origin">A place near it, so that floats hold it anywhere in a large world.</param>
        public void CopyVertices(Span<float> positions, Span<float> normals, Vec3 origin = default)
        {
            if (Math.Min(positions.Length, normals.Length) < 3 * _particles.Length)
                throw new ArgumentException(
                    $"{_particles.Length} particles need {3 * _particles.Length} floats in each array");
            normals.Clear();
            int[] corners = Description.Triangles;
            for (int i = 0; i < corners.Length; i += 3)
            {
                Vec3 face =
                    _axes.FaceNormal(_particles[corners[i]], _particles[corners[i + 1]], _particles[corners[i + 2]]);
                for (int k = i; k < i + 3; k++) (Vec3.At(normals, 3 * corners[k]) + face).Put(normals, 3 * corners[k]);
            }
            for (int i = 0; i < _particles.Length; i++)
            {
                (_particles[i] - origin).Put(positions, 3 * i);
                Vec3.At(normals, 3 * i).Normalized.Put(normals, 3 * i);
            }
        }

        internal override void Show(ReadOnlySpan<double> from, ReadOnlySpan<double> to, double share)
        {
            if (3 * _particles.Length != from.Length) _particles = new Vec3[from.Length / 3];
            for (int i = 0; i < _particles.Length; i++)
                _particles[i] = Vec3.Lerp(Vec3.At(from, 3 * i), Vec3.At(to, 3 * i), share);
        }
    }
}
