import { Crowd } from "./crowd.js";
import { Graph } from "./graph.js";
import { Grid } from "./grid.js";
import { loader } from "./native.js";
import { NavMesh } from "./navmesh.js";
import { Native } from "./wasm/wayfare_web.js";

/** What was saved, with its note. Checking `type` and `dimensions` narrows `value`. */
export type Loaded = { note: string } & (
  | { type: "grid"; dimensions: 2; value: Grid }
  | { type: "navmesh"; dimensions: 2; value: NavMesh<2> }
  | { type: "navmesh"; dimensions: 3; value: NavMesh<3> }
  | { type: "graph"; dimensions: 2; value: Graph<2> }
  | { type: "graph"; dimensions: 3; value: Graph<3> }
  | { type: "crowd"; dimensions: 2; value: Crowd<2> }
  | { type: "crowd"; dimensions: 3; value: Crowd<3> }
);

const CLASSES: Record<Loaded["type"], new (native: Native) => { dimensions: number }> = {
  grid: Grid,
  navmesh: NavMesh,
  graph: Graph,
  crowd: Crowd,
};

/** Loads the bytes of a `.wayfare` file, from `save`, the command or the Rust library. */
export function load(bytes: Uint8Array | ArrayBuffer): Loaded {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  const { native, note }: { native: Native; note: string } = loader.ready(Native).load(view);
  const type = native.class() as Loaded["type"];
  const value = new CLASSES[type](native);
  return { type, dimensions: value.dimensions, value, note } as Loaded;
}
