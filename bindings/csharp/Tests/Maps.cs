using System;
using System.Linq;
using System.Numerics;
using static Wayfare.Tests.Assert;

namespace Wayfare.Tests
{
    internal static class Maps
    {
        internal static Vector2[] Rectangle(float x, float y, float right, float top) =>
            new Vector2[] { new(x, y), new(right, y), new(right, top), new(x, top) };

        internal static NavMesh<TPoint> Square<TPoint>(Func<float, float, TPoint> at) where TPoint : unmanaged =>
            NavMesh<TPoint>.FromOutlines(
                new Outlines<TPoint>().Walkable(at(0, 0), at(20, 0), at(20, 20), at(0, 20)), 0.5f);

        /// <summary>9 by 5, with a wall down column 4 that leaves the last row open.</summary>
        private static Grid<Vector2> Walled() =>
            new(
                9, 5, Moves.Four, Enumerable.Range(0, 45)
                    .Select(at => at % 9 == 4 && at < 36 ? Constants.Wall : (byte)0)
                    .ToArray());

        public static void GridPaths()
        {
            using var grid = Walled();
            using var path = grid.FindPath(new Cell(0, 0), new Cell(8, 0));
            That(path.Cost == 16);
            That(path.Cells.Length == 17);
            That(path.Cells[^1] == new Cell(8, 0));
            That(path.Points[^1] == new Vector2(8, 0));
            That(path.Smooth().Cells.Length < 8 && path.Length < 14);
            That(grid.FindNearest(Vector2.Zero, new Vector2[] { new(5, 0), new(3, 4) }, path).Cost == 7);

            grid.FindPath(
                Vector2.Zero, new Vector2(8, 0), path, new Query { Budget = 1, Algorithm = Algorithm.Dijkstra });
            That(path.Status == PathStatus.OutOfBudget && path.Points.IsEmpty);
            That(path.Resume(2).Status == PathStatus.OutOfBudget && path.Resume(0).Cost == 16);
            That(path.GetExplored().Contains(new Cell(0, 4)) && !path.GetExplored().Contains(new Cell(4, 0)));
            That(
                grid.FindPath(Vector2.Zero, new Vector2(7, 0), path, new Query { Width = 2 })
                    .Status == PathStatus.Partial);
        }

        public static void HexagonsAreOutlined()
        {
            for (var moves = Moves.HexOddRows; moves <= Moves.HexEvenColumns; moves++)
            {
                using var grid = new Grid<Vector2>(3, 3, moves);
                var lines = grid.GetLines();
                // Nine cells of six sides have 16 borders, and what is left is a loop.
                That(lines.Length == 22 && lines.All(line => lines.Count(next => next.From == line.To) == 1), moves);
            }
        }

        public static void FencesStopPathsAndAreDrawn()
        {
            using var grid = new Grid<Vector2>(2, 2);
            grid.SetFences(new[] { new Fence(new Cell(0, 0), new Cell(1, 0)) });
            using var path = grid.FindPath(new Cell(0, 0), new Cell(1, 0));
            That(path.Cost == 3 && grid.GetLines().Length == 5);
            That(grid.GetFences().Single().B == new Cell(1, 0));
        }

        public static void GridQuestions()
        {
            using var grid = Walled();
            That(grid.Width == 9 && grid.Height == 5 && grid[4, 0] == Constants.Wall);
            That(grid.IsReachable(Vector2.Zero, new(8, 0)));
            That(!grid.IsClear(Vector2.Zero, new(8, 0)));
            That(grid.IsClear(new(0, 4), new(8, 4)));
            That(grid.GetCorners().Length == 2 && grid.GetLines().Length == 8, grid.GetLines().Length);
            using var field = new Field();
            grid.Fill(field, new[] { new Cell(0, 0) }, 2);
            That(field.GetCells().Length == 6);
            That(field.At(new Cell(2, 0)).Next == new Cell(1, 0));
            That(double.IsInfinity(field.At(new Cell(3, 0)).Cost));
            grid.Place(new(10, 10), new(2, -2));
            That(grid.Center(new Cell(1, 1)) == new Vector2(12, 8));
            That(grid.CellAt(new(12, 8)) == new Cell(1, 1));
            That(grid.CellAt(Vector2.Zero) is null);
            using var mesh = NavMesh<Vector2>.FromGrid(grid, 0.5f, 1.5f);
            That(mesh.SizeFor(1) == 1 && mesh.SizeFor(2) is null);
            That(mesh.IsReachable(new(12, 8), new(24, 8)));
            That(!mesh.IsReachable(new(12, 8), new(24, 8), new Query { Size = 1 }));
        }

