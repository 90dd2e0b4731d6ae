#nullable enable
using System;
using System.Runtime.CompilerServices;

namespace Wayfare
{
    /// <summary>
    /// A path on any kind of map, and the memory to search for it. Reuse it, on one thread at a
    /// time: its spans last until its next search.
    /// </summary>
    public sealed unsafe class Path<TPoint> : NativeObject where TPoint : unmanaged
    {
        private readonly Query _plain = new Query();
        private Map<TPoint>? _map;

        // A search on a graph may ask it again when it is resumed.
        private Sight? _sight;
        private RawPathInfo _info = new RawPathInfo { Status = PathStatus.OutOfBudget };
        private bool _hasPoints, _hasCells;
        private TPoint[] _points = Array.Empty<TPoint>();
        private Cell[] _cells = Array.Empty<Cell>();
        private PathLink[] _links = Array.Empty<PathLink>();
        private PathWaypoint[] _waypoints = Array.Empty<PathWaypoint>();

        /// <summary>An empty path.</summary>
        public Path() : base(Native.PathCreate()) { }

        /// <summary>Whether it reaches the goal.</summary>
        public PathStatus Status => _info.Status;

        /// <summary>
        /// After <see cref="Map{TPoint}.FindPaths"/>, the error that a search for it alone would have thrown.
        /// </summary>
        public ResultCode Result { get; private set; }

        /// <summary>Its length times the price of its terrain, plus the cost of its links.</summary>
        public double Cost => _info.Cost;

        /// <summary>Its length. On a grid, length and cost are in cells.</summary>
        public double Length => _info.Length;

        /// <summary>Whether no edit may have blocked it or made it dearer.</summary>
        public bool IsCurrent => Native.PathIsCurrent(this, _map);

        /// <summary>Its points, from the start to the end.</summary>
        public Span<TPoint> Points
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                if (!_hasPoints) ReadPoints();
                return new Span<TPoint>(_points, 0, (int)_info.PointCount);
            }
        }

        /// <summary>On a grid, its cells.</summary>
        public Span<Cell> Cells
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get
            {
                if (!_hasCells) ReadCells();
                return new Span<Cell>(_cells, 0, (int)_info.PointCount);
            }
        }

        /// <summary>On a navmesh, the links that it takes.</summary>
        public Span<PathLink> GetLinks() => Native.PathLinks(this, ref _links);

        /// <summary>On a graph, the waypoints that it goes through.</summary>
        public Span<PathWaypoint> GetWaypoints() => Native.PathWaypoints(this, ref _waypoints);

        /// <summary>On a grid, the cells that its search reached, for a debug view.</summary>
        public Cell[] GetExplored() => Native.PathExplored(this, _map);

        /// <summary>Goes on with a search that ran out of budget, for at most so many steps; 0 sets no limit.</summary>
        public Path<TPoint> Resume(int budget)
        {
            var info = Native.PathResume(Begin(_map, _sight), _map, budget);
            _sight?.Rethrow();
            return End(info);
        }

        /// <summary>
        /// Leaves out the points that the walker can see past. A grid keeps the query's clearance, and a graph
        /// needs its sight.
        /// </summary>
        public Path<TPoint> Smooth(Query? query = null) => End(Native.PathSmooth(this, _map, query));

        // These two fetch the answer in the same call, once an earlier read has made room for it. Crossing to native
        // code, or even calling a method on Mono, costs a fair part of a short search.
        internal Path<TPoint> Find(Map<TPoint> map, TPoint from, TPoint to, Query? query)
        {
            // The map has checked that a point holds at least its own coordinates.
            var (dimensions, buffer) = (map.Dimensions, _points);
            ResultCode result;
            fixed (RawQuery* raw = &(query ?? _plain).Raw)
            fixed (RawPathInfo* info = &_info)
            fixed (TPoint* points = buffer)
            {
                result = Native.wf_map_find_points(
                    map.Unchecked, &from, &to, raw, handle, points, (nuint)(buffer.Length * dimensions), info);
                Take(map, query, result);
                _hasPoints = _info.PointCount <= (uint)buffer.Length;
                if (_hasPoints) Wayfare.Points.Spread(points, (int)_info.PointCount, dimensions);
            }
            return this;
        }

        internal Path<TPoint> Find(Map<TPoint> grid, Cell from, Cell to, Query? query)
        {
            var buffer = _cells;
            ResultCode result;
            fixed (RawQuery* raw = &(query ?? _plain).Raw)
            fixed (RawPathInfo* info = &_info)
            fixed (Cell* cells = buffer)
            {
                result = Native.wf_grid_find_cells(
                    grid.Unchecked, from, to, raw, handle, cells, (nuint)buffer.Length, info);
            }
            Take(grid, query, result);
            _hasCells = _info.PointCount <= (uint)buffer.Length;
            return this;
        }

        /// <summary>Empties the path first, so that a search that throws leaves no old answer.</summary>
        internal Path<TPoint> Begin(Map<TPoint>? map, Sight? sight = null)
        {
            (_map, _sight) = (map, sight);
            return End(new RawPathInfo { Status = PathStatus.OutOfBudget });
        }

        internal Path<TPoint> End(RawPathInfo info, ResultCode result = ResultCode.Ok)
        {
            (_info, _hasPoints, _hasCells, Result) = (info, false, false, result);
            return this;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void Take(Map<TPoint> map, Query? query, ResultCode result)
        {
            // Storing a reference is dearer than comparing it.
            if (_map != map) _map = map;
            _hasPoints = _hasCells = false;
            Result = ResultCode.Ok;
            if (result != ResultCode.Ok || query != null) Check(query, result);
        }

        private void Check(Query? query, ResultCode result)
        {
            var answer = _info;
            Begin(_map, query?.Sight);
            _ = (Of(this), Of(_map));
            query?.Sight?.Rethrow();
            if (result != ResultCode.ShortBuffer) Native.Check(result);
            End(answer);
        }

        private void ReadPoints()
        {
            if (_info.PointCount > 0) Native.PathPoints(this, _map!.Dimensions, ref _points);
            _hasPoints = true;
        }

        private void ReadCells()
        {
            if (_info.PointCount > 0) Native.PathCells(this, ref _cells);
            _hasCells = true;
        }
    }
}
