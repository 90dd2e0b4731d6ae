import type { Graph } from "./graph.js";
import type { Grid } from "./grid.js";
import { loader, Saveable } from "./native.js";
import type { NavMesh } from "./navmesh.js";
import type { Dimensions, Filter, Handle, LinkId, Point, Points, Vec } from "./types.js";
import { Native } from "./wasm/wayfare_web.js";

export type AgentId = Handle<"agent">;

/** Only `radius` and `speed` depend on the world's units: all else follows, unless it is set. */
export interface AgentSettings {
  /** By default 0.5. On a navmesh it walks on the narrowest size that is wide enough. */
  radius?: number;
  /** By default 2. */
  height?: number;
  /** In units a second. By default 3.5. */
  speed?: number;
  acceleration?: number;
  /** In radians a second. */
  turningRate?: number;
  /** It has arrived once this much of its route is left. */
  stoppingDistance?: number;
  /** Whether it slows down before it arrives. */
  brakes?: boolean;
  /** From 0 to 255, by default 128. The higher has right of way. */
  priority?: number;
  /** Whether it steps aside for others while it is not walking. */
  whenIdle?: "yield" | "hold";
  /** Whether it avoids others, and they avoid it. */
  avoids?: boolean;
  /** If false, it waits on each link for `finishLink`. */
  crossesLinks?: boolean;
  filter?: Filter;
}

export interface CrowdSettings {
  /** The work that a step may spend on finding routes, in about tenths of a microsecond. */
  planningBudget?: number;
  /** The seconds without getting nearer after which an agent is stuck. */
  stuckAfter?: number;
  /** An agent follows another onto a link once that is this many widths ahead. */
  linkSpacing?: number;
}

export type AgentState =
  "idle" | "planning" | "moving" | "on_link" | "arrived" | "at_partial_end" | "stuck" | "off_map";

/** A copy of an agent's state. */
export interface Agent<D extends Dimensions> {
  id: AgentId;
  position: Vec<D>;
  velocity: Vec<D>;
  /** Where it faces: level, and of length 1. */
  heading: Vec<D>;
  state: AgentState;
  destination?: Vec<D>;
  /** The length of the rest of its route: infinite until it has one. */
  remaining: number;
  /** The link that it is on. */
  crossing?: { link?: LinkId; tag: bigint; from: Vec<D>; to: Vec<D> };
}

export interface AgentEvent {
  agent: AgentId;
  type:
    | "arrived"
    | "at_partial_end"
    | "passed_patrol_point"
    | "stuck"
    | "entered_link"
    | "left_link"
    | "left_map"
    | "found_map";
}

/** A map that agents can walk on. */
export type Walkable<D extends Dimensions> = NavMesh<D> | Graph<D> | (D extends 2 ? Grid : never);

/** Agents that share a map, and avoid each other on it. */
export class Crowd<D extends Dimensions> extends Saveable<D> {
  constructor(dimensions: D, settings?: CrowdSettings);
  /** @internal */
  constructor(native: Native);
  constructor(source: D | Native, settings?: CrowdSettings) {
    super(source instanceof Native ? source : loader.ready(Native).new_crowd(source, settings));
  }

  /** Moves everyone on. The map may have been edited since the last step, or be another. */
  step(map: Walkable<D>, seconds: number): void {
    this.native.step(map.native, seconds);
  }

  /** Adds an idle agent. The next step puts it on the map. */
  add(position: Point<D>, settings?: AgentSettings): AgentId {
    return this.native.add_agent(position, settings);
  }

  /** Adds a body that agents avoid but that carves nothing. Move it with `setPosition`. */
  addObstacle(position: Point<D>, radius: number, height = 2): AgentId {
    return this.native.add_body(position, radius, height);
  }

  remove(id: AgentId): void {
    this.native.remove_agent(id);
  }

  /** Changes the settings that are given, and keeps the others. */
  configure(id: AgentId, settings: AgentSettings): void {
    this.native.configure(id, settings);
  }

  /** Sends an agent to a point, or as near as it can get. It may be called on every frame. */
  setDestination(id: AgentId, destination: Point<D>): void {
    this.native.set_destination(id, destination);
  }

  /** Sends an agent round some points until it gets another order. */
  patrol(id: AgentId, points: Points<D>): void {
    this.native.patrol(id, points);
  }

  /** Sends each of some agents to a slot of its own, on rings from `distance` round a target. */
  surround(map: Walkable<D>, agents: readonly AgentId[], target: Point<D>, distance: number): void {
    this.native.surround(map.native, agents, target, distance);
  }

  /** Halts an agent, which keeps its destination, until `resume`. */
  stop(id: AgentId): void {
    this.native.stop(id);
  }

  resume(id: AgentId): void {
    this.native.resume(id);
  }

  /** Takes away an agent's destination or patrol. */
  clear(id: AgentId): void {
    this.native.clear(id);
  }

  /** Puts an agent somewhere else at once, from where it plans afresh. */
  warp(id: AgentId, position: Point<D>): void {
    this.native.warp(id, position);
  }

  /** Tells where the game's physics or animation has really taken an agent. */
  setPosition(id: AgentId, position: Point<D>): void {
    this.native.set_position(id, position);
  }

  /** Turns an agent to face a direction at once. */
  setHeading(id: AgentId, direction: Point<D>): void {
    this.native.set_heading(id, direction);
  }

  /** Puts an agent that is on a link at its far end. */
  finishLink(id: AgentId): void {
    this.native.finish_link(id);
  }

  /** The number of agents and moving obstacles. */
  get size(): number {
    return this.native.agent_count();
  }

  agent(id: AgentId): Agent<D> {
    return this.native.agent(id);
  }

  /** The coordinates of the corners that an agent has yet to pass, with the end. */
  route(id: AgentId): Float32Array {
    return this.native.route(id);
  }

  /** All agents, in the order of `positions`, `velocities`, `headings` and `states`. */
  ids(): AgentId[] {
    return this.native.agent_ids();
  }

  positions(): Float32Array {
    return this.native.positions();
  }

  velocities(): Float32Array {
    return this.native.velocities();
  }

  headings(): Float32Array {
    return this.native.headings();
  }

  states(): AgentState[] {
    return this.native.states();
  }

  /** What happened during the last step. */
  events(): AgentEvent[] {
    return this.native.events();
  }

  /** A hash of all agents, by which machines can compare runs. It equals the native library's. */
  hash(): bigint {
    return this.native.hash();
  }
}
