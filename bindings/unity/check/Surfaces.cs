using System;
using System.Threading;
using Stage;
using UnityEngine;
using Wayfare.Unity;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Surfaces
    {
        private static readonly Vector3 s_west = new(-8, 0, 0), s_east = new(8, 0, 0);
        private static readonly int[] s_clockwise = { 0, 1, 2, 0, 2, 3 };

        public static void CollidersKeepTheirPlaceTurnAndScale()
        {
            var surface = Program.Floor();
            var wall = Program.Place<BoxCollider>(-4, 1, -4);
            (wall.transform.rotation, wall.transform.localScale, wall.center) =
                (Quaternion.Euler(0, 45, 0), new Vector3(0.2f, 3, 4), new Vector3(0, 0, 0.5f));
            var log = Program.Place<CapsuleCollider>(5, 0.5f, -5);
            (log.direction, log.height, log.transform.localScale) = (0, 3, new Vector3(2, 1, 1));
            Program.Place<SphereCollider>(5, 1, 5).transform.localScale = new Vector3(1, 4, 1);
            Program.Place<BoxCollider>(-5, 0.5f, 5).isTrigger = true;
            Program.Place<BoxCollider>(-2, 0.5f, 5).gameObject.AddComponent<WayfareModifier>().ignore = true;

            bool IsOpen(float x, float z) => surface.NavMesh.Nearest(new Vector3(x, 0, z))
                .Position == new Vector3(x, 0, z);
            That(!IsOpen(-1.5f, -1.5f) && IsOpen(-6.5f, -1.5f) && IsOpen(-5, -5));
            That(!IsOpen(7.5f, -5) && IsOpen(5, -2.5f) && !IsOpen(6.8f, 5) && IsOpen(8, 5));
            That(IsOpen(-5, 5) && IsOpen(-2, 5));
        }

        public static void ClockwiseMeshesAreFloorsEvenWhenMirrored()
        {
            var quad = Program.Place<MeshRenderer>();
            var corners = new Vector3[] { new(0, 0, 0), new(0, 0, 9), new(9, 0, 9), new(9, 0, 0) };
            var mesh = quad.gameObject.AddComponent<MeshFilter>()
                .sharedMesh = new Mesh { vertices = corners, triangles = s_clockwise };
            quad.gameObject.AddComponent<WayfareModifier>().area = 4;
            quad.transform.localScale = new Vector3(-1, 1, 1);
            var surface = Program.Place<WayfareSurface>();
            surface.source = SurfaceSource.Meshes;
            That(surface.NavMesh.Locate(new Vector3(-4, 0, 4)) is { Found: true, Kind: 4 } && Scene.Log.Count == 0);
            mesh.isReadable = false;
            That(
                Throws<InvalidOperationException>(surface.Build)
                    .Message.Contains("Read/Write", StringComparison.Ordinal));
        }

        public static void TerrainHasItsSlopeAndItsHoles()
        {
            var (heights, solid) = (new float[5, 5], new bool[4, 4]);
            for (var at = 0; at < 25; at++) (heights[at / 5, at % 5], solid[at / 5 % 4, at % 4]) = (at % 5 / 4f, true);
            var data = Program.Place<Terrain>(100, 10, 0)
                .terrainData = new TerrainData { size = new Vector3(20, 4, 40) };
            data.SetHeights(0, 0, heights);
            data.SetHoles(0, 0, solid);
            var surface = Program.Place<WayfareSurface>();
            Near(surface.NavMesh.Nearest(new Vector3(107.5f, 13, 25)).Position.y, 11.5, 0.1);
            solid[2, 1] = false;
            surface.Build();
            That(!surface.NavMesh.Locate(new Vector3(107.5f, 11.5f, 25)).Found);
            Near(surface.NavMesh.Nearest(new Vector3(112.5f, 13, 15)).Position.y, 12.5, 0.1);
        }

        public static void TilemapsOfEachLayout()
        {
            static Vector3 Hexagon(Vector3Int at) => new(at.x + (at.y & 1) / 2f, at.y * 0.75f, 0);
            var layouts = new Func<Vector3Int, Vector3>[]
            {
                at => new Vector3(2 * at.x + 1, at.y + 0.5f, 3),
                Hexagon,
                at => new Vector3(Hexagon(at).y, Hexagon(at).x, 0),
                at => new Vector3(at.x - at.y, (at.x + at.y) / 2f, 0),
            };
            foreach (var layout in layouts)
            {
                foreach (var source in new[] { SurfaceSource.Tilemap, SurfaceSource.TilemapCells })
                {
                    var (surface, gap) = (Program.Place<WayfareSurface>(), 4);
                    (surface.source, surface.agentTypes[0].radius) = (source, 0.1f);
                    surface.walls = Program.Tiles(layout, at => at.x == 1 && at.y < gap);
                    if (layout == layouts[3] && source == SurfaceSource.TilemapCells)
                    {
                        Throws<InvalidOperationException>(surface.Build);
                        continue;
                    }
                    var (from, to) = (layout(new Vector3Int(-2, -3, 0)), layout(new Vector3Int(4, -3, 0)));
                    That(surface.Map is Ground<Vector3> open && open.IsReachable(from, to) && !open.IsClear(from, to));
                    gap = 9;
                    surface.Rebake();
                    That(!((Ground<Vector3>)surface.Map).IsReachable(from, to));
                }
            }
        }

        public static void ARebakeCanReadOnlyWhatHasChanged()
        {
            var surface = Program.Floor();
            var (far, wall) = (Program.Place<MeshCollider>(50), Program.Place<BoxCollider>());
            var corners = new Vector3[] { new(0, 0, 0), new(0, 0, 9), new(9, 0, 9), new(9, 0, 0) };
            far.sharedMesh = new Mesh { vertices = corners, triangles = s_clockwise };
            That(surface.NavMesh.IsReachable(s_west, s_east));
            // Reading it again would throw.
            (far.sharedMesh.isReadable, wall.size) = (false, new Vector3(1, 6, 30));
            for (surface.Rebake(wall.transform); surface.IsRebaking; Thread.Sleep(1)) Scene.Play(0.01f);
            That(!surface.NavMesh.IsReachable(s_west, s_east));
        }

        public static void TrianglesFaceUp()
        {
            var triangles = Program.Floor().NavMesh.GetTriangles();
            That(triangles.Length > 0);
            That(Array.TrueForAll(triangles, it => Vector3.Cross(it.B - it.A, it.C - it.A).y > 0));
        }

        public static void ALoadedMapRebakesInTheBackground()
        {
            var surface = Program.Floor();
            var wall = Program.Place<BoxCollider>();
            wall.size = new Vector3(1, 6, 30);
            surface.baked = new TextAsset { bytes = surface.BakeToBytes() };
            foreach (var isThere in new[] { false, true, false })
            {
                wall.enabled = isThere;
                surface.Rebake();
                That(surface.NavMesh.IsReachable(s_west, s_east) == isThere);
                for (; surface.IsRebaking; Thread.Sleep(1)) Scene.Play(0.01f);
                That(surface.NavMesh.IsReachable(s_west, s_east) != isThere);
            }
            surface.Rebake();
        }
    }
}
