// How a command names a body or a joint.
#nullable enable
using System;
using System.Globalization;

namespace Kerf
{
    /// <summary>
    /// A body or a joint, by id or by name. A number, a string or an <see cref="Entity"/> converts to one.
    /// </summary>
    public readonly struct Target : IEquatable<Target>
    {
        private Target(long id, string? name) => (Id, Name) = (id, name);

        /// <summary>The id, unless it has a name.</summary>
        public long Id { get; }

        /// <summary>The name, or null.</summary>
        public string? Name { get; }

        /// <summary>By id.</summary>
        public static implicit operator Target(long id) => new(id, null);

        /// <summary>By name.</summary>
        public static implicit operator Target(string name) => new(0, name);

        /// <summary>By the entity's id.</summary>
        public static implicit operator Target(Entity entity) => new(entity?.Id ?? 0, null);

        /// <summary>Whether both are written alike.</summary>
        public static bool operator ==(Target a, Target b) => a.Equals(b);

        /// <summary>Whether they are written differently.</summary>
        public static bool operator !=(Target a, Target b) => !a.Equals(b);

        /// <inheritdoc/>
        public bool Equals(Target other) => Id == other.Id && Name == other.Name;

        /// <inheritdoc/>
        public override bool Equals(object? obj) => obj is Target other && Equals(other);

        /// <inheritdoc/>
        public override int GetHashCode() => HashCode.Combine(Id, Name);

        /// <inheritdoc/>
        public override string ToString() => Name ?? Id.ToString(CultureInfo.InvariantCulture);
    }
}
