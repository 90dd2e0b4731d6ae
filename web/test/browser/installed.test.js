// The package as a user gets it: packed, and installed in another folder.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer, preview } from "vite";
import { WEB } from "../common.js";
import { LOCAL, launch } from "./chromium.js";

const root = mkdtempSync(join(tmpdir(), "wayfare-"));
after(() => rmSync(root, { recursive: true }));
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, encoding: "utf8", stdio: "pipe" });
// Node can hang at exit while it optimises in the background: see docs/web.md.
const node = (...args) => run(root, process.execPath, "--no-concurrent-recompilation", ...args);
const tsc = (...args) => node(join(WEB, "node_modules/typescript/bin/tsc"), "--strict", ...args);
const write = (name, text) => writeFileSync(join(root, name), text);

const packed = run(
  WEB,
  "npm",
  "pack",
  "--ignore-scripts",
  "--silent",
  "--pack-destination",
  root,
).trim();
write("package.json", '{ "type": "module" }');
run(root, "npm", "install", "--offline", "--no-audit", `./${packed}`);

test("the manual's code compiles under strict TypeScript, and runs in Node", () => {
  const blocks = [
    ...readFileSync(join(WEB, "../docs/web.md"), "utf8").matchAll(/```ts\n(.*?)```/gs),
  ];
  const code = blocks.map(([, block]) => block).join("\n");
  const promised = [...code.matchAll(/console\.log\(.*\); \/\/ (.*)/g)].map(([, output]) => output);
  write("manual.ts", code);
  for (const name of ["three", "@types/three"])
    cpSync(join(WEB, "node_modules", name), join(root, "node_modules", name), { recursive: true });
  tsc("--skipLibCheck", "--module", "nodenext", "--target", "es2022", "manual.ts");
  assert.ok(promised.length >= 5);
  assert.deepEqual(node("manual.js").trim().split("\n"), promised);
});

test("its declarations hold by themselves, and refuse misuse", () => {
  write(
    "misuse.ts",
    `import { Crowd, Grid } from "wayfare";
    import "wayfare/readers";
    const grid = new Grid({ width: 1, height: 1 });
    // @ts-expect-error
    grid.findPath([0, 0, 0], [0, 0]);
    // @ts-expect-error
    new Crowd(3).step(grid, 1);
    // @ts-expect-error
    grid.removeObstacle(new Crowd(2).add([0, 0]));`,
  );
  tsc("--noEmit", "--module", "nodenext", "misuse.ts");
});

test("it says so if it is used before it is loaded", () => {
  const code = 'import { Grid } from "wayfare"; new Grid({ width: 1, height: 1 });';
  assert.throws(() => node("--input-type=module", "--eval", code), /await init\(\) first/);
});

test("it runs in a page, bundled and in development, and loads no readers", async (t) => {
  write("index.html", '<script type="module" src="./page.js"></script>');
  write(
    "page.js",
    `import { bake, init } from "wayfare";
    init().then(() => {
      const { mesh } = bake([{ type: "box", size: [20, 1, 20] }]);
      document.body.innerHTML = \`<output>\${mesh.findPath([0, 0.5, 0], [3, 0.5, 4]).length}</output>\`;
    });`,
  );
  await build({ root, logLevel: "error" });
  assert.equal(
    readdirSync(join(root, "dist/assets")).filter((name) => name.endsWith(".wasm")).length,
    1,
  );
  const servers = [
    await preview({ root, preview: LOCAL }),
    await (await createServer({ root, server: LOCAL })).listen(),
  ];
  const browser = await launch();
  t.after(() => Promise.all([browser, ...servers].map((each) => each.close())));
  for (const server of servers) {
    const page = await browser.newPage();
    await page.goto(server.resolvedUrls.local[0]);
    assert.equal(await page.locator("output").textContent(), "5");
  }
});

test("the playground runs from its sources, as `npm start` serves it", async (t) => {
  const [server, browser] = [
    await (await createServer({ root: join(WEB, "playground"), server: LOCAL })).listen(),
    await launch(),
  ];
  t.after(() => Promise.all([browser.close(), server.close()]));
  const page = await browser.newPage();
  await page.goto(`${server.resolvedUrls.local[0]}#courtyard`);
  assert.equal(
    await page.locator('dd[data-name="Path"]').textContent({ timeout: 90_000 }),
    "complete",
  );
});
