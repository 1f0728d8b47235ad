// Feeds the prediction library from the mirror, and reads its answers. The library works in the server's axes.
#nullable enable
using System;
using static Kerf.PredictionLibrary;

namespace Kerf
{
    internal sealed class PredictionCore : IDisposable
    {
        private const int LongestRow = 35; // kerf_predict_character

        private static readonly string[] s_primitives = { "box", "sphere", "capsule", "cylinder" };
        private readonly PredictionLibrary _predictor = Open();
        private readonly double[] _row = new double[LongestRow];
        private readonly Axes _axes;
        private int _at;

        public PredictionCore(Axes axes) => _axes = axes;

        public int Pending => kerf_predictor_pending(_predictor);

        /// <summary>Drops the character and its moves.</summary>
        public void Forget() => kerf_predictor_begin(_predictor, null);

        public void Reconcile(Body own, Mirror mirror, ServerClock clock)
        {
            var description = (BodyDescription)own.Newest.Description;
            (Controller controller, CharacterState state) = (description.Controller!, own.Newest.Character!);
            Start().Put(own.Id).Put(description.Mass ?? 0).PutLayers(description);
            Put(controller.Radius).Put(controller.Height).Put(controller.Gravity).Put(controller.StepHeight);
            Put(controller.MaxSlope).Put(controller.JumpSpeed).Put(controller.Acceleration);
            Put(controller.AirAcceleration).Put(controller.PushForce);
            Put(clock.TickRate).Put(clock.TimeScale).Put(mirror.Tick).PutPose(own.Newest.History!.Newest);
            Put(state.Velocity).Put(state.GroundNormal).Put(state.GroundVelocity);
            Put(state.Ground ?? 0).Put(state.Grounded ? 1 : 0).Put(state.Sequence);
            kerf_predictor_begin(_predictor, _row);
            foreach (Entity entity in mirror.Entities.Values)
                if (entity.Newest.Description is BodyDescription { Sensor: not true } other)
                    Offer(other, entity.Newest, mirror.Tick);
            kerf_predictor_reconcile(_predictor);
        }

        /// <summary>Gives the move's sequence number.</summary>
        public uint Advance(Vec3 velocity, Vec3 facing, bool jump)
        {
            Start().Put(velocity).Put(facing).Put(jump ? 1 : 0);
            return kerf_predictor_advance(_predictor, _row);
        }

        public void Withdraw(uint sequence) => kerf_predictor_withdraw(_predictor, sequence);

        /// <summary>Gives its position; or null, and leaves the state alone, while there is no character.</summary>
        public Vec3? ReadState(CharacterState state)
        {
            if (kerf_predictor_state(_predictor, _row) == 0) return null;
            (state.Velocity, state.GroundNormal, state.GroundVelocity) = (VectorAt(7), VectorAt(10), VectorAt(13));
            state.Ground = _row[16] != 0 ? (long)_row[16] : null;
            (state.Grounded, state.Sequence) = (_row[17] != 0, (uint)_row[18]);
            return VectorAt(0);
        }

        public void ReadPose(double share, Body body)
        {
            if (kerf_predictor_pose(_predictor, share, _row) != 0)
                (body.Position, body.Rotation) = (VectorAt(0), _axes.Convert(Quat.At(_row, 3)));
        }

        public void Dispose() => _predictor.Dispose();

        private void Offer(BodyDescription body, Form form, long tick)
        {
            (History history, Shape shape) = (form.History!, form.Shape!);
            bool drifts = history.NewestTick == tick && form.Character == null && body.Motion != "static";
            Start().Put(body.Id).PutLayers(body).Put(body.Motion == "dynamic" ? body.Mass ?? 0 : 0);
            Put(shape.Serial).Put(shape.Radius).PutPose(history.Newest);
            Put(drifts ? history.Stride : 0).PutPose(history.Previous).Put(form.Character?.GroundVelocity ?? default);
            if (kerf_predictor_offer(_predictor, _row) != 0) Give(shape);
        }

        private void Give(Shape shape)
        {
            int primitive = Array.IndexOf(s_primitives, shape.Primitive);
            if (primitive >= 0)
            {
                shape.Size.Put(_row, 0);
                kerf_predictor_give_primitive(_predictor, primitive, _row);
                return;
            }
            (double[] vertices, int[] corners) = (new double[shape.Positions.Length], new int[shape.Triangles.Length]);
            for (int i = 0; i < vertices.Length; i += 3) _axes.Convert(Vec3.At(shape.Positions, i)).Put(vertices, i);
            for (int i = 0; i < corners.Length; i++) corners[i] = shape.Triangles[_axes.ConvertCorner(i)];
            kerf_predictor_give_mesh(_predictor, vertices, vertices.Length / 3, corners, corners.Length / 3);
        }

        private Vec3 VectorAt(int at) => _axes.Convert(Vec3.At(_row, at));

        private PredictionCore Start()
        {
            _at = 0;
            return this;
        }

        private PredictionCore Put(double value)
        {
            _row[_at++] = value;
            return this;
        }

        private PredictionCore Put(Vec3 vector)
        {
            Vec3 converted = _axes.Convert(vector);
            return Put(converted.X).Put(converted.Y).Put(converted.Z);
        }

        private PredictionCore PutPose(ReadOnlySpan<double> row)
        {
            Quat rotation = _axes.Convert(Quat.At(row, 3));
            return Put(Vec3.At(row, 0)).Put(rotation.X).Put(rotation.Y).Put(rotation.Z).Put(rotation.W);
        }

        private PredictionCore PutLayers(BodyDescription body) =>
            Put(body.Layers ?? 1).Put(body.CollidesWith ?? uint.MaxValue);
    }
}
