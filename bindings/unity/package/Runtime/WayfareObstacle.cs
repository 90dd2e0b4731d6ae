#nullable enable
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>Something in the way that comes, moves and goes while the game runs. It is left out of bakes.</summary>
    [AddComponentMenu("Wayfare/Obstacle")]
    public sealed class WayfareObstacle : WayfareShape
    {
        [Tooltip("Cut it out of the map. If off, agents only steer round it, as a cylinder: that suits the player.")]
        public bool carving = true;

        private ObstacleId _carved;
        private AgentId _avoided;
        private Vector3 _bulk;

        private protected override void Write(World world)
        {
            if (!HasMoved() && !(carving ? _carved.IsNone : _avoided.IsNone)) return;
            if (carving) Carve(world);
            else Avoid(world);
        }

        private protected override void Erase(World world)
        {
            if (!_carved.IsNone) GroundOf(world).RemoveObstacle(_carved);
            if (!_avoided.IsNone) world.Crowd.Remove(_avoided);
            (_carved, _avoided) = (default, default);
        }

        private void Carve(World world)
        {
            if (!_avoided.IsNone) Erase(world);
            if (_carved.IsNone) _carved = GroundOf(world).AddObstacle(ToFootprint(world.IsFlat));
            else GroundOf(world).MoveObstacle(_carved, ToFootprint(world.IsFlat));
        }

        private void Avoid(World world)
        {
            var (foot, radius, height) = Cylinder(world.IsFlat);
            var bulk = new Vector3(radius, height, 0);
            if (!_carved.IsNone || bulk != _bulk) Erase(world);
            if (_avoided.IsNone) (_avoided, _bulk) = (world.Crowd.AddObstacle(foot, radius, height), bulk);
            else world.Crowd.SetPosition(_avoided, foot);
        }
    }
}
