// What bodies, soft bodies, projectiles and joints share.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>
    /// Something in the picture. One object stands for it while it is there, and each poll brings that up to date.
    /// </summary>
    public abstract class Entity
    {
        private protected Entity(long id, Form form) => (Id, Shown, Newest) = (id, form, form);

        /// <summary>The server's.</summary>
        public long Id { get; }

        /// <summary>If it has one. Another client may have chosen it, so never show it as rich text.</summary>
        public virtual string? Name => null;

        /// <summary>A game's own, such as the object that draws it.</summary>
        public object? Tag { get; set; }

        /// <summary>Whether the last poll may have moved it.</summary>
        public bool Moved { get; internal set; }

        /// <summary>False once it has been removed. It then keeps its last pose.</summary>
        public bool IsInWorld => Slot >= 0;

        /// <summary>As of the picture's tick.</summary>
        internal Form Shown { get; set; }

        /// <summary>As of the last snapshot.</summary>
        internal Form Newest { get; set; }

        /// <summary>Its place in its list.</summary>
        internal int Slot { get; set; } = -1;

        /// <summary>Whether each poll looks at it.</summary>
        internal bool IsActive { get; set; }

        /// <summary>Whether it has been shown at its last row.</summary>
        internal bool IsSettled { get; set; }

        /// <summary>The number of the last snapshot that had it.</summary>
        internal long SeenIn { get; set; }

        internal virtual void Show(ReadOnlySpan<double> from, ReadOnlySpan<double> to, double share)
        {
        }
    }

    /// <summary>An entity from one description to the next.</summary>
    internal sealed class Form
    {
        public Form(object description) => Description = description;

        public object Description { get; }

        public Shape? Shape { get; set; }

        public MaterialMessage? Material { get; set; }

        public History? History { get; set; }

        public CharacterState? Character { get; set; }

        public VehiclePose? Vehicle { get; set; }

        public Form Copy() => (Form)MemberwiseClone();
    }
}
