// The agent that a navmesh is baked for.
import type { BakeSettings } from "wayfare";
import { slider } from "../dom.js";
import type { Source } from "../worker.js";

/** The radius that the command takes. */
export function usualRadius(source: Source): number {
  return source.type === "outlines" ? source.radius : { level: 0.5, grid: 0.25 }[source.type];
}

/** Sliders that change `settings`, which they first fill with the usual values. */
export function bodySliders(
  source: Source,
  settings: BakeSettings,
  changed: () => void,
): HTMLElement[] {
  const control = (
    label: string,
    key: Exclude<keyof BakeSettings, "agents">,
    ...range: [number, number, number, number]
  ) => {
    const [value, min, max, step] = range;
    settings[key] = value;
    return slider(label, { value, min, max, step }, (chosen) => {
      settings[key] = chosen;
      changed();
    });
  };
  const radius = usualRadius(source);
  const unit = radius || 0.5;
  if (source.type !== "level") return [control("Radius", "radius", radius, 0, 5 * unit, unit / 10)];
  return [
    control("Radius", "radius", radius, 0.1, 2.5, 0.05),
    control("Height", "height", 2, 1, 6, 0.1),
    control("Step", "step", 0.4, 0, 1, 0.05),
    control("Slope", "slope", 45, 0, 80, 1),
    control("Drops", "dropHeight", 0, 0, 8, 0.5),
  ];
}
