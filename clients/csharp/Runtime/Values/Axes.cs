// An engine's conventions, and the conversions between them and the server's. Each conversion is its own inverse.
#nullable enable
namespace Kerf
{
    /// <summary>
    /// The conventions in which a game speaks to its client. All that the client takes and gives is in them, so a
    /// game converts nothing. In each, x is right, y is up, and the same world looks the same on the screen.
    /// </summary>
    public enum Axes
    {
        /// <summary>
        /// The server's own: right-handed with -z forward, counter-clockwise front faces, and v running up.
        /// </summary>
        Server,

        /// <summary>Left-handed with +z forward, clockwise front faces, and v running up.</summary>
        Unity,

        /// <summary>Right-handed with -z forward, clockwise front faces, and v running down.</summary>
        Godot,
    }

    internal static class AxesConversions
    {
        public static bool IsLeftHanded(this Axes axes) => axes == Axes.Unity;

        /// <summary>Whether a triangle's second and third corners change places.</summary>
        public static bool IsClockwise(this Axes axes) => axes != Axes.Server;

        public static bool RunsDownTextures(this Axes axes) => axes == Axes.Godot;

        /// <summary>For a position, a direction, a velocity or a force.</summary>
        public static Vec3 Convert(this Axes axes, Vec3 v) => axes.IsLeftHanded() ? new Vec3(v.X, v.Y, 0 - v.Z) : v;

        /// <summary>
        /// For what turns about itself, as an angular velocity or a torque: a mirror also reverses its sense.
        /// </summary>
        public static Vec3 ConvertAxial(this Axes axes, Vec3 v) =>
            axes.IsLeftHanded() ? new Vec3(0 - v.X, 0 - v.Y, v.Z) : v;

        public static Quat Convert(this Axes axes, Quat q) =>
            axes.IsLeftHanded() ? new Quat(0 - q.X, 0 - q.Y, q.Z, q.W) : q;

        /// <summary>The place in the other convention's list of triangles' corners.</summary>
        public static int ConvertCorner(this Axes axes, int corner) =>
            !axes.IsClockwise() || corner % 3 == 0 ? corner : corner % 3 == 1 ? corner + 1 : corner - 1;

        /// <summary>Out of a triangle whose corners are in this convention's order, at twice its area.</summary>
        public static Vec3 FaceNormal(this Axes axes, Vec3 a, Vec3 b, Vec3 c) =>
            axes.IsClockwise() == axes.IsLeftHanded() ? Vec3.Cross(b - a, c - a) : Vec3.Cross(c - a, b - a);
    }
}
