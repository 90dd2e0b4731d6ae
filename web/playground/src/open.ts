// Turns files into the scene that suits them.
import {
  type Graph,
  Grid,
  type GridData,
  type Loaded,
  load,
  type Moves,
  type NavMesh,
  WALL,
} from "wayfare";
import type { Files, LinkedIn, MapData, ReadOptions, Terrain } from "wayfare/readers";
import { GridScene } from "./flat/grid-scene.js";
import type { Setting } from "./flat/setting.js";
import { WaypointScene } from "./flat/waypoint-scene.js";
import { run, Superseded } from "./jobs.js";
import { usualRadius } from "./mesh/body.js";
import type { Scene } from "./scene.js";

export interface Request {
  files: Files;
  name: string;
  options: ReadOptions;
  /** Where the path starts and ends at first. */
  ends?: [number[], number[]];
}

/** A scene is made only when it is shown. */
export interface Opened {
  make(): Scene;
  notes: string[];
}

type GridMap = Extract<MapData, { type: "grid" }>;

/** What the command keeps in the note of a saved map. Another program may keep anything there. */
function noteOf({ note }: Loaded): { names?: Record<number, unknown>; linked_in?: LinkedIn } {
  try {
    return Object(JSON.parse(note));
  } catch {
    return {};
  }
}

function savedGrid(saved: Grid, names: Record<number, unknown> = {}): GridMap {
  const { width, height, moves } = saved;
  const kinds = saved.kinds();
  const count = 1 + kinds.reduce((most, kind) => (kind === WALL ? most : Math.max(most, kind)), 0);
  const terrain = (kind: number): Terrain => ({
    name: String(names[kind] ?? kind),
    cost: saved.cost(kind),
    assumed: false,
  });
  const terrains = Array.from({ length: count }, (_, kind) => terrain(kind));
  const grid: GridData = {
    width,
    height,
    moves,
    kinds,
    costs: terrains.map(({ cost }) => cost ?? 1),
    fences: saved.fences(),
  };
  saved.dispose();
  return { type: "grid", grid, terrains };
}

function assumptions({ terrains }: GridMap): string[] {
  const told = ({ name, cost }: Terrain) => `“${name}” is taken as ${cost ? "floor" : "wall"}.`;
  return terrains
    .filter(({ assumed }) => assumed)
    .slice(0, 8)
    .map(told);
}

export async function open(request: Request): Promise<Opened> {
  const data = await run("read", request.files, request.name, request.options);
  const opened = await ("bytes" in data ? openSaved(data, request) : openSource(data, request));
  return { ...opened, notes: [...(data.notes ?? []), ...opened.notes] };
}

async function openSource(
  data: Exclude<MapData, { bytes: unknown }>,
  { options, ends }: Request,
): Promise<Opened> {
  if (data.type === "grid" && !options.outlines) {
    return { make: () => new GridScene(data.grid, data.terrains, ends), notes: assumptions(data) };
  }
  const { MeshScene } = await import("./mesh/mesh-scene.js");
  return { make: () => new MeshScene(data, ends), notes: [] };
}

function loadNamed(bytes: Uint8Array, name: string): Loaded {
  try {
    return load(bytes);
  } catch (error) {
    throw new Error(`${name}: ${(error as Error).message}`);
  }
}

async function openSaved(
  data: Extract<MapData, { bytes: unknown }>,
  request: Request,
): Promise<Opened> {
  const loaded = loadNamed(data.bytes, request.name);
  switch (loaded.type) {
    case "grid":
      return openSource(savedGrid(loaded.value, noteOf(loaded).names), request);
    case "navmesh": {
      const { MeshScene } = await import("./mesh/mesh-scene.js");
      return { make: () => new MeshScene(loaded.value), notes: [] };
    }
    case "graph": {
      const linkedIn = data.type === "waypoints" ? data.linkedIn : noteOf(loaded).linked_in;
      return openGraph(loaded.value, linkedIn, request);
    }
    case "crowd":
      throw new Error(`${request.name}: it holds a crowd, not a map`);
  }
}

async function openGraph(
  graph: Graph<2> | Graph<3>,
  linkedIn: LinkedIn | undefined,
  request: Request,
): Promise<Opened> {
  const notes: string[] = [];
  const setting =
    linkedIn &&
    (await openSetting(linkedIn, request).catch((error: Error) => {
      if (error instanceof Superseded) throw error;
      notes.push(`The waypoints' level is left out, so paths know of no walls. ${error.message}`);
      return undefined;
    }));
  return { make: () => new WaypointScene(graph, setting, request.ends), notes };
}

/** The options that `wayfare link` records. */
interface CommandOptions
  extends Pick<ReadOptions, "forbid" | "scale" | "walls" | "floor" | "world"> {
  cost?: [string, number][];
  moves?: string;
  navmesh?: boolean;
  radius?: number;
  up?: string;
  layer?: string[];
  "cost-property"?: string;
  "ldtk-level"?: string;
}

function readOptions(given: CommandOptions): ReadOptions {
  return {
    ...given,
    costs: Object.fromEntries(given.cost ?? []),
    zUp: given.up === "z",
    layers: given.layer,
    costProperty: given["cost-property"],
    ldtkLevel: given["ldtk-level"],
    outlines: given.navmesh,
  };
}

/** The level that waypoints were linked in, shaped as it was then. */
async function openSetting(
  { level, options = {} }: LinkedIn,
  { files, name }: Request,
): Promise<Setting> {
  const given: CommandOptions = options;
  let data = await run(
    "read",
    files,
    name.replace(/[^/]*$/, () => level),
    readOptions(given),
  );
  if ("bytes" in data) {
    const loaded = loadNamed(data.bytes, level);
    if (loaded.type === "navmesh") return { mesh: loaded.value, radius: given.radius ?? 0 };
    if (loaded.type !== "grid") throw new Error(`${level}: it has no walls`);
    data = savedGrid(loaded.value);
  }
  if (data.type === "grid" && !given.navmesh) {
    const hexes = given.moves === "hex" ? "hex_odd_rows" : given.moves?.replaceAll("-", "_");
    const grid = new Grid({
      ...data.grid,
      moves: hexes?.startsWith("hex") ? (hexes as Moves) : data.grid.moves,
    });
    const radius = given.radius ?? (grid.moves.startsWith("hex") ? 0.25 : 0.5);
    return { grid, terrains: data.terrains, origin: data.origin ?? [0, 0], radius };
  }
  const radius = given.radius ?? usualRadius(data);
  const { bytes } = await run("bake", data, { ...options, radius });
  return { mesh: load(bytes).value as NavMesh<2> | NavMesh<3>, radius };
}
