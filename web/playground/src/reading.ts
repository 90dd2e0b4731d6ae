// The options for reading the open files.
import type { ReadOptions } from "wayfare/readers";
import { field, h, select, toggle } from "./dom.js";
import type { Request } from "./open.js";

/** Controls that open the files again, with other options. */
export function readingPanel(
  request: Request,
  reopen: (request: Request) => void,
): HTMLDetailsElement {
  const { files, name, options } = request;
  const change = (some: ReadOptions) => reopen({ files, name, options: { ...options, ...some } });
  const text = (
    label: string,
    value: string,
    placeholder: string,
    set: (text: string) => ReadOptions,
  ) => {
    const input = h("input", {
      type: "text",
      value,
      placeholder,
      onchange: () => change(set(input.value.trim())),
    });
    return field(label, input);
  };
  const names = (label: string, key: "forbid" | "walls" | "floor" | "layers", example: string) =>
    text(label, options[key]?.join(", ") ?? "", example, (list) => ({
      [key]: list
        .split(",")
        .map((each) => each.trim())
        .filter(Boolean),
    }));
  const controls = [
    names("Forbid", "forbid", "water, lava"),
    ...(/\.(obj|gltf|glb)$/i.test(name)
      ? [
          text("Scale", String(options.scale ?? 1), "1", (scale) => ({
            scale: Number(scale || 1),
          })),
          toggle("Z is up", options.zUp ?? false, (zUp) => change({ zUp })),
        ]
      : [toggle("As a navmesh", options.outlines ?? false, (outlines) => change({ outlines }))]),
    ...(/\.(tmx|tmj|xml|ldtk|json)$/i.test(name)
      ? [
          names("Walls", "walls", "layer:Rocks"),
          names("Floor", "floor", "layer:Roads"),
          names("Layers", "layers", "all"),
          text("LDtk level", options.ldtkLevel ?? "", "the first", (level) => ({
            ldtkLevel: level || undefined,
          })),
          toggle("Whole LDtk world", options.world ?? false, (world) => change({ world })),
        ]
      : []),
  ];
  return h("details", {}, h("summary", {}, "Reading options"), h("section", {}, ...controls));
}

/** A choice among the open files' maps, if there are several. */
export function mapChoice(
  { files, name }: Request,
  maps: string[],
  reopen: (request: Request) => void,
): HTMLElement[] {
  const choose = (other: string) => reopen({ files, name: other, options: {} });
  return maps.length > 1
    ? [
        select(
          "Map",
          maps.map((map) => [map, map]),
          name,
          choose,
        ),
      ]
    : [];
}
