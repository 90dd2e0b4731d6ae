import { WayfareError } from "./error.js";
import type { GridData } from "./grid.js";
import { Loader, type WasmSource } from "./loader.js";
import type { Outlines } from "./navmesh.js";
import type { Costs, Vec2 } from "./types.js";
import instantiate, { Folder } from "./wasm/wayfare_web_readers.js";

const loader = new Loader("initReaders", instantiate);

/** Loads the readers' own WebAssembly module. They need no `init`. */
export function initReaders(source?: WasmSource): Promise<void> {
  return loader.load(source ?? new URL("./wasm/wayfare_web_readers_bg.wasm", import.meta.url));
}

/**
 * A map's file and those that it refers to, by their paths with `/`. One that is given by its bare
 * name also answers for that name in any folder.
 */
export type Files = Readonly<Record<string, Uint8Array | ArrayBuffer | string>>;

/** The command's options of like names. Those that a format has no use for are ignored. */
export interface ReadOptions {
  /** Prices for terrain or materials, by name. */
  costs?: Readonly<Record<string, number>>;
  /** Terrain or materials that are walls. */
  forbid?: readonly string[];
  /** Multiplies a 3D level's coordinates. */
  scale?: number;
  /** A 3D level has Z up, and is turned to have Y up. */
  zUp?: boolean;
  /** What a tile map's walls and floor are, as in `layer:Rocks`. By default what it marks. */
  walls?: readonly string[];
  floor?: readonly string[];
  layers?: readonly string[];
  costProperty?: string;
  ldtkLevel?: string;
  /** Joins the levels of an LDtk world. */
  world?: boolean;
  /** Reads a tile map as outlines in pixels, not as a grid. */
  outlines?: boolean;
}

/** A terrain's place in the list is its kind. */
export interface Terrain {
  name: string;
  /** A wall has none. */
  cost?: number;
  /** The format leaves its meaning open, so the cost is only a default. */
  assumed: boolean;
}

/** A map as plain data, which can be posted between threads. */
export type MapData = {
  /** What the reader assumed or skipped, for the user to check. */
  notes?: string[];
} & (
  | /** For `new Grid`. It lies at `origin` among its editor's cells, unless those are staggered. */
  { type: "grid"; grid: GridData; terrains: Terrain[]; origin?: Vec2 }
  /** For `NavMesh.fromOutlines`, with the radius that the command would take. */
  | { type: "outlines"; outlines: Outlines; radius: number; terrains?: Terrain[] }
  /** For `bake`. The costs are for the mesh's `setCost`. */
  | { type: "level"; level: { positions: Float32Array; kinds: Uint8Array }[]; costs: Costs }
  /** For `load`. The names of the links' kinds are those of kinds 1 and up. */
  | { type: "waypoints"; bytes: Uint8Array; linkKinds: string[]; linkedIn?: LinkedIn }
  | { type: "saved"; bytes: Uint8Array }
);

/** The level that `wayfare link` linked waypoints in, with the command's options. */
export interface LinkedIn {
  level: string;
  options: Record<string, unknown>;
}

function withFolder<T>(files: Files, work: (folder: Folder) => T): T {
  const folder = new (loader.ready(Folder))();
  try {
    for (const [name, data] of Object.entries(files)) {
      if (typeof data === "string") folder.insert(name, new TextEncoder().encode(data));
      else folder.insert(name, data instanceof Uint8Array ? data : new Uint8Array(data));
    }
    return work(folder);
  } finally {
    folder.free();
  }
}

/** The option that stands for each of the command's flags. */
const OPTIONS = new Map<string, keyof ReadOptions>([
  ["--cost", "costs"],
  ["--floor", "floor"],
  ["--forbid", "forbid"],
  ["--layer", "layers"],
  ["--ldtk-level", "ldtkLevel"],
  ["--walls", "walls"],
  ["--world", "world"],
]);

/** The readers' messages give their advice in the command's terms. */
function reworded(message: string): string {
  return message
    .replace(", then --queries FILE", "")
    .replace(/(?<!\S)--[a-z-]+(?![^\s,])/g, (flag) =>
      OPTIONS.has(flag) ? `\`${OPTIONS.get(flag)}\`` : flag,
    );
}

/** Reads one of the files, in any format that the command reads. */
export function readMap(files: Files, name: string, options?: ReadOptions): MapData {
  try {
    const data: MapData = withFolder(files, (folder) => folder.read(name, options));
    return data.notes ? { ...data, notes: data.notes.map(reworded) } : data;
  } catch (error) {
    throw error instanceof WayfareError
      ? new WayfareError(error.kind, reworded(error.message))
      : error;
  }
}

/** The files that may be maps, the likeliest first: a level comes before a picture beside it. */
export function findMaps(files: Files): string[] {
  return withFolder(files, (folder) =>
    Object.keys(files)
      .map((name) => ({ name, rank: folder.rank(name) ?? -1 }))
      .filter(({ rank }) => rank >= 0)
      .sort((a, b) => b.rank - a.rank)
      .map(({ name }) => name),
  );
}
