#nullable enable
using System;

namespace Wayfare
{
    /// <summary>Square or hexagonal cells, each a wall (<see cref="Constants.Wall"/>) or a kind of terrain.</summary>
    public sealed class Grid<TPoint> : Ground<TPoint> where TPoint : unmanaged
    {
        /// <summary>A grid of these kinds, row by row. With none, all cells are of kind 0.</summary>
        public Grid(int width, int height, Moves moves = Moves.Eight, ReadOnlySpan<byte> kinds = default)
            : this(Native.GridCreate(width, height, moves, kinds)) { }

        internal Grid(IntPtr created) : base(created, Points.Fitting<TPoint>(2)) { }

        /// <summary>The number of columns.</summary>
        public int Width => (int)Native.MapInfo(this).Width;

        /// <summary>The number of rows.</summary>
        public int Height => (int)Native.MapInfo(this).Height;

        /// <summary>A cell's kind. Reading sees obstacles and areas; writing changes what lies under them.</summary>
        public byte this[int x, int y]
        {
            get => Native.GridKind(this, new Cell(x, y));
            set => Native.GridSetKind(this, new Cell(x, y), value);
        }

        /// <summary>Replaces the thin walls. Paths, sight and agents cross none. It drops any index.</summary>
        public void SetFences(ReadOnlySpan<Fence> fences) => Native.GridSetFences(this, fences);

        /// <summary>The thin walls.</summary>
        public Fence[] GetFences() => Native.GridFences(this);

        /// <summary>
        /// Puts the first cell's centre at <paramref name="origin"/>, and scales the distance between neighbours on
        /// each axis.
        /// </summary>
        public void Place(TPoint origin, TPoint spacing) => Native.GridPlace(this, origin, spacing);

        /// <summary>Where a cell's centre lies.</summary>
        public TPoint Center(Cell cell) => Native.GridCenter<TPoint>(this, cell);

        /// <summary>The cell at a position, or null off the grid.</summary>
        public Cell? CellAt(TPoint position) =>
            Native.GridCellAt(this, position) is { X: >= 0 } cell ? cell : (Cell?)null;

        /// <summary>
        /// The cheapest path from one cell to another, into <paramref name="path"/> or else a new one.
        /// </summary>
        public Path<TPoint> FindPath(Cell from, Cell to, Path<TPoint>? path = null, Query? query = null) =>
            (path ?? new Path<TPoint>()).Find(this, from, to, query);

        /// <summary>
        /// Fills a field with the cells that cost at most <paramref name="limit"/> from the nearest source.
        /// </summary>
        public void Fill(
            Field field, ReadOnlySpan<Cell> sources, double limit = double.PositiveInfinity, Query? query = null) =>
            Native.FieldFill(field, this, sources, limit, query);
    }

    /// <summary>
    /// The cheapest way between each cell and the nearest of some sources: a flow field, or a unit's range.
    /// </summary>
    public sealed class Field : NativeObject
    {
        private FieldCell[] _cells = Array.Empty<FieldCell>();

        /// <summary>A field that holds no cell, until a grid fills it.</summary>
        public Field() : base(Native.FieldCreate()) { }

        /// <summary>The cost of a cell, and its next step.</summary>
        public FieldCell At(Cell cell) => Native.FieldAt(this, cell);

        /// <summary>The cells that it covers. The span lasts until the next call.</summary>
        public Span<FieldCell> GetCells() => Native.FieldCells(this, ref _cells);
    }
}
