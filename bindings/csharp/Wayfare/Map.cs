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

        /// <summary>About how much memory it holds, apart from any index.</summary>
        public long MemoryBytes => (long)Native.MapMemoryBytes(this);

        /// <summary>The state that it is in now.</summary>
        public MapVersion Version => Native.MapVersion(this);

        /// <summary>Loads the bytes of a <c>.wayfare</c> file, as whichever kind of map they hold.</summary>
        public static Map<TPoint> Load(ReadOnlySpan<byte> bytes) => Adopt(Native.MapLoad(bytes));

        /// <summary>The bytes of a <c>.wayfare</c> file, with the map's edits, ids and index.</summary>
        /// <param name="note">Text for the game's own use.</param>
        public byte[] Save(string? note = null) => Native.MapSave(this, note);

        /// <summary>The note in a <c>.wayfare</c> file. Reading it checks the whole file, as loading does.</summary>
        public static string ReadNote(ReadOnlySpan<byte> bytes)
        {
            var buffer = new byte[1024];
            return Native.Text(Native.SavedNote(bytes, ref buffer));
        }

        /// <summary>A snapshot, which other threads can read while this map is edited. Ids hold for both.</summary>
        public Map<TPoint> Clone() => Adopt(Native.MapClone(this));

        /// <summary>The cheapest path, or a partial one to the reachable place nearest to the goal.</summary>
        public Path<TPoint> FindPath(TPoint from, TPoint to, Query? query = null) =>
            FindPath(from, to, new Path<TPoint>(), query);

        /// <summary>Finds a path into one that is reused, which makes no garbage, and returns that.</summary>
        public Path<TPoint> FindPath(TPoint from, TPoint to, Path<TPoint> path, Query? query = null) =>
            path.Find(this, from, to, query);

        /// <summary>
        /// Finds a path from each start to its goal on all cores, each into its own one of <paramref name="paths"/>.
        /// One that fails is left empty with a <see cref="Path{TPoint}.Result"/>, and holds up no other.
        /// </summary>
        public void FindPaths(
            ReadOnlySpan<TPoint> starts, ReadOnlySpan<TPoint> goals, Span<Path<TPoint>> paths, Query? query = null)
        {
            var (handles, outcomes) = (Scratch<IntPtr>.Of(paths.Length), Scratch<RawPathOutcome>.Of(paths.Length));
            for (var i = 0; i < paths.Length; i++) handles[i] = Of(paths[i].Begin(this, query?.Sight));
            Native.MapFindPaths(
                this, Points.Flat(starts, Dimensions), Points.SecondFlat(goals, Dimensions), query,
                handles.AsSpan(0, paths.Length), ref outcomes);
            for (var i = 0; i < paths.Length; i++) paths[i].End(outcomes[i].Info, outcomes[i].Result);
        }

        /// <summary>Finds the path to whichever goal is cheapest to reach.</summary>
        public Path<TPoint> FindNearest(
            TPoint from, ReadOnlySpan<TPoint> goals, Path<TPoint> path, Query? query = null) =>
            path.Begin(this, query?.Sight)
                .End(Native.MapFindNearest(this, from, Points.Flat(goals, Dimensions), query, path));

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
                this, Points.Flat(starts, Dimensions), Points.SecondFlat(goals, Dimensions), query, ref table);
            return table;
        }

        /// <summary>
        /// Whether there is a way between two points. On a grid only walls count, for a unit of one cell.
        /// </summary>
        public bool IsReachable(TPoint from, TPoint to, Query? query = null) =>
            Native.MapIsReachable(this, from, to, query);

        /// <summary>How many of its parts have no way between them.</summary>
        public int CountIslands(Query? query = null) => Native.MapIslandCount(this, query);

        /// <summary>
        /// The changes since a version, oldest first; if that is too old, one that opens and closes everywhere. The
        /// span lasts until the next call on this thread.
        /// </summary>
        public Span<MapChange> GetChangesSince(MapVersion version) =>
            Native.MapChangesSince(this, version, ref Scratch<MapChange>.Of(16));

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
