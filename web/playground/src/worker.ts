// Reads and bakes off the page's thread.
import { type BakeSettings, bake, Grid, init, NavMesh } from "wayfare";
import {
  type Files,
  findMaps,
  initReaders,
  type MapData,
  type ReadOptions,
  readMap,
} from "wayfare/readers";

/** What a navmesh can be made from. */
export type Source = Extract<MapData, { type: "level" | "outlines" | "grid" }>;

export type Reply = { share: number } | { result: unknown } | { error: string };

function reply(message: Reply): void {
  postMessage(message);
}

function make(source: Source, settings: BakeSettings) {
  const radii = [settings.radius ?? 0];
  if (source.type === "outlines") return { mesh: NavMesh.fromOutlines(source.outlines, radii) };
  if (source.type === "grid") return { mesh: NavMesh.fromGrid(new Grid(source.grid), radii) };
  let shown = 0;
  const onProgress = (done: number, total: number) => {
    if (done / total < shown + 0.01) return;
    shown = done / total;
    reply({ share: shown });
  };
  const baked = bake(source.level, { ...settings, onProgress });
  for (const [kind, cost] of Object.entries(source.costs)) baked.mesh.setCost(Number(kind), cost);
  return baked;
}

const jobs = {
  async findMaps(files: Files) {
    await initReaders();
    return findMaps(files);
  },

  async read(files: Files, name: string, options: ReadOptions) {
    await initReaders();
    return readMap(files, name, options);
  },

  async bake(source: Source, settings: BakeSettings) {
    await init();
    const start = performance.now();
    const { mesh, warnings = [] }: { mesh: NavMesh<2> | NavMesh<3>; warnings?: string[] } = make(
      source,
      settings,
    );
    const milliseconds = performance.now() - start;
    const bytes = mesh.save();
    mesh.dispose();
    return { bytes, warnings, milliseconds };
  },
};

export type Jobs = typeof jobs;

addEventListener("message", ({ data }: MessageEvent<{ job: keyof Jobs; args: never[] }>) => {
  (jobs[data.job] as (...args: never[]) => Promise<unknown>)(...data.args).then(
    (result) => reply({ result }),
    (error: unknown) => reply({ error: error instanceof Error ? error.message : String(error) }),
  );
});
