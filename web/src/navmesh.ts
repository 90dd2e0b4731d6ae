import type { Grid } from "./grid.js";
import { GroundMap } from "./map.js";
import { loader } from "./native.js";
import type { Costs, Dimensions, Filter, Kind, LinkId, Path, Point, Points, Vec } from "./types.js";
import { coordinate } from "./values.js";
import { Native } from "./wasm/wayfare_web.js";

/** A 2D level. Its polygons may have either winding, be concave and overlap. */
export interface Outlines {
  walkable: readonly Points<2>[];
  /** One with no area, such as two points, is a thin wall. */
  obstacles?: readonly Points<2>[];
  areas?: readonly { corners: Points<2>; kind: Kind }[];
  costs?: Costs;
  links?: readonly NavLink<2>[];
  /** The vertices that round off a right angle. By default 4. */
  cornerVertices?: number;
}

/** A way off the mesh and back onto it: a jump, a ladder or a teleporter. */
export interface NavLink<D extends Dimensions> {
  from: Point<D>;
  to: Point<D>;
  /** With these, a wide link leads from one edge to another. */
  fromEnd?: Point<D>;
  toEnd?: Point<D>;
  /** By default its length. */
  cost?: number;
  oneWay?: boolean;
  /** Lets a filter forbid it, and the kind's price multiply its cost. */
  kind?: Kind;
  /** The game's own mark, which comes back as a bigint. */
  tag?: number | bigint;
}

/** Who is walking. */
export interface NavOptions {
  filter?: Filter;
  /** The index of the agent's size, among those that the mesh was made for. */
  size?: number;
  /** How far off the mesh a point may lie. By default the agent's width and a little more. */
  snap?: number;
  /** How far a 3D path may pass above or below the surface. By default 0.1. */
  heightTolerance?: number;
}

export interface NavPath<D extends Dimensions = Dimensions> extends Path {
  /** From the start to the end. */
  points: Vec<D>[];
  /** Each leads from the `point` of this index to the next. One that was baked has no handle. */
  links: { point: number; link?: LinkId; tag: bigint }[];
}

/** A point on a wall. */
export interface Hit<D extends Dimensions> {
  point: Vec<D>;
  /** Level, of length 1, and pointing into the mesh. */
  normal: Vec<D>;
  distance: number;
}

/** A navmesh to draw. The arrays of coordinates fit a three.js `BufferAttribute`. */
export interface Geometry {
  /** Three corners for each triangle. They run counter-clockwise, in 3D as seen from above. */
  positions: Float32Array;
  /** For each triangle, its terrain and its island. */
  kinds: Uint8Array;
  islands: Uint32Array;
  /** Two ends for each edge between polygons, and for each on the rim. */
  edges: Float32Array;
  walls: Float32Array;
  /** Two ends for each link, baked ones too. */
  links: Float32Array;
}

/** Whether the options hold at most a height tolerance. */
function isPlain(options: NavOptions | undefined): boolean {
  if (typeof options !== "object" || options === null) return options === undefined;
  const { filter, size, snap, heightTolerance = 0 } = options;
  const isAlone = filter === undefined && size === undefined && snap === undefined;
  return isAlone && typeof heightTolerance === "number";
}

/** Walkable polygons for one or more sizes of agent. For a 3D level, see `bake`. */
export class NavMesh<D extends Dimensions = 3> extends GroundMap<
  D,
  Point<D>,
  NavOptions,
  NavPath<D>
