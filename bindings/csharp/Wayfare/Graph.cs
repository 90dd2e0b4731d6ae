#nullable enable
using System;

namespace Wayfare
{
    /// <summary>Waypoints and the links between them.</summary>
    public sealed class Graph<TPoint> : Map<TPoint> where TPoint : unmanaged
    {
        /// <summary>An empty graph, in as many dimensions as its points have. Refresh it once it is built.</summary>
        public Graph() : this(Points.Width<TPoint>()) { }

        /// <summary>An empty graph in 2 or 3 dimensions.</summary>
        public Graph(int dimensions) : this(Native.GraphCreate(Points.Fitting<TPoint>(dimensions)), dimensions) { }

        internal Graph(IntPtr created, int dimensions) : base(created, dimensions) { }

        /// <summary>Adds a waypoint. No two have the same name, and a tag is one line of text.</summary>
        public WaypointId AddWaypoint(TPoint position, string? name = null, params string[] tags) =>
            Native.GraphAddWaypoint(this, position, name, string.Join('\n', tags));

        /// <summary>Moves a waypoint. The links that cost their length follow.</summary>
        public void MoveWaypoint(WaypointId waypoint, TPoint position) =>
            Native.GraphMoveWaypoint(this, waypoint, position);

        /// <summary>Switches a waypoint on or off.</summary>
        public void EnableWaypoint(WaypointId waypoint, bool enabled) =>
            Native.GraphEnableWaypoint(this, waypoint, enabled);

        /// <summary>Removes a waypoint and its links.</summary>
        public void RemoveWaypoint(WaypointId waypoint) => Native.GraphRemoveWaypoint(this, waypoint);

        /// <summary>One waypoint.</summary>
        public Waypoint<TPoint> GetWaypoint(WaypointId waypoint) => Native.GraphWaypoint<TPoint>(this, waypoint);

        /// <summary>The waypoints that have a tag, or else all.</summary>
        public Waypoint<TPoint>[] GetWaypoints(string? tag = null) => Native.GraphWaypoints<TPoint>(this, tag);

        /// <summary>The waypoint of this name, or the id that is none.</summary>
        public WaypointId Named(string name) => Native.GraphNamed(this, name);

        /// <summary>The nearest enabled waypoint in the query's sight, or the id that is none.</summary>
        public WaypointId NearestWaypoint(TPoint position, Query? query = null) =>
            Native.GraphNearestWaypoint(this, position, query);

        /// <summary>The nearest point on a link that the query's unit can walk along, of those in its sight.</summary>
        public LinkPoint<TPoint> NearestOnLink(TPoint position, Query? query = null) =>
            Native.GraphNearestOnLink(this, position, query);

        /// <summary>The waypoints that a walker can enter, but can leave only the way it came, or not at all.</summary>
        public WaypointId[] GetDeadEnds() => Native.GraphDeadEnds(this);

        /// <summary>Adds a two-way link that costs its length.</summary>
        public LinkId AddLink(WaypointId from, WaypointId to) => AddLink(new GraphLink { From = from, To = to });

        /// <summary>Adds a link.</summary>
        public LinkId AddLink(GraphLink link) => Native.GraphAddLink(this, link);

        /// <summary>Gives a link other ends or rules.</summary>
        public void SetLink(LinkId link, GraphLink changed) => Native.GraphSetLink(this, link, changed);

        /// <summary>Switches a link on or off.</summary>
        public void EnableLink(LinkId link, bool enabled) => Native.MapEnableLink(this, link, enabled);

        /// <summary>Removes a link.</summary>
        public void RemoveLink(LinkId link) => Native.MapRemoveLink(this, link);

        /// <summary>A copy of one link.</summary>
        public GraphLink GetLink(LinkId link) => Native.GraphLink(this, link);

        /// <summary>Every link.</summary>
        public LinkId[] GetLinks() => Native.MapLinks(this);

        /// <summary>
        /// Links each pair of waypoints that is near enough and in sight, unless other links give a
        /// way at most <paramref name="prune"/> times as long. Returns the number of new links.
        /// </summary>
        public int LinkWithin(float maxDistance, Sight? sight = null, float? prune = null, byte kind = 0) =>
            Native.GraphLinkWithin(this, maxDistance, sight, prune, kind);

        /// <summary>
        /// The cheapest path from one waypoint to another, into <paramref name="path"/> or else a new one.
        /// </summary>
        public Path<TPoint> FindPath(WaypointId from, WaypointId to, Path<TPoint>? path = null, Query? query = null) =>
            (path ??= new Path<TPoint>()).Begin(this, query?.Sight)
                .End(Native.GraphFindPath(this, from, to, query, path));
    }
}
