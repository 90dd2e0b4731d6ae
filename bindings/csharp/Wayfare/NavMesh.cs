#nullable enable
using System;
using System.Collections.Generic;

namespace Wayfare
{
    /// <summary>Walkable polygons in 2D or 3D, for one or more sizes of agent.</summary>
    public sealed class NavMesh<TPoint> : Ground<TPoint> where TPoint : unmanaged
    {
        internal NavMesh(IntPtr created, int dimensions) : base(created, dimensions) { }

        /// <summary>A 2D navmesh of a level's outlines. The radii become its sizes of agent, in order.</summary>
        public static NavMesh<TPoint> FromOutlines(Outlines<TPoint> level, params float[] radii) =>
            Of(Native.NavmeshFromOutlines(
                level.Shapes.ToArray(), Points.Flat<TPoint>(level.Corners.ToArray(), 2), radii));

        /// <summary>A 2D navmesh of a grid's open cells, where the grid is placed and with its costs.</summary>
        public static NavMesh<TPoint> FromGrid(Grid<TPoint> grid, params float[] radii) =>
            Of(Native.NavmeshFromGrid(grid, radii));

        /// <summary>
        /// A navmesh of convex polygons that are already clear of the walls, in as many dimensions as the points
        /// have.
        /// </summary>
        public static NavMesh<TPoint> FromPolygons(
            ReadOnlySpan<TPoint> vertices, ReadOnlySpan<Polygon> polygons, ReadOnlySpan<int> indices) =>
            Of(Native.NavmeshFromPolygons(
                Points.Width<TPoint>(), Points.Flat(vertices, Points.Width<TPoint>()), polygons,
                Level.Unsigned(indices)));

        /// <summary>A navmesh with no ground yet, in as many dimensions as its points have.</summary>
        public static NavMesh<TPoint> Empty(params Body[] bodies) => Empty(Points.Width<TPoint>(), bodies);

        /// <summary>A navmesh in 2 or 3 dimensions with no ground yet, for tiles that suit these bodies.</summary>
        public static NavMesh<TPoint> Empty(int dimensions, params Body[] bodies) =>
            Of(Native.NavmeshCreate(dimensions, Array.ConvertAll(bodies, body => body.Raw)));

        /// <summary>The index of the narrowest size of agent that is at least this wide, if there is one.</summary>
        public int? SizeFor(float radius) =>
            Native.NavmeshSizeFor(this, radius) is >= 0 and var size ? size : (int?)null;

        /// <summary>The point of the navmesh that a position belongs to, however far away.</summary>
        public Hit<TPoint> Nearest(TPoint position, Query? query = null) =>
            Native.NavmeshNearest(this, position, query);

        /// <summary>The nearest point, if it is within the query's snap distance.</summary>
        public Hit<TPoint> Locate(TPoint position, Query? query = null) => Native.NavmeshLocate(this, position, query);

        /// <summary>In 3D, the height of the floor straight under a position or, failing that, over it.</summary>
        public float? HeightAt(TPoint position, Query? query = null) =>
            Native.NavmeshHeightAt(this, position, query) is var height && float.IsNaN(height) ? (float?)null : height;

        /// <summary>The first wall on the way straight towards <paramref name="to"/>, along this floor.</summary>
        public Hit<TPoint> Raycast(TPoint from, TPoint to, Query? query = null) =>
            Native.NavmeshRaycast(this, from, to, query);

        /// <summary>Where a move ends that slides along walls.</summary>
        public TPoint Slide(TPoint from, TPoint to, Query? query = null) =>
            Native.NavmeshSlide(this, from, to, query).Position;

        /// <summary>The nearest edge of the navmesh on this floor. The level's wall is a radius further.</summary>
        public Hit<TPoint> NearestWall(TPoint from, float reach, Query? query = null) =>
            Native.NavmeshNearestWall(this, from, reach, query);

