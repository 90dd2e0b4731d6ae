#nullable enable
using System;

namespace Wayfare
{
    /// <summary>
    /// A path on any kind of map, and the memory to search for it. Reuse it, on one thread at a
    /// time: its spans last until its next search.
    /// </summary>
    public sealed class Path<TPoint> : NativeObject where TPoint : unmanaged
    {
        private Map<TPoint>? _map;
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

        /// <summary>Its length times the price of its terrain, plus the cost of its links.</summary>
        public double Cost => _info.Cost;

        /// <summary>Its length. On a grid, length and cost are in cells.</summary>
        public double Length => _info.Length;

        /// <summary>Whether no edit may have blocked it or made it dearer.</summary>
        public bool IsCurrent => Native.PathIsCurrent(this, _map);

        /// <summary>Its points, from the start to the end.</summary>
        public Span<TPoint> Points
        {
            get
            {
                if (!_hasPoints && _info.PointCount > 0) Native.PathPoints(this, _map!.Dimensions, ref _points);
                _hasPoints = true;
                return new Span<TPoint>(_points, 0, (int)_info.PointCount);
            }
        }

        /// <summary>On a grid, its cells.</summary>
        public Span<Cell> Cells
        {
            get
            {
                if (!_hasCells && _info.PointCount > 0) Native.PathCells(this, ref _cells);
                _hasCells = true;
                return new Span<Cell>(_cells, 0, (int)_info.PointCount);
            }
        }

        /// <summary>On a navmesh, the links that it takes.</summary>
        public Span<PathLink> GetLinks() => Native.PathLinks(this, ref _links);

        /// <summary>On a graph, the waypoints that it goes through.</summary>
        public Span<PathWaypoint> GetWaypoints() => Native.PathWaypoints(this, ref _waypoints);

        /// <summary>Goes on with a search that ran out of budget, for at most so many steps; 0 sets no limit.</summary>
        public Path<TPoint> Resume(int budget) => Begin(_map).End(Native.PathResume(this, _map, budget));

        /// <summary>
        /// Leaves out the points that the walker can see past. A grid keeps the query's clearance, and a graph
        /// needs its sight.
        /// </summary>
        public Path<TPoint> Smooth(Query? query = null) => End(Native.PathSmooth(this, _map, query));

        /// <summary>Empties the path first, so that a search that throws leaves no old answer.</summary>
        internal Path<TPoint> Begin(Map<TPoint>? map)
        {
            _map = map;
            return End(new RawPathInfo { Status = PathStatus.OutOfBudget });
        }

        internal Path<TPoint> End(RawPathInfo info)
        {
            (_info, _hasPoints, _hasCells) = (info, false, false);
            return this;
        }
    }
}
