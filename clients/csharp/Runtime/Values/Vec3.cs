// A point or a direction, in doubles, since a world may be far larger than a float can resolve.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>A point in metres, or a direction, in the client's <see cref="Axes"/>.</summary>
    public readonly struct Vec3 : IEquatable<Vec3>
    {
        /// <summary>Makes one from its parts.</summary>
        public Vec3(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <summary>To the right.</summary>
        public double X { get; }

        /// <summary>Up.</summary>
        public double Y { get; }

        /// <summary>Forward for Unity, and otherwise backward.</summary>
        public double Z { get; }

        /// <summary>Its distance from zero.</summary>
        public double Length => Math.Sqrt(Dot(this, this));

        /// <summary>The same direction at unit length; zero stays zero.</summary>
        public Vec3 Normalized => Length is var length && length > 0 ? this * (1 / length) : default;

        /// <summary>The sum.</summary>
        public static Vec3 operator +(Vec3 a, Vec3 b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        /// <summary>The difference.</summary>
        public static Vec3 operator -(Vec3 a, Vec3 b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>The opposite.</summary>
        public static Vec3 operator -(Vec3 a) => new(-a.X, -a.Y, -a.Z);

        /// <summary>A multiple.</summary>
        public static Vec3 operator *(Vec3 a, double factor) => new(a.X * factor, a.Y * factor, a.Z * factor);

        /// <summary>Whether all parts are equal.</summary>
        public static bool operator ==(Vec3 a, Vec3 b) => a.Equals(b);

        /// <summary>Whether any part differs.</summary>
        public static bool operator !=(Vec3 a, Vec3 b) => !a.Equals(b);

        /// <summary>The dot product.</summary>
        public static double Dot(Vec3 a, Vec3 b) => a.X * b.X + a.Y * b.Y + a.Z * b.Z;

        /// <summary>The cross product.</summary>
        public static Vec3 Cross(Vec3 a, Vec3 b) =>
            new(a.Y * b.Z - a.Z * b.Y, a.Z * b.X - a.X * b.Z, a.X * b.Y - a.Y * b.X);

        /// <summary>The point that lies a share of the way from one to another.</summary>
        public static Vec3 Lerp(Vec3 from, Vec3 to, double share) => from + (to - from) * share;

        /// <inheritdoc/>
        public bool Equals(Vec3 other) => X.Equals(other.X) && Y.Equals(other.Y) && Z.Equals(other.Z);

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Vec3 other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(X, Y, Z);

        /// <inheritdoc/>
        public override string ToString() => FormattableString.Invariant($"({X:G9}, {Y:G9}, {Z:G9})");

        internal static Vec3 At(ReadOnlySpan<double> row, int at) => new(row[at], row[at + 1], row[at + 2]);

        internal static Vec3 At(ReadOnlySpan<float> row, int at) => new(row[at], row[at + 1], row[at + 2]);

        internal void Put(Span<double> row, int at) => (row[at], row[at + 1], row[at + 2]) = (X, Y, Z);

        internal void Put(Span<float> row, int at) =>
            (row[at], row[at + 1], row[at + 2]) = ((float)X, (float)Y, (float)Z);
    }
}
