import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, Crowd, Graph, Grid, load, NavMesh } from "wayfare";
import { fails, near, square } from "../common.js";

const field = () => NavMesh.fromOutlines({ walkable: [square(0, 20)] }, [0.5]);

/** Gives the events. */
function run(crowd, map, seconds, watch = () => {}) {
  return Array.from({ length: 30 * seconds }).flatMap(() => {
    crowd.step(map, 1 / 30);
    watch();
    return crowd.events();
  });
}

test("two agents swap places without touching, on every kind of map", () => {
  const waypoints = [{ position: [2, 10] }, { position: [18, 10] }];
  const lane = new Graph(2, { waypoints, links: [{ from: 0, to: 1 }] });
  lane.setWalls(field(), 0.5);
  const baked = bake([{ type: "box", size: [20, 1, 20], at: [10, -0.5, 10] }]).mesh;
  for (const map of [field(), new Grid({ width: 20, height: 20 }), lane, baked]) {
    const { dimensions } = map;
    const [crowd, ends] = [
      new Crowd(dimensions),
      [2, 18].map((x) => (dimensions === 2 ? [x, 10] : [x, 0, 10])),
    ];
    const ids = ends.map((end) => crowd.add(end));
    for (const [at, id] of ids.entries()) crowd.setDestination(id, ends[1 - at]);
    const events = run(crowd, map, 10, () => {
      const at = crowd.positions();
      assert.ok(Math.hypot(at[0] - at[dimensions], at[dimensions - 1] - at.at(-1)) > 0.9);
    });
    assert.deepEqual(
      events.map(({ type }) => type),
      ["arrived", "arrived"],
    );
    assert.deepEqual([crowd.states(), crowd.ids(), crowd.size], [["arrived", "arrived"], ids, 2]);
    near(crowd.positions(), ends.toReversed().flat(), 0.1);
  }
});

test("orders and settings reach an agent", () => {
  const [mesh, crowd] = [field(), new Crowd(2, { stuckAfter: 5 })];
  const id = crowd.add([2, 2], { speed: 1, stoppingDistance: 0.5 });
  crowd.setDestination(id, [2, 18]);
  run(crowd, mesh, 1);
  near([...crowd.velocities(), ...crowd.headings(), ...crowd.route(id)], [0, 1, 0, 1, 2, 18], 0.01);
  crowd.configure(id, { priority: 3 });
  crowd.stop(id);
  run(crowd, mesh, 1);
  assert.deepEqual([crowd.agent(id).state, crowd.agent(id).destination], ["idle", [2, 18]]);
  crowd.resume(id);
  crowd.warp(id, [2, 16]);
  run(crowd, mesh, 1);
  assert.equal(crowd.agent(id).state, "moving");
  crowd.patrol(id, [
    [2, 15],
    [4, 15],
  ]);
  assert.ok(
    run(crowd, mesh, 5).some(({ type, agent }) => type === "passed_patrol_point" && agent === id),
  );
  crowd.clear(id);
  const cart = crowd.addObstacle([9, 9], 1);
  crowd.setPosition(cart, [12, 9]);
  run(crowd, mesh, 1);
  assert.deepEqual([crowd.agent(id).destination, crowd.agent(cart).position], [undefined, [12, 9]]);
  crowd.remove(id);
  fails(() => crowd.stop(id), "stale", /agent/);
  fails(() => crowd.add([1, 1], { priority: 300 }), "invalid", /^priority/);
  fails(() => new Crowd(3).step(mesh, 0.1), "invalid", /dimensions/);
});

test("agents surround a target", () => {
  const [mesh, crowd] = [field(), new Crowd(2)];
  const ids = [2, 4, 6, 8].map((x) => crowd.add([x, 2]));
  crowd.surround(mesh, ids, [10, 12], 3);
  run(crowd, mesh, 10);
  const places = ids.map((id) => crowd.agent(id).position);
  near(
    places.map(([x, y]) => Math.hypot(x - 10, y - 12)),
    [3, 3, 3, 3],
    0.3,
  );
});

test("a link is handed to the game, and a filter forbids it", () => {
  const links = [{ from: [3, 3], to: [12, 12], kind: 4, tag: 5 }];
  const [mesh, crowd] = [
    NavMesh.fromOutlines({ walkable: [square(0, 5), square(10, 15)], links }, [0.5]),
    new Crowd(2),
  ];
  const ids = [
    crowd.add([1, 3], { crossesLinks: false }),
    crowd.add([4, 1], { filter: { forbid: [4] }, avoids: false }),
  ];
  for (const id of ids) crowd.setDestination(id, [13, 13]);
  run(crowd, mesh, 4);
  assert.deepEqual(
    [crowd.states(), crowd.agent(ids[0]).crossing.tag],
    [["on_link", "at_partial_end"], 5n],
  );
  crowd.finishLink(ids[0]);
  run(crowd, mesh, 2);
  near(crowd.agent(ids[0]).position, [13, 13], 0.1);
});

test("a snapshot replays to the same bits", () => {
  const [mesh, crowd] = [field(), new Crowd(2)];
  for (let seed = 0; seed < 40; seed++)
    crowd.setDestination(crowd.add(mesh.randomPoint(seed)), mesh.randomPoint(seed + 99));
  run(crowd, mesh, 1);
  const [before, copies] = [crowd.hash(), [crowd.clone(), load(crowd.save()).value]];
  for (const each of [crowd, ...copies]) run(each, mesh, 2);
  assert.notEqual(crowd.hash(), before);
  assert.deepEqual(
    copies.map((copy) => copy.hash()),
    [crowd.hash(), crowd.hash()],
  );
});
