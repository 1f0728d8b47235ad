// Measures of a shape, for tests to compare with what geometry says.
namespace Kerf.Tests;

internal static class Geometry
{
    public static readonly Vec3 X = new(1, 0, 0), Y = new(0, 1, 0), Z = new(0, 0, 1);

    public static Vec3 ToVec3(this JsonValue list) =>
        new(list[0].Number!.Value, list[1].Number!.Value, list[2].Number!.Value);

    public static Vec3 Corner(this Shape shape, int corner) => Vec3.At(shape.Positions, 3 * shape.Triangles[corner]);

    public static Vec3 NormalAt(this Shape shape, int corner) => Vec3.At(shape.Normals, 3 * shape.Triangles[corner]);

    /// <summary>(b - a) × (c - a), for the triangle that has a corner.</summary>
    public static Vec3 Winding(this Shape shape, int corner)
    {
        int first = corner - corner % 3;
        return Vec3.Cross(shape.Corner(first + 1) - shape.Corner(first), shape.Corner(first + 2) - shape.Corner(first));
    }

    /// <summary>Below 0 if those cross products point inwards.</summary>
    public static double Volume(this Shape shape) =>
        Enumerable.Range(0, shape.Sources.Length).Sum(i => Vec3.Dot(shape.Corner(3 * i), shape.Winding(3 * i))) / 6;
}
