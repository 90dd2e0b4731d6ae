//! Reads the files that are made of cells, and applies the options for their terrain.

use anyhow::{Context, Result};
use clap::ValueEnum;
use wayfare::Kind;
use wayfare::grid::{HexLayout, Moves, WALL};
use wayfare::navmesh::NavMesh;
use wayfare_import::grids::{self, Terrain, TerrainMap};
use wayfare_import::text;
use wayfare_import::tiles::{Choices, Levels, ReadOptions, TileMap};

use super::grid::GridMap;
use super::navmesh::MeshMap;
use super::{Names, Opened, build, options};
use crate::args::{MapArgs, MovesName, TileArgs};
use crate::console;

/// An agent's radius in tiles: a half would close every corridor that is one tile wide.
const USUAL_RADIUS: f32 = 0.25;

pub fn open_text(args: &MapArgs) -> Result<Opened> {
    let named: Vec<_> = options::named_prices(args)?.into_iter().map(|(name, _)| name).collect();
    open_grid(text::parse_file(&args.file, |text| grids::parse_text_with(text, &named))?, args)
}

pub fn open_grid(map: TerrainMap, args: &MapArgs) -> Result<Opened> {
    options::warn_of_unused(args, "a grid", &["--moves", "--navmesh", "--radius"]);
    let map = priced(map, args)?;
    if args.shape.navmesh {
        build(args, || to_navmesh(map, &args.shape.radii(USUAL_RADIUS)))
    } else {
        build(args, || GridMap::new(map, None, args))
    }
}

/// `own` are the options that only this editor's maps have a use for.
pub fn open_tiles(tiles: &TileMap, kind: &str, own: &[&str], args: &MapArgs) -> Result<Opened> {
    let shared = ["--walls", "--floor", "--layer", "--moves", "--navmesh", "--radius"];
    options::warn_of_unused(args, kind, &[own, &shared].concat());
    let (choices, file) = (choices(args)?, || args.file.display().to_string());
    if !args.shape.navmesh {
        let map = tiles.to_terrain(&choices).with_context(file)?;
        let layout = |moves| if let Moves::Hex(layout) = moves { Some(layout) } else { None };
        if args.shape.moves.is_some_and(|name| layout(moves(name)) != layout(map.moves)) {
            console::warn("--moves gives the cells other neighbours than they have in the editor");
        }
        let map = finish(map, args)?;
        return build(args, || GridMap::new(map, None, args));
    }
    options::warn_of(&[("--moves", args.shape.moves.is_some())], "a tile map's navmesh", &[]);
    let outlines = tiles.to_level(&choices).with_context(file)?;
    explain(&outlines.ground, args);
    let radii = args.shape.radii(USUAL_RADIUS * outlines.tile_size);
    let mut names = names(&outlines.ground);
    names.insert(0, "floor".into());
    build(args, || Ok(MeshMap::new(NavMesh::from_level(&outlines.level, &radii)?, names)))
}

/// Applies the options to a grid whose file names its terrain.
pub fn priced(mut map: TerrainMap, args: &MapArgs) -> Result<TerrainMap> {
    for (name, cost) in options::named_prices(args)? {
        if !map.set_cost(name, cost) {
            options::warn_of_unknown(name, cost, map.terrains.iter().map(|terrain| &terrain.name));
        }
    }
    finish(map, args)
}

/// The names of the passable terrain.
pub fn names(map: &TerrainMap) -> Names {
    let passable = (0..WALL).zip(&map.terrains).filter(|(_, terrain)| terrain.cost.is_some());
    passable.map(|(kind, terrain)| (kind, terrain.name.clone())).collect()
}

/// All terrain that costs 1 becomes plain ground, so that no border cuts up its polygons.
fn to_navmesh(mut map: TerrainMap, radii: &[f32]) -> Result<MeshMap<2>> {
    let is_plain = |terrain: &Terrain| terrain.cost == Some(1.0);
    if let Some(plain) = map.terrains.iter().position(is_plain) {
        // Plain ground is kind 0, so it changes places with the terrain that had that number.
        for cell in &mut map.cells {
            match *cell {
                kind if is_plain(&map.terrains[usize::from(kind)]) => *cell = 0,
                0 => *cell = plain as Kind,
                _ => {}
            }
        }
        map.terrains.swap(0, plain);
        map.terrains[0].name = "floor".into();
    }
    Ok(MeshMap::new(NavMesh::from_grid(&map.to_grid()?, radii)?, names(&map)))
}

pub fn read_options(args: &TileArgs) -> ReadOptions {
    let levels = match args.ldtk_level.clone() {
        level if args.world => Levels::World(level),
        level => level.map_or(Levels::First, Levels::Named),
    };
    ReadOptions { layers: args.layer.clone(), levels, cost_property: args.cost_property.clone() }
}

fn choices(args: &MapArgs) -> Result<Choices> {
    options::named_prices(args)?;
    Ok(Choices {
        walls: args.shape.tiles.walls.clone(),
        floor: args.shape.tiles.floor.clone(),
        costs: args.shape.cost.clone(),
        forbidden: args.shape.forbid.clone(),
    })
}

fn finish(mut map: TerrainMap, args: &MapArgs) -> Result<TerrainMap> {
    if let Some(name) = args.shape.moves {
        map.set_moves(moves(name)).with_context(|| format!("{}: --moves", args.file.display()))?;
    }
    explain(&map, args);
    Ok(map)
}

fn moves(name: MovesName) -> Moves {
    match name {
        MovesName::Four => Moves::Four,
        MovesName::Eight => Moves::Eight,
        MovesName::EightCutCorners => Moves::EightCuttingCorners,
        MovesName::Hex => Moves::Hex(HexLayout::OddRows),
        MovesName::HexEvenRows => Moves::Hex(HexLayout::EvenRows),
        MovesName::HexOddColumns => Moves::Hex(HexLayout::OddColumns),
        MovesName::HexEvenColumns => Moves::Hex(HexLayout::EvenColumns),
    }
}

/// What `--moves` calls them.
pub fn moves_name(wanted: Moves) -> String {
    let name = MovesName::value_variants().iter().find(|&&name| moves(name) == wanted);
    let value = name.and_then(ValueEnum::to_possible_value).expect("all moves have a name");
    value.get_name().to_owned()
}

/// Says what was assumed, so that a wall is never taken for floor in silence.
fn explain(map: &TerrainMap, args: &MapArgs) {
    let file = args.file.display();
    map.warnings.iter().for_each(console::warn);
    map.notes.iter().for_each(|note| console::note(format_args!("{file}: {note}")));
    let assumed = map.terrains.iter().filter(|terrain| terrain.assumed);
    let (floors, walls): (Vec<_>, Vec<_>) = assumed.partition(|terrain| terrain.cost.is_some());
    if !floors.is_empty() {
        let floors = text::list(floors.iter().map(|terrain| &terrain.name));
        console::note(format_args!("{file}: {floors} taken as floor; see --cost and --forbid"));
    }
    if !walls.is_empty() {
        let walls = text::list(walls.iter().map(|terrain| &terrain.name));
        console::note(format_args!("{file}: {walls} taken as wall; --cost makes it passable"));
    }
    if map.terrains.iter().all(|terrain| terrain.cost.is_none()) {
        console::warn(format_args!("{file}: every cell is a wall"));
    }
}
