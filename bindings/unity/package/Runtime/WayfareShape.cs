#nullable enable
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>The forms of obstacles and areas.</summary>
    public enum ShapeForm
    {
        /// <summary>A box, or in 2D a rectangle.</summary>
        Box,
        /// <summary>An upright cylinder, or in 2D a disc.</summary>
        Cylinder,
    }

    /// <summary>A shape on a map that follows its transform.</summary>
    public abstract class WayfareShape : WayfareMember
    {
        public ShapeForm shape;
        public Vector3 center;

        [Tooltip("Its whole length on each axis. A cylinder is as wide as X.")]
        public Vector3 size = Vector3.one;

        private readonly float[] _hull = new float[24];
        private (Matrix4x4, ShapeForm, Vector3) _placed;

        private Matrix4x4 Matrix => transform.localToWorldMatrix * Matrix4x4.Translate(center);

        /// <summary>Whether it has moved or changed form since this was last asked.</summary>
        private protected bool HasMoved()
        {
            var (before, now) = (_placed, (Matrix, shape, size));
            if (before == now) return false;
            _placed = now;
            return true;
        }

        private protected (Vector3 Foot, float Radius, float Height) Cylinder(bool isFlat)
        {
            var (scale, middle) = (SceneGeometry.Abs(transform.lossyScale), transform.TransformPoint(center));
            var whole = SceneGeometry.Abs(size);
            var (radius, height) = (whole.x / 2 * Mathf.Max(scale.x, isFlat ? scale.y : scale.z), whole.y * scale.y);
            return (isFlat ? middle : middle - Vector3.up * (height / 2), radius, height);
        }

        private protected Footprint ToFootprint(bool isFlat)
        {
            if (shape == ShapeForm.Cylinder)
            {
                var (foot, radius, height) = Cylinder(isFlat);
                return Footprint.Circle(foot, radius, height);
            }
            // The hull of its corners is right however it is tilted.
            var (matrix, dimensions) = (Matrix, isFlat ? 2 : 3);
            for (var corner = 0; corner < _hull.Length / dimensions; corner++)
            {
                var unit = new Vector3((corner & 1) - 0.5f, (corner >> 1 & 1) - 0.5f, (corner >> 2 & 1) - 0.5f);
                var point = matrix.MultiplyPoint3x4(Vector3.Scale(unit, size));
                for (var axis = 0; axis < dimensions; axis++) _hull[corner * dimensions + axis] = point[axis];
            }
            return Footprint.Hull(_hull);
        }

        private protected Ground<Vector3> GroundOf(World world) =>
            world.Map as Ground<Vector3>
                ?? throw new System.InvalidOperationException($"{name} needs a surface, not waypoints.");

        /// <summary>Called by Unity.</summary>
        protected void OnDrawGizmosSelected() => Drawing.Shape(Matrix, shape, size);
    }
}