        public static void NavMeshQuestions()
        {
            using var mesh =
                NavMesh<Vector2>.FromPolygons(
                    Rectangle(0, 0, 10, 10), new[] { new Polygon(4, 7) }, Enumerable.Range(0, 4).ToArray());
            That(mesh.Nearest(new(30, 5)) is { Found: true, Kind: 7, Position: { X: > 9.99f } });
            That(!mesh.Locate(new(30, 5)).Found);
            That(mesh.Locate(new(30, 5), new Query { Snap = 25 }).Found);
            var hit = mesh.Raycast(new(4, 5), new(30, 5));
            That(hit is { Found: true, Distance: > 5.99f and < 6.01f, Normal: { X: -1 } });
            using var path = new Path<Vector2>();
            Near(mesh.FindNearest(new(1, 1), new Vector2[] { new(9, 9), new(4, 5), new(9, 1) }, path).Cost, 5);
            That(!mesh.Raycast(new(4, 5), new(6, 5)).Found && !mesh.NearestWall(new(4, 5), 3).Found);
            Near(mesh.NearestWall(new(4, 5), 5).Distance, 4);
            Near(Vector2.Distance(mesh.Slide(new(9, 5), new(12, 8)), new(10, 8)), 0);
            That(mesh.RandomPoint(1).Position == mesh.RandomPoint(1).Position);
            That(mesh.RandomPoint(1).Position != mesh.RandomPoint(2).Position);
            That(Vector2.Distance(mesh.RandomPointNear(new(5, 5), 1, 3), new(5, 5)) is > 0 and <= 1);
            That(mesh.GetTriangles().Count(triangle => triangle.Kind == 7) == 2);
            That(mesh.GetLines().Count(line => line.LineType == LineType.Wall) == 4);
        }

        public static void EditsSurviveSavingAndSpareSnapshots()
        {
            using var mesh = Square<Vector2>((x, y) => new(x, y));
            using var path = new Path<Vector2>();
            using var dry = new Filter(new Price(1, float.PositiveInfinity));
            bool Crosses(Map<Vector2> map) => map.FindPath(new(2, 10), new(18, 10), path, new Query { Filter = dry })
                .Status == PathStatus.Complete;

            using var before = mesh.Clone();
            var wall = mesh.AddObstacle(Footprint.Hull(new float[] { 9, -1, 11, -1, 10, 30 }));
            That(Crosses(before) && !Crosses(mesh));
            var link = mesh.AddLink(new Link<Vector2> { From = new(7, 10), To = new(13, 10), Tag = 5 });
            That(Crosses(mesh));
            That(path.GetLinks()[0].Link == link);
            That(path.GetLinks()[0].Tag == 5);
            That(path.Points[path.GetLinks()[0].Point].X == 7);
            mesh.EnableLink(link, false);
            That(!Crosses(mesh));
            mesh.EnableLink(link, true);
            mesh.SetLink(link, new Link<Vector2> { From = new(13, 10), To = new(7, 10), OneWay = true });
            var river = mesh.AddArea(Footprint.Circle(Vector2.One, 1), 0);

            var saved = mesh.Save("Höhle 2");
            That(Map<Vector2>.ReadNote(saved) == "Höhle 2" && Map<Vector2>.ReadNote(mesh.Save()).Length == 0);
            using var loaded = (NavMesh<Vector2>)Map<Vector2>.Load(saved);
            That(!Crosses(loaded));
            That(loaded.GetObstacles().Single() == wall);
            That(loaded.GetLinks().Single() == link);
            That(loaded.GetAreas().Single() == river);
            loaded.RemoveLink(link);
            loaded.RemoveObstacle(wall);
            loaded.SetArea(river, Footprint.Box(new Vector2(10, 10), new Vector2(2, 30)), 1);
            That(!Crosses(loaded));
            loaded.EnableArea(river, false);
            That(Crosses(loaded));
            loaded.RemoveArea(river);
            That(loaded.GetAreas().Length + loaded.GetLinks().Length == 0);
        }

