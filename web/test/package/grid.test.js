import assert from "node:assert/strict";
import { test } from "node:test";
import { Grid, load, WALL } from "wayfare";
import { fails, near } from "../common.js";

const [WIDTH, HEIGHT, COSTS] = [23, 17, { 0: 1, 1: 2.5 }];

function noise(seed) {
  let state = seed;
  const random = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return Uint8Array.from({ length: WIDTH * HEIGHT }, (_, at) =>
    at ? [0, 0, 0, 1, WALL][Math.floor(5 * random())] : 0,
  );
}

/** The cost from the first cell to each, with four moves, by relaxing until nothing changes. */
function oracle(kinds) {
  const costs = Array.from(kinds, (_, at) => (at ? Infinity : 0));
  for (const _ of kinds) {
    kinds.forEach((kind, at) => {
      const beside = [
        at - WIDTH,
        at + WIDTH,
        at % WIDTH ? at - 1 : -1,
        (at + 1) % WIDTH ? at + 1 : -1,
      ];
      for (const other of beside.filter((other) => kind in COSTS && kinds[other] in COSTS)) {
        costs[at] = Math.min(costs[at], costs[other] + (COSTS[kind] + COSTS[kinds[other]]) / 2);
      }
    });
  }
  return costs;
}

test("every algorithm, the field and the index agree with an oracle", () => {
  for (const seed of [11, 222, 3333]) {
    const kinds = noise(seed);
    const grid = new Grid({ width: WIDTH, height: HEIGHT, moves: "four", kinds, costs: COSTS });
    const [field, indexed] = [grid.field([[0, 0]]), grid.clone()];
    indexed.precompute();
    assert.deepEqual([indexed.isIndexFresh(), grid.isIndexFresh()], [true, false]);
    oracle(kinds).forEach((cost, at) => {
      const agrees = (found) => found === cost || near(found, cost, 1e-9);
      const goal = [at % WIDTH, Math.floor(at / WIDTH)];
      for (const algorithm of ["fastest", "a_star", "dijkstra"]) {
        const path = grid.findPath([0, 0], goal, { algorithm });
        agrees(path.status === "complete" ? path.cost : Infinity);
      }
      agrees(field.cost(goal) ?? Infinity);
      agrees(indexed.distance([0, 0], goal));
      assert.equal(grid.isReachable([0, 0], goal), cost < Infinity);
    });
    assert.deepEqual(grid.kinds(), kinds);
  }
});

test("paths are typed arrays, and take a unit's options", () => {
  const grid = new Grid({ width: 9, height: 3 });
  grid.setKind([4, 1], 7);
  assert.deepEqual(
    grid.findPath({ x: 0, y: 1 }, Int32Array.of(2, 1)).cells,
    Int32Array.of(0, 1, 1, 1, 2, 1),
  );
  near(grid.findPath([0, 1], [8, 1], { filter: { costs: { 7: 1.5 } } }).cost, 8.5);
  near(grid.findPath([0, 1], [8, 1], { filter: { forbid: [7] } }).cost, 6 + 2 * Math.SQRT2);
  assert.equal(
    grid.findPath([1, 1], [7, 1], { width: 3, filter: { forbid: [7] } }).status,
    "partial",
  );
  near(grid.findPath([0, 0], [8, 2], { smooth: 0 }).length, Math.hypot(8, 2));
  assert.equal(
    grid.findNearest(
      [0, 0],
      [
        [8, 0],
        [0, 2],
      ],
    ).cost,
    2,
  );
  assert.deepEqual(
    [[7], []].map((forbid) => grid.lineOfSight([0, 1], [8, 1], { filter: { forbid } })),
    [false, true],
  );
  const range = grid.field([0, 0], { limit: 1 });
  assert.deepEqual(
    [range.cells().costs.length, range.next([1, 0]), [...range.pathFrom([0, 1])]],
    [3, [0, 0], [0, 1, 0, 0]],
  );
});

