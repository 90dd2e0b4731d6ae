//! What the kinds of map share in reading their options.

use anyhow::{Result, ensure};
use wayfare::{COSTS, Kind};
use wayfare_import::text::{list, names_match, quote};

use super::Names;
use crate::args::{MapArgs, SearchArgs, ShapeArgs};
use crate::console;

/// Each name given to `--cost` with its cost, then each given to `--forbid` with none.
pub fn named_prices(args: &MapArgs) -> Result<Vec<(&str, Option<f32>)>> {
    let (least, most) = COSTS.into_inner();
    for (name, cost) in &args.shape.cost {
        ensure!(
            COSTS.contains(cost),
            "--cost {name}={cost}: a cost must be from {least} to {most}"
        );
    }
    let costs = args.shape.cost.iter().map(|(name, cost)| (&**name, Some(*cost)));
    Ok(costs.chain(args.shape.forbid.iter().map(|name| (&**name, None))).collect())
}

/// [`named_prices`] by kind, with a warning for each name that is not `known`.
pub fn prices(args: &MapArgs, known: &Names) -> Result<Vec<(Kind, Option<f32>)>> {
    let mut prices = Vec::new();
    for (name, cost) in named_prices(args)? {
        let before = prices.len();
        let named = known.iter().filter(|(_, known)| names_match(known, name));
        prices.extend(named.map(|(&kind, _)| (kind, cost)));
        if prices.len() == before {
            warn_of_unknown(name, cost, known.values());
        }
    }
    Ok(prices)
}

pub fn warn_of_unknown<'a>(name: &str, cost: Option<f32>, known: impl Iterator<Item = &'a String>) {
    let option = if cost.is_some() { "--cost" } else { "--forbid" };
    let (name, known) = (quote(name), list(known));
    console::warn(format_args!("{option}: the map has no terrain {name}, only {known}"));
}

/// Points out the prices for the level that waypoints lie in. A price of 1 only opens a wall.
pub fn warn_of_level_costs(level: &ShapeArgs) {
    for (name, cost) in level.cost.iter().filter(|(_, cost)| *cost != 1.0) {
        console::warn(format_args!(
            "--cost {name}={cost} has no effect on what links cost: a level only says where one can \
             walk. Use --forbid to keep off a terrain, or give links a \"kind\" and price that"
        ));
    }
}

/// Points out the options that were given but that a `kind` of map has no use for.
pub fn warn_of_unused(args: &MapArgs, kind: &str, used: &[&str]) {
    let (tiles, level) = (&args.shape.tiles, &args.shape.bake);
    let given = [
        ("--level", args.level.file.is_some()),
        ("--moves", args.shape.moves.is_some()),
        ("--navmesh", args.shape.navmesh),
        ("--radius", args.shape.radius.is_some() && args.shape.crowd.is_empty()),
        ("--walls", !tiles.walls.is_empty()),
        ("--floor", !tiles.floor.is_empty()),
        ("--layer", !tiles.layer.is_empty()),
        ("--cost-property", tiles.cost_property.is_some()),
        ("--ldtk-level", tiles.ldtk_level.is_some()),
        ("--world", tiles.world),
        ("--height", level.height.is_some()),
        ("--step", level.step.is_some()),
        ("--slope", level.slope.is_some()),
        ("--scale", level.scale.is_some()),
        ("--up", level.up.is_some()),
        ("--drop", level.drop.is_some()),
        ("--jump", level.jump.is_some()),
        ("--least-island", level.least_island.is_some()),
        ("--cell-size", level.cell_size.is_some()),
        ("--tile-size", level.tile_size.is_some()),
    ];
    warn_of(&given, kind, used);
}

/// [`warn_of_unused`] for the options of a search.
pub fn warn_of_unused_search(search: &SearchArgs, kind: &str, used: &[&str]) {
    let given = [
        ("--smooth", search.smooth),
        ("--algorithm", search.algorithm.is_some()),
        ("--within", search.within.is_some()),
        ("--width", search.width.is_some()),
        ("--snap", search.snap.is_some()),
    ];
    warn_of(&given, kind, used);
}

/// Points out each option that was `given` and is not `used`.
pub fn warn_of(given: &[(&str, bool)], kind: &str, used: &[&str]) {
    for (option, _) in given.iter().filter(|(option, is_given)| *is_given && !used.contains(option))
    {
        console::warn(format_args!("{option} has no effect on {kind}"));
    }
}