        public static void Waypoints()
        {
            using var grid = Walled();
            using var walls = grid.CreateSight();
            using var graph = new Graph<Vector2>();
            var (a, b) = (graph.AddWaypoint(new(3, 0), "a", "cover"), graph.AddWaypoint(new(3, 4)));
            var (c, d) = (graph.AddWaypoint(new(5, 4)), graph.AddWaypoint(new(5, 0)));
            That(graph.LinkWithin(4, walls) == 3 && graph.GetDeadEnds().Length == 2);
            That(graph.Named("a") == a);
            That(graph.Named("z").IsNone);
            That(graph.GetWaypoints("cover").Single().Id == a);
            That(graph.GetWaypoints().Length == 4);
            using var path = graph.FindPath(a, d);
            That(path.Cost == 10);
            That(path.GetWaypoints()[1].Waypoint == b);
            That(graph.GetLink(path.GetWaypoints()[0].Link).Cost is null);
            using var open = Sight.Create<Vector2>((_, _) => true);
            That(path.Smooth(new Query { Sight = open }).Length == 2, path.Length);

            That(graph.NearestOnLink(new(2, 1)) is { Position: { X: 3, Y: 1 }, Link: { IsNone: false } });

            var door = graph.AddLink(a, d);
            graph.Refresh();
            That(graph.FindPath(a, d, path).Cost == 2 && graph.GetLines().Length == 4);
            graph.SetLink(door, new GraphLink { From = a, To = d, Cost = 3 });
            That(!path.IsCurrent && graph.FindPath(a, d, path).Cost == 3);
            graph.EnableLink(door, false);
            graph.EnableWaypoint(c, false);
            That(graph.FindPath(a, d, path).Status == PathStatus.Partial && !graph.GetWaypoint(c).Enabled);
            That(graph.CountIslands() == 2);
            That(graph.IsReachable(new(3, 0), new(3, 4)) && !graph.IsReachable(new(3, 0), new(5, 0)));
            graph.MoveWaypoint(b, new(0, 4));
            graph.RemoveLink(door);
            graph.RemoveWaypoint(c);
            That(graph.NearestWaypoint(new(1, 4)) == b && graph.GetLinks().Length == 1);
        }

        public static void AReusedPathHoldsAnswersOfAnyLength()
        {
            using var grid = new Grid<Vector3>(50, 1);
            using var path = new Path<Vector3>();
            foreach (var x in new[] { 3, 2, 40, 5, 49, 0 })
            {
                That(grid.FindPath(new Cell(0, 0), new Cell(x, 0), path).Cells.Length == x + 1);
                That(path.Cells[^1].X == x && path.Points[^1].X == x);
                That(grid.FindPath(new Vector3(x, 0, 0), Vector3.Zero, path).Points[0] == new Vector3(x, 0, 0));
                That(path.Points[x / 2] == new Vector3(x - x / 2, 0, 0) && path.Cells[0].X == x);
            }
        }

        public static void ManyPathsAtOnce()
        {
            using var grid = new Grid<Vector3>(30, 30, Moves.Four);
            var starts = Enumerable.Range(0, 31).Select(x => new Vector3(x, 0, 0)).ToArray();
            var goals = Enumerable.Range(0, 31).Select(y => new Vector3(0, y % 7, 0)).ToArray();
            var paths = Array.ConvertAll(starts, _ => new Path<Vector3>());
            NoGarbage(() => grid.FindPaths(starts, goals, paths));
            for (var i = 0; i < 30; i++) That(paths[i].Cost == i + i % 7 && paths[i].Points[^1] == goals[i]);
            That(paths[30].Result == ResultCode.OffMap && paths[30].Points.IsEmpty);
            Throws<WayfareException>(() => grid.FindPaths(starts, goals.AsSpan(1), paths));
            Array.ForEach(paths, path => path.Dispose());
        }

