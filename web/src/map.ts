import { Owner, Saveable } from "./native.js";
import type { AreaId, Dimensions, Footprint, Kind, ObstacleId, Path, Watched } from "./types.js";
import { type Native, NativeSearch } from "./wasm/wayfare_web.js";

/** A path that is found a few steps at a time. The map may be edited in between. */
export class Search<Found extends Path> extends Owner<NativeSearch> {
  /** @internal */
  constructor(
    /** @internal */
    protected readonly map: { native: Native },
    private readonly options: unknown,
    from: unknown,
    to: unknown,
  ) {
    super(new NativeSearch());
    this.native.begin(map.native, from, to, options);
  }

  /** Searches on for so many steps, or to the end. Until then the status is `out_of_budget`. */
  resume(steps?: number): Found {
    return this.native.resume(this.map.native, steps, this.options);
  }

  /** Whether no edit has touched what it has explored or, once it has ended, its path. */
  isCurrent(): boolean {
    return this.native.is_current(this.map.native);
  }
}

/** What grids, navmeshes and graphs share. The next query sees an edit. */
export abstract class BaseMap<
  D extends Dimensions,
  End,
  Options,
  Found extends Path,
> extends Saveable<D> {
  #scratch?: NativeSearch;

  /** @internal */
  protected get scratch(): NativeSearch {
    this.#scratch ??= new NativeSearch();
    return this.#scratch;
  }

  /** The cheapest path, or a partial one to the reachable place nearest the goal. */
  findPath(from: End, to: End, options?: Options): Found {
    const { native, scratch } = this;
    return scratch.find(native, from, to, options);
  }

  /** @internal */
  protected toNearest(from: End, goals: readonly End[], options?: Options): Found {
    const { native, scratch } = this;
    scratch.begin_nearest(native, from, goals, options);
    return scratch.resume(native, undefined, options);
  }

  /** Sets up `findPath`, to be spread over frames. */
  search(from: End, to: End, options?: Options): Search<Found> {
    return new Search(this, options, from, to);
  }

  /** The cost of the cheapest path, without the path; `Infinity` if there is none. */
  distance(from: End, to: End, options?: Options): number {
    const { native, scratch } = this;
    return scratch.distance(native, from, to, options);
  }

  /** What a kind of terrain costs, unless a filter says otherwise. */
  cost(kind: Kind): number {
    return this.native.cost(kind);
  }

  /** Prices a kind of terrain, from 0.001 to 1,000,000. */
  setCost(kind: Kind, cost: number): void {
    this.native.set_cost(kind, cost);
  }

  /** Builds an index of at most `memory` bytes, which later queries and agents use. */
  precompute(options?: Watched & { memory?: number }): void {
    this.native.precompute(options);
  }

  /** Whether there is an index, and no edit since it was built. Paths are exact either way. */
  isIndexFresh(): boolean {
    return this.native.is_index_fresh();
  }

  clearIndex(): void {
    this.native.clear_index();
  }

  override dispose(): void {
    super.dispose();
    this.#scratch?.free();
    this.#scratch = undefined;
  }
}

/** A map with ground for obstacles and areas to lie on. */
export abstract class GroundMap<
  D extends Dimensions,
  End,
  Options,
  Found extends Path,
> extends BaseMap<D, End, Options, Found> {
  /** Carves a navmesh, with the agent's radius as margin, or walls up the cells that it overlaps. */
  addObstacle(footprint: Footprint<D>): ObstacleId {
    return this.native.add_obstacle(footprint);
  }

  moveObstacle(id: ObstacleId, footprint: Footprint<D>): void {
    this.native.move_obstacle(id, footprint);
  }

  removeObstacle(id: ObstacleId): void {
    this.native.remove_obstacle(id);
  }

  /** Every obstacle. A rectangle is listed as a polygon, and a cuboid as a prism. */
  obstacles(): { id: ObstacleId; footprint: Footprint<D> }[] {
    return this.native.obstacles();
  }

  /** Gives the ground in a footprint a kind of terrain. Where areas overlap, the later counts. */
  addArea(footprint: Footprint<D>, kind: Kind): AreaId {
    return this.native.add_area(footprint, kind);
  }

  setArea(id: AreaId, footprint: Footprint<D>, kind: Kind): void {
    this.native.set_area(id, footprint, kind);
  }

  enableArea(id: AreaId, enabled: boolean): void {
    this.native.enable_area(id, enabled);
  }

  removeArea(id: AreaId): void {
    this.native.remove_area(id);
  }

  areas(): { id: AreaId; footprint: Footprint<D>; kind: Kind; enabled: boolean }[] {
    return this.native.areas();
  }
}