test("a search is spread over frames, and knows of edits", () => {
  const grid = new Grid({ width: 50, height: 50 });
  const search = grid.search([0, 0], [49, 0], { algorithm: "dijkstra" });
  assert.equal(search.resume(10).status, "out_of_budget");
  const early = search.explored().length;
  assert.equal(search.resume().cost, 49);
  assert.ok(early > 0 && search.explored().length > 20 * early);
  assert.ok(search.isCurrent());
  grid.setKind([20, 0], WALL);
  assert.ok(!search.isCurrent());
});

test("obstacles and areas lie in the world, and their handles survive saving", () => {
  const first = new Grid({ width: 8, height: 1, costs: { 2: 3 } });
  first.place([100, 0], [2, 2]);
  assert.deepEqual(
    [first.center([3, 0]), first.cellAt([106.4, 0]), first.cellAt([0, 0])],
    [[106, 0], [3, 0], undefined],
  );
  const footprint = { type: "circle", center: [106, 0], radius: 0.5 };
  const [id, area] = [
    first.addObstacle(footprint),
    first.addArea({ ...footprint, center: [110, 0] }, 2),
  ];
  const { value: grid, type, note } = load(first.save("a note").buffer);
  assert.deepEqual([type, note, grid.obstacles()], ["grid", "a note", [{ id, footprint }]]);
  assert.equal(grid.findPath([0, 0], [7, 0]).status, "partial");
  grid.removeObstacle(id);
  assert.equal(grid.distance([0, 0], [7, 0]), 9);
  grid.enableArea(area, false);
  assert.deepEqual([grid.distance([0, 0], [7, 0]), grid.areas()[0].enabled], [7, false]);
  fails(() => grid.removeObstacle(id), "stale", /obstacle/);
});

test("bad input names its cause, and leaves the grid usable", () => {
  const grid = new Grid({ width: 4, height: 4 });
  fails(() => grid.setKind([0, 0], 300), "invalid", /^kind must be a whole number from 0 to 255$/);
  fails(() => grid.findPath([0.5, 0], [1, 1]), "invalid", /^from must be two whole numbers$/);
  fails(() => grid.findPath([0, 0], [1, 1, 1]), "invalid", /^to must be two/);
  fails(() => grid.findPath(undefined, [1, 1]), "invalid", /^from must be/);
  fails(() => grid.findPath([0, 0], [9, 9]), "off_map", /9/);
  fails(() => grid.findPath([0, 0], [1, 1], { filter: { costs: { mud: 2 } } }), "invalid", /kinds/);
  fails(() => new Grid({ width: 2, height: 2, moves: "six" }), "invalid", /moves must be one of/);
  fails(() => new Grid({ width: 1e6, height: 2 }), "too_large", /16.?384/);
  fails(() => load(grid.save().subarray(0, 30)), "unreadable", /cut short/);
  const trap = {
    get x() {
      throw new RangeError("from a getter");
    },
  };
  assert.throws(() => grid.findPath(trap, [1, 1]), RangeError);
  assert.equal(grid.findPath([0, 0], [3, 0]).cost, 3);
  grid.dispose();
  grid.dispose();
  fails(() => grid.findPath([0, 0], [3, 0]), "stale", /disposed/);
});

test("a field is filled again in its own memory", () => {
  const grid = new Grid({ width: 9, height: 9 });
  const field = grid.field([0, 0]);
  assert.deepEqual([field.cost([3, 0]), field.fill(grid, [8, 0]).cost([3, 0])], [3, 5]);
});

test("numbers come in any kind of array, and each is checked", () => {
  const kinds = (list) => [...new Grid({ width: 2, height: 1, kinds: list }).kinds()];
  for (const List of [Array, Uint8Array, Int32Array, Float64Array])
    assert.deepEqual(kinds(List.of(7, 255)), [7, 255]);
  for (const list of [[1, "2"], [1, 256], Int8Array.of(1, -1), [1, 0.5], BigInt64Array.of(1n, 2n)])
    fails(() => kinds(list), "invalid", /^each of kinds/);
});
