/** How many coordinates a point has. In 3D, Y is up. */
export type Dimensions = 2 | 3;
export type Vec2 = [x: number, y: number];
export type Vec3 = [x: number, y: number, z: number];
/** A point as Wayfare gives it. */
export type Vec<D extends Dimensions> = D extends 2 ? Vec2 : Vec3;

/** A point as Wayfare takes it: an array, or an object such as a three.js vector. */
export type Point<D extends Dimensions> =
  | Readonly<Vec<D>>
  | Float32Array
  | Float64Array
  | Int32Array
  | (D extends 2 ? { x: number; y: number } : { x: number; y: number; z: number });

/** An array of points, or all their coordinates in one. */
export type Points<D extends Dimensions> = readonly Point<D>[] | ArrayLike<number>;

/** A kind of terrain, from 0 to 254. What each means is up to the game; 0 is plain ground. */
export type Kind = number;
/** The kind of a grid's walls, and of a level's triangles that are never stood on. */
export const WALL: Kind = 255;

/** Prices for a unit of length, from 0.001 to 1,000,000. A kind that has none costs 1. */
export type Costs = Readonly<Record<Kind, number>>;

/** What one type of unit thinks of the terrain. Other kinds cost what the map says. */
export interface Filter {
  costs?: Costs;
  forbid?: readonly Kind[];
}

declare const names: unique symbol;
/** Names something in one map or crowd. It survives saving, and is an error once that is removed. */
export type Handle<What extends string> = bigint & { readonly [names]: What };
export type ObstacleId = Handle<"obstacle">;
export type AreaId = Handle<"area">;
export type LinkId = Handle<"link">;

export type Status =
  /** The path reaches the goal. */
  | "complete"
  /** The goal is out of reach. The path ends at the reachable place nearest to it. */
  | "partial"
  /** The search has stopped at its budget, and has no path yet. */
  | "out_of_budget";

export interface Path {
  status: Status;
  cost: number;
  length: number;
}

/** A shape on the ground. Angles are in radians, and a prism's corners are in X and Z. */
export type Footprint<D extends Dimensions> = D extends 2
  ?
      | { type: "circle"; center: Point<2>; radius: number }
      | { type: "rectangle"; center: Point<2>; size: Point<2>; angle?: number }
      | { type: "polygon"; corners: Points<2> }
  :
      | { type: "cylinder"; base: Point<3>; radius: number; height: number }
      | { type: "cuboid"; center: Point<3>; size: Point<3>; yaw?: number }
      | { type: "prism"; corners: Points<2>; bottom: number; top: number };

export interface Watched {
  /** Called as the work goes on. If it throws, the work stops and the exception is passed on. */
  onProgress?: (done: number, total: number) => void;
}
