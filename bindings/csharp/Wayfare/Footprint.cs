#nullable enable
using System;

namespace Wayfare
{
    /// <summary>A shape on the ground, for an obstacle or an area.</summary>
    public readonly struct Footprint
    {
        private readonly RawFootprint _raw;

        private Footprint(RawFootprint raw, float[]? corners = null) => (_raw, Corners) = (raw, corners);

        internal float[]? Corners { get; }

        /// <summary>A disc. In 3D, an upright cylinder that stands on <paramref name="center"/>.</summary>
        public static Footprint Circle<TPoint>(
            TPoint center, float radius, float height = 2) where TPoint : unmanaged =>
            new Footprint(
                new RawFootprint
                {
                    Shape = RawShape.Circle,
                    Position = Float3.Of(center),
                    Radius = radius,
                    Height = height
                });

        /// <summary>
        /// A rectangle or a box, turned by radians: from X towards Y in 2D, and from Z towards X in 3D.
        /// </summary>
        public static Footprint Box<TPoint>(TPoint center, TPoint size, float angle = 0) where TPoint : unmanaged =>
            new Footprint(
                new RawFootprint
                {
                    Shape = RawShape.Box,
                    Position = Float3.Of(center),
                    Size = Float3.Of(size),
                    Angle = angle
                });

        /// <summary>
        /// A polygon in either winding. In 3D its corners are 2D vectors of X and Z, and it rises from
        /// <paramref name="bottom"/>.
        /// </summary>
        public static Footprint Polygon<TCorner>(
            TCorner[] corners, float bottom = 0, float height = 2) where TCorner : unmanaged =>
            new Footprint(
                new RawFootprint { Shape = RawShape.Polygon, Position = new Float3 { Y = bottom }, Height = height },
                Points.Flat<TCorner>(corners, 2).ToArray());

        /// <summary>The convex outline of some points as seen from above, from the lowest to the highest.</summary>
        /// <param name="coordinates">
        /// Two or three for each point, as the map has. They are not copied, so that a moving shape makes no
        /// garbage.
        /// </param>
        public static Footprint Hull(float[] coordinates) =>
            new Footprint(new RawFootprint { Shape = RawShape.Hull }, coordinates);

        internal unsafe RawFootprint With(float* pinnedCorners)
        {
            var raw = _raw;
            (raw.Corners, raw.CoordinateCount) = ((IntPtr)pinnedCorners, (nuint)(Corners?.Length ?? 0));
            return raw;
        }
    }
}
