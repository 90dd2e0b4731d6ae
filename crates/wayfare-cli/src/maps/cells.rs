//! Reads the files that are made of cells, and applies the options for their terrain.

use anyhow::{Context, Result, ensure};
use wayfare::Filter;
use wayfare::grid::{HexLayout, Moves};
use wayfare_import::grids::{Terrain, TerrainMap};
use wayfare_import::text::quote;
use wayfare_import::tiles::{Choices, Levels, ReadOptions, TileMap};

use crate::args::{MapArgs, MovesName, TileArgs};
use crate::console;

/// Applies the options to a grid whose file names its terrain.
pub fn from_grid(mut map: TerrainMap, args: &MapArgs) -> Result<TerrainMap> {
    check_costs(args)?;
    let costs = args.cost.iter().map(|(name, cost)| ("--cost", name, Some(*cost)));
    for (option, name, cost) in costs.chain(args.forbid.iter().map(|name| ("--forbid", name, None)))
    {
        if !map.set_cost(name, cost) {
            let (name, known) = (quote(name), names(map.terrains.iter()));
            map.warnings.push(format!("{option}: the map has no terrain {name}, only {known}"));
        }
    }
    finish(map, args)
}

/// Decides what a tile map's cells are.
pub fn from_tiles(tiles: &TileMap, args: &MapArgs) -> Result<TerrainMap> {
    let map = tiles.to_terrain(&choices(args)?).with_context(|| args.file.display().to_string())?;
    finish(map, args)
}

pub fn read_options(args: &TileArgs) -> ReadOptions {
    let levels = match args.ldtk_level.clone() {
        level if args.world => Levels::World(level),
        level => level.map_or(Levels::First, Levels::Named),
    };
    ReadOptions { layers: args.layer.clone(), levels, cost_property: args.cost_property.clone() }
}

fn choices(args: &MapArgs) -> Result<Choices> {
    check_costs(args)?;
    Ok(Choices {
        walls: args.tiles.walls.clone(),
        floor: args.tiles.floor.clone(),
        costs: args.cost.clone(),
        forbidden: args.forbid.clone(),
    })
}

/// The library knows the range of a cost, but not the name that the user typed.
fn check_costs(args: &MapArgs) -> Result<()> {
    for (name, cost) in &args.cost {
        let in_range = Filter::new().with_cost(0, *cost).is_ok();
        ensure!(in_range, "--cost {name}={cost}: a cost must be from 0.001 to 1000000");
    }
    Ok(())
}

fn finish(mut map: TerrainMap, args: &MapArgs) -> Result<TerrainMap> {
    map.moves = args.moves.map_or(map.moves, moves);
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

/// Says what was assumed, so that a wall is never taken for floor in silence.
fn explain(map: &TerrainMap, args: &MapArgs) {
    let file = args.file.display();
    map.warnings.iter().for_each(console::warn);
    map.notes.iter().for_each(|note| console::note(format_args!("{file}: {note}")));
    let assumed = map.terrains.iter().filter(|terrain| terrain.assumed);
    let (floors, walls): (Vec<_>, Vec<_>) = assumed.partition(|terrain| terrain.cost.is_some());
    if !floors.is_empty() {
        let floors = names(floors.into_iter());
        console::note(format_args!("{file}: {floors} taken as floor; see --cost and --forbid"));
    }
    if !walls.is_empty() {
        let walls = names(walls.into_iter());
        console::note(format_args!("{file}: {walls} taken as wall; --cost makes it passable"));
    }
    if map.terrains.iter().all(|terrain| terrain.cost.is_none()) {
        console::warn(format_args!("{file}: every cell is a wall"));
    }
}

fn names<'a>(terrains: impl ExactSizeIterator<Item = &'a Terrain>) -> String {
    const MOST: usize = 12;
    let more = if terrains.len() > MOST { ", …" } else { "" };
    terrains.take(MOST).map(|terrain| quote(&terrain.name)).collect::<Vec<_>>().join(", ") + more
}
