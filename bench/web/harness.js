// Timing, targets and the public levels.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readMap } from "wayfare/readers";

const DATA = process.env.WAYFARE_DATA ?? join(import.meta.dirname, "../../../shared/data");

/** The milliseconds that `work` takes: the least of some runs, since noise only ever adds time. */
export function milliseconds(passes, work, tidy = () => {}) {
  let least = Infinity;
  for (let pass = 0; pass < passes; pass++) {
    const start = performance.now();
    const result = work();
    least = Math.min(least, performance.now() - start);
    tidy(result);
  }
  return least;
}

/** Prints one line of a comparison, and gives how many times as fast Wayfare is. */
export function compare(what, ours, peer, unit) {
  const cell = (value) => `${value.toFixed(2).padStart(9)} ${unit}`;
  console.log(
    `${what.padEnd(34)} Wayfare ${cell(ours)}   peer ${cell(peer)}   ${(peer / ours).toFixed(2)}x`,
  );
  return peer / ours;
}

/** Holds the geometric mean of some ratios to a target. */
export function atLeast(what, ratios, target) {
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  report(`${what}: ${mean.toFixed(2)} (at least ${target})`, mean >= target);
}

export function report(target, isMet) {
  console.log(`${isMet ? "met   " : "MISSED"} ${target}\n`);
  if (!isMet) process.exitCode = 1;
}

/** A public level as one indexed mesh, from which both bakers start. */
export function publicLevel(name, scale) {
  const file = `${name}.obj`;
  const { level } = readMap({ [file]: readFileSync(join(DATA, "levels", file)) }, file, { scale });
  const [numbers, positions, indices] = [new Map(), [], []];
  for (const { positions: corners } of level) {
    for (let at = 0; at < corners.length; at += 3) {
      const corner = corners.subarray(at, at + 3);
      const key = corner.join();
      if (!numbers.has(key)) numbers.set(key, positions.push(...corner) / 3 - 1);
      indices.push(numbers.get(key));
    }
  }
  return { name, positions: Float32Array.from(positions), indices: Uint32Array.from(indices) };
}

/** Square ground with a crate to every 100 m², each moved a little off the lattice. */
export function yard(side) {
  const [positions, indices] = [[], []];
  const box = (x, z, width, bottom, top) => {
    const faces = [
      4, 6, 7, 4, 7, 5, 0, 4, 5, 0, 5, 1, 2, 3, 7, 2, 7, 6, 0, 2, 6, 0, 6, 4, 1, 5, 7, 1, 7, 3,
    ];
    indices.push(...faces.map((corner) => positions.length / 3 + corner));
    for (let bits = 0; bits < 8; bits++) {
      positions.push(
        x + (bits & 1 ? width : 0),
        bits & 4 ? top : bottom,
        z + (bits & 2 ? width : 0),
      );
    }
  };
  box(0, 0, side, -1, 0);
  for (let x = 2; x + 7 < side; x += 10) {
    for (let z = 2; z + 7 < side; z += 10)
      box(x + ((x * z) % 37) / 8, z + ((x + 3 * z) % 29) / 6, 1, 0, 2.5);
  }
  return {
    name: "yard",
    positions: Float32Array.from(positions),
    indices: Uint32Array.from(indices),
  };
}
