#nullable enable
using System;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Wayfare
{
    /// <summary>
    /// Shapes in 3D, with Y up, to bake a navmesh from. The surface of each is a kind of terrain, or
    /// <see cref="Constants.NotWalkable"/>.
    /// </summary>
    public sealed class Level : NativeObject
    {
        /// <summary>A level with nothing in it.</summary>
        public Level() : base(Native.LevelCreate()) { }

        /// <summary>
        /// Adds triangles. One is a floor if Cross(b - a, c - a) points up, in a world of either hand.
        /// </summary>
        public void AddMesh<TPoint>(
            ReadOnlySpan<TPoint> vertices, ReadOnlySpan<int> indices, Matrix4x4? transform = null, int surface = 0)
            where TPoint : unmanaged =>
            Native.LevelAddMesh(
                this, Points.Flat(vertices, 3), Unsigned(indices), transform ?? Matrix4x4.Identity, surface);

        /// <summary>Adds triangles with a surface for each, as by its material.</summary>
        public void AddMixedMesh<TPoint>(
            ReadOnlySpan<TPoint> vertices, ReadOnlySpan<int> indices, ReadOnlySpan<int> surfaces,
            Matrix4x4? transform = null) where TPoint : unmanaged =>
            Native.LevelAddMixedMesh(
                this, Points.Flat(vertices, 3), Unsigned(indices), transform ?? Matrix4x4.Identity, surfaces);

        /// <summary>Adds terrain from the origin. A row of heights runs along X, and rows follow along Z.</summary>
        public void AddHeightfield(
            ReadOnlySpan<float> heights, int columns, float spacing, Matrix4x4? transform = null, int surface = 0) =>
            Native.LevelAddHeightfield(this, heights, columns, spacing, transform ?? Matrix4x4.Identity, surface);

        /// <summary>Adds a solid box round the origin, of this whole width, height and depth.</summary>
        public void AddBox<TPoint>(TPoint size, Matrix4x4? transform = null, int surface = 0) where TPoint : unmanaged
        {
            Points.Fitting<TPoint>(3);
            Native.LevelAddBox(this, size, transform ?? Matrix4x4.Identity, surface);
        }

        /// <summary>
        /// Adds a solid upright capsule round the origin. At a height of twice the radius it is a ball.
        /// </summary>
        public void AddCapsule(float radius, float height, Matrix4x4? transform = null, int surface = 0) =>
            Native.LevelAddCapsule(this, radius, height, transform ?? Matrix4x4.Identity, surface);

        /// <summary>Adds the solid convex hull of up to 4,096 points.</summary>
        public void AddHull<TPoint>(
            ReadOnlySpan<TPoint> points, Matrix4x4? transform = null, int surface = 0) where TPoint : unmanaged =>
            Native.LevelAddHull(this, Points.Flat(points, 3), transform ?? Matrix4x4.Identity, surface);

        /// <summary>Gives a kind to the floors within an outline, whose corners are 2D vectors of X and Z.</summary>
        public void AddVolume<TCorner>(
            ReadOnlySpan<TCorner> corners, float bottom, float top, byte kind) where TCorner : unmanaged =>
            Native.LevelAddVolume(this, Points.Flat(corners, 2), bottom, top, kind);

        /// <summary>Bakes a navmesh for one body. If nothing is walkable, it throws with the likely cause.</summary>
        public NavMesh<TPoint> Bake<TPoint>(Body? body = null) where TPoint : unmanaged =>
            NavMesh<TPoint>.Of(Native.LevelBake(this, body));

        // A negative index becomes one that is far too high, and is refused as that.
        internal static ReadOnlySpan<uint> Unsigned(ReadOnlySpan<int> indices) =>
            MemoryMarshal.Cast<int, uint>(indices);
    }
}
