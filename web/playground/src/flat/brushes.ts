// What a grid can be painted with.
import { type Kind, WALL } from "wayfare";
import type { Terrain } from "wayfare/readers";
import { button, h, press } from "../dom.js";
import type { Colour } from "./cells.js";

const MOST_BRUSHES = 10;
const SPARE: Terrain[] = [
  { name: "floor", cost: 1, assumed: false },
  { name: "forest", cost: 3, assumed: false },
  { name: "water", cost: 9, assumed: false },
];

/** A map's terrain, with more to paint with if it has few kinds. */
export function withSpares(terrains: readonly Terrain[]): Terrain[] {
  const passable = terrains.filter(({ cost }) => cost !== undefined).length;
  return [...terrains, ...SPARE.slice(passable)].slice(0, WALL).map((terrain) => ({ ...terrain }));
}

interface Painter {
  colour(kind: Kind): Colour;
  choose(kind: Kind): void;
  price(kind: Kind, cost: number): void;
}

/** A button for the wall, which is chosen at first, and one with a cost for each terrain. */
export function brushes(terrains: readonly Terrain[], painter: Painter): HTMLElement[] {
  const buttons: HTMLElement[] = [];
  const brush = (kind: Kind, name: string, ...more: HTMLElement[]) => {
    const [swatch, own] = [h("i"), button(name, () => painter.choose(kind))];
    swatch.style.background = `rgb(${painter.colour(kind).join(" ")})`;
    own.prepend(swatch);
    own.addEventListener("click", () => press(buttons, own));
    buttons.push(own);
    return h("div", { className: "brush" }, own, ...more);
  };
  const priced = ({ name, cost }: Terrain, kind: Kind) => {
    if (cost === undefined) return [];
    const input = h("input", {
      type: "number",
      min: "0",
      step: "any",
      value: `${cost}`,
      title: "Cost",
      ariaLabel: `Cost of ${name}`,
    });
    input.onchange = () => painter.price(kind, input.valueAsNumber);
    return brush(kind, name, input);
  };
  const rows = [brush(WALL, "Wall"), ...terrains.flatMap(priced).slice(0, MOST_BRUSHES)];
  press(buttons, buttons[0]);
  return rows;
}
