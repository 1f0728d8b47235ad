// The state of one entity in a packed stream, in the server's axes.
#nullable enable
using System;

namespace Kerf
{
    internal abstract class Track
    {
        protected Track(TrackLayout layout) => Layout = layout;

        public TrackLayout Layout { get; }

        public long Id { get; set; }

        public abstract void ReadWhole(BitReader bits, ref Steps near);

        public abstract void Step(BitReader bits);

        public abstract void Rest();
    }

    internal sealed class BodyTrack : Track
    {
        private const int CharacterDetails = 12, VehicleDetails = 4, WheelDetails = 5;

        private readonly (PackedPoint Point, PackedRotation Rotation)[] _poses;
        private readonly long[] _details;

        public BodyTrack(TrackLayout layout) : base(layout)
        {
            _poses = new (PackedPoint, PackedRotation)[1 + layout.Count];
            int details = FirstOfVehicle + (IsVehicle ? VehicleDetails : 0) + WheelDetails * WheelCount;
            _details = details > 0 ? new long[details] : Array.Empty<long>();
        }

        public bool IsCharacter => Layout.IsCharacter;

        public bool IsVehicle => Layout.IsVehicle;

        public int WheelCount => _poses.Length - 1;

        private int FirstOfVehicle => IsCharacter ? CharacterDetails : 0;

        /// <summary>Of the body at 0, and then of each wheel.</summary>
        public Vec3 Position(int index) => _poses[index].Point.At.Over(PackedPoint.StepsInMetre);

        public Quat Rotation(int index) => _poses[index].Rotation.Value;

        public override void ReadWhole(BitReader bits, ref Steps near)
        {
            for (int i = 0; i < _poses.Length; i++)
            {
                _poses[i].Point.ReadWhole(bits, near);
                near = _poses[0].Point.At;
                _poses[i].Rotation.ReadWhole(bits);
            }
            _details.AsSpan().Clear();
            AddDetails(bits);
        }

        public override void Step(BitReader bits)
        {
            for (int i = 0; i < _poses.Length; i++)
            {
                _poses[i].Point.Step(bits);
                _poses[i].Rotation.Step(bits);
            }
            if (_details.Length > 0 && bits.Flag()) AddDetails(bits);
        }

        public override void Rest()
        {
            for (int i = 0; i < _poses.Length; i++)
            {
                _poses[i].Point.Rest();
                _poses[i].Rotation.Rest();
            }
        }

        public void Fill(CharacterState state, Axes axes)
        {
            state.Sequence = unchecked((uint)_details[0]);
            state.Grounded = _details[1] != 0;
            state.Ground = IdAt(2);
            state.Velocity = axes.Convert(VectorAt(3));
            state.GroundNormal = axes.Convert(VectorAt(6));
            state.GroundVelocity = axes.Convert(VectorAt(9));
        }

        /// <summary>All but the wheels' poses.</summary>
        public void Fill(VehiclePose vehicle)
        {
            int at = FirstOfVehicle;
            vehicle.Speed = _details[at++] / 1000.0;
            vehicle.EngineSpeed = _details[at++] / 4.0;
            vehicle.Gear = unchecked((int)_details[at++]);
            vehicle.SteerAngle = _details[at++] / 1000.0;
            for (int i = 0; i < WheelCount; i++)
            {
                WheelPose wheel = vehicle.Wheels[i];
                wheel.Index = unchecked((int)_details[at++]);
                wheel.Radius = _details[at++] / 1000.0;
                wheel.Ground = IdAt(at++);
                wheel.Slip = _details[at++] / 100.0;
                wheel.SlipAngle = _details[at++] / 100.0;
            }
        }

        private long? IdAt(int at) => _details[at] != 0 ? _details[at] : null;

        private Vec3 VectorAt(int at) => new Steps(_details[at], _details[at + 1], _details[at + 2]).Over(1000);

        private void AddDetails(BitReader bits)
        {
            for (int i = 0; i < _details.Length; i++)
                _details[i] = BitReader.Bounded(_details[i] + bits.Signed(0), BitReader.MaxNumber);
        }
    }

    internal sealed class SoftTrack : Track
    {
        private const int FirstLevel = 32;

        private readonly (Steps At, Steps Pace)[] _particles;
        private bool _resting;

        public SoftTrack(TrackLayout layout) : base(layout) => _particles = new (Steps, Steps)[layout.Count];

        public int Count => _particles.Length;

        public Vec3 Position(int index) => _particles[index].At.Over(PackedPoint.StepsInMetre);

        public override void ReadWhole(BitReader bits, ref Steps near)
        {
            int first = FirstLevel, second = FirstLevel;
            Steps at = near, pace = default;
            _resting = false;
            for (int i = 0; i < _particles.Length; i++)
            {
                at = (at + bits.Adaptive(ref first)).Within(BitReader.MaxSteps);
                pace = (pace + bits.Adaptive(ref second)).Within(BitReader.MaxNumber);
                _particles[i] = (at, pace);
            }
        }

        public override void Step(BitReader bits)
        {
            bool chained = bits.Flag();
            int level = FirstLevel;
            Steps last = default;
            _resting = false;
            foreach (ref (Steps At, Steps Pace) particle in _particles.AsSpan())
            {
                Steps change = last + bits.Adaptive(ref level);
                if (chained) last = change;
                particle.Pace += change;
                particle.At = (particle.At + particle.Pace).Within(BitReader.MaxSteps);
            }
        }

        public override void Rest()
        {
            for (int i = 0; i < _particles.Length && !_resting; i++) _particles[i].Pace = default;
            _resting = true;
        }
    }

    internal sealed class ProjectileTrack : Track
    {
        private const double StepsInSpeed = 32;

        private PackedPoint _position, _velocity;

        public ProjectileTrack(TrackLayout layout) : base(layout)
        {
        }

        public Vec3 Position => _position.At.Over(PackedPoint.StepsInMetre);

        public Vec3 Velocity => _velocity.At.Over(StepsInSpeed);

        public override void ReadWhole(BitReader bits, ref Steps near)
        {
            _position.ReadWhole(bits, near);
            near = _position.At;
            _velocity.ReadWhole(bits, default);
        }

        public override void Step(BitReader bits)
        {
            _position.Step(bits);
            _velocity.Step(bits);
        }

        public override void Rest()
        {
            _position.Rest();
            _velocity.Rest();
        }
    }
}
