import { WayfareError } from "./error.js";

/** A WebAssembly module: its address, its bytes, or compiled already. */
export type WasmSource = string | URL | Response | BufferSource | WebAssembly.Module;

interface NodeProcess {
  getBuiltinModule(name: "fs/promises"): { readFile(file: URL): Promise<BufferSource> };
}

/** Node's `fetch` reads no files. Unlike an import, this way to them is hidden from bundlers. */
function opened(source: WasmSource): WasmSource | Promise<BufferSource> {
  const { process } = globalThis as { process?: NodeProcess };
  const isFile = source instanceof URL && source.protocol === "file:";
  return isFile && process ? process.getBuiltinModule("fs/promises").readFile(source) : source;
}

/**
 * Loads one WebAssembly module, once.
 * @internal
 */
export class Loader {
  #loading?: Promise<void>;
  #isReady = false;

  constructor(
    private readonly name: string,
    private readonly instantiate: (input: { module_or_path: WasmSource }) => Promise<unknown>,
  ) {}

  load(source: WasmSource): Promise<void> {
    this.#loading ??= this.#load(source).catch((error: unknown) => {
      this.#loading = undefined;
      throw error;
    });
    return this.#loading;
  }

  async #load(source: WasmSource): Promise<void> {
    await this.instantiate({ module_or_path: await opened(source) });
    this.#isReady = true;
  }

  /** Gives back one of the module's exports, if it can be used yet. */
  ready<T>(exported: T): T {
    if (!this.#isReady) throw new WayfareError("invalid", `await ${this.name}() first`);
    return exported;
  }
}
