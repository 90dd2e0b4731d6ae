#nullable enable
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>A map of the waypoints among its children. After adding or moving some, call Build.</summary>
    [AddComponentMenu("Wayfare/Waypoints"), DefaultExecutionOrder(-99)]
    public sealed class WayfareWaypoints : WayfareMap
    {
        [Tooltip("The surface whose walls links and agents keep out of. If empty, there are none.")]
        public WayfareSurface? walls;

        [Min(0), Tooltip("Waypoints this near, and in sight of each other, are linked.")]
        public float linkDistance = 10;

        [Min(1), Tooltip("A link is left out if others give a way at most this many times as long.")]
        public float prune = 1.05f;

        [Tooltip("Whether they lie in the XY plane. With walls, the surface decides.")]
        public bool flat;

        private Sight? _sight;
        private Map<Vector3>? _seen;

        internal override Sight? Sight
        {
            get
            {
                if (walls == null || !Enabled.Contains(walls) || !walls.IsReady()) return null;
                if (_seen != walls.World.Map)
                {
                    Release();
                    (_sight, _seen) = (((Ground<Vector3>)walls.World.Map).CreateSight(), walls.World.Map);
                }
                return _sight;
            }
        }

        internal override Map<Vector3> CreateMap()
        {
            // Outside play mode the surface holds no map, so one is made for the while.
            using var preview = walls != null && !Enabled.Contains(walls) ? walls.CreateMap() : null;
            if (preview != null) walls!.Release();
            var ground = (Ground<Vector3>?)(preview ?? (walls != null ? walls.World.Map : null));
            using var sight = ground?.CreateSight();

            var graph = new Graph<Vector3>(ground?.Dimensions ?? (flat ? 2 : 3));
            var waypoints = GetComponentsInChildren<WayfareWaypoint>(includeInactive: true);
            foreach (var waypoint in waypoints)
            {
                (waypoint.Graph, waypoint.Id) = (graph, graph.AddWaypoint(waypoint.transform.position));
            }
            foreach (var waypoint in waypoints)
            {
                foreach (var other in waypoint.links)
                {
                    if (other != null && other.Graph == graph)
                    {
                        graph.AddLink(new GraphLink { From = waypoint.Id, To = other.Id, OneWay = waypoint.oneWay });
                    }
                }
            }
            graph.LinkWithin(linkDistance, sight, prune);
            foreach (var waypoint in waypoints)
            {
                graph.EnableWaypoint(waypoint.Id, waypoint.enabled && waypoint.gameObject.activeInHierarchy);
            }
            return graph;
        }

        internal override void Release()
        {
            _sight?.Dispose();
            (_sight, _seen) = (null, null);
        }
    }
}
