#nullable enable
using System;

namespace Wayfare
{
    /// <summary>
    /// A grid, a navmesh or a waypoint graph. Any number of threads may ask it questions at once,
    /// but an edit needs it alone.
    /// </summary>
    /// <typeparam name="TPoint">Your engine's vector of two or three floats. In 3D, Y is up.</typeparam>
    public abstract class Map<TPoint> : NativeObject where TPoint : unmanaged
    {
        private protected Map(IntPtr created, int dimensions) : base(created) => Dimensions = dimensions;

        /// <summary>2 or 3.</summary>
        public int Dimensions { get; }

        /// <summary>The state of its index.</summary>
        public IndexInfo Index => Native.MapIndexInfo(this);

        /// <summary>Loads the bytes of a <c>.wayfare</c> file, as whichever kind of map they hold.</summary>
        public static Map<TPoint> Load(ReadOnlySpan<byte> bytes) => Adopt(Native.MapLoad(bytes));

        /// <summary>The bytes of a <c>.wayfare</c> file, with the map's edits, ids and index.</summary>
        public byte[] Save() => Native.MapSave(this);

        /// <summary>A snapshot, which other threads can read while this map is edited. Ids hold for both.</summary>
        public Map<TPoint> Clone() => Adopt(Native.MapClone(this));

        /// <summary>The cheapest path, or a partial one to the reachable place nearest to the goal.</summary>
        public Path<TPoint> FindPath(TPoint from, TPoint to, Query? query = null) =>
            FindPath(from, to, new Path<TPoint>(), query);

        /// <summary>Finds a path into one that is reused, which makes no garbage, and returns that.</summary>
        public Path<TPoint> FindPath(TPoint from, TPoint to, Path<TPoint> path, Query? query = null) =>
            path.Begin(this).End(Native.MapFindPath(this, from, to, query, path));

        /// <summary>Finds the path to whichever goal is cheapest to reach, on a grid or a graph.</summary>
        public Path<TPoint> FindNearest(
            TPoint from, ReadOnlySpan<TPoint> goals, Path<TPoint> path, Query? query = null) =>
            path.Begin(this).End(Native.MapFindNearest(this, from, Points.Flat(goals, Dimensions), query, path));

        /// <summary>
        /// The cost of the cheapest path, or infinity. <paramref name="scratch"/> lends its memory, and is emptied.
        /// </summary>
        public double Distance(TPoint from, TPoint to, Path<TPoint> scratch, Query? query = null) =>
            Native.MapDistance(this, from, to, query, scratch.Begin(this));

        /// <summary>The cost from each start to each goal, in a row for each start, found on all cores.</summary>
        public double[] Distances(ReadOnlySpan<TPoint> starts, ReadOnlySpan<TPoint> goals, Query? query = null)
        {
            var table = new double[checked(starts.Length * goals.Length)];
            Native.MapDistances(
                this, Points.Flat(starts, Dimensions).ToArray(), Points.Flat(goals, Dimensions), query, ref table);
            return table;
        }

        /// <summary>Prices a kind of terrain or link, from 0.001 to 1,000,000. Every kind starts at 1.</summary>
        public void SetCost(byte kind, float cost) => Native.MapSetCost(this, kind, cost);

        /// <summary>What a kind costs, unless a filter prices it.</summary>
        public float GetCost(byte kind) => Native.MapCost(this, kind);

        /// <summary>Rebuilds what speeds searches up, after many edits. Paths are the cheapest either way.</summary>
        public void Refresh() => Native.MapRefresh(this);

        /// <summary>Builds and sets an index, after which queries and agents are faster.</summary>
        public void Precompute() => Native.MapPrecompute(this);

        /// <summary>
        /// Builds an index without changing the map. With 0 for <paramref name="maxBytes"/>, it is of a usual size.
        /// </summary>
        public MapIndex BuildIndex(ulong maxBytes = 0, Progress? progress = null) =>
            new MapIndex(Native.MapBuildIndex(this, maxBytes, progress));

        /// <summary>Sets an index that was built for this map or a clone, or takes it away for null.</summary>
        public void SetIndex(MapIndex? index) => Native.MapSetIndex(this, index);

        /// <summary>The lines that draw the map.</summary>
        public Line<TPoint>[] GetLines(Query? query = null) => Native.MapLines<TPoint>(this, query);

        internal static unsafe Map<TPoint> Adopt(IntPtr created)
        {
            RawMapInfo info;
            _ = Native.wf_map_info(created, &info);
            var dimensions = (int)info.Dimensions;
            try
            {
                Points.Fitting<TPoint>(dimensions);
            }
            catch (ArgumentException)
            {
                _ = Native.wf_destroy(created);
                throw;
            }
            return info.MapType switch
            {
                RawMapType.Grid => new Grid<TPoint>(created),
                RawMapType.Navmesh => new NavMesh<TPoint>(created, dimensions),
                _ => new Graph<TPoint>(created, dimensions),
            };
        }
    }

    /// <summary>What has been precomputed for one map.</summary>
    public sealed class MapIndex : NativeObject
    {
        internal MapIndex(IntPtr created) : base(created) { }
    }
}
