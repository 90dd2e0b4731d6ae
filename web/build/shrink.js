// Makes a WebAssembly module smaller without changing what it does.
import binaryen from "binaryen";
import { speedUpCopies } from "./copies.js";
import { namedInOrder } from "./order.js";

const { Features } = binaryen;
/** What rustc uses. Given more, the optimiser could write code that some browsers cannot run. */
const FEATURES =
  Features.BulkMemory |
  Features.BulkMemoryOpt |
  Features.CallIndirectOverlong |
  Features.Multivalue |
  Features.MutableGlobals |
  Features.NontrappingFPToInt |
  Features.ReferenceTypes |
  Features.SIMD128 |
  Features.SignExt;
/** The standard library's functions that only panic. */
const PANICS =
  /^(core::(panicking::|[\w:]*_fail(ed)?\b|cell::panic_)|alloc::(raw_vec::(handle_error|capacity_overflow)|alloc::handle_alloc_error))/;

function functions(module) {
  return Array.from({ length: module.getNumFunctions() }, (_, at) => module.getFunctionByIndex(at));
}

/** A module has nowhere to print a panic, and only traps. So it may as well trap at once. */
function trapOnPanic(module) {
  for (const each of functions(module)) {
    if (PANICS.test(binaryen.Function.getName(each)))
      binaryen.Function.setBody(each, module.unreachable());
  }
}

/** Blanks the file, line and column of each panic. They also name folders of the builder's machine. */
function blankLocations(module, bytes) {
  const { offset, data } = module.getDataSegmentInfo(module.getDataSegment(".rodata"));
  const before = Buffer.from(data);
  const constants = bytes.subarray(bytes.indexOf(before));
  for (let at = 0; at + 16 <= before.length; at += 4) {
    const start = before.readUInt32LE(at) - offset;
    const end = start + before.readUInt32LE(at + 4);
    if (start < 0 || end >= before.length || end - start < 4) continue;
    if (before.toString("latin1", end - 3, end + 1) === ".rs\0")
      constants.fill(0, start, end).fill(0, at, at + 16);
  }
}

function read(bytes) {
  const module = binaryen.readBinary(bytes);
  module.setFeatures(FEATURES);
  return module;
}

export function shrunk(bytes) {
  blankLocations(read(bytes), bytes);
  const module = read(bytes);
  trapOnPanic(module);
  speedUpCopies(module, functions(module));
  binaryen.setOptimizeLevel(2);
  binaryen.setShrinkLevel(2);
  // The lowest addresses are the far end of the stack. This lets loads take over their offsets.
  binaryen.setLowMemoryUnused(true);
  // Engines are slow to optimise huge functions.
  binaryen.setOneCallerInlineMaxSize(20);
  module.optimize();
  module.runPasses(["strip-debug", "strip-producers"]);
  const ordered = read(namedInOrder(module.emitBinary(), module.getNumFunctions()));
  ordered.runPasses(["reorder-functions-by-name"]);
  if (!ordered.validate()) throw new Error("the optimised module is not valid");
  return ordered.emitBinary();
}
