// Runs the public static methods of one class: `Kerf.Tests axes` those of AxesTests. A second word picks among them.
using System.Reflection;

namespace Kerf.Tests;

internal static class Runner
{
    public static int Main(string[] words)
    {
        Type? suite = words.Length > 0 ? Type.GetType($"Kerf.Tests.{words[0]}Tests", false, true) : null;
        MethodInfo[] tests = (suite?.GetMethods(BindingFlags.Public | BindingFlags.Static) ?? [])
            .Where(test => words.Length < 2 || test.Name.Contains(words[1])).ToArray();
        int failed = tests.Count(test => !Passes(test));
        Console.WriteLine($"{tests.Length - failed} passed, {failed} failed");
        return failed == 0 && tests.Length > 0 ? 0 : 1;
    }

    private static bool Passes(MethodInfo test)
    {
        try
        {
            test.Invoke(null, null);
            Console.WriteLine($"ok      {test.Name}");
            return true;
        }
        catch (TargetInvocationException failure)
        {
            Console.WriteLine($"FAILED  {test.Name}\n{failure.InnerException}");
            return false;
        }
    }
}
