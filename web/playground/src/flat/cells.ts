// Draws the cells of a grid.
import { type Grid, type Kind, type Vec2, WALL } from "wayfare";
import type { Terrain } from "wayfare/readers";
import type { Bounds, Plane } from "./plane.js";

export type Colour = [red: number, green: number, blue: number];

const FLOOR: Colour = [30, 41, 54];
const STONE: Colour = [139, 157, 178];
const WATER: Colour = [30, 92, 146];
const TERRAINS: Colour[] = [
  [36, 94, 66],
  [112, 82, 48],
  [92, 62, 112],
  [122, 58, 62],
  [104, 106, 48],
];

/** A colour for each kind. */
export function palette(terrains: readonly Terrain[]): (kind: Kind) => Colour {
  const plain = terrains.findIndex(({ cost, name }) => cost === 1 && !/^[~f]$/.test(name));
  let used = 0;
  const colours = terrains.map(({ name, cost }, kind) => {
    if (kind === plain || cost === undefined) return FLOOR;
    return /^~$|water/i.test(name) ? WATER : TERRAINS[used++ % TERRAINS.length];
  });
  return (kind) => (kind === WALL ? STONE : (colours[kind] ?? FLOOR));
}

export function boundsOf(grid: Grid): Bounds {
  const [[left, top], [right, bottom]] = [
    grid.center([0, 0]),
    grid.center([grid.width - 1, grid.height - 1]),
  ];
  const margin = grid.moves.startsWith("hex") ? 1 : 0.5;
  return [
    [left - margin, top - margin],
    [right + margin, bottom + margin],
  ];
}

/** The cells that may be in view. */
export function* visibleCells(grid: Grid, plane: Plane): Generator<Vec2> {
  const [[[left, top], [right, bottom]], [x, y]] = [plane.visible(), grid.center([0, 0])];
  const pitch = (lines: string) => (grid.moves.endsWith(lines) ? Math.sqrt(0.75) : 1);
  const [across, down] = [pitch("columns"), pitch("rows")];
  const lastColumn = Math.min(grid.width - 1, (right - x) / across + 1);
  const lastRow = Math.min(grid.height - 1, (bottom - y) / down + 1);
  for (let row = Math.max(0, Math.floor((top - y) / down)); row <= lastRow; row++) {
    for (
      let column = Math.max(0, Math.floor((left - x) / across) - 1);
      column <= lastColumn;
      column++
    ) {
      yield [column, row];
    }
  }
}

/** A colour for each cell, kept as a picture with a pixel a cell. */
export class Layer {
  readonly #image: ImageData;
  readonly #canvas: OffscreenCanvas;
  #isChanged = true;

  constructor(private readonly grid: Grid) {
    this.#image = new ImageData(grid.width, grid.height);
    this.#canvas = new OffscreenCanvas(grid.width, grid.height);
  }

  static ofTerrain(grid: Grid, colour: (kind: Kind) => Colour): Layer {
    const layer = new Layer(grid);
    grid.kinds().forEach((kind, index) => {
      layer.set(index, 0, colour(kind));
    });
    return layer;
  }

  has(column: number, row: number): boolean {
    return this.#image.data[4 * (row * this.grid.width + column) + 3] !== 0;
  }

  set(column: number, row: number, [red, green, blue]: Colour, alpha = 255): void {
    const [{ data }, at] = [this.#image, 4 * (row * this.grid.width + column)];
    data[at] = red;
    data[at + 1] = green;
    data[at + 2] = blue;
    data[at + 3] = alpha;
    this.#isChanged = true;
  }

  clear(): void {
    this.#image.data.fill(0);
    this.#isChanged = true;
  }

  draw(plane: Plane): void {
    if (this.grid.moves.startsWith("hex") && plane.scale > 6) {
      this.#drawHexes(plane);
      return;
    }
    if (this.#isChanged) this.#canvas.getContext("2d")?.putImageData(this.#image, 0, 0);
    this.#isChanged = false;
    const [[left, top], [right, bottom]] = boundsOf(this.grid);
    plane.context.imageSmoothingEnabled = plane.scale < 1;
    plane.context.drawImage(this.#canvas, left, top, right - left, bottom - top);
  }

  #drawHexes(plane: Plane): void {
    const [{ context }, { grid }] = [plane, this];
    const turn = grid.moves.endsWith("rows") ? 0.5 : 0;
    const angles = [0, 1, 2, 3, 4, 5].map((corner) => ((corner + turn) * Math.PI) / 3);
    for (const [column, row] of visibleCells(grid, plane)) {
      const at = 4 * (row * grid.width + column);
      const [red, green, blue, alpha = 0] = this.#image.data.subarray(at, at + 4);
      if (alpha === 0) continue;
      const [x, y] = grid.center([column, row]);
      context.beginPath();
      for (const angle of angles)
        context.lineTo(x + 0.55 * Math.cos(angle), y + 0.55 * Math.sin(angle));
      context.fillStyle = `rgb(${red} ${green} ${blue} / ${alpha / 255})`;
      context.fill();
    }
  }
}

/** Lines between square cells, if those are large enough. */
export function drawLattice(grid: Grid, plane: Plane): void {
  if (plane.scale < 8 || grid.moves.startsWith("hex")) return;
  const [[left, top], [right, bottom]] = boundsOf(grid);
  const lines: Vec2[][] = [];
  for (let x = left; x <= right; x++)
    lines.push([
      [x, top],
      [x, bottom],
    ]);
  for (let y = top; y <= bottom; y++)
    lines.push([
      [left, y],
      [right, y],
    ]);
  plane.stroke(lines, "#0d131a66", 1);
}

/** From teal at 0 through violet to pink at 1. */
export function heat(share: number): Colour {
  return [
    50 + 190 * share,
    215 - 260 * share + 140 * share * share,
    200 + 200 * share * (0.9 - share),
  ];
}
