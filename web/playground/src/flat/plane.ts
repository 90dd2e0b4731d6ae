import type { Vec2 } from "wayfare";
import { h } from "../dom.js";
import { drag, type View } from "../scene.js";

export type Bounds = [low: Vec2, high: Vec2];

const MARGIN = 44;

/** A canvas that shows part of the plane. The wheel zooms, and the other buttons pan. */
export class Plane implements View<Vec2> {
  readonly canvas = h("canvas");
  readonly element = h("div", { className: "view" }, this.canvas);
  readonly context = this.canvas.getContext("2d") as CanvasRenderingContext2D;
  /** Pixels to a unit. */
  scale = 1;
  #offset: Vec2 = [0, 0];
  #frame = 0;
  readonly #observer = new ResizeObserver(() => this.fit(this.bounds));

  constructor(
    private bounds: Bounds,
    private readonly draw: () => void,
  ) {
    this.#observer.observe(this.element);
    this.canvas.oncontextmenu = (event) => event.preventDefault();
    this.element.addEventListener("wheel", (event) => this.#zoom(event), { passive: false });
    this.canvas.addEventListener("pointerdown", (press) => {
      if (press.button !== 0) drag(press, (event) => this.#pan(event.movementX, event.movementY));
    });
  }

  fit(bounds: Bounds): void {
    const [[left, top], [right, bottom]] = bounds;
    const { clientWidth: width, clientHeight: height } = this.element;
    this.bounds = bounds;
    this.canvas.width = width * devicePixelRatio;
    this.canvas.height = height * devicePixelRatio;
    this.scale = Math.min(
      (width - MARGIN) / (right - left),
      (height - 2 * MARGIN) / (bottom - top),
    );
    this.#offset = [
      (width - (left + right) * this.scale) / 2,
      (height - (top + bottom) * this.scale) / 2,
    ];
    this.redraw();
  }

  toScreen([x, y]: Vec2): Vec2 {
    return [x * this.scale + this.#offset[0], y * this.scale + this.#offset[1]];
  }

  #toWorld(x: number, y: number): Vec2 {
    return [(x - this.#offset[0]) / this.scale, (y - this.#offset[1]) / this.scale];
  }

  pick({ clientX, clientY }: MouseEvent): Vec2 {
    const { left, top } = this.element.getBoundingClientRect();
    return this.#toWorld(clientX - left, clientY - top);
  }

  visible(): Bounds {
    return [
      this.#toWorld(0, 0),
      this.#toWorld(this.element.clientWidth, this.element.clientHeight),
    ];
  }

  /** Draws on the next frame, in the plane's own units. */
  redraw(): void {
    this.#frame ||= requestAnimationFrame(() => {
      this.#frame = 0;
      this.context.reset();
      this.context.scale(devicePixelRatio, devicePixelRatio);
      this.context.transform(this.scale, 0, 0, this.scale, ...this.#offset);
      this.context.lineCap = this.context.lineJoin = "round";
      this.draw();
    });
  }

  /** Strokes some lines, each through its points, so many pixels wide. */
  stroke(lines: Iterable<Iterable<Vec2>>, colour: string, pixels: number): void {
    const { context } = this;
    context.beginPath();
    for (const line of lines) {
      let isFirst = true;
      for (const point of line) {
        if (isFirst) context.moveTo(...point);
        else context.lineTo(...point);
        isFirst = false;
      }
    }
    context.strokeStyle = colour;
    context.lineWidth = pixels / this.scale;
    context.stroke();
  }

  drawPath(points: Vec2[]): void {
    this.stroke([points], "#0d131a99", 8);
    this.stroke([points], "#ffc857", 4);
  }

  #pan(right: number, down: number): void {
    this.#offset = [this.#offset[0] + right, this.#offset[1] + down];
    this.redraw();
  }

  #zoom(event: WheelEvent): void {
    event.preventDefault();
    const [x, y] = this.pick(event);
    const growth = this.scale * (Math.exp(-event.deltaY / 600) - 1);
    this.scale += growth;
    this.#pan(-x * growth, -y * growth);
  }

  dispose(): void {
    this.#observer.disconnect();
    cancelAnimationFrame(this.#frame);
  }
}
