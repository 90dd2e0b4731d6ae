#nullable enable
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>Gives an area to the ground inside it, while it is enabled. It needs no rebake.</summary>
    [AddComponentMenu("Wayfare/Area")]
    public sealed class WayfareArea : WayfareShape
    {
        [Range(0, 254), Tooltip("The surface's area costs price it, and agents' area masks can forbid it.")]
        public int area = 1;

        private AreaId _id;
        private int _written;

        private protected override void Write(World world)
        {
            if (!HasMoved() && area == _written && !_id.IsNone) return;
            if (_id.IsNone) _id = GroundOf(world).AddArea(ToFootprint(world.IsFlat), (byte)area);
            else GroundOf(world).SetArea(_id, ToFootprint(world.IsFlat), (byte)area);
            _written = area;
        }

        private protected override void Erase(World world)
        {
            if (!_id.IsNone) GroundOf(world).RemoveArea(_id);
            _id = default;
        }
    }
}
