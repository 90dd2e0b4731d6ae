//! Decides which tiles and objects are walls.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::TileMap;
use super::marks::{Hint, Mark, Way};
use super::sheet::Count;
use crate::{Error, Result};

const MOST_LISTED: usize = 40;
const MOST_TILES_LISTED: usize = 8;

/// What the tiles and objects of a map mean.
///
/// Each name is a selector: `layer:Collision`, `property:collides`, `property:kind=rock`,
/// `class:wall`, `shapes`, `terrain:Water`, `value:2` or `tile:17`. The part before the colon may be
/// left out, and case does not matter.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// What is wall, or `none`. With neither this nor `floor`, the map's names must make it plain.
    pub walls: Vec<String>,
    /// What is floor; all else is wall.
    pub floor: Vec<String>,
    /// Costs per unit of length. A wall that is given a cost becomes passable.
    pub costs: Vec<(String, f32)>,
    /// Walls on top of those that `walls` names or that are found.
    pub forbidden: Vec<String>,
}

/// For each piece, whether it is a wall, and how that was decided.
pub(super) struct Walls {
    pub pieces: Vec<bool>,
    pub notes: Vec<String>,
}

impl TileMap {
    pub(super) fn walls(&self, choices: &Choices) -> Result<Walls> {
        let is_told = !choices.walls.is_empty() || !choices.floor.is_empty();
        let hinted = !self.hinted_marks().is_empty();
        let (mut marks, exempt) = if is_told || (!hinted && !choices.forbidden.is_empty()) {
            (self.select("--walls", choices.walls.iter().filter(|name| *name != "none"))?, false)
        } else {
            (self.plain_walls()?, true)
        };
        let mut pieces = self.pieces_with(&marks, exempt);
        for (piece, is_wall) in self.content.pieces.iter().zip(&mut pieces) {
            // A price on a whole layer is for its floor, unless that layer is what makes the wall.
            let opens = |mark: &Mark| mark.way != Way::Layer || marks.contains(&mark);
            let is_priced = |mark: &Mark| choices.costs.iter().any(|(name, _)| mark.matches(name));
            let mut own = piece.marks.iter().map(|&mark| &self.content.marks[mark]);
            *is_wall = *is_wall && !own.any(|mark| opens(mark) && is_priced(mark));
        }
        let forbidden = self.select("--forbid", choices.forbidden.iter())?;
        let more = self.pieces_with(&forbidden, false);
        pieces.iter_mut().zip(more).for_each(|(is_wall, more)| *is_wall |= more);
        marks.extend(forbidden);
        let mut notes = Vec::from_iter((!marks.is_empty()).then(|| self.account_for(&marks)));
        notes.extend(self.mixed_tiles(&marks).filter(|_| exempt));
        notes.extend(self.mixed_layers(&marks));
        Ok(Walls { pieces, notes })
    }

    /// For each piece, whether it is floor, if the floor is named.
    pub(super) fn floor(&self, choices: &Choices) -> Result<Option<Vec<bool>>> {
        let marks = self.select("--floor", choices.floor.iter())?;
        Ok((!marks.is_empty()).then(|| self.pieces_with(&marks, false)))
    }

