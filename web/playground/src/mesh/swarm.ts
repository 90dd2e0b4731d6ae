import { CapsuleGeometry, Color, InstancedMesh, MeshLambertMaterial } from "three";
import { type AgentId, Crowd, type Dimensions, type Vec3 } from "wayfare";
import { duration } from "../dom.js";
import { type AnyMesh, lifted, onMesh } from "./ground.js";
import { discard } from "./world.js";

export const AGENTS = 1000;
/** They are made small enough to cover no more than this share of the ground. */
const DENSEST = 0.12;
const STEP_SECONDS = 1 / 30;
const MOST_STEPS_A_FRAME = 8;

/** A thousand agents that are sent to one point. */
export class Swarm {
  readonly model: InstancedMesh;
  readonly crowd: Crowd<Dimensions>;
  readonly #ids: AgentId[] = [];
  #clock = performance.now();
  #stepMilliseconds = 0;

  /** Scatters them over all ground from which `home` can be reached. */
  constructor(mesh: AnyMesh, home: Vec3, span: number) {
    const roomy = Math.sqrt((DENSEST * mesh.summary().area) / (Math.PI * AGENTS));
    const radius = Math.min(mesh.sizes()[0]?.radius || roomy, roomy);
    const target = onMesh(mesh, home);
    this.crowd = new Crowd(mesh.dimensions);
    for (let seed = 0; this.#ids.length < AGENTS && seed < 200 * AGENTS; seed++) {
      const point = mesh.randomPoint(seed);
      const speed = Math.max(7 * radius, span / 25) * (0.85 + (0.3 * (seed % 7)) / 6);
      if (point && mesh.isReachable(point, target))
        this.#ids.push(this.crowd.add(point, { radius, speed }));
    }
    const body = new CapsuleGeometry(0.9 * radius, 2 * radius, 2, 7).translate(0, 1.9 * radius, 0);
    this.model = new InstancedMesh(body, new MeshLambertMaterial(), this.#ids.length);
    this.model.frustumCulled = false;
    this.#ids.forEach((_, index) => {
      this.model.setColorAt(
        index,
        new Color().setHSL(0.93 + 0.17 * ((index * 0.618) % 1), 0.95, 0.5),
      );
    });
    this.sendTo(mesh, home);
  }

  sendTo(mesh: AnyMesh, point: Vec3): void {
    const destination = mesh.nearest(onMesh(mesh, point));
    if (destination) for (const id of this.#ids) this.crowd.setDestination(id, destination);
  }

  /** Catches up with the clock, and gives the figures to show. */
  advance(mesh: AnyMesh): Record<string, string | number> {
    const now = performance.now();
    const seconds = Math.min((now - this.#clock) / 1000, MOST_STEPS_A_FRAME * STEP_SECONDS);
    const steps = Math.max(1, Math.ceil(seconds / STEP_SECONDS));
    for (let step = 0; step < steps; step++) this.crowd.step(mesh, seconds / steps);
    this.#clock = now;
    this.#stepMilliseconds += ((performance.now() - now) / steps - this.#stepMilliseconds) / 10;
    const [positions, { instanceMatrix }] = [
      lifted(this.crowd.positions(), mesh.dimensions),
      this.model,
    ];
    for (let index = 0; index < this.#ids.length; index++) {
      instanceMatrix.set(positions.subarray(3 * index, 3 * index + 3), 16 * index + 12);
    }
    instanceMatrix.needsUpdate = true;
    const arrived = this.crowd.states().filter((state) => state === "arrived").length;
    return {
      Agents: this.#ids.length,
      Arrived: arrived,
      "A step takes": duration(this.#stepMilliseconds),
    };
  }

  dispose(): void {
    discard(this.model);
    this.model.dispose();
    this.crowd.dispose();
  }
}
