// The parts of the page that lie round the scene.
import { find, h } from "./dom.js";

export function showError(error: unknown): void {
  find("#error p").textContent = error instanceof Error ? error.message : String(error);
  find("#error").hidden = false;
}

export function clearError(): void {
  find("#error").hidden = true;
}

export function showHint(text: string): void {
  find("#hint").textContent = text;
}

export function showNotes(notes: readonly string[]): void {
  find("#notes").replaceChildren(...notes.map((note) => h("li", {}, note)));
}

/** Without a `share`, the bar only shows that work goes on. */
export function showBusy(work: string, share?: number): void {
  const bar = find<HTMLProgressElement>("#busy progress");
  if (share === undefined) bar.removeAttribute("value");
  else bar.value = share;
  find("#busy span").textContent = work;
  find("#busy").hidden = false;
}

export function clearBusy(): void {
  find("#busy").hidden = true;
}

export function download(name: string, bytes: Uint8Array<ArrayBuffer>): void {
  const href = URL.createObjectURL(new Blob([bytes]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
