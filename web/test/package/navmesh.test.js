import assert from "node:assert/strict";
import { test } from "node:test";
import { BoxGeometry, Matrix4, PlaneGeometry, Vector3 } from "three";
import { Baker, bake, DROP_TAG, Grid, load, NavMesh, WALL } from "wayfare";
import { fails, near, square } from "../common.js";

const GROUND = { type: "box", size: [20, 1, 20], at: [0, -0.5, 0] };
const yard = () =>
  NavMesh.fromOutlines({ walkable: [square(0, 40)], obstacles: [square(18, 22).flat()] }, [0, 1]);

test("a 2D path is the shortest, for each size", () => {
  const mesh = yard();
  const path = mesh.findPath([5, 21], [35, 21]);
  assert.deepEqual(path.points.flat(), [5, 21, 18, 22, 22, 22, 35, 21]);
  near(path.length, 4 + 2 * Math.hypot(13, 1));
  assert.ok(mesh.findPath([5, 21], [35, 21], { size: 1 }).length > path.length + 0.2);
  assert.deepEqual(mesh.summary().bounds, [
    [0, 0],
    [40, 40],
  ]);
});

test("the nearest of several goals is the cheapest to reach", () => {
  const goals = [
    [23, 20],
    [10, 20],
  ];
  assert.deepEqual(yard().findNearest([17, 20], goals).points.at(-1), goals[1]);
});

test("a query gives the same path with and without options that change nothing", () => {
  const { mesh } = bake([GROUND, { type: "box", size: [2, 4, 8] }]);
  const ends = [new Vector3(-5, 0, 1), [6, 0, 2]];
  assert.deepEqual(mesh.findPath(...ends), mesh.findPath(...ends, { size: 0 }));
  fails(() => mesh.findPath(...ends, { heightTolerance: "1" }), "invalid", /heightTolerance/);
  fails(() => mesh.findPath(...ends, { heightTolerance: -1 }), "invalid", /tolerance/);
  fails(() => mesh.findPath([0, 0], ends[1]), "invalid", /from must be three numbers/);
});

test("the surface answers other questions", () => {
  const mesh = yard();
  const hit = mesh.raycast([5, 20], [35, 20]);
  near([...hit.point, ...hit.normal, hit.distance], [18, 20, -1, 0, 13]);
  assert.equal(mesh.raycast([5, 5], [35, 5]), undefined);
  near(mesh.slide([17, 19], [19, 21]), [18, 21]);
  near(mesh.nearestWall([16, 20], 5).distance, 2);
  near(mesh.nearest([50, 20]), [40, 20]);
  assert.equal(mesh.locate([50, 20]), undefined);
  assert.deepEqual(mesh.randomPoint(7), mesh.randomPoint(7n));
  const [x, y] = mesh.randomPointNear([5, 5], 2, 1);
  assert.ok(Math.hypot(x - 5, y - 5) <= 2);
  assert.equal(mesh.corners().length, 8);
  fails(() => mesh.raycast([90, 90], [0, 0]), "off_map", /not on/);
});

test("geometry covers the mesh and outlines it", () => {
  const { positions: p, kinds, walls } = yard().geometry();
  let [area, rim] = [0, 0];
  for (let at = 0; at < p.length; at += 6) {
    area +=
      ((p[at + 2] - p[at]) * (p[at + 5] - p[at + 1]) -
        (p[at + 4] - p[at]) * (p[at + 3] - p[at + 1])) /
      2;
  }
  for (let at = 0; at < walls.length; at += 4)
    rim += Math.hypot(walls[at + 2] - walls[at], walls[at + 3] - walls[at + 1]);
  near([area, rim, 6 * kinds.length], [1600 - 16, 160 + 16, p.length]);
});

test("a 3D mesh's geometry faces up, as a floor does", () => {
  const { positions } = bake([{ type: "box", size: [20, 1, 20] }]).mesh.geometry();
  near(bake([{ positions }]).mesh.summary().area, 18 * 18, 10);
});

test("obstacles, areas and links edit a mesh", () => {
  const mesh = yard();
  const cost = () => mesh.distance([5, 5], [35, 5]);
  const wall = mesh.addObstacle({ type: "rectangle", center: [10, 20], size: [1, 50] });
  assert.deepEqual([cost(), mesh.isReachable([5, 5], [35, 5])], [Infinity, false]);
  const link = mesh.addLink({ from: [8, 5], to: [12, 5], cost: 1, tag: 9 });
  assert.deepEqual(mesh.findPath([5, 5], [35, 5]).links, [{ point: 1, link, tag: 9n }]);
  near(cost(), 27);
  mesh.setLink(link, { ...mesh.links()[0].link, cost: 2 });
  near(cost(), 28);
  mesh.enableLink(link, false);
  assert.equal(cost(), Infinity);
  mesh.moveObstacle(wall, { type: "polygon", corners: square(30, 32) });
  mesh.removeLink(link);
  const area = mesh.addArea({ type: "rectangle", center: [30, 20], size: [2, 50] }, 3);
  mesh.setCost(3, 5);
  near([cost(), mesh.kindAt([30, 5]), mesh.cost(3)], [38, 3, 5], 0.1);
  mesh.setArea(area, { type: "rectangle", center: [30, 20], size: [1, 50] }, 3);
  near(cost(), 34, 0.1);
  mesh.removeArea(area);
  mesh.refresh();
  near(cost(), 30);
});

