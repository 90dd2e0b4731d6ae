/// <reference lib="esnext.disposable" preserve="true" />
import { WayfareError } from "./error.js";
import { Loader, type WasmSource } from "./loader.js";
import type { Dimensions } from "./types.js";
import instantiate, { type Native } from "./wasm/wayfare_web.js";

/** @internal */
export const loader = new Loader("init", instantiate);

/**
 * Loads the WebAssembly module, by default from beside this file. Await it before all else. A page with
 * only grids, or only 3D navmeshes, can give the smaller `wayfare/grids.wasm` or `wayfare/levels.wasm`.
 */
export function init(source?: WasmSource): Promise<void> {
  return loader.load(source ?? new URL("./wasm/wayfare_web_bg.wasm", import.meta.url));
}

/** Holds WebAssembly memory, which is freed by `dispose` or else when the object is collected. */
export abstract class Owner<Held extends { free(): void }> {
  #held: Held | undefined;

  protected constructor(held: Held) {
    this.#held = held;
  }

  /** @internal */
  get native(): Held {
    if (!this.#held) throw new WayfareError("stale", "this object has been disposed of");
    return this.#held;
  }

  /** Frees its memory now. It cannot be used afterwards. */
  dispose(): void {
    this.#held?.free();
    this.#held = undefined;
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}

/** A map or a crowd. */
export abstract class Saveable<D extends Dimensions> extends Owner<Native> {
  /** How many coordinates a point has. In 3D, Y is up. */
  get dimensions(): D {
    return this.native.dimensions() as D;
  }

  /** The bytes of a `.wayfare` file, for `load`, the command or the Rust library. */
  save(note = ""): Uint8Array<ArrayBuffer> {
    return this.native.save(note) as Uint8Array<ArrayBuffer>;
  }

  /** An exact snapshot, in which all handles hold. */
  clone(): this {
    return new (this.constructor as new (native: Native) => this)(this.native.copy());
  }
}