    /// The marks that the selectors mean. Each must mean at least one.
    fn select<'a>(
        &self,
        option: &str,
        selectors: impl Iterator<Item = &'a String>,
    ) -> Result<Vec<&Mark>> {
        let mut marks = Vec::new();
        for selector in selectors {
            let before = marks.len();
            marks.extend(self.content.marks.iter().filter(|mark| mark.matches(selector)));
            if marks.len() == before {
                return Err(self.ask(&format!("{option} {selector:?} matches nothing on this map")));
            }
        }
        Ok(marks)
    }

    /// With `exempt`, a piece that says it does not collide is no wall for its layer's name alone.
    fn pieces_with(&self, marks: &[&Mark], exempt: bool) -> Vec<bool> {
        let is_firm = |mark: &Mark| !exempt || mark.way != Way::Layer;
        let firm = self.content.with_any(|mark| marks.contains(&mark) && is_firm(mark));
        let any = self.content.with_any(|mark| marks.contains(&mark));
        let open = self.content.with_any(|mark| mark.hint() == Hint::Open);
        (0..any.len()).map(|piece| firm[piece] || (any[piece] && !open[piece])).collect()
    }

    /// The marks that are about walls, if one way of marking covers all that the others do.
    fn plain_walls(&self) -> Result<Vec<&Mark>> {
        let hinted = self.hinted_marks();
        let ways: BTreeSet<_> = hinted.iter().map(|mark| (mark.hint(), mark.way)).collect();
        let all = self.cover(&self.pieces_with(&hinted, true));
        if !all.cells.contains(&true) && all.fences.is_empty() {
            return Err(self.ask("nothing on this map is plainly marked as a wall"));
        } else if !all.cells.contains(&false) {
            return Err(self.ask("what seems to mark the walls covers every cell"));
        }
        if ways.len() == 1 {
            return Ok(hinted);
        }
        for way in ways {
            let of_way = hinted.iter().copied().filter(|mark| (mark.hint(), mark.way) == way);
            let marks: Vec<_> = of_way.collect();
            let cover = self.cover(&self.pieces_with(&marks, true));
            if cover.cells == all.cells && cover.fences == all.fences {
                return Ok(marks);
            }
        }
        Err(self.ask("this map marks walls in several ways, which differ"))
    }

    fn hinted_marks(&self) -> Vec<&Mark> {
        let is_mixed = |mark: &Mark| mark.way == Way::Layer && mark.value == Mark::MIXED;
        self.content
            .marks
            .iter()
            .filter(|mark| mark.hint() <= Hint::Wall && !is_mixed(mark))
            .collect()
    }

    fn account_for(&self, marks: &[&Mark]) -> String {
        let census = self.content.census().into_iter().filter(|(mark, _)| marks.contains(mark));
        let parts: Vec<_> = census.map(|(mark, count)| format!("{mark} ({count})")).collect();
        format!("the walls are {}", parts.join(" and "))
    }

    /// Some games paint a second tile in their collision layer for water, or even for "free".
    fn mixed_tiles(&self, marks: &[&Mark]) -> Option<String> {
        let is_collision_layer =
            |mark: &Mark| mark.way == Way::Layer && mark.hint() == Hint::Collides;
        let is_id = |mark: &Mark| matches!(mark.way, Way::Tile | Way::Value);
        let ids =
            self.marks_beside(|mark| marks.contains(&mark) && is_collision_layer(mark), is_id);
        let is_few = (2..=8).contains(&ids.len());
        is_few.then(|| format!("that takes in {}; --walls picks among them", ids.join(", ")))
    }

    /// Some games apply their tiles' properties on one layer only.
    fn mixed_layers(&self, marks: &[&Mark]) -> Option<String> {
        let is_on_tiles = |mark: &Mark| marks.contains(&mark) && mark.way == Way::Property;
        let layers = self.marks_beside(is_on_tiles, |mark| mark.way == Way::Layer);
        let is_few = (2..=8).contains(&layers.len());
        is_few.then(|| format!("they are on {}; --layer picks among them", layers.join(", ")))
    }

    /// The `wanted` marks of the pieces that have a `known` mark.
    fn marks_beside(
        &self,
        known: impl Fn(&Mark) -> bool,
        wanted: impl Fn(&Mark) -> bool,
    ) -> Vec<String> {
        let pieces = self.content.pieces.iter().zip(self.content.with_any(known));
        let marks = pieces.filter(|(_, is_known)| *is_known).flat_map(|(piece, _)| &piece.marks);
        let marks = BTreeSet::from_iter(marks).into_iter().map(|&mark| &self.content.marks[mark]);
        marks.filter(|mark| wanted(mark)).map(Mark::to_string).collect()
    }

    /// An error that lists what could be chosen, the likeliest first.
    fn ask(&self, problem: &str) -> Error {
        let mut census = self.content.census();
        let area = self.lattice.blank.width as usize * self.lattice.blank.height as usize;
        let is_prose = |mark: &Mark| mark.value.len() > 30 || mark.value.contains('\n');
        census.retain(|(mark, count)| count.tiles != area && !is_prose(mark));
        census.sort_by_key(|(mark, count)| {
            (mark.hint().min(Hint::Open), mark.way, Reverse(count.tiles + count.objects))
        });
        let first_tile = census.iter().position(|(mark, _)| mark.way == Way::Tile);
        let shown =
            first_tile.map_or(MOST_LISTED, |first| MOST_LISTED.min(first + MOST_TILES_LISTED));
        let option = |(mark, count): &(&Mark, Count)| {
            format!("\n  --walls {:30}  {count}", mark.to_string())
        };
        let options: String = census.iter().take(shown).map(option).collect();
        let more = if census.len() > shown { "\n  …" } else { "" };
        Error::new(format!(
            "{problem}. Say what the walls are, with one or more of:{options}{more}\n  \
             --walls none\nor name the floor with --floor"
        ))
    }
}
