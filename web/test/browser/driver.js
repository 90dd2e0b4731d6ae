// Uses the built playground as a person would.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { preview } from "vite";
import { load } from "wayfare";
import { WEB } from "../common.js";
import { LOCAL, launch } from "./chromium.js";

const PATIENCE_MS = 60_000;
const [browser, server] = await Promise.all([
  launch(),
  preview({ root: join(WEB, "playground"), preview: LOCAL }),
]);
after(() => Promise.all([browser.close(), server.close()]));

/** Tries until `check` stops throwing. */
export async function eventually(check) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(50);
    }
  }
}

class Driver {
  constructor(page) {
    this.page = page;
  }

  /** Waits until what has been done is drawn. */
  frame() {
    return this.page.evaluate(
      () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
    );
  }

  async text(name) {
    await this.frame();
    return this.page.locator(`dd[data-name="${name}"]`).textContent();
  }

  async figure(name) {
    return Number((await this.text(name)).replaceAll(",", ""));
  }

  until(name, isRight) {
    return eventually(async () => {
      const figure = await this.figure(name);
      assert.ok(isRight(figure), `${name} is ${figure}, against ${isRight}`);
      return figure;
    });
  }

  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  control(label) {
    return this.page.getByLabel(label, { exact: true });
  }

  /** Where a position of the map is in the window, once a new view has been laid out. */
  async at(position) {
    await this.frame();
    return this.page.evaluate((position) => {
      const { view } = window.playground.scene;
      const [{ left, top }, [x, y]] = [
        view.element.getBoundingClientRect(),
        view.toScreen(position),
      ];
      return [left + x, top + y];
    }, position);
  }

  async click(position, options) {
    await this.page.mouse.click(...(await this.at(position)), options);
  }

  async drag(from, to) {
    const [{ mouse }, start, end] = [this.page, await this.at(from), await this.at(to)];
    await mouse.move(...start);
    await mouse.down();
    await mouse.move(...end, { steps: 2 });
    await mouse.up();
  }

  /** Drops files on the page. */
  async drop(files) {
    const encoded = Object.entries(files).map(([name, data]) => [
      name,
      Buffer.from(data).toString("base64"),
    ]);
    await this.page.evaluate((files) => {
      const dataTransfer = new DataTransfer();
      for (const [name, data] of files)
        dataTransfer.items.add(new File([Uint8Array.fromBase64(data)], name));
      document.body.dispatchEvent(
        new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }),
      );
    }, encoded);
  }

  /** Drops a real folder, which only the browser itself can put in an event. */
  async dropFolder(folder) {
    const session = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files: [folder], dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"])
      await session.send("Input.dispatchDragEvent", { type, x: 700, y: 400, data });
  }

  shows(name) {
    return eventually(async () =>
      assert.equal(await this.page.locator("#name").textContent(), name),
    );
  }

  /** The downloaded map, loaded outside the browser. */
  async download() {
    const [file] = await Promise.all([
      this.page.waitForEvent("download"),
      this.press("Download map"),
    ]);
    const bytes = readFileSync(await file.path());
    return { name: file.suggestedFilename(), bytes, map: load(bytes).value };
  }

  /** The red, green and blue of a flat view at a position. */
  async colour(position) {
    await this.frame();
    return this.page.evaluate((position) => {
      const { view } = window.playground.scene;
      return [...view.context.getImageData(...view.toScreen(position), 1, 1).data.subarray(0, 3)];
    }, position);
  }

  screenshot(name) {
    return this.page.screenshot({ path: join(WEB, "screenshots", `${name}.png`) });
  }

  /** Waits for an error, and dismisses it. */
  async error(pattern) {
    await eventually(async () =>
      assert.match(await this.page.getByRole("alert").textContent(), pattern),
    );
    await this.press("Dismiss");
  }
}

/** A test that starts on a sample, and fails if it ends with an error on the page. */
export function scenario(title, sample, steps) {
  test(title, async () => {
    const page = await browser.newPage({ viewport: { width: 1200, height: 760 } });
    page.setDefaultTimeout(PATIENCE_MS);
    try {
      await page.goto(`${server.resolvedUrls.local[0]}#${sample}`);
      const driver = new Driver(page);
      await driver.text("Path");
      await steps(driver, page);
      assert.deepEqual(await page.getByRole("alert").allTextContents(), []);
    } finally {
      await page.close();
    }
  });
}
