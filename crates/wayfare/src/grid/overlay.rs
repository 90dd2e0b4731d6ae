//! Obstacles and cost areas, which lie over a grid's own cells and can be lifted off again.

use super::{
    Cell, Grid, WALL,
    raster::{Coverage, covered},
};
use crate::{AreaId, Change, Error, Footprint, Kind, ObstacleId, Result, ids::stale};
use serde::{Deserialize, Serialize};
use slotmap::SlotMap;
use std::{collections::BTreeMap, sync::Arc};

#[derive(Clone, Debug, Default)]
pub(super) struct Overlay {
    pub shapes: Shapes,
    /// By row and then column. Clones share the rows that they do not change.
    covers: Vec<Arc<BTreeMap<i32, Cover>>>,
}

/// The order and types of these fields are part of the save format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shapes {
    obstacles: SlotMap<ObstacleId, Footprint<2>>,
    areas: SlotMap<AreaId, Area>,
    areas_added: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Area {
    footprint: Footprint<2>,
    kind: Kind,
    enabled: bool,
    /// Where areas overlap, the highest rank counts.
    rank: u64,
}

/// What lies on one cell.
#[derive(Clone, Debug)]
struct Cover {
    ground: Kind,
    obstacles: u32,
    /// The rank and kind of each.
    areas: Vec<(u64, Kind)>,
}

impl Cover {
    fn kind(&self) -> Kind {
        let is_blocked = self.obstacles > 0 || self.ground == WALL;
        if is_blocked { WALL } else { self.areas.iter().max().map_or(self.ground, |area| area.1) }
    }
}

/// One shape, as the cells know it.
#[derive(Clone, Copy)]
enum Layer {
    Obstacle,
    Area(u64, Kind),
}

/// The cells that a shape covers.
type Patch = (Layer, Vec<Cell>);

impl Overlay {
    /// Changes the ground of a cell, and gives the kind that then shows.
    #[inline]
    pub fn set_ground(&mut self, cell: Cell, ground: Kind) -> Kind {
        if self.cover(cell).is_none() {
            return ground;
        }
        self.alter(cell, ground, |cover| cover.ground = ground)
    }

    #[inline]
    fn cover(&self, [x, y]: Cell) -> Option<&Cover> {
        self.covers.get(y as usize)?.get(&x)
    }

    /// Alters what lies on a cell, which has this ground if it is bare. Gives the kind that then shows.
    fn alter(&mut self, [x, y]: Cell, ground: Kind, alter: impl Fn(&mut Cover)) -> Kind {
        if self.covers.len() <= y as usize {
            self.covers.resize(y as usize + 1, Arc::default());
        }
        let row = Arc::make_mut(&mut self.covers[y as usize]);
        let cover = row.entry(x).or_insert(Cover { ground, obstacles: 0, areas: Vec::new() });
        alter(cover);
        let kind = cover.kind();
        if cover.obstacles == 0 && cover.areas.is_empty() {
            row.remove(&x);
        }
        kind
    }

    pub fn memory_bytes(&self) -> usize {
        let Shapes { obstacles, areas, .. } = &self.shapes;
        self.covers.iter().map(|row| row.len()).sum::<usize>() * size_of::<(i32, Cover)>()
            + (obstacles.capacity() + areas.capacity()) * size_of::<Area>()
    }
}

impl Grid {
    /// The kind that a cell has under its obstacles and areas, or `None` off the grid.
    pub fn ground(&self, cell: Cell) -> Option<Kind> {
        self.overlay.cover(cell).map(|cover| cover.ground).or(self.kind(cell))
    }

    /// Walls up every cell that a shape overlaps, until it is removed. It is in world coordinates.
    pub fn add_obstacle(&mut self, footprint: Footprint<2>) -> Result<ObstacleId> {
        let footprint = footprint.checked()?;
        self.swap(None, Some(self.obstacle_patch(&footprint)));
        Ok(self.overlay.shapes.obstacles.insert(footprint))
    }

    /// Gives an obstacle another place or shape.
    pub fn move_obstacle(&mut self, id: ObstacleId, footprint: Footprint<2>) -> Result<()> {
        let (old, new) = (self.obstacle_patch(self.obstacle(id)?), footprint.checked()?);
        self.swap(Some(old), Some(self.obstacle_patch(&new)));
        self.overlay.shapes.obstacles[id] = new;
        Ok(())
    }

    /// Removes an obstacle. Its cells show what lies under it again.
    pub fn remove_obstacle(&mut self, id: ObstacleId) -> Result<()> {
        self.swap(Some(self.obstacle_patch(self.obstacle(id)?)), None);
        self.overlay.shapes.obstacles.remove(id);
        Ok(())
    }

    /// Every obstacle.
    pub fn obstacles(&self) -> impl ExactSizeIterator<Item = (ObstacleId, &Footprint<2>)> {
        self.overlay.shapes.obstacles.iter()
    }

    /// Gives a kind of terrain to the open cells whose centres a shape covers. Where areas
    /// overlap, the one added later counts.
    pub fn add_area(&mut self, footprint: Footprint<2>, kind: Kind) -> Result<AreaId> {
        let rank = self.overlay.shapes.areas_added;
        let area = Area { footprint, kind, enabled: true, rank }.checked()?;
        self.swap(None, self.area_patch(&area));
        self.overlay.shapes.areas_added = rank.saturating_add(1);
        Ok(self.overlay.shapes.areas.insert(area))
    }

