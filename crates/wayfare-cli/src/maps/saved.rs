//! `.wayfare` files. What only the command needs, such as the terrain's names, is in their note.

use anyhow::{Context, Result, bail};
use serde::{Deserialize, Serialize};
use wayfare::Kind;
use wayfare::grid::{Grid, WALL};
use wayfare::save;
use wayfare_import::grids::{Numbering, Terrain, TerrainMap};
use wayfare_import::{Disk, Files};

use super::grid::GridMap;
use super::navmesh::MeshMap;
use super::{Names, Opened, build, cells, options, waypoints};
use crate::args::MapArgs;

pub fn open(args: &MapArgs) -> Result<Opened> {
    let bytes = Disk.read(&args.file)?;
    let start = std::time::Instant::now();
    let loaded = save::from_bytes(&bytes).with_context(|| args.file.display().to_string())?;
    let load_time = start.elapsed();
    // A game may have saved the map, with a note of its own.
    let names: Names = serde_json::from_str(&loaded.note).unwrap_or_default();
    let opened = match loaded.map {
        save::Map::Grid(grid) => {
            options::warn_of_unused(args, "a saved grid", &["--radius", "--moves"]);
            let note: GridNote = serde_json::from_str(&loaded.note).unwrap_or_default();
            let terrain = cells::priced(note.terrain(&grid), args)?;
            build(args, || GridMap::new(terrain, Some(*grid), args))
        }
        save::Map::Graph2(graph) => waypoints::open_saved(*graph, &loaded.note, args),
        save::Map::Graph3(graph) => waypoints::open_saved(*graph, &loaded.note, args),
        save::Map::NavMesh2(mesh) => {
            build(args, || MeshMap::new(*mesh, names).sized(args)?.priced(args))
        }
        save::Map::NavMesh3(mesh) => {
            build(args, || MeshMap::new(*mesh, names).sized(args)?.priced(args))
        }
        _ => bail!("{}: the command cannot use this kind of map", args.file.display()),
    }?;
    Ok(Opened { build_time: load_time + opened.build_time, ..opened })
}

/// What a grid's file had that the grid has not.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct GridNote {
    names: Names,
    numbering: Numbering,
    isometric: bool,
}

impl GridNote {
    pub fn new(map: &TerrainMap) -> Self {
        Self { names: cells::names(map), numbering: map.numbering, isometric: map.isometric }
    }

    fn terrain(self, grid: &Grid) -> TerrainMap {
        let (width, height) = (grid.width(), grid.height());
        let Self { names, numbering, isometric } = self;
        let mut map = TerrainMap {
            width,
            height,
            moves: grid.moves(),
            numbering,
            isometric,
            ..TerrainMap::default()
        };
        let under_obstacles =
            |cell| grid.kind(cell).filter(|&kind| kind != WALL).or(grid.ground(cell));
        for y in 0..height as i32 {
            map.cells.extend((0..width as i32).map(|x| under_obstacles([x, y]).unwrap_or(WALL)));
        }
        map.fences = grid.fences().map(|[a, b]| [a.min(b), a.max(b)]).collect();
        map.fences.sort_unstable();
        let terrain = |kind: Kind| match kind {
            WALL => Terrain { name: "wall".into(), cost: None, assumed: false },
            _ => {
                let name = super::name(&names, kind);
                Terrain { name, cost: Some(grid.cost(kind)), assumed: false }
            }
        };
        map.terrains = (0..=WALL).map(terrain).collect();
        map.drop_unused_terrain();
        map
    }
}
