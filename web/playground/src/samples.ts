import caves from "../../../examples/caves.txt?url";
import citadel from "../../../examples/citadel.gltf?url";
import courtyard from "../../../examples/courtyard.obj?url";
import keep from "../../../examples/keep.txt?url";
import park from "../../../examples/park.level.json?url";
import patrol from "../../../examples/patrol.waypoints.json?url";
import village from "../../../examples/village.waypoints.json?url";
import type { Request } from "./open.js";

export interface Sample extends Pick<Request, "options" | "ends"> {
  title: string;
  kind: string;
  /** Addresses by name. The first is the map. */
  files: Record<string, string>;
}

export const SAMPLES: Sample[] = [
  {
    title: "Citadel",
    kind: "3D",
    files: { "citadel.gltf": citadel },
    options: { costs: { roof: 1, leaves: 1 }, forbid: ["water"] },
    ends: [
      [-40, 0, 26],
      [30, 7, -22],
    ],
  },
  {
    title: "Courtyard",
    kind: "3D",
    files: { "courtyard.obj": courtyard },
    options: { forbid: ["water"] },
    ends: [
      [9, 0, 18],
      [3, 3, 16],
    ],
  },
  {
    title: "Park",
    kind: "2D",
    files: { "park.level.json": park },
    options: {},
    ends: [
      [13, 14],
      [55, 20],
    ],
  },
  {
    title: "Caves",
    kind: "grid",
    files: { "caves.txt": caves },
    options: {},
    ends: [
      [12, 38],
      [70, 16],
    ],
  },
  {
    title: "Keep",
    kind: "grid",
    files: { "keep.txt": keep },
    options: { costs: { "~": 9, f: 3 } },
    ends: [
      [3, 20],
      [39, 8],
    ],
  },
  {
    title: "Patrol",
    kind: "waypoints",
    files: { "patrol.waypoints.json": patrol, "keep.txt": keep },
    options: {},
    ends: [
      [4.5, 18.5],
      [39.5, 8.5],
    ],
  },
  {
    title: "Village",
    kind: "waypoints",
    files: { "village.waypoints.json": village },
    options: {},
    ends: [
      [-2, 12],
      [36, 10],
    ],
  },
];