    /// Gives an area another shape or kind.
    pub fn set_area(&mut self, id: AreaId, footprint: Footprint<2>, kind: Kind) -> Result<()> {
        self.replace_area(id, Area { footprint, kind, ..*self.stored_area(id)? }.checked()?)
    }

    /// Switches an area on or off.
    pub fn enable_area(&mut self, id: AreaId, enabled: bool) -> Result<()> {
        self.replace_area(id, Area { enabled, ..self.stored_area(id)?.clone() })
    }

    /// Removes an area.
    pub fn remove_area(&mut self, id: AreaId) -> Result<()> {
        self.swap(self.area_patch(self.stored_area(id)?), None);
        self.overlay.shapes.areas.remove(id);
        Ok(())
    }

    /// Every area, with its kind and whether it is enabled.
    pub fn areas(&self) -> impl ExactSizeIterator<Item = (AreaId, &Footprint<2>, Kind, bool)> {
        let areas = self.overlay.shapes.areas.iter();
        areas.map(|(id, area)| (id, &area.footprint, area.kind, area.enabled))
    }

    /// Puts saved shapes on a grid that has none.
    pub(super) fn restore_shapes(&mut self, shapes: Shapes) -> Result<()> {
        shapes.obstacles.values().try_for_each(|shape| shape.clone().checked().map(drop))?;
        shapes.areas.values().try_for_each(|area| area.clone().checked().map(drop))?;
        self.overlay.shapes = shapes;
        self.lay_shapes();
        Ok(())
    }

    /// Finds the cells of every shape anew, as when the grid has been moved under them.
    pub(super) fn lay_shapes(&mut self) {
        let rows = self.overlay.covers.iter().zip(0..);
        let cells: Vec<Cell> = rows.flat_map(|(row, y)| row.keys().map(move |&x| [x, y])).collect();
        self.recover(&cells, |cover| (cover.obstacles, cover.areas) = (0, Vec::new()));
        let shapes = std::mem::take(&mut self.overlay.shapes);
        for footprint in shapes.obstacles.values() {
            self.swap(None, Some(self.obstacle_patch(footprint)));
        }
        shapes.areas.values().for_each(|area| self.swap(None, self.area_patch(area)));
        self.overlay.shapes = shapes;
    }

    /// An obstacle, unless it has been removed.
    pub fn obstacle(&self, id: ObstacleId) -> Result<&Footprint<2>> {
        self.overlay.shapes.obstacles.get(id).ok_or_else(|| stale("obstacle"))
    }

    /// An area's shape and kind, and whether it is enabled, unless it has been removed.
    pub fn area(&self, id: AreaId) -> Result<(&Footprint<2>, Kind, bool)> {
        self.stored_area(id).map(|area| (&area.footprint, area.kind, area.enabled))
    }

    fn stored_area(&self, id: AreaId) -> Result<&Area> {
        self.overlay.shapes.areas.get(id).ok_or_else(|| stale("area"))
    }

    fn replace_area(&mut self, id: AreaId, area: Area) -> Result<()> {
        self.swap(self.area_patch(self.stored_area(id)?), self.area_patch(&area));
        self.overlay.shapes.areas[id] = area;
        Ok(())
    }

    fn obstacle_patch(&self, footprint: &Footprint<2>) -> Patch {
        (Layer::Obstacle, covered(self, footprint, Coverage::Overlap))
    }

    fn area_patch(&self, area: &Area) -> Option<Patch> {
        let cells = || covered(self, &area.footprint, Coverage::Center);
        area.enabled.then(|| (Layer::Area(area.rank, area.kind), cells()))
    }

    /// Lays the new patch before it lifts the old, so that the cells of both never change.
    fn swap(&mut self, old: Option<Patch>, new: Option<Patch>) {
        if let Some((layer, cells)) = new {
            self.recover(&cells, |cover| match layer {
                Layer::Obstacle => cover.obstacles += 1,
                Layer::Area(rank, kind) => cover.areas.push((rank, kind)),
            });
        }
        if let Some((layer, cells)) = old {
            self.recover(&cells, |cover| match layer {
                Layer::Obstacle => cover.obstacles -= 1,
                Layer::Area(rank, kind) => {
                    let place = cover.areas.iter().position(|&area| area == (rank, kind));
                    place.map(|place| cover.areas.swap_remove(place));
                }
            });
        }
    }

    /// Alters what lies on some cells, and notes all that this changes as one edit.
    fn recover(&mut self, cells: &[Cell], alter: impl Fn(&mut Cover)) {
        let (mut whole, mut detail) = (None::<Change>, 0_u64);
        for &cell in cells {
            let Some(ground) = self.kind(cell) else { continue };
            let kind = self.overlay.alter(cell, ground, &alter);
            if let Some(change) = self.show(cell, kind) {
                whole = Some(whole.map_or(change, |whole| whole.join(change)));
                let [x, y] = cell.map(|value| value as u64);
                detail = detail.wrapping_mul(31).wrapping_add(x << 24 | y << 8 | u64::from(kind));
            }
        }
        if let Some(change) = whole {
            self.journal.record(change, detail, ());
        }
    }
}

impl Area {
    fn checked(self) -> Result<Self> {
        if self.kind == WALL {
            return Err(Error::invalid(format!("kind {WALL} is the wall; use an obstacle")));
        }
        Ok(Self { footprint: self.footprint.checked()?, ..self })
    }
}
