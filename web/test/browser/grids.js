import assert from "node:assert/strict";
import { WALL } from "wayfare";
import { near } from "../common.js";
import { scenario } from "./driver.js";

const [START, GOAL] = [
  [3, 20],
  [39, 8],
];

scenario("three searches are watched and compared", "caves", async (ui, page) => {
  const cost = await ui.figure("Cost");
  const rows = await page.locator("table tr:has(td)").allInnerTexts();
  const counts = rows.map((row) =>
    Number(row.match(/\t([\d,]+)\t[\d.,]+ [µm]s$/)[1].replace(",", "")),
  );
  assert.ok(counts[0] > 0 && 5 * counts[0] < counts[1] && counts[1] < counts[2], rows.join("; "));
  const floor = [30, 41, 54];
  for (const [index, name] of ["Default", "A*", "Dijkstra"].entries()) {
    await ui.press(name);
    assert.ok((await ui.figure("Explored")) < counts[index], "it is shown a few steps at a time");
    await ui.until("Explored", (count) => count === counts[index]);
    assert.equal(await ui.figure("Cost"), cost);
    if (name === "A*") await ui.screenshot("grid");
  }
  assert.notDeepEqual(await ui.colour([11, 39]), floor);
});

scenario("walls and terrain are painted, and the ends dragged", "keep", async (ui) => {
  await ui.drag(START, [24, 2]);
  await ui.drag(GOAL, [24, 12]);
  assert.equal(await ui.figure("Cost"), 10);
  await ui.drag([23, 7], [25, 7]);
  near(await ui.figure("Cost"), 6 + 4 * Math.SQRT2, 0.01);
  await ui.press("f");
  await ui.drag([20, 7], [26, 7]);
  assert.equal(await ui.figure("Cost"), 12);
  await ui.control("Cost of f").fill("2");
  await ui.control("Cost of f").blur();
  assert.equal(await ui.figure("Cost"), 11);
  await ui.press("Wall");
  await ui.drag([21, 2], [25, 2]);
  assert.match(await ui.text("Path"), /start/);
  const { name, map } = await ui.download();
  assert.deepEqual(
    [name, map.kind([22, 2]), map.cost(map.kind([22, 7]))],
    ["keep.wayfare", WALL, 2],
  );
  await ui.control("Cost of f").fill("0");
  await ui.control("Cost of f").blur();
  await ui.error(/0\.001/);
});

scenario("smoothing, the flow field and hexes are switched on", "keep", async (ui) => {
  const [points, length] = [await ui.figure("Points"), await ui.figure("Length")];
  await ui.control("Smooth the path").check();
  assert.ok((await ui.figure("Points")) < points / 2 && (await ui.figure("Length")) < length);
  const plain = await ui.colour([46.4, 0.4]);
  await ui.control("Flow field").check();
  const { map } = await ui.download();
  assert.equal(await ui.figure("In the field"), map.field([GOAL]).cells().costs.length);
  assert.notDeepEqual(await ui.colour([46.4, 0.4]), plain);
  await ui.screenshot("flow-field");
  await ui.control("Smooth the path").uncheck();
  await ui.control("Moves").selectOption("hex_odd_rows");
  assert.equal(await ui.figure("Length"), (await ui.figure("Points")) - 1);
  await ui.screenshot("hexes");
});
