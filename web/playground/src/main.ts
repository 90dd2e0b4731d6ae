import { init } from "wayfare";
import type { Files } from "wayfare/readers";
import { button, find, h, press } from "./dom.js";
import { dropped, fetched, picked } from "./files.js";
import { run, Superseded } from "./jobs.js";
import { open, type Request } from "./open.js";
import { clearError, download, showError, showNotes } from "./page.js";
import { mapChoice, readingPanel } from "./reading.js";
import { SAMPLES, type Sample } from "./samples.js";
import type { Scene } from "./scene.js";

/** What is open. It is on the window too, for the console and for tests. */
const shown: { scene?: Scene; name?: string } = {};
Object.assign(window, { playground: shown });

/** Counts the user's requests, so that a slow one never replaces a later one. */
let turn = 0;

/** Shows a map. If it cannot be read, the one before it stays. */
async function show(request: Request, maps: string[], own = ++turn): Promise<void> {
  if (own !== turn) return;
  const reopen = (changed: Request) => void show(changed, maps);
  const reading = readingPanel(request, reopen);
  find("#maps").replaceChildren(...mapChoice(request, maps, reopen));
  reading.open = document.querySelector("#reading [open]") !== null;
  find("#reading").replaceChildren(reading);
  clearError();
  await init();
  const { make, notes } = await open(request).catch((error: unknown) => {
    reading.open ||= !(error instanceof Superseded);
    throw error;
  });
  if (own !== turn) return;
  const scene = make();
  shown.scene?.dispose();
  Object.assign(shown, { scene, name: request.name });
  showNotes(notes);
  find("#name").textContent = request.name;
  find("#panel").replaceChildren(...scene.panel);
  find("#stage").replaceChildren(scene.view.element);
  find<HTMLButtonElement>("#download").disabled = false;
}

async function showSample({ files, options, ends }: Sample): Promise<void> {
  const [own, [name = ""]] = [++turn, Object.keys(files)];
  await show({ files: await fetched(files), name, options, ends }, [], own);
}

async function showFiles(loading: Promise<Files>): Promise<void> {
  const [own, files] = [++turn, await loading];
  if (own !== turn) return;
  const maps = await run("findMaps", files);
  // If none is a map, reading the first says why.
  const name = maps[0] ?? Object.keys(files)[0];
  if (name === undefined) return;
  press(find("#samples").children);
  await show({ files, name, options: {} }, maps, own);
}

function offerSamples(): void {
  const buttons = SAMPLES.map((sample) => {
    const chip = button(sample.title, () => {
      press(buttons, chip);
      history.replaceState(null, "", `#${sample.title.toLowerCase()}`);
      void showSample(sample);
    });
    chip.append(h("small", {}, sample.kind));
    return chip;
  });
  find("#samples").append(...buttons);
  const linked = SAMPLES.findIndex(({ title }) => location.hash === `#${title.toLowerCase()}`);
  buttons[Math.max(linked, 0)]?.click();
}

function acceptFiles(): void {
  const [input, veil] = [find<HTMLInputElement>("#files"), find("#drop")];
  input.onchange = () => {
    void showFiles(picked(input.files ?? []));
    input.value = "";
  };
  addEventListener("dragover", (event) => {
    event.preventDefault();
    veil.hidden = false;
  });
  addEventListener("dragleave", () => {
    veil.hidden = true;
  });
  addEventListener("drop", (event) => {
    event.preventDefault();
    veil.hidden = true;
    if (event.dataTransfer) void showFiles(dropped(event.dataTransfer));
  });
}

addEventListener("error", (event) => showError(event.error ?? event.message));
addEventListener("unhandledrejection", (event) => {
  if (event.reason instanceof Superseded) event.preventDefault();
  else showError(event.reason);
});
find("#error button").onclick = clearError;
find("#download").onclick = () => {
  const stem = shown.name?.replace(/^.*\//, "").replace(/\.[^.]*$/, "");
  if (shown.scene) download(`${stem}.wayfare`, shown.scene.save());
};
acceptFiles();
offerSamples();
