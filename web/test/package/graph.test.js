import assert from "node:assert/strict";
import { test } from "node:test";
import { Graph, Grid, load, NavMesh, WALL } from "wayfare";
import { fails, near, square } from "../common.js";

const ring = () => new Graph(2, { waypoints: square(1, 9).map((position) => ({ position })) });

test("a graph is built, edited and saved", () => {
  const graph = new Graph(3, {
    waypoints: [
      { position: [0, 0, 0], name: "gate" },
      { position: [3, 0, 4], name: "wéll", tags: ["water"] },
    ],
    links: [{ from: 0, to: 1, oneWay: true }],
  });
  const [gate, well] = ["gate", "wéll"].map((name) => graph.named(name));
  assert.deepEqual(
    [graph.distance(gate, well), graph.distance(well, gate), graph.tagged("water")],
    [5, Infinity, [well]],
  );
  const tower = graph.addWaypoint({ position: [3, 2, 4] });
  const ladder = graph.addLink({ from: well, to: tower, kind: 1 });
  graph.moveWaypoint(tower, [3, 6, 4]);
  const path = load(graph.save()).value.findPath(gate, tower, { filter: { costs: { 1: 2 } } });
  assert.deepEqual([path.cost, path.waypoints, path.links[1]], [17, [gate, well, tower], ladder]);
  assert.equal(graph.findNearest(gate, [tower, well]).cost, 5);
  graph.enableWaypoint(well, false);
  assert.deepEqual(
    [graph.islands().length, graph.nearestWaypoint([3, 1, 4]), graph.waypoint(well).enabled],
    [2, tower, false],
  );
  graph.removeWaypoint(well);
  assert.deepEqual(graph.links(), []);
  fails(() => graph.waypoint(well), "stale", /waypoint/);
});

test("a grid, a navmesh or a function can be its walls", () => {
  const grid = new Grid({ width: 11, height: 11 });
  grid.setKind([5, 5], WALL);
  const mesh = NavMesh.fromOutlines(
    { walkable: [square(0, 10)], obstacles: [square(4, 6)] },
    [0.5],
  );
  for (const walls of [grid, mesh, (from, to) => from[0] === to[0] || from[1] === to[1]]) {
    const graph = ring();
    graph.setWalls(walls, 0.5);
    assert.equal(graph.linkWithin(20), 4);
    near(graph.findPath([1, 1], [9, 9], { smooth: true }).length, 16);
  }
  assert.equal(ring().linkWithin(20), 6);
  assert.equal(ring().linkWithin(20, { prune: 1.5 }), 4);
  fails(() => new Graph(3).setWalls(grid), "invalid", /dimensions/);
  fails(() => ring().setWalls(mesh, 2), "invalid", /radius/);
});

test("a callback that throws or meddles leaves the graph usable", () => {
  const graph = ring();
  graph.setWalls(() => {
    throw new RangeError("from the game");
  });
  assert.throws(() => graph.linkWithin(20), RangeError);
  graph.setWalls(() => graph.addWaypoint({ position: [0, 0] }));
  fails(() => graph.linkWithin(20), "invalid", /callback/);
  graph.setWalls(undefined);
  assert.equal(graph.linkWithin(20), 6);
});

test("a one-way link makes its end reachable, and not its start", () => {
  const graph = new Graph(2);
  const [from, to] = [0, 5].map((x) => graph.addWaypoint({ position: [x, 0] }));
  graph.addLink({ from, to, oneWay: true });
  assert.deepEqual([graph.isReachable(from, to), graph.isReachable(to, from)], [true, false]);
});

test("its geometry has what is in use", () => {
  const waypoints = [0, 1, 2].map((x) => ({ position: [x, 5], enabled: x < 2 }));
  const links = [
    { from: 0, to: 1 },
    { from: 1, to: 2 },
    { from: 1, to: 0, enabled: false },
  ];
  const drawn = new Graph(2, { waypoints, links }).geometry();
  assert.deepEqual([drawn.points.join(), drawn.links.join()], ["0,5,1,5", "0,5,1,5"]);
});
