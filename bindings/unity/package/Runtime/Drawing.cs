#nullable enable
using System;
using UnityEngine;

namespace Wayfare.Unity
{
    /// <summary>All gizmos.</summary>
    internal static class Drawing
    {
        private static readonly Color s_wall = new Color(0, 0.75f, 1, 1), s_seam = new Color(0, 0.75f, 1, 0.2f);
        private static readonly Color s_link = new Color(1, 0.8f, 0, 1), s_path = new Color(1, 0.2f, 0.4f, 1);

        public static void Lines(Line<Vector3>[] lines)
        {
            foreach (var line in lines)
            {
                Gizmos.color = line.LineType == LineType.Wall
                    ? s_wall
                    : line.LineType == LineType.Seam ? s_seam : s_link;
                Gizmos.DrawLine(line.From, line.To);
            }
        }

        public static void Path(Vector3 from, Span<Vector3> corners)
        {
            Gizmos.color = s_path;
            foreach (var corner in corners)
            {
                Gizmos.DrawLine(from, corner);
                from = corner;
            }
        }

        /// <summary>A line with a ball at each end that it leads to.</summary>
        public static void Link(Vector3 from, Vector3 to, bool isTwoWay)
        {
            Point(to);
            if (isTwoWay) Point(from);
            Gizmos.DrawLine(from, to);
        }

        public static void Point(Vector3 position)
        {
            Gizmos.color = s_link;
            Gizmos.DrawWireSphere(position, 0.2f);
        }

        public static void Shape(Matrix4x4 matrix, ShapeForm form, Vector3 size)
        {
            (Gizmos.color, Gizmos.matrix) = (s_path, matrix);
            if (form == ShapeForm.Box) Gizmos.DrawWireCube(Vector3.zero, size);
            else Gizmos.DrawWireSphere(Vector3.zero, size.x / 2);
            Gizmos.matrix = Matrix4x4.identity;
        }
    }
}
