import { Grid, type GridData, type Kind, type Moves, type Vec2, WALL } from "wayfare";
import type { Terrain } from "wayfare/readers";
import { choice, h, Readout, section, select, toggle } from "../dom.js";
import { showHint } from "../page.js";
import { drag, type End, Pins, points, reportPath, type Scene } from "../scene.js";
import { brushes, withSpares } from "./brushes.js";
import { boundsOf, type Colour, drawLattice, Layer, palette } from "./cells.js";
import { ALGORITHMS, type Algorithm, compare, Exploration, Flow } from "./exploration.js";
import { fencePainter } from "./fences.js";
import { Plane } from "./plane.js";

const MOVES: [Moves, string][] = [
  ["eight", "Eight"],
  ["four", "Four"],
  ["eight_cutting_corners", "Cutting corners"],
  ["hex_odd_rows", "Hex, odd rows"],
  ["hex_even_rows", "Hex, even rows"],
  ["hex_odd_columns", "Hex, odd columns"],
  ["hex_even_columns", "Hex, even columns"],
];

/** Fences lie on the sides of cells, so a grid that has any keeps its cells' shape. */
function movesFor(grid: Grid): [Moves, string][] {
  const shape = (moves: Moves) => (moves.startsWith("hex") ? moves : "square");
  if (grid.fences().length === 0) return MOVES;
  return MOVES.filter(([moves]) => shape(moves) === shape(grid.moves));
}

/** Two cells that are far apart, on the island that most of a sample of cells is on. */
function farEnds(grid: Grid): Record<End, Vec2> {
  const open: Vec2[] = [];
  const kinds = grid.kinds();
  const stride = 1 + 2 * Math.floor(kinds.length / 1999);
  for (let index = 0; index < kinds.length; index += stride) {
    if (kinds[index] !== WALL) open.push([index % grid.width, Math.floor(index / grid.width)]);
  }
  const tried = open.filter((_, index) => index % Math.ceil(open.length / 16) === 0);
  const islands = tried.map((cell) => open.filter((other) => grid.isReachable(cell, other)));
  const [largest = []] = islands.sort((a, b) => b.length - a.length);
  return { start: largest[0] ?? [0, 0], goal: largest.at(-1) ?? [0, 0] };
}

export class GridScene implements Scene {
  readonly view: Plane;
  readonly panel: HTMLElement[];
  readonly #terrains: Terrain[];
  readonly #colour: (kind: Kind) => Colour;
  readonly #ends: Record<End, Vec2>;
  readonly #pins: Pins<Vec2>;
  readonly #readout = new Readout();
  readonly #table = h("table");
  #grid: Grid;
  #ground: Layer;
  readonly #drawFences: (plane: Plane) => void;
  #exploration: Exploration;
  #flow?: Flow;
  #path: Vec2[] = [];
  #brush: Kind = WALL;
  #algorithm: Algorithm = "fastest";
  #smooths = false;
  #showsFlow = false;
  /** How the next frame must search again: at once while something is dragged, or as a replay. */
  #due?: "at once" | "replay" = "replay";

