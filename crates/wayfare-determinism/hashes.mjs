// Prints what the native program prints, from the WebAssembly module that is named.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
for (let scene = 0; scene < instance.exports.scene_count(); scene++) {
  const hash = BigInt.asUintN(64, instance.exports.scene_hash(scene));
  console.log(scene, hash.toString(16).padStart(16, "0"));
}
