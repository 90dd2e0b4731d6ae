import { loader, Owner } from "./native.js";
import { NavMesh } from "./navmesh.js";
import type { Handle, Kind, Point, Points, Watched } from "./types.js";
import { bake as bakeNative, type Native, NativeBaker } from "./wasm/wayfare_web.js";

/** Where a shape is, and what it is to an agent. */
export interface Placed {
  /** 16 numbers, column by column, as in three.js's `matrixWorld.elements`. */
  matrix?: ArrayLike<number>;
  /** Moves it, after the matrix. */
  at?: Point<3>;
  /** Its terrain. `WALL` is never stood on or stepped over, however low and level. */
  kind?: Kind;
  /** A kind for each triangle instead. */
  kinds?: ArrayLike<Kind>;
}

/** Triangles, counter-clockwise seen from their front. Without indices, each three corners are one. */
export interface Triangles extends Placed {
  type?: "mesh";
  positions: ArrayLike<number>;
  indices?: ArrayLike<number>;
}

/** Boxes and capsules lie round the origin. No navmesh is baked inside a closed shape. */
export type Shape =
  | Triangles
  | (Placed & { type: "heightfield"; heights: ArrayLike<number>; columns: number; spacing: number })
  | (Placed & { type: "hull"; positions: ArrayLike<number> })
  | (Placed & { type: "box"; size: Point<3> })
  | (Placed & { type: "capsule"; radius: number; height: number })
  /** Gives a kind to the floors inside an outline in X and Z. */
  | { type: "volume"; corners: Points<2>; bottom: number; top: number; kind: Kind };

/** A 3D level with Y up. It is plain data, so it can be posted to a worker. */
export type Level = readonly Shape[];

/** The body that walks, as an upright cylinder. */
export interface Body {
  /** By default 0.5. */
  radius?: number;
  /** By default 2. */
  height?: number;
  /** The highest step that it takes. By default 0.4. */
  step?: number;
  /** The steepest slope that it walks, in degrees. By default 45. */
  slope?: number;
}

export interface BakeSettings extends Body {
  /** Several bodies in place of the one, which become the mesh's sizes. */
  agents?: readonly Body[];
  /** Makes one-way links off ledges, to ground up to this far below. */
  dropHeight?: number;
  /** Makes links across gaps up to this wide. */
  jumpDistance?: number;
  /** Islands with less area are left out. By default the radius squared. */
  leastIsland?: number;
  tileSize?: number;
  cellSize?: number;
}

export interface Baked {
  mesh: NavMesh<3>;
  /** Why the mesh is empty or looks wrong, each with its likely cure. */
  warnings: string[];
}

/** The tags of the links that baking makes. */
export const DROP_TAG = 2n ** 64n - 1n;
export const JUMP_TAG = 2n ** 64n - 2n;

function baked({ native, warnings }: { native: Native; warnings: string[] }): Baked {
  return { mesh: new NavMesh(native), warnings };
}

/** Turns a level into a navmesh. To keep a page responsive, bake in a worker and post `save()`. */
export function bake(level: Level, options?: BakeSettings & Watched): Baked {
  return baked(loader.ready(bakeNative)(level, options));
}

export type PieceId = Handle<"piece">;

/** Keeps a navmesh in step with a level whose pieces change, by rebaking only their tiles. */
export class Baker extends Owner<NativeBaker> {
  constructor(settings?: BakeSettings) {
    super(new (loader.ready(NativeBaker))(settings));
  }

  add(piece: Level): PieceId {
    return this.native.add(piece);
  }

  replace(id: PieceId, piece: Level): void {
    this.native.replace(id, piece);
  }

  remove(id: PieceId): void {
    this.native.remove(id);
  }

  /** Bakes all the pieces into a new navmesh. */
  bake(options?: Watched): Baked {
    return baked(this.native.bake(options));
  }

  /** Rebakes the tiles that have changed. The mesh keeps its obstacles, areas and links. */
  update(mesh: NavMesh<3>): void {
    this.native.update(mesh.native);
  }
}