test("grids and ready-made triangles become meshes", () => {
  const grid = new Grid({ width: 3, height: 2, kinds: [0, WALL, 0, 0, 0, 0] });
  near(NavMesh.fromGrid(grid, [0]).summary().area, 5);
  const slope = NavMesh.fromTriangles(3, {
    positions: [0, 0, 0, 8, 4, 0, 0, 0, 8],
    indices: [0, 1, 2],
  });
  near(slope.heightAt([2, 9, 1]), 1);
});

test("three.js geometry, matrices and vectors are taken as they are", () => {
  const shape = ({ attributes, index }, matrix) => ({
    positions: attributes.position.array,
    indices: index?.array,
    matrix: matrix.elements,
  });
  const level = [
    shape(
      new PlaneGeometry(20, 20),
      new Matrix4().makeRotationX(-Math.PI / 2).setPosition(0, 3, 0),
    ),
    shape(new BoxGeometry(4, 8, 12).toNonIndexed(), new Matrix4().makeTranslation(0, 6, 0)),
  ];
  const { mesh, warnings } = bake(level, { radius: 0.5 });
  const { status, length, points } = mesh.findPath(new Vector3(-8, 3, 0), new Vector3(8, 3, 0));
  assert.deepEqual([status, warnings], ["complete", []]);
  // Two tangents to the corners, two arcs, and the side between.
  const turn = Math.PI / 4 + Math.asin(0.5 / Math.hypot(6, 6));
  near(length, 2 * Math.sqrt(72 - 0.25) + turn + 4, 0.15);
  near(points[0], [-8, 3, 0], 0.01);
  const crate = mesh.addObstacle({ type: "cylinder", base: [-6, 3, 6], radius: 1, height: 2 });
  assert.equal(mesh.locate([-6, 3, 6], { snap: 1 }), undefined);
  assert.deepEqual(load(mesh.save()).value.obstacles()[0].id, crate);
});

test("shapes have kinds, and settings reach the bake", () => {
  const pond = { type: "box", size: [4, 0.1, 30], kind: WALL };
  const mud = { type: "volume", corners: square(4, 8), bottom: -1, top: 1, kind: 2 };
  const { mesh } = bake([GROUND, pond, mud], { agents: [{ radius: 0.3 }, { radius: 1 }] });
  near(
    mesh.sizes().map(({ radius }) => radius),
    [0.3, 1],
  );
  assert.deepEqual([mesh.isReachable([-8, 0, 0], [8, 0, 0]), mesh.kindAt([6, 0, 6])], [false, 2]);
  const stage = {
    type: "heightfield",
    heights: new Float32Array(4).fill(3),
    columns: 2,
    spacing: 4,
  };
  const path = bake([GROUND, stage], { dropHeight: 4 }).mesh.findPath([2, 3, 2], [-8, 0, 2]);
  assert.deepEqual(
    path.links.map(({ tag }) => tag),
    [DROP_TAG],
  );
  assert.match(bake([GROUND], { radius: 12 }).warnings.join(), /narrow|tiny/);
  fails(() => bake([{ positions: [0, 0, 0, 1] }]), "invalid", /positions must be in threes/);
  fails(() => bake([{ positions: new Float32Array(9), indices: [0, 1, 7] }]), "invalid", /7/);
});

test("a bake reports its progress, and stops if that throws", () => {
  const calls = [];
  bake([GROUND], { onProgress: (done, total) => calls.push([done, total]) });
  assert.deepEqual(
    calls,
    [1, 2, 3, 4].map((done) => [done, 4]),
  );
  const signal = AbortSignal.abort();
  assert.throws(() => bake([GROUND], { onProgress: () => signal.throwIfAborted() }), {
    name: "AbortError",
  });
});

test("a baker rebakes what has changed", () => {
  const baker = new Baker();
  baker.add([GROUND]);
  const wall = baker.add([{ type: "box", size: [0.4, 6, 30] }]);
  const { mesh } = baker.bake();
  const cost = () => {
    baker.update(mesh);
    return mesh.distance([-8, 0, 0], [8, 0, 0]);
  };
  assert.equal(cost(), Infinity);
  baker.replace(wall, [{ type: "capsule", radius: 2, height: 20 }]);
  near(cost(), 16.8, 0.2);
  baker.remove(wall);
  near(cost(), 16);
});
