#nullable enable
using System;

namespace Wayfare
{
    /// <summary>A map with walls: a grid or a navmesh. The next query sees each edit.</summary>
    public abstract unsafe class Ground<TPoint> : Map<TPoint> where TPoint : unmanaged
    {
        private protected Ground(IntPtr created, int dimensions) : base(created, dimensions) { }

        /// <summary>Whether the query's body can walk straight from one point to another.</summary>
        public bool IsClear(TPoint from, TPoint to, Query? query = null) => Native.MapIsClear(this, from, to, query);

        /// <summary>
        /// The points at which the query's body rounds the corners of walls. They make good waypoints.
        /// </summary>
        public TPoint[] GetCorners(Query? query = null) => Native.MapCorners<TPoint>(this, query, Dimensions);

        /// <summary>
        /// These walls, for a waypoint graph that lies among them. The sight follows this map's edits.
        /// </summary>
        public Sight CreateSight(Query? query = null) => new Sight(Native.SightOfMap(this, query), this);

        /// <summary>Carves a shape out of a navmesh, or walls up the cells of a grid that it overlaps.</summary>
        public ObstacleId AddObstacle(in Footprint footprint)
        {
            fixed (float* corners = footprint.Corners) return Native.MapAddObstacle(this, footprint.With(corners));
        }

        /// <summary>Gives an obstacle another place or shape.</summary>
        public void MoveObstacle(ObstacleId obstacle, in Footprint footprint)
        {
            fixed (float* corners = footprint.Corners) Native.MapMoveObstacle(this, obstacle, footprint.With(corners));
        }

        /// <summary>Removes an obstacle.</summary>
        public void RemoveObstacle(ObstacleId obstacle) => Native.MapRemoveObstacle(this, obstacle);

        /// <summary>Every obstacle.</summary>
        public ObstacleId[] GetObstacles() => Native.MapObstacles(this);

        /// <summary>Gives a kind of terrain to a shape. Where areas overlap, the later one counts.</summary>
        public AreaId AddArea(in Footprint footprint, byte kind)
        {
            fixed (float* corners = footprint.Corners) return Native.MapAddArea(this, footprint.With(corners), kind);
        }

        /// <summary>Gives an area another shape or kind.</summary>
        public void SetArea(AreaId area, in Footprint footprint, byte kind)
        {
            fixed (float* corners = footprint.Corners) Native.MapSetArea(this, area, footprint.With(corners), kind);
        }

        /// <summary>Switches an area on or off.</summary>
        public void EnableArea(AreaId area, bool enabled) => Native.MapEnableArea(this, area, enabled);

        /// <summary>Removes an area.</summary>
        public void RemoveArea(AreaId area) => Native.MapRemoveArea(this, area);

        /// <summary>Every area.</summary>
        public AreaId[] GetAreas() => Native.MapAreas(this);
    }
}
