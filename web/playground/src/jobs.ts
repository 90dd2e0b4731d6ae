// Hands jobs to the worker, one at a time. A new job makes the one before it pointless.
import { clearBusy, showBusy } from "./page.js";
import type { Jobs, Reply } from "./worker.js";

/** What a job is rejected with when a later one takes its place. */
export class Superseded extends Error {}

/** A job that is nearly done is waited for, since starting another worker takes longer. */
const PATIENCE_MS = 300;

let worker: Worker | undefined;
let running: { done: Promise<unknown>; abandon(): void } | undefined;
let latest = 0;

function stopWorker(): void {
  worker?.terminate();
  worker = undefined;
}

function start(job: keyof Jobs, args: unknown[]): Promise<unknown> {
  const label = job === "bake" ? "Baking" : "Reading";
  const { promise, resolve, reject } = Promise.withResolvers();
  const fail = (error: Error) => {
    // A module that ran out of memory cannot be used again.
    stopWorker();
    reject(error);
  };
  worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
  worker.onerror = (event) => fail(new Error(event.message ?? "the worker could not start"));
  worker.onmessage = ({ data }: MessageEvent<Reply>) => {
    if ("share" in data) showBusy(label, data.share);
    else if ("error" in data) fail(new Error(data.error));
    else resolve(data.result);
  };
  showBusy(label);
  worker.postMessage({ job, args });
  const finished = promise.finally(() => {
    running = undefined;
    clearBusy();
  });
  running = { done: finished.catch(() => {}), abandon: () => fail(new Superseded()) };
  return finished;
}

export async function run<Job extends keyof Jobs>(
  job: Job,
  ...args: Parameters<Jobs[Job]>
): Promise<Awaited<ReturnType<Jobs[Job]>>> {
  const ticket = ++latest;
  if (running) {
    const timer = setTimeout(running.abandon, PATIENCE_MS);
    await running.done;
    clearTimeout(timer);
  }
  if (ticket !== latest) throw new Superseded();
  return (await start(job, args)) as Awaited<ReturnType<Jobs[Job]>>;
}
