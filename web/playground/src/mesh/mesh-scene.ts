import type { Object3D } from "three";
import { type BakeSettings, load, NavMesh, type Vec3 } from "wayfare";
import { choice, duration, Readout, section } from "../dom.js";
import { run } from "../jobs.js";
import { clearError, showError, showHint } from "../page.js";
import { drag, type End, Pins, reportPath, type Scene } from "../scene.js";
import type { Source } from "../worker.js";
import { bodySliders } from "./body.js";
import { Crates } from "./crates.js";
import { type AnyMesh, inWorld, lifted, onMesh } from "./ground.js";
import { floorModel, levelModel, meshModel, pathModel } from "./models.js";
import { Swarm } from "./swarm.js";
import { discard, World } from "./world.js";

const TOOLS = { path: "Path", obstacle: "Obstacles", crowd: "1,000 agents" };
const HINTS = {
  path: "Click for a path · Shift-click moves its start · Drag to orbit · Scroll to zoom",
  obstacle: "Click to drop a crate · Drag one to move it · Right-click one to remove it",
  crowd: "The agents follow the pointer · Crates can still be dragged",
};
/** A press that moves further orbits, and is no click. */
const CLICK_PIXELS = 4;

/** Two points that are far apart, on the island that most of a sample of points is on. */
function farEnds(mesh: AnyMesh): Record<End, Vec3> {
  const sample = Array.from({ length: 24 }, (_, seed) => mesh.randomPoint(seed)).filter(
    (point) => !!point,
  );
  const islands = sample.map((point) => sample.filter((other) => mesh.isReachable(point, other)));
  const [largest = []] = islands.sort((a, b) => b.length - a.length);
  largest.sort((a, b) => a[0] - b[0]);
  return { start: inWorld(largest[0] ?? []), goal: inWorld(largest.at(-1) ?? []) };
}

