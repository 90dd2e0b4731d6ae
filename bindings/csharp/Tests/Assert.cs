#nullable enable
using System;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

namespace Wayfare.Tests
{
    internal static class Assert
    {
        /// <summary>Runs each public method of these classes, and gives the number that failed.</summary>
        public static int RunAll(Action afterEach, params Type[] suites)
        {
            var tests = suites.SelectMany(suite => suite.GetMethods(BindingFlags.Public | BindingFlags.Static))
                .ToArray();
            var failed = tests.Count(test =>
            {
                try
                {
                    test.Invoke(null, null);
                    return false;
                }
                catch (TargetInvocationException failure)
                {
                    Console.WriteLine($"{test.Name}: {failure.InnerException}");
                    return true;
                }
                finally
                {
                    afterEach();
                }
            });
            Console.WriteLine($"{tests.Length - failed} of {tests.Length} tests passed");
            return failed;
        }

        public static void That(bool holds, object? seen = null, [CallerLineNumber] int line = 0)
        {
            if (!holds) throw new InvalidOperationException($"line {line} does not hold: {seen}");
        }

        public static void Near(double seen, double wanted, double within = 0.02, [CallerLineNumber] int line = 0) =>
            That(Math.Abs(seen - wanted) <= within, $"{seen} is not {wanted}", line);

        public static T Throws<T>(Action action, [CallerLineNumber] int line = 0) where T : Exception
        {
            try
            {
                action();
            }
            catch (T exception)
            {
                return exception;
            }
            throw new InvalidOperationException($"line {line} throws no {typeof(T).Name}");
        }

        /// <summary>Checks that a frame makes no garbage, once it has warmed up.</summary>
        public static void NoGarbage(Action frame, [CallerLineNumber] int line = 0)
        {
            long Made(Action action)
            {
                var before = GC.GetAllocatedBytesForCurrentThread();
                for (var i = 0; i < 100; i++) action();
                return GC.GetAllocatedBytesForCurrentThread() - before;
            }
            That(Made(() => GC.KeepAlive(new byte[line])) > 0, "this runtime does not count garbage", line);
            Made(frame);
            var bytes = Made(frame);
            That(bytes == 0, $"{bytes} bytes", line);
        }
    }
}
