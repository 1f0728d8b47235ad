// A projectile in the picture.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>A projectile in flight. One that lives for less than two snapshots shows only in its events.</summary>
    public sealed class Projectile : Entity
    {
        /// <summary>A row has a position and a velocity.</summary>
        internal const int Width = 6;

        internal Projectile(long id, Form form) : base(id, form)
        {
        }

        /// <summary>Its weapon's name.</summary>
        public string Weapon => ((ProjectileDescription)Shown.Description).Weapon;

        /// <summary>The id of the body that fired it, if one did.</summary>
        public long? Shooter => ((ProjectileDescription)Shown.Description).Shooter;

        /// <summary>Of its centre, at the picture's tick.</summary>
        public Vec3 Position { get; private set; }

        /// <summary>m/s.</summary>
        public Vec3 Velocity { get; private set; }

        internal override void Show(ReadOnlySpan<double> from, ReadOnlySpan<double> to, double share)
        {
            Position = Vec3.Lerp(Vec3.At(from, 0), Vec3.At(to, 0), share);
            Velocity = Vec3.Lerp(Vec3.At(from, 3), Vec3.At(to, 3), share);
        }
    }
}
