// A joint in the picture.
#nullable enable
namespace Kerf
{
    /// <summary>A joint other than a grab, for drawing ropes and springs.</summary>
    public sealed class BodyJoint : Entity
    {
        private readonly EntityList<Body> _bodies;

        internal BodyJoint(long id, Form form, EntityList<Body> bodies) : base(id, form) => _bodies = bodies;

        /// <inheritdoc/>
        public override string? Name => Description.Name;

        /// <summary>Its type, its bodies, and its ends in their frames.</summary>
        public JointDescription Description => (JointDescription)Shown.Description;

        /// <summary>Its first end, in the world; or null if the picture lacks that body.</summary>
        public Vec3? AnchorA => Description.A is long id ? OnBody(id, Description.AnchorA) : Description.AnchorA;

        /// <summary>The same for its second.</summary>
        public Vec3? AnchorB => OnBody(Description.B, Description.AnchorB);

        private Vec3? OnBody(long id, Vec3 local) =>
            _bodies.Find(id) is Body body ? body.Position + body.Rotation * local : null;
    }
}
