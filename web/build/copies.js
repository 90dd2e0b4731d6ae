// `memory.copy` leaves the module, which takes several times as long as copying a small struct.
import binaryen from "binaryen";

const { createType, i32, none, v128 } = binaryen;
const VECTOR = 16;
/** Copies of up to so many vectors are made in the module. */
const COUNTS = [2, 4, 8];

/** Turns `memory.copy` and `memory.fill` into calls of two functions, which go byte by byte. */
function lower(module, functions) {
  const { getBody, getName, setBody } = binaryen.Function;
  // The pass refuses the `table.fill` in wasm-bindgen's shims, so they are hidden from it.
  const shims = functions.filter((each) => getName(each).includes("shim"));
  const [bodies, features] = [shims.map(getBody), module.getFeatures()];
  for (const shim of shims) setBody(shim, module.unreachable());
  module.runPasses(["llvm-memory-copy-fill-lowering"]);
  for (const [index, shim] of shims.entries()) setBody(shim, bodies[index]);
  module.setFeatures(features);
}

/** Sends every `memory.copy` through a function that has a fast way for short ones. */
export function speedUpCopies(module, functions) {
  lower(module, functions);
  const replace = (name, locals, body) => {
    module.removeFunction(name);
    module.addFunction(name, createType([i32, i32, i32]), none, locals, body);
  };
  const [to, from, length] = [0, 1, 2].map((index) => () => module.local.get(index, i32));
  const isLength = (test, bytes) => module.i32[test](length(), module.i32.const(bytes));

  /** Half of the vectors lie at each end, so they may overlap. All are read before any is written. */
  const copy = (count) => {
    const vectors = Array.from({ length: count }, (_, index) => index);
    const place = (start, index) =>
      index < count / 2
        ? module.i32.add(start, module.i32.const(index * VECTOR))
        : module.i32.sub(
            module.i32.add(start, length()),
            module.i32.const((count - index) * VECTOR),
          );
    const read = (index) =>
      module.local.set(3 + index, module.v128.load(0, 1, place(from(), index)));
    const write = (index) =>
      module.v128.store(0, 1, place(to(), index), module.local.get(3 + index, v128));
    return module.block(null, [...vectors.map(read), ...vectors.map(write), module.return()]);
  };
  const ways = COUNTS.map((count) => module.if(isLength("le_u", count * VECTOR), copy(count)));
  const body = module.block(null, [
    module.if(isLength("ge_u", VECTOR), module.block(null, ways)),
    module.memory.copy(to(), from(), length()),
  ]);
  replace("__memory_copy", Array(COUNTS.at(-1)).fill(v128), body);
  replace("__memory_fill", [], module.memory.fill(to(), from(), length()));
}