        public static void AMapTellsWhatHasChanged()
        {
            using var grid = Walled();
            var before = grid.Version;
            That(grid.GetChangesSince(before).IsEmpty && grid.CountIslands() == 1 && grid.MemoryBytes > 45);
            grid[4, 4] = Constants.Wall;
            That(grid.Version != before && grid.CountIslands() == 2);
            That(grid.GetChangesSince(before).ToArray().Single() is { MinX: 4, MaxY: 4, Closes: true, Opens: false });
            That(grid.GetChangesSince(new MapVersion(99, 0))[0] is { MaxX: float.PositiveInfinity, Opens: true });
        }

        public static void TilesOfPolygonsStreamInTwoDimensions()
        {
            using var mesh = NavMesh<Vector2>.Empty(new Body(), new Body { Radius = 2 });
            var (polygons, indices) = (new[] { new Polygon(4, 0) }, Enumerable.Range(0, 4).ToArray());
            for (var x = 0; x < 3; x++)
            {
                mesh.SetTile(new TileKey(x, 0), Rectangle(10 * x, 0, 10 * x + 10, 10), polygons, indices);
                if (x != 1) mesh.SetTile(new TileKey(x, 0), Rectangle(10 * x, 2, 10 * x + 10, 8), polygons, indices, 1);
            }
            That(mesh.CountIslands() == 1 && mesh.CountIslands(new Query { Size = 1 }) == 2);
            var middle = mesh.SaveTile(new TileKey(1, 0));
            mesh.RemoveTile(new TileKey(1, 0));
            That(mesh.GetTiles().Length == 2 && !mesh.IsReachable(new(1, 1), new(29, 1)));
            mesh.LoadTile(middle);
            That(mesh.IsReachable(new(1, 1), new(29, 1)));
            Throws<WayfareException>(() => mesh.SetTile(default, Rectangle(0, 0, 1, 1), polygons, indices, 2));
        }

        public static void TrianglesHaveTheirOwnSurfaces()
        {
            using var level = new Level();
            var corners = new Vector3[] { new(0, 3, 0), new(0, 3, 9), new(9, 3, 9), new(9, 3, 0) };
            int[] indices = { 0, 1, 2, 0, 2, 3 }, surfaces = { 4, Constants.NotWalkable };
            Throws<WayfareException>(() => level.AddMixedMesh<Vector3>(corners, indices, surfaces.AsSpan(1)));
            level.AddMixedMesh<Vector3>(corners, indices, surfaces);
            using var mesh = level.Bake<Vector3>();
            That(mesh.Locate(new(2, 3, 7)).Kind == 4 && mesh.HeightAt(new(7, 9, 2)) is null);
            Near(mesh.HeightAt(new(2, 9, 7)) ?? 0, 3);
        }

        public static void AnIndexKeepsDistances()
        {
            using var grid = Walled();
            using var mesh = NavMesh<Vector2>.FromGrid(grid, 0.25f);
            using var graph = new Graph<Vector2>();
            var ends = new Vector2[] { new(0, 0), new(8, 0), new(4, 4) };
            Array.ForEach(ends, end => graph.AddWaypoint(end));
            graph.LinkWithin(6);
            foreach (var map in new Map<Vector2>[] { grid, mesh, graph })
            {
                using var path = map.FindPath(ends[0], ends[1]);
                using var progress = new Progress();
                using var index = map.BuildIndex(progress: progress);
                var cost = path.Cost;
                map.SetIndex(index);
                That(progress.Fraction == 1 && map.Index.Exists && map.Index.IsFresh);
                Near(map.Distance(ends[0], ends[1], path), cost);
                Near(map.Distances(ends.AsSpan(0, 2), ends)[3], cost);
                map.SetIndex(null);
                That(!map.Index.Exists);
                map.Precompute();
                That(map.Index.Exists);
            }
        }
    }
}
