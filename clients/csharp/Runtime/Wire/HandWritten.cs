// The parts of the generated messages that no table can give: members whose mirror image depends on their neighbours.
#nullable enable
using System;
using System.Linq;

namespace Kerf
{
    public sealed partial class JointDef
    {
        // So an angle, a limit and a motor turn about the axis as the engine's own rotations do.
        private void WriteAxis(MessageWriter w)
        {
            if (Type is JointType.Ball or JointType.Hinge or JointType.Wheel)
                w.Key("axis").WriteAxial(Axis ?? new Vec3(1, 0, 0));
            else if (Axis is Vec3 axis) w.Key("axis").Write(axis);
        }

        private void WriteSteer(MessageWriter w)
        {
            if (Steer is double angle) w.Key("steer").WriteAngle(angle);
        }
    }

    public sealed partial class SetCommand
    {
        private void WriteSteer(MessageWriter w)
        {
            if (Steer is double angle) w.Key("steer").WriteAngle(angle);
        }
    }

    // Its rows follow each other along the engine's +z.
    public sealed partial class HeightfieldShape
    {
        private void WriteHeights(MessageWriter w)
        {
            if (Heights != null)
                w.Key("heights").WriteGrid(w.Axes.IsLeftHanded() ? Enumerable.Reverse(Heights).ToArray() : Heights);
        }

        private void WriteHoles(MessageWriter w)
        {
            if (Holes != null)
                w.Key("holes").WriteGrid(w.Axes.IsLeftHanded() ? Array.ConvertAll(Holes, Mirror) : Holes);

            double[] Mirror(double[] cell) =>
                cell?.Length == 2 && Heights != null ? new[] { Heights.Length - 2 - cell[0], cell[1] } : cell!;
        }
    }

    public sealed partial class SceneDef
    {
        /// <summary>Stands for a scene file's text, which is in the server's axes whatever the client's are.</summary>
        /// <exception cref="FormatException">If it is not JSON.</exception>
        public static SceneDef FromJson(string text) => new() { _verbatim = JsonValue.Parse(text) };
    }
}
