import { GroundMap, Search } from "./map.js";
import { loader, Owner } from "./native.js";
import type { Costs, Filter, Kind, Path, Point, Points, Vec2 } from "./types.js";
import { Native, NativeField } from "./wasm/wayfare_web.js";

/** A column, then a row from the top. */
export type Cell = Point<2>;

/** With `eight`, a diagonal move needs both cells beside it to be open; cutting corners, one. */
export type Moves =
  | "four"
  | "eight"
  | "eight_cutting_corners"
  | "hex_odd_rows"
  | "hex_even_rows"
  | "hex_odd_columns"
  | "hex_even_columns";

export interface GridData {
  width: number;
  height: number;
  /** By default `eight`. */
  moves?: Moves;
  /** Each cell's terrain or `WALL`, row by row from the top. By default all are 0. */
  kinds?: ArrayLike<Kind>;
  costs?: Costs;
  /** Thin walls, as for `setFences`. */
  fences?: Points<2>;
}

/** Who is walking. */
export interface Unit {
  filter?: Filter;
  /** How many cells wide it is. By default 1. */
  width?: number;
}

export interface GridOptions extends Unit {
  /** Straightens the path for a body of this radius in cells, and keeps only its bends. */
  smooth?: number;
  /** All give the cheapest path. The textbook ones are there to compare or to watch. */
  algorithm?: "fastest" | "a_star" | "dijkstra";
  /** Settles for a path that costs at most this many times the cheapest. */
  within?: number;
}

export interface FieldOptions extends Unit {
  limit?: number;
}

export interface GridPath extends Path {
  /** The column and the row of each cell, from the start to the end. */
  cells: Int32Array;
}

export class GridSearch extends Search<GridPath> {
  /** The column and the row of each cell that it has reached. By jumps, those are only corners. */
  explored(): Int32Array {
    return this.native.explored(this.map.native);
  }
}

/** The cheapest way between each cell and the nearest source: a flow field, or a unit's range. */
export class Field extends Owner<NativeField> {
  /** A field that covers no cell. */
  constructor() {
    super(new (loader.ready(NativeField))());
  }

  /** Covers all that can be reached from the sources, at a cost of at most `limit`. It reuses its memory. */
  fill(grid: Grid, sources: Points<2>, options?: FieldOptions): this {
    this.native.fill(grid.native, sources, options);
    return this;
  }

  /** The cost between a cell and its nearest source, if the field covers it. */
  cost(cell: Cell): number | undefined {
    return this.native.cost(cell);
  }

  /** The neighbour to step to, unless the cell is a source or off the field. */
  next(cell: Cell): Vec2 | undefined {
    return this.native.next(cell);
  }

  /** The column and the row of each cell from this one to its nearest source. */
  pathFrom(cell: Cell): Int32Array {
    return this.native.path_from(cell);
  }

  /** The column and the row of each covered cell, and their costs. */
  cells(): { cells: Int32Array; costs: Float64Array } {
    return this.native.cells();
  }
}

/** A map of square or hexagonal cells. */
export class Grid extends GroundMap<2, Cell, GridOptions, GridPath> {
  readonly width: number;
  readonly height: number;
  readonly moves: Moves;

  constructor(data: GridData);
  /** @internal */
  constructor(native: Native);
  constructor(data: GridData | Native) {
    super(data instanceof Native ? data : loader.ready(Native).new_grid(data));
    ({ width: this.width, height: this.height, moves: this.moves } = this.native.grid_shape());
  }

  override search(from: Cell, to: Cell, options?: GridOptions): GridSearch {
    return new GridSearch(this, options, from, to);
  }

  /** The path to the goal that is cheapest to reach. */
  findNearest(from: Cell, goals: readonly Cell[], options?: GridOptions): GridPath {
    return this.toNearest(from, goals, options);
  }

  /** A cell's terrain or `WALL`, unless it is off the grid. */
  kind(cell: Cell): Kind | undefined {
    return this.native.kind(cell);
  }

  /** A copy of all cells' kinds, row by row from the top. */
  kinds(): Uint8Array {
    return this.native.kinds();
  }

  setKind(cell: Cell, kind: Kind): void {
    this.native.set_kind(cell, kind);
  }

  /** The column and the row of the two cells of each thin wall. */
  fences(): Int32Array {
    return this.native.fences();
  }

  /** Replaces the thin walls. Each is two cells in the list, which share an edge. It drops any index. */
  setFences(cells: Points<2>): void {
    this.native.set_fences(cells);
  }

  /** The lines that draw walls and fences: the world positions of both ends of each. */
  outline(): Float32Array {
    return this.native.outline();
  }

  /** Puts the grid in the world, where obstacles, agents and waypoints are. */
  place(origin: Point<2>, spacing: Point<2>): void {
    this.native.place(origin, spacing);
  }

  /** The world position of a cell's centre. */
  center(cell: Cell): Vec2 {
    return this.native.center(cell);
  }

  /** The cell at a world position, unless that is off the grid. */
  cellAt(position: Point<2>): Vec2 | undefined {
    return this.native.cell_at(position);
  }

  /** Whether walls leave a way between two cells. Only fences make it search. */
  isReachable(from: Cell, to: Cell): boolean {
    return this.native.cells_are_joined(from, to);
  }

  /** Whether a disc, by default a point, can move straight between two cells' centres. */
  lineOfSight(from: Cell, to: Cell, options?: Unit & { radius?: number }): boolean {
    return this.native.line_of_sight(from, to, options);
  }

  /** The world positions at which a body rounds the corners of walls: good places for waypoints. */
  corners(radius: number): Float32Array {
    return this.native.grid_corners(radius);
  }

  /** A new field. For one on every frame, `fill` an old one: memory is collected only now and then. */
  field(sources: Points<2>, options?: FieldOptions): Field {
    return new Field().fill(this, sources, options);
  }
}
