// Assertions. Each says what it was given, as that was written.
using Written = System.Runtime.CompilerServices.CallerArgumentExpressionAttribute;

namespace Kerf.Tests;

internal static class Check
{
    public static string Setting(string name) =>
        Environment.GetEnvironmentVariable(name) ?? throw new InvalidOperationException($"ctest sets {name}");

    public static void True(bool holds, [Written(nameof(holds))] string what = "")
    {
        if (!holds) throw new InvalidOperationException($"Not so: {what}");
    }

    public static void Equal<T>(T actual, T expected, [Written(nameof(actual))] string what = "") =>
        True(Equals(actual, expected), $"{what} is {expected}, since it is {actual}");

    public static void Near(double actual, double expected, double within,
        [Written(nameof(actual))] string what = "") =>
        True(Math.Abs(actual - expected) <= within, $"{what} is {expected} ± {within}, since it is {actual}");

    public static void Near(Vec3 actual, Vec3 expected, double within, [Written(nameof(actual))] string what = "") =>
        True((actual - expected).Length <= within, $"{what} is {expected} ± {within}, since it is {actual}");

    public static void Near(Quat actual, Quat expected, double degrees, [Written(nameof(actual))] string what = "") =>
        True(double.RadiansToDegrees((actual * expected.Inverse).Turn.Length) <= degrees,
            $"{what} is {expected} ± {degrees}°, since it is {actual}");

    public static T Throws<T>(Action action, [Written(nameof(action))] string what = "") where T : Exception
    {
        try
        {
            action();
        }
        catch (T expected)
        {
            return expected;
        }
        throw new InvalidOperationException($"No {typeof(T).Name} from {what}");
    }
}
