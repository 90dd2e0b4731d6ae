using System;
using System.Linq;
using System.Numerics;
using System.Threading.Tasks;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Baking
    {
        private static readonly Vector3 s_west = new(2, 0, 5), s_east = new(58, 0, 5);
        private static readonly Vector3[] s_floor = { new(0, 0, 0), new(0, 0, 10), new(60, 0, 10), new(60, 0, 0) };
        private static readonly int[] s_triangles = { 0, 1, 2, 0, 2, 3 };

        private static Baker<Vector3> Corridor(BakeSettings? settings = null)
        {
            using var floor = new Level();
            floor.AddMesh<Vector3>(s_floor, s_triangles);
            var baker = new Baker<Vector3>(new[] { new Body() }, settings ?? new BakeSettings { TileSize = 20 });
            baker.Add(floor);
            return baker;
        }

        private static Level Wall(float length)
        {
            var wall = new Level();
            var corners = Enumerable.Range(0, 8)
                .Select(at => new Vector3(29 + (at & 1), (at & 2) * 2 - 1, (at & 4) * length / 4 - 1));
            wall.AddHull<Vector3>(corners.ToArray());
            return wall;
        }

        public static void RebakingFollowsPieces()
        {
            using var baker = Corridor();
            using var mesh = baker.Bake();
            using Level whole = Wall(12), half = Wall(6);
            That(baker.GetWarnings().Length == 0 && mesh.IsReachable(s_west, s_east));
            var wall = baker.Add(whole);
            That(baker.GetChangedTiles().Contains(baker.TileAt(new(30, 0, 5))));
            That(!baker.GetChangedTiles().Contains(baker.TileAt(s_west)));
            using var job = baker.CreateJob();
            Throws<WayfareException>(() => baker.Commit(job, mesh));
            Task.Run(() => job.Run()).Wait();
            That(mesh.IsReachable(s_west, s_east));
            baker.Commit(job, mesh);
            That(!mesh.IsReachable(s_west, s_east));
            baker.Replace(wall, half);
            baker.Update(mesh);
            That(mesh.IsReachable(s_west, s_east) && !mesh.IsClear(s_west, s_east));
            baker.Remove(wall);
            baker.AssumeBaked();
            That(baker.GetChangedTiles().Length == 0);
        }

        public static void TilesStream()
        {
            using var baker = Corridor();
            using var baked = baker.Bake();
            using var mesh = NavMesh<Vector3>.Empty(new Body());
            foreach (var tile in baked.GetTiles()) mesh.LoadTile(baked.SaveTile(tile));
            That(mesh.IsReachable(s_west, s_east));
            mesh.RemoveTile(new TileKey(1, 0));
            That(!mesh.IsReachable(s_west, s_east));
        }

        public static void DropsAreTagged()
        {
            using var baker = Corridor(new BakeSettings { DropHeight = 4 });
            using var block = new Level();
            block.AddBox(new Vector3(6, 6, 6), Matrix4x4.CreateTranslation(30, 0, 5));
            baker.Add(block);
            using var mesh = baker.Bake();
            using var path = mesh.FindPath(new(30, 3, 5), s_east);
            That(path.GetLinks()[0] is { Tag: Constants.DropTag, Link: { IsNone: true } });
        }

        public static void ABakeCanBeCancelled()
        {
            using var baker = Corridor();
            using var progress = new Progress();
            progress.Cancel();
            Throws<OperationCanceledException>(() => baker.Bake(progress));
        }
    }
}
