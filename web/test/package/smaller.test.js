// A process can load only one module, so each of these plays in its own.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { WEB } from "../common.js";

const GAMES = {
  grids: { map: "new w.Grid({ width: 20, height: 20 })", to: [18, 9], other: "levels" },
  levels: {
    map: 'w.bake([{ type: "box", size: [20, 1, 20], at: [10, -0.5, 10] }]).mesh',
    to: [18, 0, 9],
    other: "grids",
  },
};

function run(module, code) {
  const start = `import * as w from "wayfare";
    await w.init(new URL(import.meta.resolve("wayfare/${module}.wasm")));`;
  const options = ["--no-concurrent-recompilation", "--input-type=module", "--eval", start + code];
  return execFileSync(process.execPath, options, { cwd: WEB, encoding: "utf8", stdio: "pipe" });
}

for (const [module, { map, to, other }] of Object.entries(GAMES)) {
  test(`${module}.wasm gives the main module's results, and refuses what it lacks`, () => {
    const game = `
      const [map, to] = [w.load(${map}.save()).value.clone(), [${to}]];
      const [from, crowd] = [to.with(0, 2), new w.Crowd(to.length)];
      const shape = { center: to.with(0, 10), size: to.map(() => 4) };
      map.addObstacle({ type: to.length === 2 ? "rectangle" : "cuboid", ...shape });
      map.precompute();
      crowd.setDestination(crowd.add(from), to);
      for (let step = 0; step < 99; step++) crowd.step(map, 1 / 30);
      console.log(map.findPath(from, to), crowd.states(), w.load(crowd.save()).value.hash());`;
    const played = run(module, game);
    assert.match(played, /complete.*moving/s);
    assert.equal(played, run("wayfare", game));
    const saved = run(other, `console.log(${GAMES[other].map}.save().join())`);
    for (const code of [GAMES[other].map, "new w.Graph(2)", `w.load(Uint8Array.of(${saved}))`])
      assert.throws(() => run(module, code), /WayfareError: .* leaves (this )?out/);
  });
}
