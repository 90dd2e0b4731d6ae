//! A grid's obstacles, which its terrain does not hold.

use anyhow::Result;
use wayfare::grid::{Grid, WALL};
use wayfare::{Footprint, Kind, Outline};
use wayfare_import::grids::{Terrain, TerrainMap};

/// The terrain's grid, with the obstacles of an old one.
pub fn rebuilt(terrain: &TerrainMap, old: &Grid) -> Result<Grid> {
    let mut grid = terrain.to_grid()?;
    copy_obstacles(old, &mut grid)?;
    Ok(grid)
}

/// The terrain, with each open cell that one of the grid's obstacles covers as a wall.
pub fn covered(terrain: &TerrainMap, grid: &Grid) -> Result<TerrainMap> {
    let mut map = terrain.clone();
    if map.terrains.len() <= usize::from(Kind::MAX) {
        map.terrains.push(Terrain { name: Terrain::OBSTACLE.into(), cost: None, assumed: false });
    }
    let wall = (map.terrains.len() - 1) as Kind;
    let cells = (0..map.height as i32).flat_map(|y| (0..map.width as i32).map(move |x| [x, y]));
    for (kind, cell) in map.cells.iter_mut().zip(cells) {
        if grid.kind(cell) == Some(WALL) && terrain.cost_at(cell).is_some() {
            *kind = wall;
        }
    }
    Ok(map)
}

/// A game may have placed the old grid in its world, but the command works in cells.
fn copy_obstacles(old: &Grid, new: &mut Grid) -> Result<()> {
    let (origin, spacing) = old.placement();
    let in_cells = |at: [f32; 2]| [0, 1].map(|axis| (at[axis] - origin[axis]) / spacing[axis]);
    for (_, footprint) in old.obstacles() {
        new.add_obstacle(match footprint.outline() {
            Outline::Polygon(corners) => Footprint::polygon(corners.iter().copied().map(in_cells)),
            &Outline::Circle { center, radius } => {
                Footprint::circle(in_cells(center), radius / spacing[0].abs().min(spacing[1].abs()))
            }
        })?;
    }
    Ok(())
}
