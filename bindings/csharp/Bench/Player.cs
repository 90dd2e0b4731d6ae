// The C# player of bench/crates/bindings: what its src/player.rs does, through the library.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;

namespace Wayfare.Bench
{
    /// <summary>Its points have three floats on every map, as in Unity.</summary>
    internal sealed class Player : IDisposable
    {
        private const float Radius = 0.4f;

        private readonly byte[] _saved = File.ReadAllBytes("saved"), _source = File.ReadAllBytes("source");
        private readonly Path<Vector3>[] _paths = Enumerable.Range(0, 20).Select(_ => new Path<Vector3>()).ToArray();
        private readonly Map<Vector3> _map;
        private readonly Crowd<Vector3> _crowd;
        private readonly Vector3[] _ends;

        private Player()
        {
            _map = Map<Vector3>.Load(_saved);
            (_crowd, _ends) = (new Crowd<Vector3>(_map.Dimensions), Points(File.ReadAllBytes("ends")));
            var settings = new AgentSettings { Radius = Radius };
            for (var at = 0; at < _ends.Length; at += 2)
            {
                _crowd.SetDestination(_crowd.Add(_ends[at], settings), _ends[at + 1]);
            }
        }

        public void Dispose()
        {
            foreach (var held in _paths.Concat(new NativeObject[] { _map, _crowd })) held.Dispose();
        }

        private static void Main(string[] arguments)
        {
            Workers.SetCount(1);
            Directory.SetCurrentDirectory(arguments[0]);
            for (Player? player = null; Console.ReadLine()?.Split(' ') is { } words;)
            {
                if (words[0] == "open")
                {
                    player?.Dispose();
                    player = new Player();
                }
                var count = int.Parse(words[1], null);
                var start = Stopwatch.GetTimestamp();
                var sum = BitConverter.DoubleToInt64Bits(player!.Run(words[0], count));
                var seconds = (Stopwatch.GetTimestamp() - start) / (double)Stopwatch.Frequency;
                Console.WriteLine(FormattableString.Invariant($"{seconds / count:E} {sum}"));
            }
        }

        private double Run(string job, int count)
        {
            switch (job)
            {
                case "build": using (var built = Build()) return Paths(built, 1);
                case "load": Map<Vector3>.Load(_saved).Dispose(); return 0;
                case "save": return _map.Save().Length;
                case "path": return Paths(_map, count);
                case "batch": return Batch(count);
                case "ray":
                    return _map is NavMesh<Vector3> mesh
                        ? Sum(count, at => mesh.Raycast(_ends[at], _ends[at + 1]).Distance)
                        : double.NaN;
                case "edit": return Sum(count, at => Edit(_ends[at]));
                case "index": _map.Precompute(); _map.SetIndex(null); return 0;
                case "draw": _map.GetLines(); return 0;
                case "step": return Sum(count, Step);
                default: return 0;
            }
        }

        private double Sum(int count, Func<int, double> work)
        {
            var sum = 0.0;
            for (var done = 0; done < count; done++) sum += work(2 * done % _ends.Length);
            return sum;
        }

        private Vector3[] Points(byte[] bytes) => _map.Dimensions == 3
            ? MemoryMarshal.Cast<byte, Vector3>(bytes).ToArray()
            : Array.ConvertAll(MemoryMarshal.Cast<byte, Vector2>(bytes).ToArray(), flat => new Vector3(flat, 0));

        private Map<Vector3> Build()
        {
            if (_map is Grid<Vector3> grid) return new Grid<Vector3>(grid.Width, grid.Height, kinds: _source);
            var points = Points(_source);
            if (_map is Graph<Vector3>)
            {
                var graph = new Graph<Vector3>(2);
                foreach (var point in points) graph.AddWaypoint(point);
                graph.LinkWithin(6);
                return graph;
            }
            if (_map.Dimensions == 2)
            {
                var outlines = new Outlines<Vector3>().Walkable(points.AsSpan(0, 4).ToArray());
                for (var at = 4; at < points.Length; at += 4) outlines.Obstacle(points.AsSpan(at, 4).ToArray());
                return NavMesh<Vector3>.FromOutlines(outlines, Radius);
            }
            using var level = new Level();
            level.AddMesh<Vector3>(points, Enumerable.Range(0, points.Length).ToArray());
            return level.Bake<Vector3>();
        }

        private double Paths(Map<Vector3> map, int count)
        {
            var (sum, path, grid) = (0.0, _paths[0], map as Grid<Vector3>);
            for (var at = 0; count > 0; count--, at = at + 2 == _ends.Length ? 0 : at + 2)
            {
                ref Vector3 from = ref _ends[at], to = ref _ends[at + 1];
                if (grid is null)
                {
                    var points = map.FindPath(from, to, path).Points;
                    sum += path.Cost + points[points.Length / 2].X;
                    continue;
                }
                grid.FindPath(new Cell((int)from.X, (int)from.Y), new Cell((int)to.X, (int)to.Y), path);
                var cells = path.Cells;
                sum += path.Cost + cells[cells.Length / 2].X;
            }
            return sum;
        }

        private double Batch(int count)
        {
            var (starts, goals) = (new Vector3[count], new Vector3[count]);
            for (var at = 0; at < count; at++)
            {
                (starts[at], goals[at]) = (_ends[2 * at % _ends.Length], _ends[2 * at % _ends.Length + 1]);
            }
            _map.FindPaths(starts, goals, _paths);
            return _paths.Sum(path => path.Cost);
        }

        private double Edit(Vector3 at)
        {
            if (_map is Ground<Vector3> ground) ground.RemoveObstacle(ground.AddObstacle(Footprint.Circle(at, Radius)));
            if (_map is Graph<Vector3> graph) graph.RemoveWaypoint(graph.AddWaypoint(at));
            return 0;
        }

        private double Step(int trip)
        {
            _crowd.Step(_map, 1 / 64f);
            var positions = _crowd.GetPositions();
            return positions[positions.Length / 2].X;
        }
    }
}
