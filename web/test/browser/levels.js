import assert from "node:assert/strict";
import { near } from "../common.js";
import { eventually, scenario } from "./driver.js";

const START = [-40, 0, 26];
const BRIDGES = [
  [-11, 0.9, 21],
  [-11, 0.9, 1],
];

scenario("a level is orbited, clicked for a path, and rebaked", "citadel", async (ui, page) => {
  assert.equal(await ui.text("Path"), "complete");
  const [view, before] = [await ui.screenshot("level"), await ui.at(START)];
  const length = await ui.figure("Length");
  await ui.drag([0, 0, 20], [6, 0, 20]);
  await ui.frame();
  assert.ok(
    Math.abs((await ui.at(START))[1] - before[1]) > 10 && !view.equals(await page.screenshot()),
  );
  assert.equal(await ui.figure("Length"), length);

  await ui.click([-30, 0, 22]);
  near(await ui.figure("Length"), Math.hypot(10, 4), 0.3);
  await page.keyboard.down("Shift");
  await ui.click([-20, 0, 20]);
  await page.keyboard.up("Shift");
  near(await ui.figure("Length"), Math.hypot(10, 2), 0.3);

  const area = await ui.figure("Area");
  await ui.control("Radius").fill("1.5");
  const smaller = await ui.until("Area", (now) => now < 0.85 * area);
  const { name, map } = await ui.download();
  assert.deepEqual([name, map.sizes()[0].radius], ["citadel.wayfare", 1.5]);
  near(map.summary().area, smaller, 0.01);
  await ui.control("Slope").fill("5");
  await ui.until("Area", (now) => now < smaller);
});

scenario(
  "obstacles are dropped, dragged and removed, and outlive a rebake",
  "citadel",
  async (ui) => {
    const [area, length] = [await ui.figure("Area"), await ui.figure("Length")];
    await ui.press("Obstacles");
    await ui.click([-28, 0, 18]);
    assert.ok((await ui.figure("Area")) < area - 10 && (await ui.figure("Length")) > length + 0.1);
    await ui.drag([-28, 1.5, 18], BRIDGES[0]);
    assert.equal(await ui.figure("Length"), length);
    await ui.screenshot("obstacles");
    await ui.control("Radius").fill("0.6");
    await eventually(async () => near((await ui.download()).map.sizes()[0].radius, 0.6));
    const { map } = await ui.download();
    assert.equal(map.obstacles().length, 1);
    assert.deepEqual(
      [BRIDGES[0], BRIDGES[1], [-28, 0, 18]].map((point) => !!map.locate(point, { snap: 0.5 })),
      [false, true, true],
    );
    await ui.click([-11, 2.5, 21], { button: "right" });
    await ui.control("Radius").fill("0.5");
    await ui.until("Area", (now) => now === area);
    assert.equal(await ui.figure("Obstacles"), 0);
  },
);

scenario("a thousand agents go to the pointer", "citadel", async (ui, page) => {
  const target = [10, 0, 20];
  const distances = async () => {
    const at = await page.evaluate(() => [...window.playground.scene.swarm.crowd.positions()]);
    const each = Array.from({ length: at.length / 3 }, (_, index) =>
      Math.hypot(at[3 * index] - target[0], at[3 * index + 2] - target[2]),
    );
    return each.reduce((sum, distance) => sum + distance) / each.length;
  };
  await ui.press("1,000 agents");
  assert.equal(await ui.figure("Agents"), 1000);
  const scattered = await distances();
  await page.mouse.move(...(await ui.at(target)));
  await eventually(async () => assert.ok((await distances()) < 0.7 * scattered));
  await ui.screenshot("crowd");
  await ui.until("Arrived", (count) => count > 50);
});

scenario("a 2D level is a navmesh too", "park", async (ui) => {
  const area = await ui.figure("Area");
  await ui.screenshot("outlines");
  await ui.click([22, 0, 14]);
  near(await ui.figure("Length"), 9, 0.2);
  await ui.control("Radius").fill("0");
  const wider = await ui.until("Area", (now) => now > area);
  await ui.press("Obstacles");
  await ui.click([22, 0, 3]);
  assert.ok((await ui.figure("Area")) < wider - 2);
  await ui.press("1,000 agents");
  assert.equal(await ui.figure("Agents"), 1000);
});

/** Rolling ground, which takes seconds to bake. */
function hills(side) {
  const [points, squares] = [side + 1, side].map((count) =>
    Array.from({ length: count ** 2 }, (_, at) => [at % count, Math.floor(at / count)]),
  );
  const number = (x, z) => 1 + x + z * (side + 1);
  return [
    ...points.map(
      ([x, z]) => `v ${12 * x} ${(3 * Math.sin(x) * Math.cos(z)).toFixed(2)} ${12 * z}`,
    ),
    ...squares.map(
      ([x, z]) =>
        `f ${number(x, z)} ${number(x, z + 1)} ${number(x + 1, z + 1)} ${number(x + 1, z)}`,
    ),
  ].join("\n");
}

scenario("the page answers while a long bake runs, which can be left", "keep", async (ui, page) => {
  const progress = () =>
    page.locator("#busy progress").evaluate((bar) => (bar.checkVisibility() ? bar.position : -1));
  await ui.drop({ "hills.obj": hills(160) });
  await ui.shows("hills.obj");
  const early = await eventually(async () => {
    const share = await progress();
    assert.ok(share > 0);
    return share;
  });
  await ui.press("Obstacles");
  assert.match(await page.locator("#hint").textContent(), /crate/);
  await eventually(async () => assert.ok((await progress()) > early));
  assert.ok((await progress()) < 1, "it is still baking");
  await page.getByRole("button", { name: "Village" }).click();
  await ui.until("Waypoints", (count) => count === 8);
  assert.equal(await progress(), -1);
});
