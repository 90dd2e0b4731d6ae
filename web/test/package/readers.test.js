import assert from "node:assert/strict";
import { test } from "node:test";
import { bake, Grid, load, NavMesh, WALL } from "wayfare";
import { findMaps, readMap } from "wayfare/readers";
import { example, fails, near } from "../common.js";
import { FENCED, GRID_WALLS, GRIDS, MESHES } from "../formats.js";

const first = (files, options) => readMap(files, Object.keys(files)[0], options);
const examples = (...names) => Object.fromEntries(names.map((name) => [name, example(name)]));

test("every format of grid gives the same cells", () => {
  for (const files of GRIDS) {
    assert.equal(findMaps(files)[0], Object.keys(files)[0]);
    const grid = new Grid(structuredClone(first(files)).grid);
    assert.deepEqual(
      [...grid.kinds()].map((kind) => kind === WALL),
      GRID_WALLS,
      Object.keys(files)[0],
    );
  }
});

test("a thin wall stays between its cells", () => {
  const grid = new Grid(structuredClone(first(FENCED)).grid);
  const cost = () => grid.findPath([0, 0], [1, 0]).cost;
  assert.deepEqual([[...grid.fences()], cost(), grid.outline().length], [[0, 0, 1, 0], 3, 20]);
  fails(() => grid.setFences([[0, 0]]), "invalid", /two cells each/);
  grid.setFences([]);
  assert.equal(cost(), 1);
});

test("every format of level gives the same ground", () => {
  for (const files of MESHES) {
    const data = structuredClone(first(files));
    const mesh =
      data.type === "level"
        ? bake(data.level).mesh
        : NavMesh.fromOutlines(data.outlines, [data.radius]);
    near(mesh.summary().area, 100, 0.5);
  }
});

test("options price terrain, and shape levels", () => {
  const keep = first(examples("keep.txt"), { costs: { "~": 9, lava: 2 }, forbid: ["f"] });
  const cost = (name) => keep.terrains.find((terrain) => terrain.name === name).cost;
  assert.deepEqual(
    [cost("~"), cost("f"), keep.notes],
    [9, undefined, ['the map has no terrain "lava"']],
  );
  const tiled = first(GRIDS[4], { outlines: true });
  near([NavMesh.fromOutlines(tiled.outlines, [0]).summary().area, tiled.radius], [8 * 64, 2]);
  assert.ok(!first(GRIDS[4], { walls: ["none"] }).grid.kinds.includes(WALL));
  near(first(MESHES[0], { scale: 2, zUp: true }).level[0].positions.subarray(3, 6), [0, 22, 0]);
  const { level, costs } = first(examples("citadel.gltf"), {
    costs: { roof: 2 },
    forbid: ["water"],
  });
  assert.deepEqual(
    [new Set(level.flatMap(({ kinds }) => [...kinds])), costs],
    [new Set([0, 1, WALL]), { 1: 2 }],
  );
  assert.equal(level.length, JSON.parse(example("citadel.gltf")).nodes.length);
  const park = first(examples("park.level.json"));
  const path = NavMesh.fromOutlines(park.outlines, [park.radius]).findPath([20, 24], [34, 24]);
  assert.deepEqual(
    [path.status, path.links.length, Object.values(park.outlines.costs)],
    ["complete", 1, [4]],
  );
});

test("waypoints come with the name of their level", () => {
  const files = examples("keep.txt", "patrol.waypoints.json");
  const { bytes, linkedIn } = readMap(files, findMaps(files)[0]);
  assert.deepEqual(linkedIn, { level: "keep.txt", options: { forbid: ["~"], radius: 0.3 } });
  const graph = load(bytes).value;
  assert.deepEqual(graph.waypoint(graph.named("hall")).position, [37, 8]);
  assert.deepEqual(first({ "a.wayfare": bytes }), { type: "saved", bytes });
});

test("an error names the file and the cause", () => {
  fails(() => first({ "a.txt": "...\n..\n" }), "unreadable", /^a\.txt, line 2/);
  fails(() => first({ "a.doc": "" }), "unreadable", /^a\.doc: \.doc is no map format/);
  fails(() => first({ "a.tmx": GRIDS[4]["a.tmx"] }), "unreadable", /stone\.tsx is missing/);
  fails(() => first({ "b.gltf": MESHES[1]["b.gltf"] }), "unreadable", /^b\.gltf: .*floor\.bin/);
  fails(() => readMap({}, "b.obj"), "unreadable", /^b\.obj: it is not among/);
  fails(() => first(MESHES[0], { scale: "big" }), "invalid", /^scale must be a number/);
});

test("advice names the options of readMap, not the command's flags", () => {
  const unmatched = /`walls` "moat" matches nothing(?!.*--).*`walls` none$/s;
  fails(() => first(GRIDS[4], { walls: ["moat"] }), "unreadable", unmatched);
  fails(() => readMap({ "a.scen": "" }, "a.scen"), "unreadable", /give a map$/);
  const { notes } = first(GRIDS[4], { costs: { "--walls": 2 } });
  assert.ok(notes.includes('`costs` "--walls" matches nothing on this map'), notes.join());
});