  constructor(data: GridData, terrains: Terrain[], ends?: [number[], number[]]) {
    this.#terrains = withSpares(terrains);
    this.#colour = palette(this.#terrains);
    this.#grid = this.#build(data);
    this.#drawFences = fencePainter(this.#grid);
    this.#ground = Layer.ofTerrain(this.#grid, this.#colour);
    this.#exploration = new Exploration(this.#grid);
    this.#ends = ends ? { start: ends[0] as Vec2, goal: ends[1] as Vec2 } : farEnds(this.#grid);
    this.view = new Plane(boundsOf(this.#grid), () => this.#draw());
    this.#pins = new Pins(
      this.view,
      (end, at) => this.#moveEnd(end, at),
      () => this.#update("replay"),
    );
    this.view.canvas.addEventListener("pointerdown", (press) => this.#paint(press));
    this.panel = [this.#searchPanel(), section("Path", this.#readout.element), this.#paintPanel()];
    showHint("Drag to paint · Drag A and B · Scroll to zoom · Right-drag to pan");
  }

  #build(data: GridData): Grid {
    return new Grid({ ...data, costs: this.#terrains.map(({ cost }) => cost ?? 1) });
  }

  #searchPanel(): HTMLElement {
    return section(
      "Search",
      choice(ALGORITHMS, (algorithm) => {
        this.#algorithm = algorithm;
        this.#update("replay");
      }),
      this.#table,
      toggle("Smooth the path", false, (on) => {
        this.#smooths = on;
        this.#update("replay");
      }),
      toggle("Flow field", false, (on) => {
        this.#showsFlow = on;
        this.#update("replay");
      }),
      select("Moves", movesFor(this.#grid), this.#grid.moves, (moves) => this.#setMoves(moves)),
    );
  }

  #paintPanel(): HTMLElement {
    const choose = (kind: Kind) => {
      this.#brush = kind;
    };
    const price = (kind: Kind, cost: number) => {
      this.#grid.setCost(kind, cost);
      Object.assign(this.#terrains[kind] ?? {}, { cost });
      this.#update("replay");
    };
    return section(
      "Paint, and costs",
      ...brushes(this.#terrains, { colour: this.#colour, choose, price }),
    );
  }

  #setMoves(moves: Moves): void {
    const { width, height } = this.#grid;
    const [kinds, fences] = [this.#grid.kinds(), this.#grid.fences()];
    const grid = this.#build({ width, height, moves, kinds, fences });
    this.#grid.dispose();
    this.#grid = grid;
    this.#ground = Layer.ofTerrain(grid, this.#colour);
    this.#exploration = new Exploration(grid);
    this.view.fit(boundsOf(grid));
    this.#update("replay");
  }

  #moveEnd(end: End, position: Vec2): void {
    const cell = this.#grid.cellAt(position);
    if (!cell || this.#grid.kind(cell) === WALL) return;
    this.#ends[end] = cell;
    this.#update("at once");
  }

  #paint(press: PointerEvent): void {
    if (press.button !== 0) return;
    let last = this.view.pick(press);
    const stroke = (event: PointerEvent) => {
      const [[x, y], [toX, toY]] = [last, this.view.pick(event)];
      const steps = 1 + Math.ceil(3 * Math.hypot(toX - x, toY - y));
      for (let step = 0; step <= steps; step++) {
        this.#dab(x + ((toX - x) * step) / steps, y + ((toY - y) * step) / steps);
      }
      last = [toX, toY];
      this.#update("at once");
    };
    stroke(press);
    drag(press, stroke, () => this.#update("replay"));
  }

  /** The brush is one cell wide, or as many as make it visible from afar. */
  #dab(x: number, y: number): void {
    const reach = Math.min(8, Math.floor(3 / this.view.scale));
    for (let across = -reach; across <= reach; across++) {
      for (let down = -reach; down <= reach; down++) {
        const cell = this.#grid.cellAt([x + across, y + down]);
        if (!cell) continue;
        this.#grid.setKind(cell, this.#brush);
        this.#ground.set(...cell, this.#colour(this.#brush));
      }
    }
  }

  #update(how: "at once" | "replay"): void {
    this.#due = how;
    this.view.redraw();
  }

  #search(plays: boolean): void {
    const [grid, algorithm, { start, goal }] = [this.#grid, this.#algorithm, this.#ends];
    const smooth = this.#smooths ? 0.25 : undefined;
    const path = reportPath(this.#readout, () => grid.findPath(start, goal, { algorithm, smooth }));
    this.#path = [...points<Vec2>(path?.cells ?? [], 2)].map((cell) => grid.center(cell));
    this.#flow?.dispose();
    this.#flow = this.#showsFlow && grid.kind(goal) !== WALL ? new Flow(grid, goal) : undefined;
    this.#readout.show({ Points: this.#path.length, "In the field": this.#flow?.count ?? "–" });
    if (path && !this.#flow) this.#exploration.start(start, goal, algorithm, plays);
    else this.#exploration.stop();
    if (plays) this.#table.replaceChildren(...(path ? compare(grid, start, goal, algorithm) : []));
  }

  #draw(): void {
    if (this.#due) this.#search(this.#due === "replay");
    this.#due = undefined;
    this.#ground.draw(this.view);
    this.#exploration.draw(this.view);
    drawLattice(this.#grid, this.view);
    this.#drawFences(this.view);
    this.#flow?.draw(this.view);
    this.view.drawPath(this.#path);
    this.#readout.show({ Explored: this.#exploration.count });
    for (const end of ["start", "goal"] as const)
      this.#pins.place(end, this.#grid.center(this.#ends[end]));
  }

  save(): Uint8Array<ArrayBuffer> {
    return this.#grid.save(
      JSON.stringify({ names: { ...this.#terrains.map(({ name }) => name) } }),
    );
  }

  dispose(): void {
    this.view.dispose();
    this.#exploration.stop();
    this.#flow?.dispose();
    this.#grid.dispose();
  }
}
