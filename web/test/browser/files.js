import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { after } from "node:test";
import { Graph, Grid, WALL } from "wayfare";
import { example, near } from "../common.js";
import { FENCED, GRID_WALLS, GRIDS, MESHES } from "../formats.js";
import { scenario } from "./driver.js";

scenario(
  "every format of grid can be dropped, with the files that it refers to",
  "village",
  async (ui) => {
    for (const files of GRIDS) {
      await ui.drop(Object.fromEntries(Object.entries(files).toReversed()));
      await ui.shows(Object.keys(files)[0]);
      assert.equal(await ui.figure("Length"), 7);
    }
    const { bytes, map } = await ui.download();
    assert.deepEqual(
      [...map.kinds()].map((kind) => kind === WALL),
      GRID_WALLS,
    );
    await ui.drop({ "saved.wayfare": bytes });
    await ui.shows("saved.wayfare");
    assert.equal(await ui.figure("Length"), 7);
  },
);

scenario("a thin wall is drawn, saved and opened again", "village", async (ui) => {
  await ui.drop(FENCED);
  await ui.shows("fenced.tmx");
  await ui.drop({ "saved.wayfare": (await ui.download()).bytes });
  await ui.shows("saved.wayfare");
  assert.deepEqual(await ui.colour([0.5, -0.2]), [139, 157, 178]);
  await ui.control("Moves").selectOption("four");
  assert.deepEqual([...(await ui.download()).map.fences()], [0, 0, 1, 0]);
});

scenario("a folder can be dropped, with the folders in it", "village", async (ui) => {
  const folder = mkdtempSync(join(tmpdir(), "wayfare-"));
  after(() => rmSync(folder, { recursive: true }));
  const write = (name, data) => writeFileSync(join(folder, name), data);
  for (const name of ["maps", "sets"]) mkdirSync(join(folder, name));
  write("maps/a.tmx", GRIDS[4]["a.tmx"]);
  write("sets/stone.tsx", GRIDS[4]["stone.tsx"]);
  // More than the browser lists at a time.
  for (let number = 0; number < 150; number++) write(`sets/${number}.doc`, "");
  await ui.dropFolder(folder);
  await ui.shows(`${basename(folder)}/maps/a.tmx`);
  assert.equal(await ui.figure("Length"), 7);
});

scenario("every format of level can be opened", "village", async (ui, page) => {
  for (const files of MESHES) {
    const chosen = Object.entries(files).map(([name, data]) => ({
      name,
      mimeType: "",
      buffer: Buffer.from(data),
    }));
    await page.locator("#files").setInputFiles(chosen);
    await ui.shows(chosen[0].name);
    near(await ui.figure("Area"), 100, 0.5);
  }
  await ui.drop({ "saved.wayfare": (await ui.download()).bytes });
  await ui.shows("saved.wayfare");
  assert.equal(await ui.figure("Area"), 100);
});

scenario("a file is read again with other options", "village", async (ui, page) => {
  await ui.drop(MESHES[0]);
  await ui.shows("b.obj");
  await page.locator("summary").click();
  await ui.control("Scale").fill("2");
  await ui.control("Scale").blur();
  await ui.until("Area", (area) => Math.abs(area - 21 ** 2) < 1);
  await ui.control("Z is up").check();
  await ui.error(/up|level|steep/);
  await ui.drop(GRIDS[4]);
  await ui.shows("a.tmx");
  await ui.control("As a navmesh").check();
  await ui.control("Radius").fill("0");
  await ui.until("Area", (area) => area === 8 * 64);
});

scenario("waypoints open in 3D, and without their level", "village", async (ui, page) => {
  await ui.drop({ "alone.json": example("patrol.waypoints.json") });
  await ui.shows("alone.json");
  assert.match(await page.locator("#notes").textContent(), /no walls.*keep\.txt/);
  const graph = new Graph(3, { waypoints: [{ position: [1, 0, 1] }, { position: [9, 0, 7] }] });
  await ui.drop({
    ...MESHES[0],
    "a.wayfare": graph.save(JSON.stringify({ linked_in: { level: "b.obj" } })),
  });
  await ui.control("Map").selectOption("a.wayfare");
  await ui.shows("a.wayfare");
  await ui.click([5, 4]);
  await ui.press("Auto-link");
  assert.deepEqual([await ui.figure("Links"), await ui.figure("Length")], [2, 10]);
});

scenario("errors are shown in the page, and the open map stays", "keep", async (ui) => {
  const broken = [
    [{ "ragged.txt": "...\n..\n" }, /ragged\.txt, line 2/],
    [{ "letter.doc": "" }, /letter\.doc: \.doc is no map format/],
    [{ "b.gltf": MESHES[1]["b.gltf"] }, /b\.gltf: .*floor\.bin/],
    [{ "cut.wayfare": "WAYFARE\0" }, /cut\.wayfare: .*cut short/],
    [{ "cut.json": "{" }, /cut\.json: .*line 1/],
  ];
  for (const [files, message] of broken) {
    await ui.drop(files);
    await ui.error(message);
  }
  await ui.shows("keep.txt");
  await ui.drag([39, 8], [3, 18]);
  assert.equal(await ui.figure("Cost"), 2);
});

scenario("names from files stay text", "keep", async (ui, page) => {
  const markup = "<img class=leak>";
  const waypoints = [{ name: markup, position: [0, 0] }];
  await ui.drop({
    [`${markup}.json`]: JSON.stringify({ waypoints, linked_in: { level: `${markup}.txt` } }),
    "other.txt": ".",
  });
  await ui.shows(`${markup}.json`);
  assert.ok((await page.locator("#notes").textContent()).includes(markup));
  assert.equal(await page.locator(".leak").count(), 0);
  const grid = new Grid({ width: 2, height: 2 });
  await ui.drop({ "named.wayfare": grid.save(JSON.stringify({ names: { 0: markup } })) });
  await ui.press(markup);
  await ui.drop({ [`${markup}.obj`]: `v ${markup}` });
  await ui.error(/<img class=leak>\.obj/);
  assert.equal(await page.locator(".leak").count(), 0);
});
