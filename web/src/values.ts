// What the WebAssembly modules call for the values of each query. Read or made here, they take a
// fraction of the time that they would one property at a time from Rust.
import type { GraphPath } from "./graph.js";
import type { GridPath } from "./grid.js";
import type { NavPath } from "./navmesh.js";
import type { Dimensions, Vec } from "./types.js";

const STATUSES = ["complete", "partial", "out_of_budget"] as const;
type StatusIndex = 0 | 1 | 2;

/** One coordinate of a point, or NaN if it is no point of so many dimensions. */
export function coordinate(value: unknown, axis: number, dimensions: number): number {
  if (typeof value !== "object" || value === null) return Number.NaN;
  const point = value as Partial<ArrayLike<unknown> & Record<"x" | "y" | "z", unknown>>;
  // The length of a three.js vector is a method.
  if (typeof point.length === "number")
    return point.length === dimensions ? number(point[axis]) : Number.NaN;
  return number(axis === 0 ? point.x : axis === 1 ? point.y : point.z);
}

function number(value: unknown): number {
  return typeof value === "number" ? value : Number.NaN;
}

/** A copy of an array of any kind, if it holds only numbers. */
export function numbers(list: unknown): Float64Array | undefined {
  if (!Array.isArray(list) && !(ArrayBuffer.isView(list) && "length" in list)) return undefined;
  const items = list as ArrayLike<unknown>;
  const copy = new Float64Array(items.length);
  for (let at = 0; at < copy.length; at++) {
    const item = items[at];
    if (typeof item !== "number") return undefined;
    copy[at] = item;
  }
  return copy;
}

/** For the few points of a path, small arrays are made much sooner than one typed array. */
function points(coordinates: Float32Array, dimensions: Dimensions): Vec<Dimensions>[] {
  const all = [];
  for (let at = 0; at < coordinates.length; at += dimensions) {
    const x = coordinates[at];
    const y = coordinates[at + 1];
    all.push(dimensions === 2 ? [x, y] : [x, y, coordinates[at + 2]]);
  }
  return all as Vec<Dimensions>[];
}

// The typed arrays that these are given look into the module's memory, so they are copied.

export function gridPath(
  status: StatusIndex,
  cost: number,
  length: number,
  cells: Int32Array,
): GridPath {
  return { status: STATUSES[status], cost, length, cells: cells.slice() };
}

export function navPath(
  status: StatusIndex,
  cost: number,
  length: number,
  coordinates: Float32Array,
  dimensions: Dimensions,
  links: NavPath["links"] = [],
): NavPath {
  return { status: STATUSES[status], cost, length, points: points(coordinates, dimensions), links };
}

export function graphPath(
  status: StatusIndex,
  cost: number,
  length: number,
  coordinates: Float32Array,
  dimensions: Dimensions,
  waypoints: BigUint64Array,
  links: BigUint64Array,
): GraphPath {
  const handles = { waypoints: [...waypoints], links: [...links] } as Pick<
    GraphPath,
    "waypoints" | "links"
  >;
  return {
    status: STATUSES[status],
    cost,
    length,
    points: points(coordinates, dimensions),
    ...handles,
  };
}
