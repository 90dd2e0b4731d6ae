//! What `--help` says after the options. A test runs each example.

pub const OVERVIEW: &str = "\
Maps:
  Grids      .map (Moving AI), .txt and .csv (symbols or numbers), .png (dark is wall)
  Tile maps  .tmx, .tmj and .json (Tiled), .ldtk (LDtk)
  Navmeshes  .json (a 2D level), .mesh (ready-made)
  3D levels  .obj, .gltf and .glb, baked on the fly
  Waypoints  .json
  Saved      .wayfare

Examples, on the maps in Wayfare's repository:
  wayfare path examples/keep.txt --from 3,20 --to 39,8 --cost '~=9' --cost f=3 --picture path.png
  wayfare path examples/courtyard.obj --from 9,0,18 --to 3,3,16 --picture path.png
  wayfare bake examples/courtyard.obj --radius 0.4 -o courtyard.wayfare
  wayfare simulate examples/keep.scene.json --picture keep.gif
  wayfare info examples/garden.tmx

The exit status is 0 with an answer (even a partial path), 1 for bad input, 2 for wrong usage.";

pub const PATH: &str = "\
Examples:
  wayfare path examples/keep.txt --from 3,20 --to 39,8 --cost '~=5' --smooth --picture path.svg
  wayfare path examples/keep.txt --from 3,20 --to 39,8 --moves hex --forbid f
  wayfare path examples/keep.txt --from 3,20 --to 39,8 --algorithm a-star --explored --picture search.png
  wayfare path examples/keep.txt --queries examples/keep.queries.csv --json
  wayfare path examples/garden.tmx --from 1,1 --to 10,6 --walls layer:Walls --cost water=4
  wayfare path examples/courtyard.obj --from 3,3,16 --to 9,0,18 --radius 0.4 --drop 3 --picture path.png";

pub const BENCH: &str = "\
Examples:
  wayfare bench examples/keep.txt --queries examples/keep.queries.csv
  wayfare bench examples/keep.txt --queries examples/keep.queries.csv --precompute --json";

pub const INFO: &str = "Example:\n  wayfare info examples/keep.txt --moves 4";

pub const DRAW: &str = "Example:\n  wayfare draw examples/park.level.json -o park.svg";

pub const BAKE: &str = "\
Example:
  wayfare bake examples/courtyard.obj --radius 0.4 -o courtyard.wayfare
  wayfare path courtyard.wayfare --from 9,0,18 --to 3,3,16";

pub const EXPORT: &str = "Example:\n  wayfare export examples/courtyard.obj -o navmesh.obj";

pub const LINK: &str = "\
Examples:
  wayfare link examples/park.points.csv --level examples/park.level.json --max-distance 30 -o graph.json
  wayfare link --corners --level examples/keep.txt --radius 0.3 --max-distance 30 --prune 1.1 -o graph.json
  wayfare draw graph.json -o graph.png";

pub const SIMULATE: &str = r#"A scene:
  {"map": "level.json", "dt": 0.05, "seconds": 60,
   "agents": [{"position": [2, 2], "destination": [30, 8], "radius": 0.5, "speed": 3.5}],
   "events": [{"at": 2, "add_obstacle": {"name": "crate", "center": [10, 3], "radius": 1}},
              {"at": 6, "remove_obstacle": "crate"}]}

Examples:
  wayfare simulate examples/keep.scene.json --picture keep.gif
  wayfare simulate examples/plaza.scene.json --trace steps.jsonl --json"#;

pub const COMPLETIONS: &str = "\
To use them, add a line to your shell's start-up file:
  Bash        source <(wayfare completions bash)
  Zsh         source <(wayfare completions zsh)
  fish        wayfare completions fish | source
  PowerShell  wayfare completions powershell | Out-String | Invoke-Expression

Example:
  wayfare completions bash";