/** A navmesh in 2D or 3D, and the level that it is baked from if that is known. */
export class MeshScene implements Scene {
  readonly view = new World(() => this.#beforeDrawing());
  readonly panel: HTMLElement[];
  readonly #pins = new Pins(this.view, (end, at) => this.#moveEnd(end, at));
  readonly #crates = new Crates();
  readonly #readouts = { mesh: new Readout(), path: new Readout(), crowd: new Readout() };
  readonly #models: { level?: Object3D; mesh?: Object3D; path?: Object3D } = {};
  readonly #settings: BakeSettings = {};
  swarm?: Swarm;
  #mesh?: AnyMesh;
  #ends?: Record<End, Vec3>;
  #tool: keyof typeof TOOLS = "path";
  /** Where the agents are to go, if the pointer has moved since the last frame. */
  #lure?: PointerEvent;
  #isCarved = false;
  #isDisposed = false;

  constructor(source: Source | NavMesh<2> | NavMesh<3>, ends?: [number[], number[]]) {
    const { mesh, path, crowd } = this.#readouts;
    this.#ends = ends && { start: inWorld(ends[0]), goal: inWorld(ends[1]) };
    this.view.scene.add(this.#crates.model);
    this.panel = [
      section(
        "Tool",
        choice(TOOLS, (tool) => this.#choose(tool)),
        crowd.element,
      ),
      section("Navmesh", mesh.element),
      section("Path", path.element),
    ];
    if (source instanceof NavMesh) this.#adopt(source as AnyMesh);
    else this.#bakeFrom(source);
    this.#listen();
    showHint(HINTS.path);
  }

  #bakeFrom(source: Source): void {
    const bake = () => void this.#bake(source);
    this.panel.splice(1, 0, section("Agent", ...bodySliders(source, this.#settings, bake)));
    if (source.type === "level") {
      this.#models.level = levelModel(source);
      this.view.scene.add(this.#models.level);
      this.view.lookAt(this.#models.level, [-0.35, 0.85, 1]);
    }
    bake();
  }

  async #bake(source: Source): Promise<void> {
    const { bytes, warnings, milliseconds } = await run("bake", source, { ...this.#settings });
    if (this.#isDisposed) return;
    const mesh = load(bytes).value as AnyMesh;
    this.#adopt(mesh);
    this.#readouts.mesh.show({ "Baked in": duration(milliseconds) });
    if (warnings.length > 0) showError(warnings.join("\n"));
    else if (mesh.summary().polygons === 0) showError("The agent fits nowhere on this level.");
    else clearError();
  }

  #adopt(mesh: AnyMesh): void {
    const [floor, { level }] = [floorModel(mesh), this.#models];
    this.#mesh?.dispose();
    this.#mesh = mesh;
    this.view.floors = level ? [floor, level] : [floor];
    if (!this.view.span) this.view.lookAt(floor, [0, 1.6, 1]);
    if (mesh.summary().polygons > 0) this.#ends ??= farEnds(mesh);
    this.#crates.carve(mesh);
    this.#carved();
  }

  #carved(): void {
    this.#isCarved = true;
    this.view.recastShadows();
  }

  /** Puts a model just above the ground, in place of the one before. */
  #replace(name: "mesh" | "path", model: Object3D | undefined, lift: number): void {
    discard(this.#models[name]);
    this.#models[name] = model?.translateY(lift * Math.min(0.12, this.view.span / 300));
    if (model) this.view.scene.add(model);
  }

  #showMesh(mesh: AnyMesh): void {
    const { polygons, area, islands } = mesh.summary();
    this.#readouts.mesh.show({
      Polygons: polygons,
      Area: area,
      Islands: islands,
      Obstacles: this.#crates.count,
    });
    this.#replace("mesh", meshModel(mesh), 1);
    this.#showPath(mesh);
  }

  #showPath(mesh: AnyMesh): void {
    if (!this.#ends) return;
    const [start, goal] = [onMesh(mesh, this.#ends.start), onMesh(mesh, this.#ends.goal)];
    const path = reportPath(this.#readouts.path, () => mesh.findPath(start, goal));
    const points = lifted(path?.points.flat() ?? [], mesh.dimensions);
    this.#replace("path", points.length > 3 ? pathModel(points) : undefined, 3);
  }

  #moveEnd(end: End, at: Vec3): void {
    const point = this.#mesh?.nearest(onMesh(this.#mesh, at));
    if (!this.#mesh || !this.#ends || !point) return;
    this.#ends[end] = inWorld(point);
    this.#showPath(this.#mesh);
    this.view.redraw();
  }

  #choose(tool: keyof typeof TOOLS): void {
    this.#tool = tool;
    this.swarm?.dispose();
    this.swarm = undefined;
    this.#readouts.crowd.element.hidden = tool !== "crowd";
    showHint(HINTS[tool]);
    this.view.redraw();
  }

  #listen(): void {
    const { canvas, element } = this.view;
    // Captured on the way down, a press on a crate never reaches the orbit controls.
    element.addEventListener(
      "pointerdown",
      (press) => press.target === canvas && this.#press(press),
      true,
    );
    canvas.addEventListener("pointermove", (event) => {
      if (event.buttons === 0) this.#lure = event;
    });
  }

  #press(press: PointerEvent): void {
    const crate = this.#crates.under(this.view.ray(press));
    if (crate) {
      press.stopPropagation();
      if (press.button === 0) drag(press, (event) => this.#moveCrate(crate, event));
      else if (this.#mesh) this.#crates.remove(this.#mesh, crate);
      this.#carved();
    } else if (press.button === 0) {
      const release = (event: PointerEvent) => {
        const moved = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
        if (moved <= CLICK_PIXELS) this.#click(event);
      };
      addEventListener("pointerup", release, { once: true });
    }
  }

  #moveCrate(crate: Object3D, event: PointerEvent): void {
    const floor = this.view.pick(event);
    if (!floor || !this.#mesh) return;
    this.#crates.move(this.#mesh, crate, floor);
    this.#carved();
  }

  #click(event: PointerEvent): void {
    const floor = this.view.pick(event);
    if (!floor || !this.#mesh) return;
    if (this.#tool === "path") this.#moveEnd(event.shiftKey ? "start" : "goal", floor);
    else if (this.#tool === "crowd") this.#lure = event;
    else {
      this.#crates.add(this.#mesh, floor, this.view.span / 36);
      this.#carved();
    }
  }

  #beforeDrawing(): void {
    const [mesh, ends] = [this.#mesh, this.#ends];
    if (mesh && this.#isCarved) this.#showMesh(mesh);
    this.#isCarved = false;
    if (!mesh || !ends) return;
    for (const end of ["start", "goal"] as const) this.#pins.place(end, ends[end]);
    if (this.#tool === "crowd") this.#moveAgents(mesh, ends.goal);
    this.#lure = undefined;
  }

  #moveAgents(mesh: AnyMesh, home: Vec3): void {
    if (!this.swarm) {
      this.swarm = new Swarm(
        mesh,
        inWorld(mesh.nearest(onMesh(mesh, home)) ?? home),
        this.view.span,
      );
      this.view.scene.add(this.swarm.model);
    }
    const lure = this.#lure && this.view.pick(this.#lure);
    if (lure) this.swarm.sendTo(mesh, lure);
    this.#readouts.crowd.show(this.swarm.advance(mesh));
    this.view.redraw();
  }

  save(): Uint8Array<ArrayBuffer> {
    if (!this.#mesh) throw new Error("There is no navmesh yet.");
    return this.#mesh.save();
  }

  dispose(): void {
    this.#isDisposed = true;
    this.swarm?.dispose();
    this.view.dispose();
    this.#mesh?.dispose();
  }
}
