// A rotation.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>A rotation as a unit quaternion, in the client's <see cref="Axes"/>.</summary>
    public readonly struct Quat : IEquatable<Quat>
    {
        private const double NearlyParallel = 0.999999;

        /// <summary>Makes one from its parts, in the order of Unity's and Godot's.</summary>
        public Quat(double x, double y, double z, double w) => (X, Y, Z, W) = (x, y, z, w);

        /// <summary>No rotation.</summary>
        public static Quat Identity => new(0, 0, 0, 1);

        /// <summary>The axis's x, times the sine of half the angle.</summary>
        public double X { get; }

        /// <summary>The same for y.</summary>
        public double Y { get; }

        /// <summary>The same for z.</summary>
        public double Z { get; }

        /// <summary>The cosine of half the angle.</summary>
        public double W { get; }

        /// <summary>The rotation that undoes this one.</summary>
        public Quat Inverse => new(-X, -Y, -Z, W);

        internal Quat Normalized => Math.Sqrt(Dot(this, this)) is var length && length > 0
            ? new Quat(X / length, Y / length, Z / length, W / length)
            : Identity;

        /// <summary>Its axis times its angle, the short way round.</summary>
        internal Vec3 Turn => Vector.Normalized * (2 * Math.Atan2(Vector.Length, Math.Abs(W)) * (W < 0 ? -1 : 1));

        private Vec3 Vector => new(X, Y, Z);

        /// <summary>First b, then a.</summary>
        public static Quat operator *(Quat a, Quat b)
        {
            Vec3 v = b.Vector * a.W + a.Vector * b.W + Vec3.Cross(a.Vector, b.Vector);
            return new Quat(v.X, v.Y, v.Z, a.W * b.W - Vec3.Dot(a.Vector, b.Vector));
        }

        /// <summary>Rotates a vector.</summary>
        public static Vec3 operator *(Quat rotation, Vec3 vector)
        {
            Vec3 twice = Vec3.Cross(rotation.Vector, vector) * 2;
            return vector + twice * rotation.W + Vec3.Cross(rotation.Vector, twice);
        }

        /// <summary>Whether all parts are equal.</summary>
        public static bool operator ==(Quat a, Quat b) => a.Equals(b);

        /// <summary>Whether any part differs.</summary>
        public static bool operator !=(Quat a, Quat b) => !a.Equals(b);

        /// <summary>A turn by some radians about an axis of any length.</summary>
        public static Quat About(Vec3 axis, double angle)
        {
            Vec3 v = axis.Normalized * Math.Sin(angle / 2);
            return new Quat(v.X, v.Y, v.Z, Math.Cos(angle / 2)).Normalized;
        }

        /// <summary>
        /// The rotation a share of the way from one to another, at an even rate and the short way round.
        /// </summary>
        public static Quat Slerp(Quat from, Quat to, double share)
        {
            double cosine = Dot(from, to), a = 1 - share, b = share;
            if (Math.Abs(cosine) < NearlyParallel)
            {
                // Both lack the same divisor, which normalising supplies.
                double angle = Math.Acos(Math.Abs(cosine));
                (a, b) = (Math.Sin(a * angle), Math.Sin(b * angle));
            }
            if (cosine < 0) b = -b;
            return new Quat(a * from.X + b * to.X, a * from.Y + b * to.Y, a * from.Z + b * to.Z, a * from.W + b * to.W)
                .Normalized;
        }

        /// <inheritdoc/>
        public bool Equals(Quat other) => Vector == other.Vector && W.Equals(other.W);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Quat other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z, W);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:G6}, {Y:G6}, {Z:G6}, {W:G6})");

        internal static Quat At(ReadOnlySpan<double> row, int at) =>
            new(row[at], row[at + 1], row[at + 2], row[at + 3]);

        internal void Put(Span<double> row, int at)
        {
            Vector.Put(row, at);
            row[at + 3] = W;
        }

        private static double Dot(Quat a, Quat b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z + a.W * b.W;
    }
}
