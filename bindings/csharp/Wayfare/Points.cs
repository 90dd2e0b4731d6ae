#nullable enable
using System;
using System.Reflection;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;

namespace Wayfare
{
    /// <summary>A point as C's structs hold it.</summary>
    [StructLayout(LayoutKind.Sequential)]
    internal unsafe struct Float3
    {
        public float X, Y, Z;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Float3 Of<TPoint>(TPoint point) where TPoint : unmanaged
        {
            var floats = (float*)&point;
            return new Float3 { X = floats[0], Y = floats[1], Z = Points.Width<TPoint>() == 3 ? floats[2] : 0 };
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public readonly TPoint As<TPoint>() where TPoint : unmanaged
        {
            _ = Points.Width<TPoint>();
            var copy = this;
            return *(TPoint*)&copy;
        }
    }

    /// <summary>Any engine's vectors as floats. A vector of three serves a 2D map with its X and Y.</summary>
    internal static unsafe class Points
    {
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static int Width<TPoint>() where TPoint : unmanaged =>
            Vector<TPoint>.IsFloats ? sizeof(TPoint) / sizeof(float) : throw NoVector(typeof(TPoint));

        public static int Fitting<TPoint>(int dimensions) where TPoint : unmanaged =>
            dimensions <= Width<TPoint>()
                ? dimensions
                : throw new ArgumentException($"{typeof(TPoint).Name} cannot hold a point in {dimensions}D.");

        /// <summary>
        /// The coordinates of points. If some must be left out, they last until the next call on this thread.
        /// </summary>
        public static ReadOnlySpan<float> Flat<TPoint>(
            ReadOnlySpan<TPoint> points, int dimensions) where TPoint : unmanaged =>
            Pack(points, dimensions, ref t_packed);

        /// <summary><see cref="Flat"/> for a call's second list.</summary>
        public static ReadOnlySpan<float> SecondFlat<TPoint>(
            ReadOnlySpan<TPoint> points, int dimensions) where TPoint : unmanaged =>
            Pack(points, dimensions, ref t_second);

        private static ReadOnlySpan<float> Pack<TPoint>(
            ReadOnlySpan<TPoint> points, int dimensions, ref float[]? packed) where TPoint : unmanaged
        {
            // Debian's Mono cannot index a read-only span.
            var floats = MemoryMarshal.Cast<TPoint, float>(
                MemoryMarshal.CreateSpan(ref MemoryMarshal.GetReference(points), points.Length));
            if (Fitting<TPoint>(dimensions) == Width<TPoint>()) return floats;
            if (packed is null || packed.Length < 2 * points.Length) packed = new float[4 * points.Length];
            for (var i = 0; i < points.Length; i++)
            {
                (packed[2 * i], packed[2 * i + 1]) = (floats[3 * i], floats[3 * i + 1]);
            }
            return packed.AsSpan(0, 2 * points.Length);
        }

        /// <summary>Moves coordinates that were written with no gaps to their places in the points.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Span<TPoint> Spread<TPoint>(Span<TPoint> points, int dimensions) where TPoint : unmanaged
        {
            fixed (TPoint* first = &MemoryMarshal.GetReference(points)) Spread(first, points.Length, dimensions);
            return points;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static void Spread<TPoint>(TPoint* points, int count, int dimensions) where TPoint : unmanaged
        {
            if (dimensions == sizeof(TPoint) / sizeof(float)) return;
            var floats = (float*)points;
            for (var i = count - 1; i >= 0; i--)
            {
                var (x, y) = (floats[2 * i], floats[2 * i + 1]);
                (floats[3 * i], floats[3 * i + 1], floats[3 * i + 2]) = (x, y, 0);
            }
        }

        [ThreadStatic] private static float[]? t_packed, t_second;

        private static ArgumentException NoVector(Type type) =>
            new ArgumentException($"{type.Name} is not a vector of two or three floats.");

        private static class Vector<TPoint> where TPoint : unmanaged
        {
            // A vector of integers has the right size too, and would be read as nonsense.
            public static readonly bool IsFloats =
                (sizeof(TPoint) == 8 || sizeof(TPoint) == 12) && HoldsFloats(typeof(TPoint));
        }

        private static bool HoldsFloats(Type type) => Array.TrueForAll(
            type.GetFields(BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic),
            field => field.FieldType == typeof(float));
    }
}
