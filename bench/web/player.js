// The JavaScript player of bench/crates/bindings: what its src/player.rs does, through the package.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { bake, Crowd, Graph, Grid, init, load, NavMesh } from "../../web/dist/index.js";

const radius = 0.4;
const read = (name) => new Uint8Array(readFileSync(join(process.argv[2], name)));
const groups = (list, size) =>
  Array.from({ length: list.length / size }, (_, at) => list.slice(at * size, (at + 1) * size));

function build(map, source) {
  if (map instanceof Grid) return new Grid({ width: map.width, height: map.height, kinds: source });
  const positions = new Float32Array(source.buffer);
  if (map.dimensions === 3) return bake([{ positions }]).mesh;
  if (map instanceof NavMesh) {
    const [floor, ...obstacles] = groups(positions, 8);
    return NavMesh.fromOutlines({ walkable: [floor], obstacles }, [radius]);
  }
  const waypoints = groups([...positions], 2).map((position) => ({ position }));
  const graph = new Graph(2, { waypoints });
  graph.linkWithin(6);
  return graph;
}

function path(map, [from, to]) {
  const { cost, cells, points } = map.findPath(from, to);
  return cost + (cells ? cells[2 * (cells.length >> 2)] : points[points.length >> 1][0]);
}

function edit(map, at) {
  const round = at.length === 2 ? { type: "circle", center: at } : { type: "cylinder", base: at };
  if (map instanceof Graph) map.removeWaypoint(map.addWaypoint({ position: at }));
  else map.removeObstacle(map.addObstacle({ radius, height: 2, ...round }));
}

/** Each job takes a trip, and gives a number for the checksum or else nothing. */
function open() {
  const [saved, source] = [read("saved"), read("source")];
  const { value: map, dimensions } = load(saved);
  const trips = groups(groups([...new Float32Array(read("ends").buffer)], dimensions), 2);
  const crowd = new Crowd(dimensions);
  for (const [from, to] of trips) crowd.setDestination(crowd.add(from, { radius }), to);
  const jobs = {
    open() {},
    build(trip) {
      const built = build(map, source);
      const sum = path(built, trip);
      built.dispose();
      return sum;
    },
    load: () => load(saved).value.dispose(),
    save: () => map.save().length,
    path: (trip) => path(map, trip),
    // A module has one thread, so a batch is a loop.
    batch: () => Number.NaN,
    ray: ([from, to]) => (map.raycast ? map.raycast(from, to)?.distance : Number.NaN),
    edit: ([at]) => edit(map, at),
    index() {
      map.precompute();
      map.clearIndex();
    },
    draw: () => void (map.geometry?.() ?? map.outline()),
    step() {
      crowd.step(map, 1 / 64);
      return crowd.positions()[(trips.length >> 1) * dimensions];
    },
  };
  return { jobs, trips, held: [map, crowd] };
}

await init();
let game;
for await (const line of createInterface({ input: process.stdin })) {
  const [job, count] = line.split(" ");
  if (job === "open") {
    for (const held of game?.held ?? []) held.dispose();
    game = open();
  }
  const [{ jobs, trips }, sum, start] = [game, new Float64Array(1), performance.now()];
  for (let done = 0; done < Number(count); done++)
    sum[0] += jobs[job](trips[done % trips.length]) ?? 0;
  console.log(`${(performance.now() - start) / 1000 / count} ${new BigInt64Array(sum.buffer)[0]}`);
}