        /// <summary>A point anywhere, evenly by area, and the same for the same seed.</summary>
        public Hit<TPoint> RandomPoint(ulong seed, Query? query = null) =>
            Native.NavmeshRandomPoint<TPoint>(this, seed, query);

        /// <summary>A point in a circle, which can be walked to from its centre without leaving it.</summary>
        public TPoint RandomPointNear(TPoint center, float radius, ulong seed, Query? query = null) =>
            Native.NavmeshRandomPointNear(this, center, radius, seed, query).Position;

        /// <summary>Triangles that cover the navmesh and follow its heights.</summary>
        public Triangle<TPoint>[] GetTriangles(Query? query = null) => Native.NavmeshTriangles<TPoint>(this, query);

        /// <summary>Adds a link. Its ends snap to the navmesh as a goal does.</summary>
        public LinkId AddLink(Link<TPoint> link) => Native.NavmeshAddLink(this, link);

        /// <summary>Gives a link other ends or rules.</summary>
        public void SetLink(LinkId link, Link<TPoint> changed) => Native.NavmeshSetLink(this, link, changed);

        /// <summary>Switches a link on or off.</summary>
        public void EnableLink(LinkId link, bool enabled) => Native.MapEnableLink(this, link, enabled);

        /// <summary>Removes a link.</summary>
        public void RemoveLink(LinkId link) => Native.MapRemoveLink(this, link);

        /// <summary>Every link but baked drops and jumps.</summary>
        public LinkId[] GetLinks() => Native.MapLinks(this);

        /// <summary>The tiles that it holds.</summary>
        public TileKey[] GetTiles() => Native.NavmeshTiles(this);

        /// <summary>
        /// Gives a tile its ground for one size of agent: convex polygons that are already clear of the walls, and do
        /// not overlap.
        /// </summary>
        public void SetTile(
            TileKey tile, ReadOnlySpan<TPoint> vertices, ReadOnlySpan<Polygon> polygons, ReadOnlySpan<int> indices,
            int size = 0) =>
            Native.NavmeshSetTile(
                this, tile, size, Points.Flat(vertices, Dimensions), polygons, Level.Unsigned(indices));

        /// <summary>The bytes of one tile, without obstacles or areas, to stream in later.</summary>
        public byte[] SaveTile(TileKey tile) => Native.NavmeshSaveTile(this, tile);

        /// <summary>Streams a saved tile in, replacing any in its place.</summary>
        public void LoadTile(ReadOnlySpan<byte> bytes) => Native.NavmeshLoadTile(this, bytes);

        /// <summary>Streams a tile out, if it is there.</summary>
        public void RemoveTile(TileKey tile) => Native.NavmeshRemoveTile(this, tile);

        internal static NavMesh<TPoint> Of(IntPtr created) => (NavMesh<TPoint>)Adopt(created);
    }

    /// <summary>A 2D level. Its polygons may have either winding, be concave, overlap and cross themselves.</summary>
    public sealed class Outlines<TPoint> where TPoint : unmanaged
    {
        internal List<RawOutline> Shapes { get; } = new List<RawOutline>();
        internal List<TPoint> Corners { get; } = new List<TPoint>();

        /// <summary>Adds ground.</summary>
        public Outlines<TPoint> Walkable(params TPoint[] corners) => Add(RawRole.Walkable, 0, corners);

        /// <summary>Takes a shape out of the ground. One with no area is a thin wall.</summary>
        public Outlines<TPoint> Obstacle(params TPoint[] corners) => Add(RawRole.Obstacle, 0, corners);

        /// <summary>Adds a patch of terrain. Where areas overlap, the later one counts.</summary>
        public Outlines<TPoint> Area(byte kind, params TPoint[] corners) => Add(RawRole.Area, kind, corners);

        private Outlines<TPoint> Add(RawRole role, byte kind, TPoint[] corners)
        {
            Shapes.Add(new RawOutline { Role = role, Kind = kind, CornerCount = (uint)corners.Length });
            Corners.AddRange(corners);
            return this;
        }
    }
}
