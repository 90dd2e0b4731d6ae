// The level that waypoints lie in, seen from above.
import type { Dimensions, Grid, NavMesh, Vec2, Walls } from "wayfare";
import type { Terrain } from "wayfare/readers";
import { points } from "../scene.js";
import { boundsOf, drawLattice, Layer, palette } from "./cells.js";
import { fencePainter } from "./fences.js";
import type { Plane } from "./plane.js";

export type Setting = { radius: number } & (
  | { grid: Grid; terrains: Terrain[]; origin: Vec2 }
  | { mesh: NavMesh<2> | NavMesh<3> }
);

export interface Backdrop {
  walls: Walls<Dimensions>;
  /** Points that the view must take in. */
  extent: Vec2[];
  /** The coordinates of the corners that a walker rounds. */
  corners(): Float32Array;
  /** The floor that is nearest to a position in 3D. */
  settle(position: number[]): number[];
  draw(plane: Plane): void;
}

/** A position without its height. */
export function flat(position: ArrayLike<number>): Vec2 {
  return [position[0] ?? 0, position[position.length - 1] ?? 0];
}

export function backdrop(setting: Setting): Backdrop {
  if ("mesh" in setting) return meshBackdrop(setting.mesh as NavMesh<Dimensions>);
  const { grid, terrains, origin, radius } = setting;
  grid.place(origin, [1, 1]);
  const ground = Layer.ofTerrain(grid, palette(terrains));
  const drawFences = fencePainter(grid);
  return {
    walls: grid,
    extent: boundsOf(grid),
    corners: () => grid.corners(radius),
    settle: (position) => position,
    draw(plane) {
      ground.draw(plane);
      drawLattice(grid, plane);
      drawFences(plane);
    },
  };
}

function meshBackdrop(mesh: NavMesh<Dimensions>): Backdrop {
  const [{ positions, walls }, floor, rim] = [mesh.geometry(), new Path2D(), new Path2D()];
  const trace = (path: Path2D, coordinates: Float32Array, corners: number) => {
    [...points(coordinates, mesh.dimensions)].forEach((point, index) => {
      path[index % corners === 0 ? "moveTo" : "lineTo"](...flat(point));
    });
  };
  trace(floor, positions, 3);
  trace(rim, walls, 2);
  return {
    walls: mesh,
    extent: mesh.summary().bounds?.map(flat) ?? [],
    corners: () => mesh.corners(),
    settle: (position) =>
      (mesh.dimensions === 3 && mesh.nearest(Float32Array.from(position))) || position,
    draw({ context, scale }) {
      Object.assign(context, {
        fillStyle: "#1e2936",
        strokeStyle: "#8b9db2",
        lineWidth: 1.5 / scale,
      });
      context.fill(floor);
      context.stroke(rim);
    },
  };
}
