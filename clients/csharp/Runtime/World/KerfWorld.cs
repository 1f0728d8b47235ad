// The picture: the world at a tick between two snapshots. What snapshots change waits in a queue until that tick.
#nullable enable
using System;
using System.Collections.Generic;

namespace Kerf
{
    /// <summary>
    /// What to draw. It trails the server a little, so that it can move smoothly between snapshots. It changes only in
    /// <see cref="KerfClient.Poll"/>, which then raises its events.
    /// </summary>
    public sealed class KerfWorld
    {
        private readonly Queue<(double Due, Entity Entity, Form? Form)> _changes = new();
        private readonly List<Entity> _active = new();
        private readonly HashSet<Shape> _unused = new();
        private readonly Notices _notices;

        internal KerfWorld(Notices notices) => _notices = notices;

        /// <summary>An entity has come into the picture.</summary>
        public event Action<Entity>? Added;

        /// <summary>An entity's description has changed, and perhaps its shape, as after a wound or a tear.</summary>
        public event Action<Entity>? Changed;

        /// <summary>An entity is gone, or is out of the client's interest.</summary>
        public event Action<Entity>? Removed;

        /// <summary>No body has this shape now, so free what is in its tag. A later body may have it again.</summary>
        public event Action<Shape>? ShapeReleased;

        /// <summary>Time has jumped, as after a seek: clear trails and effects.</summary>
        public event Action? Jumped;

        /// <summary>The tick that is shown, with its fraction.</summary>
        public double Tick { get; private set; }

        /// <summary>That tick as the <c>SeenTick</c> of a cut or a shot.</summary>
        public long SeenTick => (long)Math.Round(Tick);

        /// <summary>Simulated seconds at that tick, which slow motion slows and a pause stops.</summary>
        public double Time { get; private set; }

        /// <summary>Static ones too.</summary>
        public EntityList<Body> Bodies { get; } = new();

        /// <summary>Cloth, ropes, balloons, solids and frames.</summary>
        public EntityList<SoftBody> SoftBodies { get; } = new();

        /// <summary>Those in flight.</summary>
        public EntityList<Projectile> Projectiles { get; } = new();

        /// <summary>Those that hold a body which the client has.</summary>
        public EntityList<BodyJoint> Joints { get; } = new();

        /// <summary>Simulated seconds at each snapshot.</summary>
        internal History Times { get; } = new(1, true);

        /// <summary>At that tick, the entity takes the form; or with none, it leaves.</summary>
        internal void Schedule(double due, Entity entity, Form? form) => _changes.Enqueue((due, entity, form));

        /// <summary>Has the next polls move it.</summary>
        internal void Wake(Entity entity)
        {
            entity.IsSettled = false;
            if (entity.IsActive || !entity.IsInWorld) return;
            entity.IsActive = true;
            _active.Add(entity);
        }

        /// <summary>Makes all that waits happen, since its ticks have lost their meaning.</summary>
        internal void Jump()
        {
            ApplyChanges(double.PositiveInfinity);
            _notices.Post(Jumped);
        }

        internal void Show(double tick)
        {
            Tick = tick;
            ApplyChanges(tick);
            double share = Times.Around(tick, out ReadOnlySpan<double> from, out ReadOnlySpan<double> to);
            Time = from[0] + (to[0] - from[0]) * share;
            int kept = 0;
            for (int i = 0; i < _active.Count; i++)
            {
                Entity entity = _active[i];
                entity.IsActive = entity.Moved = entity.IsInWorld && !entity.IsSettled;
                if (!entity.IsActive) continue;
                Move(entity, tick);
                _active[kept++] = entity;
            }
            _active.RemoveRange(kept, _active.Count - kept);
            foreach (Shape shape in _unused) _notices.Post(ShapeReleased, shape);
            _unused.Clear();
        }

        private static void Move(Entity entity, double tick)
        {
            History? history = entity.Shown.History;
            entity.IsSettled = history == null || history.NewestTick <= tick;
            if (history == null) return;
            double share = history.Around(tick, out ReadOnlySpan<double> from, out ReadOnlySpan<double> to);
            entity.Show(from, to, share);
        }

        private void ApplyChanges(double tick)
        {
            while (_changes.Count > 0 && _changes.Peek().Due <= tick)
            {
                (_, Entity entity, Form? form) = _changes.Dequeue();
                bool was = entity.IsInWorld;
                if (form?.Shape != null && form.Shape.Users++ == 0) _unused.Remove(form.Shape);
                if (was && entity.Shown.Shape is Shape old && --old.Users == 0) _unused.Add(old);
                if (was != (form != null)) SetPresent(entity, !was);
                entity.Shown = form ?? entity.Shown;
                Move(entity, tick);
                Wake(entity);
                _notices.Post(form == null ? Removed : was ? Changed : Added, entity);
            }
        }

        private void SetPresent(Entity entity, bool present)
        {
            if (entity is Body body) Bodies.Set(body, present);
            else if (entity is SoftBody soft) SoftBodies.Set(soft, present);
            else if (entity is Projectile projectile) Projectiles.Set(projectile, present);
            else Joints.Set((BodyJoint)entity, present);
        }
    }
}
