// Orders a module's functions so that gzip, which looks only a little way back, finds what they share.

const CODE_SECTION = 10;
/** Likeness is measured on a sample of the runs of this many bytes. */
const RUN = 6;
/** A run that more functions have is always in reach. */
const COMMON = 100;
/** How many bytes of earlier functions the next is compared with. */
const WINDOW = 20_000;

/** Splits bytes into the parts that each follow their own length. Sections have an id before that. */
function* parts(bytes, at, hasIds) {
  while (at < bytes.length) {
    const id = hasIds ? bytes[at++] : undefined;
    let length = 0;
    for (let shift = 0, more = true; more; shift += 7) {
      length |= (bytes[at] & 127) << shift;
      more = bytes[at++] > 127;
    }
    yield { id, content: bytes.subarray(at, at + length) };
    at += length;
  }
}

function bodies(bytes) {
  const { content } = [...parts(bytes, 8, true)].find(({ id }) => id === CODE_SECTION);
  const afterCount = content.findIndex((byte) => byte < 128) + 1;
  return [...parts(content, afterCount, false)].map((part) => part.content);
}

function sampledRuns(body) {
  const runs = new Set();
  for (let at = 0; at + RUN <= body.length; at++) {
    const hash = body
      .subarray(at, at + RUN)
      .reduce((sum, byte) => Math.imul(sum ^ byte, 0x9e3779b1), 1);
    if (hash >>> 29 === 0) runs.add(hash);
  }
  return [...runs];
}

/** Each function's place, when the one most like those before it always goes next. */
function places(codes) {
  const all = codes.map((code) => ({ size: code.length, runs: sampledRuns(code), shared: 0 }));
  const byRun = new Map();
  for (const each of all) {
    for (const run of each.runs) {
      if (!byRun.has(run)) byRun.set(run, { holders: [], inWindow: 0 });
      byRun.get(run).holders.push(each);
    }
  }
  const [left, window] = [new Set(all), { members: [], size: 0 }];
  const count = ({ size, runs }, change) => {
    window.size += change * size;
    for (const run of runs.map((hash) => byRun.get(hash))) {
      run.inWindow += change;
      if (run.inWindow !== Math.max(change, 0) || run.holders.length >= COMMON) continue;
      for (const holder of run.holders) holder.shared += change / Math.sqrt(run.holders.length);
    }
  };
  const likeness = ({ shared, runs }) => shared / (runs.length + 8);
  while (left.size > 0) {
    const next = [...left].reduce((best, each) => (likeness(each) > likeness(best) ? each : best));
    next.place = all.length - left.size;
    left.delete(next);
    window.members.push(next);
    count(next, 1);
    while (window.size > WINDOW && window.members.length > 1) count(window.members.shift(), -1);
  }
  return all.map(({ place }) => place);
}

const number = (value) => (value < 128 ? [value] : [(value & 127) | 128, ...number(value >> 7)]);
const sized = (bytes) => [...number(bytes.length), ...bytes];
const text = (string) => sized(Buffer.from(string));

/** Gives a module without names, but with `total` functions and imports, names that sort in that order. */
export function namedInOrder(bytes, total) {
  const order = places(bodies(bytes));
  const names = order.flatMap((place, index) => [
    ...number(total - order.length + index),
    ...text(String(place).padStart(6, "0")),
  ]);
  const section = [...text("name"), 1, ...sized([...number(order.length), ...names])];
  return Buffer.concat([bytes, Buffer.from([0, ...sized(section)])]);
}
