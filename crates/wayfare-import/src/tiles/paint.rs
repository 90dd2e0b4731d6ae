//! Turns a tile map into cells of terrain.

use std::path::PathBuf;

use wayfare::Kind;

use super::hints::Hint;
use super::marks::{Mark, Way};
use super::sheet::Form;
use super::{Choices, TileMap};
use crate::grids::{Terrain, TerrainMap};
use crate::text::{number, quote};
use crate::{Error, Result};

impl TileMap {
    /// The map as a cell for each tile. Its `notes` say what was taken for walls.
    ///
    /// Fails, with a list of candidates, if neither `choices` nor the map says what the walls are.
    pub fn to_terrain(&self, choices: &Choices) -> Result<TerrainMap> {
        let walls = self.walls(choices, false)?;
        let mut map = self.ground(choices, &walls.pieces)?;
        map.notes.splice(0..0, walls.notes);
        let mut cover = self.cover(&walls.pieces, &walls.bridges);
        let floor = walls.floor.map(|floor| self.spread(&floor));
        for (index, is_wall) in cover.cells.iter_mut().enumerate() {
            let is_inside = map.terrains[usize::from(map.cells[index])].cost.is_some();
            *is_wall = is_inside && (*is_wall || floor.as_ref().is_some_and(|floor| !floor[index]));
        }
        paint(&mut map, &cover.cells, Terrain::wall("wall"))?;
        let is_open = |cell: &_| map.cost_at(*cell).is_some();
        map.fences = cover.fences.into_iter().filter(|fence| fence.iter().all(is_open)).collect();
        map.drop_unused_terrain();
        Ok(map)
    }

    /// All but the walls: what lies outside the map, and what costs what.
    pub(super) fn ground(&self, choices: &Choices, walls: &[bool]) -> Result<TerrainMap> {
        let mut map = TerrainMap { notes: self.notes.clone(), ..self.lattice.blank.clone() };
        let lacking = |file: &PathBuf| {
            format!(
                "the tileset {} is missing, so its tiles have no properties or shapes",
                file.display()
            )
        };
        map.warnings.extend(self.missing.as_ref().map(lacking));
        if let Some(name) = self.cost_property.as_deref()
            && !self.content.marks.iter().any(|mark| mark.is_cost(Some(name)))
        {
            map.warnings
                .push(format!("--cost-property {} matches nothing on this map", quote(name)));
        }
        let floor = map.index_of(Terrain::floor("floor"))?;
        map.cells = vec![floor; map.width as usize * map.height as usize];
        self.paint_tiles(&mut map, walls)?;
        for (selector, cost) in &choices.costs {
            let chosen = self.content.with_any(|mark| mark.matches(selector));
            let terrain = Terrain { cost: Some(*cost), ..Terrain::floor(selector) };
            if chosen.contains(&true) {
                let cells = self.spread(&chosen);
                let is_in_vain = !cells.contains(&true);
                map.warnings.extend(
                    is_in_vain.then(|| {
                        format!("--cost {} covers the centre of no cell", quote(selector))
                    }),
                );
                paint(&mut map, &cells, terrain)?;
            } else if !map.set_cost(selector, Some(*cost)) {
                map.warnings
                    .push(format!("--cost {} matches nothing on this map", quote(selector)));
            }
        }
        let mut outside = vec![true; map.cells.len()];
        for cell in self.extent.iter().flat_map(|window| window.cells()) {
            outside[map.index(map.numbering.to_grid(cell)).expect("the grid holds the extent")] =
                false;
        }
        paint(&mut map, &outside, Terrain::wall(Terrain::OUTSIDE))?;
        Ok(map)
    }

    /// The terrain that the tiles name for themselves. The top one wins, but a mere name does not
    /// hide a cost.
    fn paint_tiles(&self, map: &mut TerrainMap, walls: &[bool]) -> Result<()> {
        let mut kinds: Vec<Option<(Kind, bool)>> = Vec::new();
        for (piece, &is_wall) in self.content.pieces.iter().zip(walls) {
            let is_ground = !is_wall && !matches!(piece.form, Form::Object(_));
            let marks = piece.marks.iter().map(|&mark| &self.content.marks[mark]);
            let terrain = self.own_terrain(marks.filter(|_| is_ground))?;
            kinds.push(match terrain {
                Some((terrain, is_priced)) => Some((map.index_of(terrain)?, is_priced)),
                None => None,
            });
        }
        let mut priced = vec![false; map.cells.len()];
        self.content.for_each_tile(|cell, piece| {
            let Some((kind, is_priced)) = kinds[piece] else { return };
            let index = map.index(map.numbering.to_grid(cell));
            if let Some(index) = index.filter(|&index| is_priced || !priced[index]) {
                (map.cells[index], priced[index]) = (kind, is_priced);
            }
        });
        Ok(())
    }

    /// A tile's terrain, and whether the map gives its cost.
    fn own_terrain<'a>(
        &self,
        mut marks: impl DoubleEndedIterator<Item = &'a Mark> + Clone,
    ) -> Result<Option<(Terrain, bool)>> {
        if let Some(mark) = marks.clone().rfind(|mark| mark.is_cost(self.cost_property.as_deref()))
        {
            let cost = number(mark.value.trim());
            let cost =
                cost.ok_or_else(|| Error::new(format!("the cost in {mark} is no number")))?;
            return Ok(Some((
                Terrain { cost: Some(cost as f32), ..Terrain::floor(mark.label()) },
                true,
            )));
        }
        let in_collision_layer = marks.clone().any(|mark| mark.hint == Hint::Collides);
        let named = marks.find(|mark| matches!(mark.way, Way::Terrain | Way::Value));
        let terrain =
            |mark: &Mark| Terrain { assumed: in_collision_layer, ..Terrain::floor(&mark.name) };
        Ok(named.map(|mark| (terrain(mark), false)))
    }
}

fn paint(map: &mut TerrainMap, chosen: &[bool], terrain: Terrain) -> Result<()> {
    let kind = map.index_of(terrain)?;
    map.cells
        .iter_mut()
        .zip(chosen)
        .filter(|(_, chosen)| **chosen)
        .for_each(|(cell, _)| *cell = kind);
    Ok(())
}
