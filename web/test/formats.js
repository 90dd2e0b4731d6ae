// A small map in each format. The first file of each is the map.
import { crc32, deflateSync } from "node:zlib";

function png(rows) {
  const word = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    return Buffer.concat([word(data.length), body, word(crc32(body))]);
  };
  const header = Buffer.concat([
    word(rows[0].length),
    word(rows.length),
    Buffer.from([8, 0, 0, 0, 0]),
  ]);
  const pixels = Buffer.from(rows.flatMap((row) => [0, ...row.map((wall) => (wall ? 0 : 255))]));
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(pixels)),
    chunk("IEND", Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from("89504e470d0a1a0a", "hex"), ...chunks]);
}

function glb(document, binary) {
  const text = JSON.stringify(document);
  const json = Buffer.from(text.padEnd(4 * Math.ceil(text.length / 4)));
  const words = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  const head = words(0x46546c67, 2, 28 + json.length + binary.length, json.length, 0x4e4f534a);
  return Buffer.concat([head, json, words(binary.length, 0x004e4942), binary]);
}

const ROWS = [
  [0, 1, 0, 0, 0],
  [0, 0, 0, 1, 0],
];
const symbols = (floor, wall) =>
  ROWS.map((row) => row.map((cell) => (cell ? wall : floor)).join("")).join("\r\n");
const tiles = ROWS.flat().map((cell) => cell + 1);
const solid = '<properties><property name="solid" type="bool" value="true"/></properties>';
const tileset = `<tileset name="stone" tilewidth="8" tileheight="8"><tile id="1">${solid}</tile></tileset>`;
const tiledSize = { orientation: "orthogonal", width: 5, height: 2, tilewidth: 8, tileheight: 8 };
const ldtkLevel = { identifier: "Cave", worldX: 0, worldY: 0, pxWid: 80, pxHei: 32 };
const intGrid = {
  __identifier: "Collisions",
  __type: "IntGrid",
  __cWid: 5,
  __cHei: 2,
  __gridSize: 16,
  layerDefUid: 1,
};

/** Two cells by two, with a thin wall between the upper ones. */
export const FENCED = {
  "fenced.tmx": `<map orientation="orthogonal" width="2" height="2" tilewidth="8" tileheight="8">
    <objectgroup name="Collisions"><object x="7" y="0" width="2" height="7"/></objectgroup></map>`,
};

/** Each holds the rows above. */
export const GRIDS = [
  { "a.txt": symbols(".", "#") },
  { "a.CSV": ROWS.join("\n") },
  { "a.map": `type octile\nheight 2\nwidth 5\nmap\n${symbols(".", "@")}\n` },
  { "a.png": png(ROWS) },
  {
    "a.tmx": `<map orientation="orthogonal" width="5" height="2" tilewidth="8" tileheight="8">
      <tileset firstgid="1" source="../sets/stone.tsx"/>
      <layer name="ground" width="5" height="2"><data encoding="csv">${tiles}</data></layer></map>`,
    "stone.tsx": tileset,
    "stone.png": png([[0]]),
  },
  {
    "a.tmj": JSON.stringify({
      ...tiledSize,
      tilesets: [{ firstgid: 1, source: "stone.tsx" }],
      layers: [{ type: "tilelayer", name: "ground", width: 5, height: 2, data: tiles }],
    }),
    "stone.tsx": tileset,
  },
  {
    "a.ldtk": JSON.stringify({
      defs: { layers: [{ uid: 1, intGridValues: [{ value: 1, identifier: "walls" }] }] },
      levels: [{ ...ldtkLevel, externalRelPath: "a/Cave.ldtkl" }],
    }),
    "Cave.ldtkl": JSON.stringify({
      ...ldtkLevel,
      layerInstances: [{ ...intGrid, intGridCsv: ROWS.flat() }],
    }),
  },
];
export const GRID_WALLS = ROWS.flat().map(Boolean);

const floor = Buffer.from(
  Float32Array.of(0, 0, 0, 0, 0, 11, 11, 0, 11, 0, 0, 0, 11, 0, 11, 11, 0, 0).buffer,
);
const gltf = (uri) => ({
  asset: { version: "2.0" },
  scenes: [{ nodes: [0] }],
  nodes: [{ mesh: 0 }],
  meshes: [{ primitives: [{ attributes: { POSITION: 0 } }] }],
  accessors: [{ bufferView: 0, componentType: 5126, count: 6, type: "VEC3" }],
  bufferViews: [{ buffer: 0, byteLength: floor.length }],
  buffers: [{ uri, byteLength: floor.length }],
});

/** Each leaves a square of area 100 for the usual agent. */
export const MESHES = [
  { "b.obj": "v 0 0 0\nv 0 0 11\nv 11 0 11\nv 11 0 0\nf 1 2 3 4\n" },
  { "b.gltf": JSON.stringify(gltf("data/the%20floor.bin")), "the floor.bin": floor },
  { "b.glb": glb(gltf(), floor) },
  {
    "b.json": JSON.stringify({
      walkable: [
        [
          [0, 0],
          [11, 0],
          [11, 11],
          [0, 11],
        ],
      ],
    }),
  },
  { "b.mesh": "mesh\n2\n4 1\n0 0 0\n10 0 0\n10 10 0\n0 10 0\n4 0 1 2 3 -1 -1 -1 -1\n" },
];
