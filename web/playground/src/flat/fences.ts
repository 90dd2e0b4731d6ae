// Thin walls between the cells of a grid.
import type { Grid, Vec2 } from "wayfare";
import { points } from "../scene.js";
import type { Plane } from "./plane.js";

type Fence = [number, number, number, number];

/** Gives what draws a grid's fences. */
export function fencePainter(grid: Grid): (plane: Plane) => void {
  const reach = grid.moves.startsWith("hex") ? Math.sqrt(1 / 12) : 0.5;
  const lines = [...points<Fence>(grid.fences(), 4)].map(([column, row, ...other]) => {
    const [[x, y], [otherX, otherY]] = [grid.center([column, row]), grid.center(other)];
    return [-reach, reach].map(
      (by): Vec2 => [(x + otherX) / 2 + by * (otherY - y), (y + otherY) / 2 - by * (otherX - x)],
    );
  });
  return (plane) => plane.stroke(lines, "#8b9db2", Math.max(1, plane.scale / 6));
}
