import assert from "node:assert/strict";
import { Grid } from "wayfare";
import { readMap } from "wayfare/readers";
import { example, near } from "../common.js";
import { scenario } from "./driver.js";

scenario("waypoints are placed, moved, linked and removed", "patrol", async (ui) => {
  const count = await ui.figure("Waypoints");
  assert.equal(await ui.text("Path"), "complete");
  await ui.screenshot("waypoints");
  await ui.click([23, 7]);
  await ui.drag([23, 7], [24.5, 9]);
  assert.deepEqual([await ui.figure("Waypoints"), await ui.figure("Islands")], [count + 1, 2]);
  await ui.press("Auto-link");
  assert.equal(await ui.figure("Islands"), 1);
  await ui.press("Remove all");
  assert.deepEqual([await ui.figure("Links"), await ui.text("Path")], [0, "partial"]);
  await ui.press("Add one at each corner");
  await ui.control("Link afresh after each edit").check();
  assert.equal(await ui.text("Path"), "complete");

  const { map } = await ui.download();
  near(map.waypoints()[count].waypoint.position, [24.5, 9], 0.1);
  const walls = new Grid(
    readMap({ "a.txt": example("keep.txt") }, "a.txt", { forbid: ["~"] }).grid,
  );
  assert.equal(map.links().length, await ui.figure("Links"));
  for (const { link } of map.links()) {
    const [from, to] = [link.from, link.to].map((end) => map.waypoint(end).position);
    for (let share = 0; share <= 1; share += 1 / 64) {
      const cell = walls.cellAt(from.map((value, axis) => value + share * (to[axis] - value)));
      assert.ok(walls.isReachable(cell, cell), `the link from ${from} to ${to} crosses a wall`);
    }
  }

  await ui.press("Remove");
  await ui.click([24.5, 9]);
  assert.equal(await ui.figure("Waypoints"), map.waypoints().length - 1);
});

scenario("the ends of a path are dragged over a graph", "village", async (ui) => {
  await ui.drag([-2, 12], [0, 10]);
  await ui.drag([36, 10], [8, 9]);
  near(await ui.figure("Length"), Math.hypot(8, 1), 0.2);
});
