import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { init, WayfareError } from "wayfare";
import { initReaders } from "wayfare/readers";

await Promise.all([init(), initReaders()]);

export const WEB = join(import.meta.dirname, "..");
export const example = (name) => readFileSync(join(WEB, "../examples", name));

export function near(actual, expected, tolerance = 1e-4) {
  const [found, wanted] = [actual, expected].map((value) =>
    typeof value === "number" ? [value] : [...value],
  );
  const isNear =
    found.length === wanted.length &&
    found.every((value, at) => Math.abs(value - wanted[at]) <= tolerance);
  assert.ok(isNear, `${found} is not within ${tolerance} of ${wanted}`);
}

export function fails(work, kind, message) {
  assert.throws(work, (error) => {
    assert.ok(error instanceof WayfareError, error);
    assert.equal(error.kind, kind, error.message);
    assert.match(error.message, message);
    return true;
  });
}

export const square = (low, high) => [
  [low, low],
  [high, low],
  [high, high],
  [low, high],
];
