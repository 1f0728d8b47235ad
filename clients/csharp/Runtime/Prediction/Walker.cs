// The player's character: its moves go to the server and to the prediction alike.
#nullable enable
using System;

namespace Kerf
{
    /// <summary>
    /// Walks a character, which moves at once. The picture shows it at its predicted place, and fades the server's
    /// corrections. While the room is paused, or the client has no connection or no such character, it does nothing.
    /// </summary>
    public sealed class Walker : IDisposable
    {
        private const double LongestFrame = 0.25; // seconds that one update makes up for
        private const double Slack = 1e-6; // so that a frame of just one tick sends just one move

        private readonly MoveCommand _move = new();
        private readonly Target? _target;
        private readonly Session _session;
        private readonly Feed _feed;
        private readonly Func<double> _now;
        private PredictionCore? _core;
        private long _snapshots, _breaks;
        private double _lead; // ticks by which the moves are ahead of the game's time, from 0 to 1
        private double? _stepTime; // of the last Step, unless there has been an Update since
        private bool _jump, _asking;

        internal Walker(Target? target, Axes axes, Session session, Feed feed, Func<double> now)
        {
            (_core, _target, _session, _feed, _now) = (new PredictionCore(axes), target, session, feed, now);
            session.MoveRefused = sequence => _core?.Withdraw(sequence);
            Poll();
        }

        /// <summary>The character, or null while the client has none.</summary>
        public Body? Body { get; private set; }

        /// <summary>After all moves so far, with no smoothing. To draw it, use the body's.</summary>
        public Vec3 Position { get; private set; }

        /// <summary>Whether it stands, its velocity and its ground, after all moves so far.</summary>
        public CharacterState State { get; } = new();

        /// <summary>Moves that no snapshot has echoed yet.</summary>
        public int Pending => _core?.Pending ?? 0;

        // Moves that piled up in a pause or a drop would all be applied in one tick.
        private bool IsWalking => Body != null && _session.Status == ClientStatus.Connected && !_feed.Clock.Paused;

        /// <summary>Call it in each frame. It sends and applies a move for each tick that has passed.</summary>
        /// <param name="seconds">Of real time, since the last frame.</param>
        /// <param name="velocity">m/s over the ground. A player's is held to its limit.</param>
        /// <param name="jump">It is kept for the next move.</param>
        /// <param name="facing">The way to turn the body's forward; with zero, it doesn't turn.</param>
        public void Update(double seconds, Vec3 velocity, bool jump = false, Vec3 facing = default)
        {
            if (!(seconds >= 0)) throw new ArgumentOutOfRangeException(nameof(seconds), seconds, "Must be 0 or more");
            Check(velocity, facing);
            (_stepTime, _jump) = (null, IsWalking && (_jump || jump));
            // One that stands still has nothing to show for the rest of its tick, and can start at once.
            if (Asks(velocity, jump) && !_asking && State.Velocity == default) _lead = 0;
            _lead -= Math.Min(seconds, LongestFrame) * _feed.Clock.Rate;
            if (!IsWalking) _lead = Math.Max(_lead, 0);
            for (; _lead < -Slack; _lead++, _jump = false) Move(velocity, _jump, facing);
            Show();
        }

        /// <summary>Sends and applies just one move, for a game with a fixed step at the room's tick rate.</summary>
        public void Step(Vec3 velocity, bool jump = false, Vec3 facing = default)
        {
            Check(velocity, facing);
            if (!IsWalking) return;
            Move(velocity, jump, facing);
            _stepTime = _now();
            Show();
        }

        /// <summary>The picture shows the server's character again. Its last move still holds.</summary>
        public void Dispose()
        {
            _core?.Dispose();
            (_core, Body) = (null, null);
        }

        internal void Poll()
        {
            if (_core != null && _snapshots != _feed.Snapshots)
            {
                Body = FindCharacter();
                if (Body == null || _breaks != _feed.Breaks) _core.Forget();
                if (Body != null) _core.Reconcile(Body, _feed.Mirror, _feed.Clock);
                (_snapshots, _breaks) = (_feed.Snapshots, _feed.Breaks);
            }
            Show();
        }

        private static bool Asks(Vec3 velocity, bool jump) => jump || velocity.X != 0 || velocity.Z != 0;

        private static void Check(Vec3 velocity, Vec3 facing)
        {
            if (!double.IsFinite(velocity.Length + facing.Length))
                throw new ArgumentException($"A move's velocity and facing must be finite: {velocity}, {facing}");
        }

        private Body? FindCharacter()
        {
            Target target = _target ?? (_session.Welcome?.Character is string own ? own : default(Target));
            _feed.Mirror.Entities.TryGetValue(target.Name == null ? target.Id : Body?.Id ?? 0, out Entity? found);
            if (target.Name != null && NameOf(found) != target.Name)
            {
                found = null;
                foreach (Entity entity in _feed.Mirror.Entities.Values)
                    if (NameOf(entity) == target.Name) found = entity;
            }
            bool walks = found?.Newest.Description is BodyDescription { Motion: "kinematic", Controller: not null };
            return walks && found!.Newest.Character != null ? (Body)found : null;

            static string? NameOf(Entity? entity) => (entity?.Newest.Description as BodyDescription)?.Name;
        }

        private void Move(Vec3 velocity, bool jump, Vec3 facing)
        {
            var level = new Vec3(velocity.X, 0, velocity.Z);
            double limit = (_session.Welcome!.MaxSpeed ?? double.PositiveInfinity) * (1 - Slack);
            if (level.Length > limit) level = level.Normalized * limit;
            uint sequence = _core!.Advance(level, facing, jump);
            (_move.Target, _move.Velocity, _move.Sequence) = (Body!.Id, level, sequence);
            (_move.Facing, _move.Jump) = (facing == default ? null : facing, jump ? true : null);
            _session.SendMove(_move);
            _asking = Asks(velocity, jump);
        }

        private void Show()
        {
            if (Body == null) return;
            Position = _core!.ReadState(State) ?? Position;
            _core.ReadPose(_stepTime is double time ? (_now() - time) * _feed.Clock.Rate : 1 - _lead, Body);
            Body.Moved = true;
            _feed.World.Wake(Body);
        }
    }
}
