// Three whole numbers: a place, a pace or a change of one, in the packed format's steps.
#nullable enable
using System;

namespace Kerf
{
    internal readonly struct Steps : IEquatable<Steps>
    {
        public readonly long X, Y, Z;

        public Steps(long x, long y, long z) => (X, Y, Z) = (x, y, z);

        public long Size => Math.Abs(X) + Math.Abs(Y) + Math.Abs(Z);

        public long this[int axis] => axis == 0 ? X : axis == 1 ? Y : Z;

        public static Steps operator +(Steps a, Steps b) => new(a.X + b.X, a.Y + b.Y, a.Z + b.Z);

        public static Steps operator -(Steps a, Steps b) => new(a.X - b.X, a.Y - b.Y, a.Z - b.Z);

        /// <summary>Itself, or an error if a part is further from zero.</summary>
        public Steps Within(long most) =>
            new(BitReader.Bounded(X, most), BitReader.Bounded(Y, most), BitReader.Bounded(Z, most));

        public Vec3 Over(double divisor) => new(X / divisor, Y / divisor, Z / divisor);

        public bool Equals(Steps other) => X == other.X && Y == other.Y && Z == other.Z;

        public override bool Equals(object? obj) => obj is Steps other && Equals(other);

        public override int GetHashCode() => HashCode.Combine(X, Y, Z);
    }
}
