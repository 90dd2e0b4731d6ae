import { type Path, type Vec2, WayfareError } from "wayfare";
import { duration, h, type Readout } from "./dom.js";

/** One open map, with its controls. */
export interface Scene {
  readonly view: View<number[]>;
  readonly panel: HTMLElement[];
  /** The map as it is now, as a `.wayfare` file. */
  save(): Uint8Array<ArrayBuffer>;
  dispose(): void;
}

export interface View<Position extends number[]> {
  readonly element: HTMLElement;
  /** Where a position is, from the top left of the element. */
  toScreen(position: Position): Vec2;
  /** The position under the pointer. */
  pick(event: MouseEvent): Position | undefined;
}

/** Follows a press to its release. */
export function drag(
  press: PointerEvent,
  move: (event: PointerEvent) => void,
  end?: () => void,
): void {
  const [target, stop] = [press.target as HTMLElement, new AbortController()];
  const finish = () => {
    stop.abort();
    end?.();
  };
  target.setPointerCapture(press.pointerId);
  target.addEventListener("pointermove", move, stop);
  target.addEventListener("pointerup", finish, stop);
  target.addEventListener("pointercancel", finish, stop);
}

export type End = "start" | "goal";

/** The two ends of a path, as pins that can be dragged over a view. */
export class Pins<Position extends number[]> {
  readonly #pins: Record<End, HTMLElement>;

  constructor(
    private readonly view: View<Position>,
    move: (end: End, position: Position) => void,
    drop?: () => void,
  ) {
    const pin = (end: End, letter: string) => {
      const follow = (event: PointerEvent) => {
        const position = view.pick(event);
        if (position) move(end, position);
      };
      const onpointerdown = (press: PointerEvent) => drag(press, follow, drop);
      return h(
        "div",
        { className: `pin ${end}`, title: `Drag the ${end}`, hidden: true, onpointerdown },
        letter,
      );
    };
    this.#pins = { start: pin("start", "A"), goal: pin("goal", "B") };
    view.element.append(this.#pins.start, this.#pins.goal);
  }

  place(end: End, position: Position): void {
    const [x, y] = this.view.toScreen(position);
    this.#pins[end].style.translate = `${x}px ${y}px`;
    this.#pins[end].hidden = false;
  }
}

/** The milliseconds that some work takes. It is repeated, since a page's clock is coarse. */
function meanTime(work: () => unknown): number {
  const start = performance.now();
  for (let runs = 1; ; runs++) {
    work();
    const elapsed = performance.now() - start;
    if (elapsed >= 1) return elapsed / runs;
  }
}

/** `meanTime`, at its least of a few tries if the work is quick: noise only ever adds time. */
export function time(work: () => unknown): number {
  const first = meanTime(work);
  return first > 8 ? first : Math.min(first, meanTime(work), meanTime(work));
}

/** Finds a path and shows its figures, or why there is none. */
export function reportPath<Found extends Path>(
  readout: Readout,
  find: () => Found,
): Found | undefined {
  try {
    const path = find();
    readout.show({
      Path: path.status,
      Length: path.length,
      Cost: path.cost,
      "Found in": duration(time(find)),
    });
    return path;
  } catch (error) {
    if (!(error instanceof WayfareError)) throw error;
    readout.show({ Path: error.message, Length: "–", Cost: "–", "Found in": "–" });
    return undefined;
  }
}

/** Splits flat coordinates into points. */
export function* points<Position extends number[]>(
  coordinates: ArrayLike<number>,
  dimensions: Position["length"],
): Generator<Position> {
  for (let at = 0; at < coordinates.length; at += dimensions) {
    const point: unknown[] = [];
    for (let axis = 0; axis < dimensions; axis++) point.push(coordinates[at + axis]);
    yield point as Position;
  }
}
