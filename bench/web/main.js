// The npm package beside recast-navigation, in one Node run. Build web/ first.
// Arguments choose parts: `bake`, `paths`, `crowd` and `size`. With `quick`, each is timed once.
import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { init as initPeer, NavMeshQuery } from "recast-navigation";
import { bake, Crowd, init } from "wayfare";
import { initReaders } from "wayfare/readers";
import { atLeast, compare, milliseconds, publicLevel, report, yard } from "./harness.js";
import { AGENT, bakePeer, peerCrowd, SPEED, vector } from "./peer.js";

const LEVELS = {
  dungeon: 1,
  nav_test: 1,
  undulating: 1,
  zdm2: 0.125,
  pandora: 0.125,
  auster: 0.125,
};
const QUERIES = 1000;
const wanted = process.argv.slice(2).filter((word) => word !== "quick");
const passes = process.argv.includes("quick") ? 1 : 3;

const levels = () => Object.entries(LEVELS).map(([name, scale]) => publicLevel(name, scale));
const bakeOurs = (level) => bake([level], AGENT).mesh;

function baking() {
  const all = levels();
  // V8 optimises a module's functions only once they have run for a while.
  for (const level of all.slice(0, 2)) {
    bakeOurs(level).dispose();
    bakePeer(level).destroy();
  }
  const ratio = (level) => {
    const ours = milliseconds(
      passes,
      () => bakeOurs(level),
      (mesh) => mesh.dispose(),
    );
    const peer = milliseconds(
      passes,
      () => bakePeer(level),
      (mesh) => mesh.destroy(),
    );
    return compare(`bake ${level.name}`, ours, peer, "ms");
  };
  atLeast("baking", all.map(ratio), 2);
}

/** Random starts and goals between which both find a whole path. */
function sharedTrips(mesh, query) {
  const trips = [];
  for (let seed = 0; trips.length < QUERIES; seed += 2) {
    if (seed > 1000 * QUERIES) throw new Error("the two meshes share too few paths");
    const [from, to] = [mesh.randomPoint(seed), mesh.randomPoint(seed + 1)];
    if (!mesh.isReachable(from, to)) continue;
    const end = query.computePath(vector(from), vector(to)).path.at(-1);
    if (end && Math.hypot(end.x - to[0], end.y - to[1], end.z - to[2]) < 0.6)
      trips.push([from, to].map(vector));
  }
  return trips;
}

/** The peer gives only a path's corners. By default ours also follows the floor's height. */
function paths() {
  const corners = { heightTolerance: Infinity };
  const times = (level) => {
    const [mesh, query] = [bakeOurs(level), new NavMeshQuery(bakePeer(level))];
    const trips = sharedTrips(mesh, query);
    const each = (find) => (1000 * milliseconds(5 * passes, () => trips.map(find))) / QUERIES;
    return {
      name: level.name,
      peer: each(([from, to]) => query.computePath(from, to)),
      draped: each(([from, to]) => mesh.findPath(from, to)),
      ours: each(([from, to]) => mesh.findPath(from, to, corners)),
    };
  };
  const all = levels();
  // V8 optimises a module's functions only once they have run for a while.
  times(all[0]);
  const rows = all.map(times);
  for (const { name, draped, peer } of rows)
    compare(`path with heights on ${name}`, draped, peer, "µs");
  atLeast(
    "paths",
    rows.map(({ name, ours, peer }) => compare(`path on ${name}`, ours, peer, "µs")),
    2,
  );
}

/** The download with each module, without the readers. */
function size() {
  const dist = dirname(fileURLToPath(import.meta.resolve("wayfare")));
  const isScript = (name) => name.endsWith(".js") && !name.includes("readers");
  const gzipped = (file) => gzipSync(readFileSync(file), { level: 9 }).length / 1000;
  const names = readdirSync(dist, { recursive: true }).filter(isScript);
  const scripts = names.reduce((sum, name) => sum + gzipped(join(dist, name)), 0);
  for (const module of ["wayfare", "levels", "grids"]) {
    const kilobytes = scripts + gzipped(new URL(import.meta.resolve(`wayfare/${module}.wasm`)));
    report(`KB gzipped with ${module}.wasm: ${kilobytes.toFixed(0)} (under 400)`, kilobytes < 400);
  }
}

function ourCrowd(trips) {
  const crowd = new Crowd(3);
  for (const [from, to] of trips)
    crowd.setDestination(crowd.add(from, { radius: AGENT.radius, speed: SPEED }), to);
  return crowd;
}

/** The mean of the first 180 steps at 60 a second, planning included. */
function stepTime(make, step) {
  const STEPS = 180;
  const crowds = Array.from({ length: passes }, make);
  const run = () => {
    const crowd = crowds.pop();
    for (let count = 0; count < STEPS; count++) step(crowd);
  };
  return milliseconds(passes, run) / STEPS;
}

/** An agent to 10 m², each sent somewhere within 30 m. */
function crowd() {
  for (const agents of [1000, 5000]) {
    const level = yard(Math.sqrt(10 * agents));
    const [mesh, navMesh] = [bakeOurs(level), bakePeer(level)];
    const starts = Array.from({ length: agents }, (_, seed) => mesh.randomPoint(seed));
    const trips = starts.map((from, seed) => [from, mesh.randomPointNear(from, 30, agents + seed)]);
    const ours = stepTime(
      () => ourCrowd(trips),
      (crowd) => crowd.step(mesh, 1 / 60),
    );
    const peer = stepTime(
      () => peerCrowd(navMesh, trips),
      (crowd) => crowd.update(1 / 60),
    );
    atLeast(
      `a step of ${agents} agents`,
      [compare(`step of ${agents} agents`, ours, peer, "ms")],
      2,
    );
  }
}

const PARTS = { bake: baking, paths, crowd, size };
const unknown = wanted.find((word) => !Object.hasOwn(PARTS, word));
if (unknown) throw new Error(`${unknown} is none of quick, ${Object.keys(PARTS).join(", ")}`);
await Promise.all([init(), initReaders(), initPeer()]);
for (const [name, part] of Object.entries(PARTS))
  if (wanted.length === 0 || wanted.includes(name)) part();