> {
  readonly #dimensions: D;

  /** @internal */
  constructor(native: Native) {
    super(native);
    this.#dimensions = this.dimensions;
  }

  /** A mesh of a 2D level for agents of these radii, which become its sizes. */
  static fromOutlines(outlines: Outlines, radii: readonly number[]): NavMesh<2> {
    return new NavMesh(loader.ready(Native).from_outlines(outlines, radii));
  }

  /** A mesh of a grid's open cells, where the grid is placed and with its costs. */
  static fromGrid(grid: Grid, radii: readonly number[]): NavMesh<2> {
    return new NavMesh(Native.from_grid(grid.native, radii));
  }

  /** A mesh of triangles that already keep clear of the walls, such as one drawn by hand. */
  static fromTriangles<D extends Dimensions>(
    dimensions: D,
    triangles: { positions: ArrayLike<number>; indices: ArrayLike<number> },
  ): NavMesh<D> {
    return new NavMesh(loader.ready(Native).from_triangles(dimensions, triangles));
  }

  override findPath(from: Point<D>, to: Point<D>, options?: NavOptions): NavPath<D> {
    const count = this.#dimensions;
    const x = coordinate(from, 0, count);
    const y = coordinate(from, 1, count);
    const z = count === 3 ? coordinate(from, 2, count) : 0;
    const toX = coordinate(to, 0, count);
    const toY = coordinate(to, 1, count);
    const toZ = count === 3 ? coordinate(to, 2, count) : 0;
    // The usual query crosses as plain numbers. The general way also says what is wrong with one.
    if (!isPlain(options) || Number.isNaN(x + y + z + toX + toY + toZ))
      return super.findPath(from, to, options);
    const { native, scratch } = this;
    return scratch.find_on_mesh(native, x, y, z, toX, toY, toZ, options?.heightTolerance);
  }

  /** The path to the goal that is cheapest to reach. */
  findNearest(from: Point<D>, goals: readonly Point<D>[], options?: NavOptions): NavPath<D> {
    return this.toNearest(from, goals, options);
  }

  /** The agents that it was made for. */
  sizes(): { radius: number; height: number; step: number }[] {
    return this.native.sizes();
  }

  /** What it is made of. An empty mesh has no bounds. */
  summary(options?: NavOptions): {
    polygons: number;
    area: number;
    islands: number;
    bounds?: [low: Vec<D>, high: Vec<D>];
  } {
    return this.native.summary(options);
  }

  geometry(options?: NavOptions): Geometry {
    return this.native.geometry(options);
  }

  /** The coordinates of the corners that paths bend round: good places for waypoints. */
  corners(options?: NavOptions): Float32Array {
    return this.native.corners(options);
  }

  /** The point of the mesh that a point belongs to, however far away it is. */
  nearest(point: Point<D>, options?: NavOptions): Vec<D> | undefined {
    return this.native.nearest(point, options);
  }

  /** `nearest`, if that is within the snap distance. */
  locate(point: Point<D>, options?: NavOptions): Vec<D> | undefined {
    return this.native.locate(point, options);
  }

  kindAt(point: Point<D>, options?: NavOptions): Kind | undefined {
    return this.native.kind_at(point, options);
  }

  /** The height of the floor straight under a point or, failing that, over it. */
  heightAt(this: NavMesh<3>, point: Point<3>, options?: NavOptions): number | undefined {
    return this.native.height_at(point, options);
  }

  /** The first wall on the way along this floor, if there is one. */
  raycast(from: Point<D>, to: Point<D>, options?: NavOptions): Hit<D> | undefined {
    return this.native.raycast(from, to, options);
  }

  /** Where a move ends that slides along walls. */
  slide(from: Point<D>, to: Point<D>, options?: NavOptions): Vec<D> {
    return this.native.slide(from, to, options);
  }

  /** The nearest edge of the mesh on this floor. The level's wall is a radius further. */
  nearestWall(point: Point<D>, reach: number, options?: NavOptions): Hit<D> | undefined {
    return this.native.nearest_wall(point, reach, options);
  }

  isReachable(from: Point<D>, to: Point<D>, options?: NavOptions): boolean {
    return this.native.points_are_joined(from, to, options);
  }

  /** A point anywhere, evenly by area. The same whole number gives the same point. */
  randomPoint(seed: number | bigint, options?: NavOptions): Vec<D> | undefined {
    return this.native.random_point(seed, options);
  }

  /** A point in a circle that can be walked to without leaving the circle. */
  randomPointNear(
    center: Point<D>,
    radius: number,
    seed: number | bigint,
    options?: NavOptions,
  ): Vec<D> {
    return this.native.random_point_near(center, radius, seed, options);
  }

  addLink(link: NavLink<D>): LinkId {
    return this.native.add_link(link);
  }

  setLink(id: LinkId, link: NavLink<D>): void {
    this.native.set_link(id, link);
  }

  enableLink(id: LinkId, enabled: boolean): void {
    this.native.enable_link(id, enabled);
  }

  removeLink(id: LinkId): void {
    this.native.remove_link(id);
  }

  links(): { id: LinkId; link: NavLink<D>; enabled: boolean }[] {
    return this.native.links();
  }

  /** Makes searches fast again after many edits. Paths are the cheapest with or without it. */
  refresh(): void {
    this.native.refresh();
  }
}
