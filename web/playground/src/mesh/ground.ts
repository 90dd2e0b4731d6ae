// Shows 2D navmeshes in the same world as 3D ones: their y is its Z.
import type { Dimensions, Footprint, NavMesh, Vec3 } from "wayfare";

export type AnyMesh = NavMesh<Dimensions>;

/** Flat coordinates in 3D. */
export function lifted(coordinates: ArrayLike<number>, dimensions: Dimensions): Float32Array {
  if (dimensions === 3) return Float32Array.from(coordinates);
  const result = new Float32Array(1.5 * coordinates.length);
  for (let at = 0; 2 * at < coordinates.length; at++) {
    result[3 * at] = coordinates[2 * at] ?? 0;
    result[3 * at + 2] = coordinates[2 * at + 1] ?? 0;
  }
  return result;
}

export function inWorld(point: readonly number[]): Vec3 {
  const [x = 0, y = 0, z] = point;
  return z === undefined ? [x, 0, y] : [x, y, z];
}

export function onMesh({ dimensions }: AnyMesh, [x, y, z]: Vec3): Float32Array {
  return Float32Array.from(dimensions === 3 ? [x, y, z] : [x, z]);
}

/** A cube with its centre and its turn about Y. */
export function cube(
  { dimensions }: AnyMesh,
  center: Vec3,
  side: number,
  yaw: number,
): Footprint<Dimensions> {
  if (dimensions === 3) return { type: "cuboid", center, size: [side, side, side], yaw };
  return { type: "rectangle", center: [center[0], center[2]], size: [side, side], angle: -yaw };
}
