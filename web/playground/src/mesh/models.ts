// The three.js objects for a level, its navmesh and a path.
import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DoubleSide,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshLambertMaterial,
  type Object3D,
} from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import { WALL } from "wayfare";
import type { Source } from "../worker.js";
import { type AnyMesh, lifted } from "./ground.js";

const colours = (...hexes: number[]) => hexes.map((hex) => new Color(hex));
const MATERIALS = colours(0xd3cabb, 0xc9694c, 0x5d9e63, 0xb59a6a);
const WATER = new Color(0x2f79c2);
const ISLANDS = colours(0x14b5a8, 0x7f8cf0, 0x4aa6e8, 0xb58be0);
const DEAR = new Color(0xe09a3c);

function geometryOf(positions: Float32Array): BufferGeometry {
  return new BufferGeometry().setAttribute("position", new BufferAttribute(positions, 3));
}

/** Triangles with a colour each. */
function painted(
  positions: Float32Array,
  colour: (triangle: number) => Color | undefined,
): BufferGeometry {
  const values = new Float32Array(positions.length);
  for (let corner = 0; 3 * corner < values.length; corner++)
    colour(Math.floor(corner / 3))?.toArray(values, 3 * corner);
  return geometryOf(positions).setAttribute("color", new BufferAttribute(values, 3));
}

export function levelModel({ level }: Extract<Source, { type: "level" }>): Mesh {
  const count = level.reduce((sum, { kinds }) => sum + kinds.length, 0);
  const [positions, kinds] = [new Float32Array(9 * count), new Uint8Array(count)];
  let first = 0;
  for (const shape of level) {
    positions.set(shape.positions, 9 * first);
    kinds.set(shape.kinds, first);
    first += shape.kinds.length;
  }
  const colour = (kind = 0) => (kind === WALL ? WATER : MATERIALS[kind % MATERIALS.length]);
  const geometry = painted(positions, (triangle) => colour(kinds[triangle]));
  geometry.computeVertexNormals();
  const model = new Mesh(geometry, new MeshLambertMaterial({ vertexColors: true }));
  model.castShadow = model.receiveShadow = true;
  return model;
}

/** A navmesh's surface for the pointer to land on. It is never drawn. */
export function floorModel(mesh: AnyMesh): Mesh {
  const geometry = geometryOf(lifted(mesh.geometry().positions, mesh.dimensions));
  return new Mesh(geometry, new MeshBasicMaterial({ side: DoubleSide }));
}

/** The island with the most triangles. */
function mainIsland(islands: Uint32Array): number {
  const counts: number[] = [];
  return islands.reduce((main, island) => {
    counts[island] = (counts[island] ?? 0) + 1;
    return counts[island] > (counts[main] ?? 0) ? island : main;
  }, 0);
}

/** A navmesh by island, with its priced terrain, its edges and its links. */
export function meshModel(mesh: AnyMesh): Object3D {
  const { positions, kinds, islands, edges, walls, links } = mesh.geometry();
  const main = mainIsland(islands);
  const colour = (triangle: number) => {
    const island = islands[triangle] ?? 0;
    if (kinds[triangle] && mesh.cost(kinds[triangle]) !== 1) return DEAR;
    return ISLANDS[island === main ? 0 : 1 + (island % (ISLANDS.length - 1))];
  };
  const geometry = painted(lifted(positions, mesh.dimensions), colour);
  geometry.computeVertexNormals();
  const see = { transparent: true, depthWrite: false };
  const surface = new Mesh(
    geometry,
    new MeshLambertMaterial({ ...see, vertexColors: true, side: DoubleSide, opacity: 0.72 }),
  );
  const lines = (ends: ArrayLike<number>, color: number, opacity: number) => {
    const segments = new LineSegments(
      geometryOf(lifted(ends, mesh.dimensions)),
      new LineBasicMaterial({ ...see, color, opacity }),
    );
    return Object.assign(segments, { renderOrder: 1 });
  };
  surface.receiveShadow = true;
  return new Group().add(
    surface,
    lines(edges, 0xffffff, 0.22),
    lines(walls, 0xeafffb, 0.85),
    lines(links, 0xff7ad9, 1),
  );
}

/** A path, faint where something hides it. */
export function pathModel(coordinates: Float32Array): Object3D {
  const geometry = new LineGeometry().setPositions(coordinates);
  const line = (opacity: number, depthTest: boolean) => {
    const material = new LineMaterial({
      color: 0xffc21f,
      linewidth: 4.5,
      transparent: true,
      opacity,
      depthTest,
      depthWrite: false,
    });
    return Object.assign(new Line2(geometry, material), { renderOrder: 2 });
  };
  return new Group().add(line(0.3, false), line(1, true));
}
