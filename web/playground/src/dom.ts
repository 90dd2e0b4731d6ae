// Text reaches the page only as text nodes and properties, never as markup.

type Child = Node | string;

export function h<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export function find<Found extends HTMLElement>(selector: string): Found {
  const element = document.querySelector<Found>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function section(title: string, ...children: Child[]): HTMLElement {
  return h("section", {}, h("h3", {}, title), ...children);
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return h("button", { type: "button", onclick }, label);
}

export function row(...children: Child[]): HTMLElement {
  return h("div", { className: "row" }, ...children);
}

/** Marks one of some buttons as the chosen one. */
export function press(buttons: Iterable<Element>, chosen?: Element): void {
  for (const each of buttons) each.ariaPressed = String(each === chosen);
}

/** A row of buttons of which one is pressed, at first the first. */
export function choice<Value extends string>(
  labels: Record<Value, string>,
  choose: (value: Value) => void,
): HTMLElement {
  const buttons = (Object.keys(labels) as Value[]).map((value, index) =>
    button(labels[value], () => {
      press(buttons, buttons[index]);
      choose(value);
    }),
  );
  press(buttons, buttons[0]);
  return h("div", { className: "choice" }, ...buttons);
}

export function field(label: string, input: HTMLElement): HTMLElement {
  input.ariaLabel = label;
  return h("label", { className: "field" }, label, input);
}

export function toggle(label: string, checked: boolean, set: (on: boolean) => void): HTMLElement {
  const input = h("input", { type: "checkbox", checked, onchange: () => set(input.checked) });
  return field(label, input);
}

export function select<Value extends string>(
  label: string,
  options: [Value, string][],
  chosen: Value,
  choose: (value: Value) => void,
): HTMLElement {
  const items = options.map(([value, text]) =>
    h("option", { value, selected: value === chosen }, text),
  );
  const input = h("select", { onchange: () => choose(input.value as Value) }, ...items);
  return field(label, input);
}

export function slider(
  label: string,
  { value, min, max, step }: Record<"value" | "min" | "max" | "step", number>,
  set: (value: number) => void,
): HTMLElement {
  const output = h("output", {}, short(value));
  const input = h("input", {
    type: "range",
    min: `${min}`,
    max: `${max}`,
    step: `${step}`,
    ariaLabel: label,
  });
  input.value = `${value}`;
  input.oninput = () => {
    output.value = short(input.valueAsNumber);
    set(input.valueAsNumber);
  };
  return h("div", { className: "slider" }, label, input, output);
}

/** Named figures, in the order in which they are first shown. */
export class Readout {
  readonly element = h("dl");
  readonly #values = new Map<string, HTMLElement>();

  show(figures: Record<string, string | number>): void {
    for (const [name, figure] of Object.entries(figures)) {
      const value = this.#values.get(name) ?? this.#add(name);
      value.textContent = typeof figure === "number" ? short(figure) : figure;
    }
  }

  #add(name: string): HTMLElement {
    const value = h("dd");
    value.dataset.name = name;
    this.element.append(h("dt", {}, name), value);
    this.#values.set(name, value);
    return value;
  }
}

export function short(value: number): string {
  return value.toLocaleString("en", { maximumFractionDigits: 2 });
}

export function duration(milliseconds: number): string {
  const [value, unit] = milliseconds < 1 ? [milliseconds * 1000, "µs"] : [milliseconds, "ms"];
  return `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`;
}
