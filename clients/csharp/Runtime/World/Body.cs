// A rigid body in the picture.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>A rigid body.</summary>
    public sealed class Body : Entity
    {
        /// <summary>A row has a position and a rotation for the body, and then for each wheel.</summary>
        internal const int PoseWidth = 7;

        internal Body(long id, Form form) : base(id, form)
        {
        }

        /// <inheritdoc/>
        public override string? Name => Description.Name;

        /// <summary>Its motion, mass, layers, <c>data</c> and so on.</summary>
        public BodyDescription Description => (BodyDescription)Shown.Description;

        /// <summary>Its mesh.</summary>
        public Shape Shape => Shown.Shape!;

        /// <summary>For the shape's groups that have none of their own.</summary>
        public MaterialMessage Material => Shown.Material!;

        /// <summary>
        /// Of its origin, at the picture's tick; or as predicted, for the character that the client walks.
        /// </summary>
        public Vec3 Position { get; internal set; }

        /// <summary>The same for its rotation.</summary>
        public Quat Rotation { get; internal set; }

        /// <summary>As in the last snapshot, which is ahead of the picture.</summary>
        public Vec3 NewestPosition => Vec3.At(Newest.History!.Newest, 0);

        /// <summary>The same for its rotation.</summary>
        public Quat NewestRotation => Quat.At(Newest.History!.Newest, 3);

        /// <summary>Of a character, as in the last snapshot.</summary>
        public CharacterState? Character => Shown.Character;

        /// <summary>
        /// Of a body with wheels. Their poses are at the picture's tick, and the rest as in the last snapshot.
        /// </summary>
        public VehiclePose? Vehicle => Shown.Vehicle;

        /// <summary>
        /// The colour of one of its shape's groups: the cap's, or else the part's, or else its own; or null.
        /// </summary>
        public Rgba? ColorOf(MeshGroup group) =>
            Rgba.From(group.Look?["color"]) ??
                Rgba.From(group.Material != null ? group.Material.Color : Material.Color);

        internal override void Show(ReadOnlySpan<double> from, ReadOnlySpan<double> to, double share)
        {
            (Position, Rotation) = PoseBetween(from, to, share, 0);
            for (int i = 0; Vehicle != null && i < Vehicle.Wheels.Count; i++)
                (Vehicle.Wheels[i].Position, Vehicle.Wheels[i].Rotation) =
                    PoseBetween(from, to, share, PoseWidth * (i + 1));
        }

        /// <summary>
        /// One that will be gone at a tick goes on until then as it was going. So what is cut in flight meets its
        /// pieces, and doesn't hang in the air for them.
        /// </summary>
        internal void Coast(double tick, double lastSnapshot, double horizon)
        {
            History history = Newest.History!;
            if (history.NewestTick != lastSnapshot || tick <= lastSnapshot || tick - lastSnapshot > history.Stride)
                return;
            double share = 1 + (tick - lastSnapshot) / history.Stride;
            Span<double> row = stackalloc double[history.Width];
            for (int at = 0; at < row.Length; at += PoseWidth)
            {
                (Vec3 position, Quat rotation) = PoseBetween(history.Previous, history.Newest, share, at);
                position.Put(row, at);
                rotation.Put(row, at + 3);
            }
            row.CopyTo(history.Add(tick, lastSnapshot, horizon));
        }

        private static (Vec3, Quat) PoseBetween(
            ReadOnlySpan<double> from, ReadOnlySpan<double> to, double share, int at)
        {
            (Vec3 position, Quat rotation) = (Vec3.At(from, at), Quat.At(from, at + 3));
            if (share == 0) return (position, rotation);
            return (Vec3.Lerp(position, Vec3.At(to, at), share), Quat.Slerp(rotation, Quat.At(to, at + 3), share));
        }
    }
}
