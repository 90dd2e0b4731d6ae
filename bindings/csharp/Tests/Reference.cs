using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    /// <summary>
    /// The maps of the Rust reference, made through C#. Their bytes, paths and crowds must equal Rust's.
    /// </summary>
    internal static class Reference
    {
        public static void Grid()
        {
            using var grid = new Grid<Vector2>(20, 20, Moves.HexEvenRows);
            grid.Place(new(0.25f, 0.5f), new(1, 1.25f));
            for (var row = 0; row < 12; row++) grid[9, row] = Constants.Wall;
            grid.SetCost(1, 3);
            grid.AddArea(Footprint.Circle(new Vector2(6, 9), 2), 1);
            grid.AddObstacle(Footprint.Box(new Vector2(13, 13), new Vector2(1, 4), 0.5f));
            Compare("grid", grid, Flat);
        }

        public static void FlatNavMesh()
        {
            var level = new Outlines<Vector2>()
                .Walkable(Maps.Rectangle(0, 0, 20, 20))
                .Obstacle(Maps.Rectangle(9, 0, 10, 15))
                .Area(1, Maps.Rectangle(4, 4, 7, 9));
            using var mesh = NavMesh<Vector2>.FromOutlines(level, 0.5f, 1);
            mesh.SetCost(1, 3);
            mesh.AddObstacle(Footprint.Polygon(new Vector2[] { new(13, 5), new(15, 6), new(13, 12) }));
            var link = new Link<Vector2> { From = new(8, 2), FromEdge = new(0, 2), To = new(11, 2), ToEdge = new(0, 3) };
            (link.Cost, link.OneWay, link.HasKind, link.Kind, link.Tag) = (2, true, true, 2, 77);
            mesh.AddLink(link);
            Compare("navmesh2", mesh, Flat);

            using var wide = Map<Vector3>.Load(mesh.Save());
            Compare("navmesh2", wide, (x, y) => new Vector3(x, y, 99));
        }

        public static void BakedNavMesh()
        {
            using var level = new Level();
            level.AddHeightfield(new[] { 0, 0, 0, 0, 0.5f, 0, 0, 0.25f, 0 }, 3, 10);
            level.AddBox(new Vector3(1, 6, 14), Matrix4x4.CreateTranslation(9, 0, 7), Constants.NotWalkable);
            level.AddCapsule(1, 5, Matrix4x4.CreateTranslation(5, 1, 9));
            level.AddVolume<Vector2>(new Vector2[] { new(11, 1), new(15, 1), new(13, 6) }, -1, 2, 3);
            using var mesh = level.Bake<Vector3>(new Body { Radius = 0.4f, Slope = 30 });
            mesh.AddObstacle(Footprint.Box(new Vector3(13, 0.5f, 13), new Vector3(1, 2, 3), 0.5f));
            mesh.AddArea(Footprint.Circle(new Vector3(4, -1, 15), 2, 3), 2);
            Compare("navmesh3", mesh, Spatial);
        }

        public static void FlatGraph() => Graph("graph2", Flat);

        public static void SpatialGraph() => Graph("graph3", Spatial);

        private static Vector2 Flat(float x, float y) => new(x, y);

        private static Vector3 Spatial(float x, float z) => new(x, 0, z);

        private static void Graph<TPoint>(string name, Func<float, float, TPoint> at) where TPoint : unmanaged
        {
            using var graph = new Graph<TPoint>();
            var gate = graph.AddWaypoint(at(2, 5), "gäte", "cover", "door");
            var last = new[] { at(5, 16), at(12, 17), at(17, 11) }.Select(position => graph.AddWaypoint(position))
                .ToArray()[2];
            graph.AddLink(new GraphLink { From = gate, To = last, OneWay = true, Cost = 40, Kind = 1 });
            graph.LinkWithin(12, prune: 1.25f, kind: 2);
            Compare(name, graph, at);
        }

        private static void Compare<TPoint>(
            string name, Map<TPoint> map, Func<float, float, TPoint> at) where TPoint : unmanaged
        {
            var file = Path.Combine(Program.Folder, name);
            That(map.Save().SequenceEqual(File.ReadAllBytes(file + ".wayfare")));

            using var crowd = new Crowd<TPoint>(map.Dimensions);
            for (byte row = 0; row < 8; row++)
            {
                crowd.SetDestination(
                    crowd.Add(at(2, 2 + row), new AgentSettings { Radius = 0.4f, Priority = row }), at(17, 12));
            }
            for (var step = 0; step < 100; step++) crowd.Step(map, 0.0625f);

            using var path = map.FindPath(at(2, 3), at(17, 12));
            var coordinates = path.Points.ToArray()
                .SelectMany(point => MemoryMarshal.Cast<TPoint, uint>(new[] { point })[..map.Dimensions].ToArray());
            var found = new[] { crowd.Hash(), (ulong)BitConverter.DoubleToInt64Bits(path.Cost) }
                .Concat(coordinates.Select(bits => (ulong)bits));
            That(
                found.SequenceEqual(
                    File.ReadLines(file + ".txt").Select(line => ulong.Parse(line, CultureInfo.InvariantCulture))));
        }
    }
}
