#nullable enable
using System;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>A jump, a ladder or a teleporter between two places on a navmesh, while it is enabled.</summary>
    [AddComponentMenu("Wayfare/Link")]
    public sealed class WayfareLink : WayfareMember
    {
        [Tooltip("Relative to this transform.")]
        public Vector3 startPoint = new Vector3(-1, 0, 0), endPoint = new Vector3(1, 0, 0);

        [Min(0), Tooltip("Above 0, agents cross it side by side.")]
        public float width;

        public bool bidirectional = true;

        [Tooltip("The whole cost of taking it. If negative, its length.")]
        public float cost = -1;

        [Range(0, 254), Tooltip("The area's price multiplies its cost, and agents' area masks can forbid it.")]
        public int area;

        private Link<Vector3>? _link;
        private (Vector3, Vector3, float, bool, float, int) _written;

        /// <summary>What agents that cross it report as their link, or none while it is on no map.</summary>
        public LinkId Id { get; private set; }

        private protected override void Write(World world)
        {
            var (from, to) = (transform.TransformPoint(startPoint), transform.TransformPoint(endPoint));
            if (!Id.IsNone && _written == (from, to, width, bidirectional, cost, area)) return;
            _written = (from, to, width, bidirectional, cost, area);

            _link ??= new Link<Vector3>();
            var across = Vector3.Cross(world.IsFlat ? Vector3.forward : Vector3.up, to - from).normalized;
            var edge = (across == Vector3.zero ? transform.right : across) * width;
            (_link.From, _link.To, _link.FromEdge, _link.ToEdge) = (from - edge * 0.5f, to - edge * 0.5f, edge, edge);
            (_link.Cost, _link.OneWay, _link.HasKind, _link.Kind) =
                (cost < 0 ? (float?)null : cost, !bidirectional, true, (byte)area);
            if (Id.IsNone) Id = NavMeshOf(world).AddLink(_link);
            else NavMeshOf(world).SetLink(Id, _link);
        }

        private protected override void Erase(World world)
        {
            if (!Id.IsNone) NavMeshOf(world).RemoveLink(Id);
            Id = default;
        }

        private NavMesh<Vector3> NavMeshOf(World world) =>
            world.Map as NavMesh<Vector3> ?? throw new InvalidOperationException($"{name} needs a navmesh.");

        private void OnDrawGizmos() => Drawing.Link(
            transform.TransformPoint(startPoint), transform.TransformPoint(endPoint), bidirectional);
    }
}
