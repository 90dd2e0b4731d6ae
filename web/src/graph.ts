import type { Grid } from "./grid.js";
import { BaseMap } from "./map.js";
import { loader } from "./native.js";
import type { NavMesh } from "./navmesh.js";
import type { Dimensions, Filter, Handle, Kind, LinkId, Path, Point, Vec } from "./types.js";
import { Native } from "./wasm/wayfare_web.js";

export type WaypointId = Handle<"waypoint">;

export interface Waypoint<D extends Dimensions> {
  position: Vec<D>;
  /** No two waypoints have the same. */
  name?: string;
  tags: readonly string[];
  enabled: boolean;
}

export type NewWaypoint<D extends Dimensions> = Partial<Omit<Waypoint<D>, "position">> & {
  position: Point<D>;
};

export interface GraphLink<End = WaypointId> {
  from: End;
  to: End;
  oneWay?: boolean;
  /** By default its length. One that costs under a quarter of that is a jump or a teleporter. */
  cost?: number;
  /** Lets a filter forbid it, and the kind's price multiply its cost. */
  kind?: Kind;
  enabled?: boolean;
}

/** A whole graph, whose links give their ends as indices into `waypoints`. */
export interface GraphData<D extends Dimensions> {
  waypoints?: readonly NewWaypoint<D>[];
  links?: readonly GraphLink<number>[];
}

export interface GraphOptions {
  filter?: Filter;
  /** Drops the points that the walker can see past, if the graph has walls. */
  smooth?: boolean;
}

export interface GraphPath<D extends Dimensions = Dimensions> extends Path {
  /** From the start to the end. */
  points: Vec<D>[];
  waypoints: WaypointId[];
  /** The link between each of those waypoints and the next. */
  links: LinkId[];
}

/** A map, or the game's own test of whether a straight walk is clear. */
export type Walls<D extends Dimensions> =
  NavMesh<D> | (D extends 2 ? Grid : never) | ((from: Vec<D>, to: Vec<D>) => boolean);

/** Where a path starts or ends: at a waypoint, or anywhere. */
export type Stop<D extends Dimensions> = Point<D> | WaypointId;

/** Waypoints and the links between them. */
export class Graph<D extends Dimensions> extends BaseMap<D, Stop<D>, GraphOptions, GraphPath<D>> {
  constructor(dimensions: D, data?: GraphData<D>);
  /** @internal */
  constructor(native: Native);
  constructor(source: D | Native, data?: GraphData<D>) {
    super(source instanceof Native ? source : loader.ready(Native).new_graph(source, data));
  }

  /** The path to the goal that is cheapest to reach. */
  findNearest(from: Stop<D>, goals: readonly Stop<D>[], options?: GraphOptions): GraphPath<D> {
    return this.toNearest(from, goals, options);
  }

  /**
   * Tells linking, paths and agents where a body can walk straight. A map's later edits count too.
   * On a grid the radius is in cells; on a navmesh it picks the size. Walls are not saved.
   */
  setWalls(walls: Walls<D> | undefined, radius = 0): void {
    if (walls instanceof BaseMap) this.native.set_walls(walls.native, radius);
    else this.native.set_sight(walls);
  }

  /**
   * Links each pair that is near enough and in sight, and tells how many links that made. With
   * `prune`, it leaves one out if others give a way at most that many times as long.
   */
  linkWithin(distance: number, options?: { prune?: number; kind?: Kind }): number {
    return this.native.link_within(distance, options);
  }

  addWaypoint(waypoint: NewWaypoint<D>): WaypointId {
    return this.native.add_waypoint(waypoint);
  }

  moveWaypoint(id: WaypointId, position: Point<D>): void {
    this.native.move_waypoint(id, position);
  }

  enableWaypoint(id: WaypointId, enabled: boolean): void {
    this.native.enable_waypoint(id, enabled);
  }

  /** Removes a waypoint and its links. */
  removeWaypoint(id: WaypointId): void {
    this.native.remove_waypoint(id);
  }

  waypoint(id: WaypointId): Waypoint<D> {
    return this.native.waypoint(id);
  }

  waypoints(): { id: WaypointId; waypoint: Waypoint<D> }[] {
    return this.native.waypoints();
  }

  /** To draw it: the coordinates of each enabled waypoint, and of both ends of each link in use. */
  geometry(): { points: Float32Array; links: Float32Array } {
    return this.native.graph_geometry();
  }

  named(name: string): WaypointId | undefined {
    return this.native.named(name);
  }

  tagged(tag: string): WaypointId[] {
    return this.native.tagged(tag);
  }

  /** The nearest enabled waypoint that is in sight. */
  nearestWaypoint(position: Point<D>): WaypointId | undefined {
    return this.native.nearest_waypoint(position);
  }

  /** The sets of waypoints that links join, the largest first. */
  islands(): WaypointId[][] {
    return this.native.islands();
  }

  /** Whether links lead from one stop to the other. */
  isReachable(from: Stop<D>, to: Stop<D>): boolean {
    return Number.isFinite(this.distance(from, to));
  }

  addLink(link: GraphLink): LinkId {
    return this.native.add_link(link);
  }

  setLink(id: LinkId, link: GraphLink): void {
    this.native.set_link(id, link);
  }

  enableLink(id: LinkId, enabled: boolean): void {
    this.native.enable_link(id, enabled);
  }

  removeLink(id: LinkId): void {
    this.native.remove_link(id);
  }

  links(): { id: LinkId; link: GraphLink }[] {
    return this.native.links();
  }

  /** Makes searches fast again after many edits. Paths are the cheapest with or without it. */
  refresh(): void {
    this.native.refresh();
  }
}
