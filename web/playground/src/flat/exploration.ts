// What the searches look at, and the flow field.
import type { Field, Grid, GridOptions, GridSearch, Vec2 } from "wayfare";
import { duration, h, short } from "../dom.js";
import { time } from "../scene.js";
import { heat, Layer, visibleCells } from "./cells.js";
import type { Plane } from "./plane.js";

export type Algorithm = NonNullable<GridOptions["algorithm"]>;
export const ALGORITHMS: Record<Algorithm, string> = {
  fastest: "Default",
  a_star: "A*",
  dijkstra: "Dijkstra",
};

const FRAMES = 75;

/** Replays a search a few steps a frame, colouring each cell by when it was reached. */
export class Exploration {
  readonly #layer: Layer;
  #running?: { search: GridSearch; steps: number; total: number };
  /** How many cells it has reached so far. */
  count = 0;

  constructor(private readonly grid: Grid) {
    this.#layer = new Layer(grid);
  }

  stop(): void {
    this.#running?.search.dispose();
    this.#running = undefined;
    this.#layer.clear();
    this.count = 0;
  }

  /** Unless it `plays`, the next frame shows the whole search. */
  start(from: Vec2, to: Vec2, algorithm: Algorithm, plays: boolean): void {
    this.stop();
    const total = countExplored(this.grid, from, to, algorithm);
    const steps = plays ? Math.ceil(total / FRAMES) : Number.MAX_SAFE_INTEGER;
    this.#running = { search: this.grid.search(from, to, { algorithm }), steps, total };
  }

  draw(plane: Plane): void {
    if (this.#running) {
      const { search, steps, total } = this.#running;
      const isDone = search.resume(steps).status !== "out_of_budget";
      this.#mark(search.explored(), heat(Math.min(1, this.count / total)));
      if (isDone) {
        search.dispose();
        this.#running = undefined;
      } else plane.redraw();
    }
    this.#layer.draw(plane);
  }

  #mark(cells: Int32Array, colour: ReturnType<typeof heat>): void {
    for (let at = 0; at < cells.length; at += 2) {
      const [column, row] = [cells[at] ?? 0, cells[at + 1] ?? 0];
      if (!this.#layer.has(column, row)) this.#layer.set(column, row, colour, 120);
    }
    this.count = cells.length / 2;
  }
}

function countExplored(grid: Grid, from: Vec2, to: Vec2, algorithm: Algorithm): number {
  const search = grid.search(from, to, { algorithm });
  search.resume();
  const count = search.explored().length / 2;
  search.dispose();
  return count;
}

/** A row for each algorithm, with the cells that it reaches and the time that it takes. */
export function compare(grid: Grid, from: Vec2, to: Vec2, chosen: Algorithm): HTMLElement[] {
  const row = (algorithm: Algorithm) =>
    h(
      "tr",
      { className: algorithm === chosen ? "chosen" : "" },
      h("th", {}, ALGORITHMS[algorithm]),
      h("td", {}, short(countExplored(grid, from, to, algorithm))),
      h("td", {}, duration(time(() => grid.findPath(from, to, { algorithm })))),
    );
  const heading = h("tr", {}, ...["", "Cells", "Time"].map((title) => h("th", {}, title)));
  return [heading, ...(Object.keys(ALGORITHMS) as Algorithm[]).map(row)];
}

/** The way from every cell to a goal: its cost as a colour and, from near, its first step. */
export class Flow {
  readonly #field: Field;
  readonly #layer: Layer;
  readonly count: number;

  constructor(
    private readonly grid: Grid,
    goal: Vec2,
  ) {
    this.#field = grid.field([goal]);
    this.#layer = new Layer(grid);
    const { cells, costs } = this.#field.cells();
    const dearest = costs.reduce((most, cost) => Math.max(most, cost), 1);
    costs.forEach((cost, index) => {
      this.#layer.set(
        cells[2 * index] ?? 0,
        cells[2 * index + 1] ?? 0,
        heat(1 - cost / dearest),
        90,
      );
    });
    this.count = costs.length;
  }

  draw(plane: Plane): void {
    this.#layer.draw(plane);
    if (plane.scale >= 9) plane.stroke(this.#arrows(plane), "#ffffffa0", 1.25);
  }

  *#arrows(plane: Plane): Generator<Vec2[]> {
    for (const cell of visibleCells(this.grid, plane)) {
      const next = this.#field.next(cell);
      if (!next) continue;
      const [[x, y], [toX, toY]] = [this.grid.center(cell), this.grid.center(next)];
      const reach = 0.26 / Math.hypot(toX - x, toY - y);
      const [dx, dy] = [(toX - x) * reach, (toY - y) * reach];
      const tip: Vec2 = [x + dx, y + dy];
      yield [[x - dx, y - dy], tip];
      yield [
        [x + 0.2 * dx - 0.6 * dy, y + 0.2 * dy + 0.6 * dx],
        tip,
        [x + 0.2 * dx + 0.6 * dy, y + 0.2 * dy - 0.6 * dx],
      ];
    }
  }

  dispose(): void {
    this.#field.dispose();
  }
}
