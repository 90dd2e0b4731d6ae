// Builds the package into dist/: the WebAssembly modules, their glue, and the TypeScript.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { shrunk } from "./shrink.js";

const TARGET = "wasm32-unknown-unknown";
const here = join(import.meta.dirname, "..");
const crate = join(here, "../crates/wayfare-web");
const tools = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "wayfare");

function run(cwd, program, ...args) {
  execFileSync(program, args, { cwd, stdio: ["ignore", process.stderr, "inherit"] });
}

/** Node can hang at exit while it optimises in the background: see docs/web.md. */
function node(...args) {
  run(here, process.execPath, "--no-concurrent-recompilation", ...args);
}

/** The user's cargo if it can build for the web, or else the one that the checks install. */
function cargo() {
  const ask = ["--print", "target-libdir", "--target", TARGET];
  if (existsSync(execFileSync("rustc", ask, { encoding: "utf8" }).trim())) return ["cargo"];
  const script = `
    command -v micromamba >/dev/null || { echo "Run: rustup target add ${TARGET}" >&2; exit 1; }
    source ../../.ci/common && cd "$OLDPWD" && with_oldest_rust cargo "$@"`;
  return ["bash", "-c", script, "cargo"];
}

/** Installs the version that the lock file has, which does nothing if it is there. */
function bindgen() {
  const lock = readFileSync(join(crate, "Cargo.lock"), "utf8");
  const [, version] = lock.match(/name = "wasm-bindgen"\s+version = "(.+)"/);
  const root = join(tools, "wasm-bindgen");
  const options = ["--quiet", "--debug", "--bin", "wasm-bindgen", "--root", root];
  run(here, "cargo", "install", `wasm-bindgen-cli@${version}`, ...options);
  return join(root, "bin/wasm-bindgen");
}

const [glue, target] = [join(here, "src/wasm"), join(crate, "target")];
run(
  crate,
  ...cargo(),
  "build",
  "--release",
  "--locked",
  "--target",
  TARGET,
  "--target-dir",
  target,
);
for (const folder of [glue, join(here, "dist")]) rmSync(folder, { recursive: true, force: true });
const generator = bindgen();
/** Writes the glue of a module under a name, and gives the module that goes with it. */
function bound(module, name) {
  const options = ["--target", "web", "--out-dir", glue, "--omit-default-module-path"];
  const file = join(target, TARGET, "release", `${module}.wasm`);
  run(here, generator, file, "--out-name", name, ...options);
  return readFileSync(join(glue, `${name}_bg.wasm`));
}
// The smaller modules use the main one's glue, which is written last.
for (const name of ["_grids", "_levels", "", "_readers"].map((part) => `wayfare_web${part}`)) {
  const module = bound(name, name.endsWith("readers") ? name : "wayfare_web");
  writeFileSync(join(glue, `${name}_bg.wasm`), shrunk(module));
}
node("node_modules/typescript/bin/tsc");
cpSync(glue, join(here, "dist/wasm"), { recursive: true });
for (const name of ["LICENSE-MIT", "LICENSE-APACHE"])
  cpSync(join(here, "..", name), join(here, "dist", name));
