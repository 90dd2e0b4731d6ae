#nullable enable
using System;
using System.Linq;
using UnityEngine;
using UnityEngine.Tilemaps;

namespace Wayfare.Unity
{
    /// <summary>The open cells of tilemaps in the XY plane. Their layout is read from where their cells lie.</summary>
    internal sealed class TileLevel
    {
        private static readonly Moves[] s_layouts =
            { Moves.Eight, Moves.HexOddRows, Moves.HexEvenRows, Moves.HexOddColumns, Moves.HexEvenColumns };
        private static readonly Cell[] s_probes = { new Cell(1, 0), new Cell(0, 1), new Cell(1, 1) };

        private readonly Tilemap? _ground, _walls;
        private readonly Tilemap _extent;
        private readonly BoundsInt _bounds;

        public TileLevel(Tilemap? ground, Tilemap? walls)
        {
            (_ground, _walls) = (ground != null ? ground : null, walls != null ? walls : null);
            _extent = _ground ?? _walls
                ?? throw new InvalidOperationException("The surface needs a tilemap as its ground or its walls.");
            _bounds = _extent.cellBounds;
        }

        public Grid<Vector3> ToGrid() =>
            TryGrid()
                ?? throw new InvalidOperationException(
                    "An isometric or turned tilemap makes no grid of cells; use the Tilemap source.");

        public NavMesh<Vector3> ToNavMesh(float[] radii)
        {
            using var grid = TryGrid();
            return grid is null
                ? NavMesh<Vector3>.FromOutlines(Slanted(), radii)
                : NavMesh<Vector3>.FromGrid(grid, radii);
        }

        // Unity makes flat-topped hexagons by swapping the axes of pointy ones.
        private Grid<Vector3>? TryGrid() =>
            s_layouts.Select(moves => TryGrid(moves, moves == Moves.HexOddColumns || moves == Moves.HexEvenColumns))
                .FirstOrDefault(grid => grid != null);

        private Grid<Vector3>? TryGrid(Moves moves, bool isSwapped)
        {
            Vector3Int Tile(Cell cell) => isSwapped ? At(cell.Y, cell.X) : At(cell.X, cell.Y);

            using var probe = new Grid<Vector3>(1, 1, moves);
            var (first, far) = (new Cell(0, 0), new Cell(2, 2));
            var (unit, world) = (probe.Center(far) - probe.Center(first), Center(Tile(far)) - Center(Tile(first)));
            var spacing = new Vector3(world.x / unit.x, world.y / unit.y, 0);
            if (Mathf.Min(Mathf.Abs(spacing.x), Mathf.Abs(spacing.y)) <= 1e-3f * spacing.magnitude) return null;
            var origin = Center(Tile(first)) - Vector3.Scale(probe.Center(first), spacing);
            probe.Place(origin, spacing);
            if (s_probes.Any(cell => !IsNear(probe.Center(cell), Center(Tile(cell)), spacing))) return null;

            var (width, height) = isSwapped ? (_bounds.size.y, _bounds.size.x) : (_bounds.size.x, _bounds.size.y);
            var kinds = new byte[width * height];
            for (var at = 0; at < kinds.Length; at++)
            {
                kinds[at] = IsOpen(Tile(new Cell(at % width, at / width))) ? (byte)0 : Constants.Wall;
            }
            var grid = new Grid<Vector3>(width, height, moves, kinds);
            grid.Place(origin, spacing);
            return grid;
        }

        /// <summary>Isometric or turned cells are parallelograms, and each run of closed ones is an obstacle.</summary>
        private Outlines<Vector3> Slanted()
        {
            var origin = Center(At(0, 0));
            var (across, up) = (Center(At(1, 0)) - origin, Center(At(0, 1)) - origin);
            if (!IsNear(origin + up * 2, Center(At(0, 2)), up)
                || Mathf.Abs(across.x * up.y - across.y * up.x) < 1e-3f * across.magnitude * up.magnitude)
            {
                throw new InvalidOperationException(
                    "A tilemap must lie in the XY plane, and one of hexagons must not be turned.");
            }
            Vector3 Corner(int x, int y) => origin + across * (x - 0.5f) + up * (y - 0.5f);
            Vector3[] Block(int x, int y, int endX, int endY) =>
                new[] { Corner(x, y), Corner(endX, y), Corner(endX, endY), Corner(x, endY) };

            var level = new Outlines<Vector3>().Walkable(Block(0, 0, _bounds.size.x, _bounds.size.y));
            for (var y = 0; y < _bounds.size.y; y++)
            {
                for (int x = 0, start = 0; x <= _bounds.size.x; x++)
                {
                    if (x < _bounds.size.x && !IsOpen(At(x, y))) continue;
                    if (x > start) level.Obstacle(Block(start, y, x, y + 1));
                    start = x + 1;
                }
            }
            return level;
        }

        private static bool IsNear(Vector3 a, Vector3 b, Vector3 cell) => (a - b).magnitude < 0.01f * cell.magnitude;

        private Vector3Int At(int x, int y) => new Vector3Int(_bounds.xMin + x, _bounds.yMin + y, 0);

        private Vector3 Center(Vector3Int tile) =>
            Vector3.Scale(_extent.GetCellCenterWorld(tile), new Vector3(1, 1, 0));

        private bool IsOpen(Vector3Int tile) =>
            (_ground is null || _ground.HasTile(tile)) && (_walls is null || !_walls.HasTile(tile));
    }
}
