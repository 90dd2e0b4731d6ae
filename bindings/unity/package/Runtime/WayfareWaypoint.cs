#nullable enable
using System;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>
    /// A place that paths go through, among the children of <see cref="WayfareWaypoints"/>. Disabling it closes it.
    /// </summary>
    [AddComponentMenu("Wayfare/Waypoint")]
    public sealed class WayfareWaypoint : MonoBehaviour
    {
        [Tooltip("Waypoints that it is linked to, however far away or hidden.")]
        public WayfareWaypoint[] links = Array.Empty<WayfareWaypoint>();

        [Tooltip("Those links lead only away from it.")]
        public bool oneWay;

        /// <summary>Its id in the graph that was last built.</summary>
        public WaypointId Id { get; internal set; }

        internal Graph<Vector3>? Graph { get; set; }

        private void OnEnable() => Switch(true);

        private void OnDisable() => Switch(false);

        private void Switch(bool isOn)
        {
            if (Graph is { IsClosed: false }) Graph.EnableWaypoint(Id, isOn);
        }

        private void OnDrawGizmos()
        {
            Drawing.Point(transform.position);
            foreach (var other in links)
            {
                if (other != null) Drawing.Link(transform.position, other.transform.position, !oneWay);
            }
        }
    }
}
