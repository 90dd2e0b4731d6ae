import type { Dimensions, Graph, Vec2, WaypointId } from "wayfare";
import { button, choice, Readout, row, section, slider, toggle } from "../dom.js";
import { showHint } from "../page.js";
import { drag, type End, Pins, points, reportPath, type Scene } from "../scene.js";
import { Network } from "./network.js";
import { type Bounds, Plane } from "./plane.js";
import { type Backdrop, backdrop, flat, type Setting } from "./setting.js";

const GRAB_PIXELS = 12;

function boundsAround(dots: Vec2[], margin: number): Bounds {
  const edge = (pick: (a: number, b: number) => number, axis: 0 | 1) =>
    dots.reduce((found, dot) => pick(found, dot[axis]), dots[0]?.[axis] ?? 0);
  const [left, top, right, bottom] = [
    edge(Math.min, 0),
    edge(Math.min, 1),
    edge(Math.max, 0),
    edge(Math.max, 1),
  ];
  const pad = margin * Math.max(right - left, bottom - top) || 1;
  return [
    [left - pad, top - pad],
    [right + pad, bottom + pad],
  ];
}

/** A graph in 2D, or in 3D as seen from above. */
export class WaypointScene implements Scene {
  readonly view: Plane;
  readonly panel: HTMLElement[];
  readonly #graph: Graph<Dimensions>;
  readonly #backdrop?: Backdrop;
  readonly #ends: Record<End, Float32Array>;
  readonly #pins: Pins<Vec2>;
  readonly #counts = new Readout();
  readonly #readout = new Readout();
  #network: Network;
  #path: Vec2[] = [];
  #tool: "place" | "remove" = "place";
  #reach: number;
  #prunes = true;
  #relinks = false;
  #smooths = false;

  constructor(graph: Graph<2> | Graph<3>, setting?: Setting, ends?: [number[], number[]]) {
    this.#graph = graph as Graph<Dimensions>;
    this.#backdrop = setting && backdrop(setting);
    this.#graph.setWalls(this.#backdrop?.walls, setting?.radius);
    this.#network = new Network(this.#graph);
    const positions = graph.waypoints().map(({ waypoint }) => waypoint.position);
    const origin = new Array<number>(graph.dimensions).fill(0);
    const [start = origin, goal = origin] = ends ?? [positions[0], positions.at(-1)];
    this.#ends = { start: Float32Array.from(start), goal: Float32Array.from(goal) };
    const bounds = boundsAround(
      [...positions.map(flat), ...(this.#backdrop?.extent ?? [])],
      setting ? 0.001 : 0.1,
    );
    const span = Math.ceil(Math.max(bounds[1][0] - bounds[0][0], bounds[1][1] - bounds[0][1]));
    this.#reach = Math.min(span / 2, (3 * span) / Math.sqrt(positions.length));
    this.view = new Plane(bounds, () => this.#draw());
    this.#pins = new Pins(this.view, (end, at) => {
      this.#ends[end] = this.#lift(at, this.#ends[end]);
      this.#findPath();
    });
    this.view.canvas.addEventListener("pointerdown", (press) => this.#press(press));
    this.panel = [this.#editPanel(), this.#linkPanel(span), this.#pathPanel()];
    this.#edited();
    showHint("Click to place a waypoint · Drag one to move it · Drag A and B · Scroll to zoom");
  }

  #editPanel(): HTMLElement {
    const tools = choice({ place: "Place and move", remove: "Remove" }, (tool) => {
      this.#tool = tool;
    });
    const atCorners = button("Add one at each corner", () => this.#addCorners());
    atCorners.disabled = !this.#backdrop;
    return section("Waypoints", tools, atCorners, this.#counts.element);
  }

  #linkPanel(span: number): HTMLElement {
    const link = () => {
      this.#link();
      this.#edited();
    };
    const unlink = () => {
      this.#unlink();
      this.#edited();
    };
    return section(
      "Links",
      row(button("Auto-link", link), button("Remove all", unlink)),
      slider("Reach", { value: this.#reach, min: 0, max: span, step: span / 200 }, (reach) => {
        this.#reach = reach;
        this.#edited();
      }),
      toggle("Leave out needless links", this.#prunes, (on) => {
        this.#prunes = on;
        this.#edited();
      }),
      toggle("Link afresh after each edit", this.#relinks, (on) => {
        this.#relinks = on;
        this.#edited();
      }),
    );
  }

  #pathPanel(): HTMLElement {
    const smooth = toggle("Smooth the path", false, (on) => {
      this.#smooths = on;
      this.#findPath();
    });
    return section("Path", ...(this.#backdrop ? [smooth] : []), this.#readout.element);
  }

  /** A position in the graph's own dimensions, on the floor that is nearest to that of `near`. */
  #lift([x, z]: Vec2, near: ArrayLike<number>): Float32Array {
    const position = this.#graph.dimensions === 2 ? [x, z] : [x, near[1] ?? 0, z];
    return Float32Array.from(this.#backdrop?.settle(position) ?? position);
  }

  #press(press: PointerEvent): void {
    if (press.button !== 0) return;
    const at = this.view.pick(press);
    const hit = this.#network.near(at, GRAB_PIXELS / this.view.scale);
    if (this.#tool === "place") this.#grab(hit ?? this.#place(at), press);
    else if (hit !== undefined) this.#graph.removeWaypoint(hit);
    this.#edited();
  }

  #place(at: Vec2): WaypointId {
    const nearest = this.#network.near(at, Infinity);
    const near = nearest === undefined ? [] : this.#graph.waypoint(nearest).position;
    return this.#graph.addWaypoint({ position: this.#lift(at, near) });
  }

  #grab(id: WaypointId, press: PointerEvent): void {
    drag(press, (event) => {
      this.#graph.moveWaypoint(
        id,
        this.#lift(this.view.pick(event), this.#graph.waypoint(id).position),
      );
      this.#edited();
    });
  }

  #addCorners(): void {
    const taken = new Set(this.#graph.waypoints().map(({ waypoint }) => waypoint.position.join()));
    for (const corner of points(this.#backdrop?.corners() ?? [], this.#graph.dimensions)) {
      if (!taken.has(corner.join()))
        this.#graph.addWaypoint({ position: Float32Array.from(corner) });
    }
    this.#edited();
  }

  #link(): void {
    this.#graph.linkWithin(this.#reach, { prune: this.#prunes ? 1.15 : undefined });
  }

  #unlink(): void {
    for (const { id } of this.#graph.links()) this.#graph.removeLink(id);
  }

  #edited(): void {
    if (this.#relinks) {
      this.#unlink();
      this.#link();
    }
    this.#network = new Network(this.#graph);
    const { dots, links } = this.#network;
    this.#counts.show({
      Waypoints: dots.size,
      Links: links.length,
      Islands: this.#graph.islands().length,
    });
    this.#findPath();
  }

  #findPath(): void {
    const [graph, { start, goal }] = [this.#graph, this.#ends];
    const path = reportPath(this.#readout, () =>
      graph.findPath(start, goal, { smooth: this.#smooths }),
    );
    this.#path = path?.points.map(flat) ?? [];
    this.view.redraw();
  }

  #draw(): void {
    this.#backdrop?.draw(this.view);
    this.#network.drawLinks(this.view);
    this.view.drawPath(this.#path);
    this.#network.drawDots(this.view);
    for (const end of ["start", "goal"] as const) this.#pins.place(end, flat(this.#ends[end]));
  }

  save(): Uint8Array<ArrayBuffer> {
    return this.#graph.save();
  }

  dispose(): void {
    this.view.dispose();
    this.#graph.dispose();
  }
}
