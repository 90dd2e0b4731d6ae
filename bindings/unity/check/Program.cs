using System;
using Stage;
using UnityEngine;
using UnityEngine.Tilemaps;
using Wayfare.Unity;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Program
    {
        private static int Main()
        {
            var failed = RunAll(Scene.Unload, typeof(Surfaces), typeof(Members), typeof(Habits));
            That(failed > 0 || NativeObject.LiveCount == 0, NativeObject.LiveCount);
            return failed;
        }

        internal static T Place<T>(float x = 0, float y = 0, float z = 0) where T : Component
        {
            var placed = new GameObject();
            placed.transform.position = new Vector3(x, y, z);
            return placed.AddComponent<T>();
        }

        /// <summary>A floor 20 by 20 round the origin, with its top at 0.</summary>
        internal static WayfareSurface Floor()
        {
            Place<BoxCollider>(0, -0.5f).size = new Vector3(20, 1, 20);
            return Place<WayfareSurface>();
        }

        internal static Tilemap Tiles(Func<Vector3Int, Vector3> layout, Func<Vector3Int, bool> hasTile)
        {
            var tiles = Place<Tilemap>();
            (tiles.cellBounds, tiles.Layout, tiles.Tiles) =
                (new BoundsInt { xMin = -3, yMin = -5, size = new Vector3Int(9, 11, 1) }, layout, hasTile);
            return tiles;
        }
    }
}
