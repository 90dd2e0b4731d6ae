//! Decides which tiles and objects are walls.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashSet};

use super::TileMap;
use super::hints::Hint;
use super::marks::{Mark, Way, same};
use super::sheet::Count;
use crate::{Error, Result};

const MOST_LISTED: usize = 40;
const MOST_NOTED: usize = 8;
const MOST_TILES_LISTED: usize = 8;

/// What the tiles and objects of a map mean.
///
/// Each name is a selector: `layer:Collision`, `property:collides`, `property:kind=rock`,
/// `class:wall`, `name:gate`, `shapes`, `terrain:Water`, `value:2` or `tile:17`. The part before the
/// colon may be left out, and case does not matter.
#[derive(Clone, Debug, Default)]
pub struct Choices {
    /// What is wall, or `none`, in place of what the map's names make plain. If they do not, this or
    /// `floor` is needed.
    pub walls: Vec<String>,
    /// What is floor; all else is wall.
    pub floor: Vec<String>,
    /// Costs per unit of length. A wall that is given a cost becomes passable.
    pub costs: Vec<(String, f32)>,
    /// Walls on top of those that `walls` names or that are found.
    pub forbidden: Vec<String>,
}

/// What blocks the way, and how that was decided.
pub(super) struct Walls {
    /// For each piece, whether it is a wall.
    pub pieces: Vec<bool>,
    /// The indices of the cells in which a walkable tile lies on top of the walls.
    pub bridges: Vec<usize>,
    /// For each piece, whether it is floor, if the map or the caller names the floor.
    pub floor: Option<Vec<bool>>,
    pub notes: Vec<String>,
}

impl TileMap {
    /// If it `keeps_outlines`, a shape counts even where it changes no cell.
    pub(super) fn walls(&self, choices: &Choices, keeps_outlines: bool) -> Result<Walls> {
        let is_told = !choices.walls.is_empty() || !choices.floor.is_empty();
        if let Some(file) = self.missing.as_ref().filter(|_| !is_told) {
            let file = file.display();
            return Err(self.ask(&format!("its tileset {file} is missing, and may mark walls")));
        }
        let named_floor = self.select("--floor", choices.floor.iter())?;
        let is_plain = choices.walls.is_empty()
            && (choices.forbidden.is_empty() || !self.hinted_marks().is_empty());
        let (mut marks, floor) = if !is_plain {
            let walls = choices.walls.iter().filter(|name| !same(name, "none"));
            (self.select("--walls", walls)?, named_floor)
        } else if is_told {
            // Naming the floor is also the answer to a map whose walls are not plain.
            (self.plain_walls(keeps_outlines).unwrap_or_default(), named_floor)
        } else if let Some(floor) = self.plain_floor(keeps_outlines) {
            (Vec::new(), floor)
        } else {
            (self.plain_walls(keeps_outlines)?, Vec::new())
        };
        let mut pieces = self.unpriced(self.pieces_with(&marks, is_plain), &marks, choices);
        let forbidden = self.select("--forbid", choices.forbidden.iter())?;
        let more = self.pieces_with(&forbidden, false);
        pieces.iter_mut().zip(&more).for_each(|(is_wall, more)| *is_wall |= more);
        let bridges = if is_plain { self.bridges(&pieces, &more) } else { Vec::new() };
        marks.extend(forbidden);
        let mut notes = Vec::from_iter(self.account_for("the walls are", &marks));
        notes.extend(self.account_for("all is wall but", &floor));
        notes.extend(self.mixed_tiles(&marks, &pieces).into_iter().filter(|_| is_plain));
        notes.extend(self.mixed_layers(&marks));
        if !bridges.is_empty() {
            let count = Count { tiles: bridges.len(), objects: 0 };
            notes.push(format!("walkable tiles on top open the way over {count} of wall"));
        }
        let floor = (!floor.is_empty()).then(|| self.pieces_with(&floor, false));
        Ok(Walls { pieces, bridges, floor, notes })
    }

    /// The `walls` that have no price and, if they were only found, are not named as floor.
    fn unpriced(&self, mut walls: Vec<bool>, marks: &[&Mark], choices: &Choices) -> Vec<bool> {
        let marks = set(marks);
        // A price on a whole layer is for its floor, unless that layer is what makes the wall.
        let opens = |mark: &Mark| mark.way != Way::Layer || marks.contains(&mark);
        let floor = choices.floor.iter().filter(|_| choices.walls.is_empty());
        let names = choices.costs.iter().map(|(name, _)| name).chain(floor);
        let is_priced = |mark: &Mark| names.clone().any(|name| mark.matches(name));
        let priced = self.content.with_any(|mark| opens(mark) && is_priced(mark));
        walls.iter_mut().zip(priced).for_each(|(is_wall, is_priced)| *is_wall &= !is_priced);
        walls
    }

    /// The cells in which a tile whose property says that it is walkable lies over all the `walls`,
    /// and those are walls only by a property. A collision layer holds wherever it is in the stack.
    fn bridges(&self, walls: &[bool], forbidden: &[bool]) -> Vec<usize> {
        #[derive(Clone, Copy, PartialEq)]
        enum State {
            Open,
            Blocked,
            Bridged,
            Firm,
        }
        let (content, map) = (&self.content, &self.lattice.blank);
        let spans =
            content.with_any(|mark| mark.way == Way::Property && mark.hint == Hint::Walkable);
        if !spans.contains(&true) {
            return Vec::new();
        }
        let firm = content.with_any(|mark| mark.way != Way::Property && mark.hint <= Hint::Perhaps);
        let mut cells = vec![State::Open; map.width as usize * map.height as usize];
        content.for_each_tile(|cell, piece| {
            let Some(index) = map.index(map.numbering.to_grid(cell)) else { return };
            cells[index] = match cells[index] {
                State::Firm => State::Firm,
                _ if walls[piece] && (firm[piece] || forbidden[piece]) => State::Firm,
                _ if walls[piece] => State::Blocked,
                State::Blocked if spans[piece] => State::Bridged,
                state => state,
            };
        });
        (0..cells.len()).filter(|&index| cells[index] == State::Bridged).collect()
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
        let marks = set(marks);
        let is_firm = |mark: &Mark| !exempt || mark.way != Way::Layer;
        let firm = self.content.with_any(|mark| marks.contains(&mark) && is_firm(mark));
        let any = self.content.with_any(|mark| marks.contains(&mark));
        let open = self.content.with_any(|mark| matches!(mark.hint, Hint::Walkable | Hint::Open));
        (0..any.len()).map(|piece| firm[piece] || (any[piece] && !open[piece])).collect()
    }

    /// The marks that are about walls, if one way of marking covers all that the others do.
    fn plain_walls(&self, keeps_outlines: bool) -> Result<Vec<&Mark>> {
        let hinted = self.hinted_marks();
        let ways: BTreeSet<_> = hinted.iter().map(|mark| (mark.hint, mark.way)).collect();
        let pieces = self.pieces_with(&hinted, true);
        let all = self.cover(&pieces, &[]);
        let has_shapes = keeps_outlines && self.objects_among(&pieces).contains(&true);
        if !all.cells.contains(&true) && all.fences.is_empty() && !has_shapes {
            return Err(self.ask("nothing on this map is plainly marked as a wall"));
        } else if !all.cells.contains(&false)
            && self.bridges(&pieces, &vec![false; pieces.len()]).is_empty()
        {
            return Err(self.ask("what seems to mark the walls covers every cell"));
        }
        if ways.len() == 1 {
            return Ok(hinted);
        }
        for way in ways {
            let of_way = hinted.iter().copied().filter(|mark| (mark.hint, mark.way) == way);
            let marks: Vec<_> = of_way.collect();
            let cover = self.cover(&self.pieces_with(&marks, true), &[]);
            if cover.cells == all.cells && cover.fences == all.fences {
                return Ok(marks);
            }
        }
        Err(self.ask("this map marks walls in several ways, which differ"))
    }

    /// The marks that say walkable, if the map marks no walls and they leave some.
    fn plain_floor(&self, keeps_outlines: bool) -> Option<Vec<&Mark>> {
        let floor = self.marks_with(|hint| hint == Hint::Walkable);
        if floor.is_empty() || !self.hinted_marks().is_empty() {
            return None;
        }
        let pieces = self.pieces_with(&floor, false);
        let has_shapes = keeps_outlines && self.objects_among(&pieces).contains(&true);
        let cells = self.spread(&pieces);
        (has_shapes || cells.contains(&true) && cells.contains(&false)).then_some(floor)
    }

    fn hinted_marks(&self) -> Vec<&Mark> {
        let sure = self.marks_with(|hint| hint <= Hint::Wall);
        if sure.is_empty() { self.marks_with(|hint| hint == Hint::Perhaps) } else { sure }
    }

    fn marks_with(&self, is_wanted: impl Fn(Hint) -> bool) -> Vec<&Mark> {
        self.content.marks.iter().filter(|mark| is_wanted(mark.hint)).collect()
    }

    fn account_for(&self, opening: &str, marks: &[&Mark]) -> Option<String> {
        let marks = set(marks);
        let census = self.content.census().into_iter().filter(|(mark, _)| marks.contains(mark));
        let parts: Vec<_> = census.map(|(mark, count)| format!("{mark} ({count})")).collect();
        (!parts.is_empty()).then(|| format!("{opening} {}", listed(&parts, " and ")))
    }

    /// A collision layer may also hold water, ladders, or even a tile for "free".
    fn mixed_tiles(&self, marks: &[&Mark], walls: &[bool]) -> Option<String> {
        let marks = set(marks);
        let inside = self.content.with_any(|mark| mark.way == Way::Layer && marks.contains(&mark));
        let collides =
            marks.iter().any(|mark| mark.way == Way::Layer && mark.hint == Hint::Collides);
        let is_id = |mark: &Mark| mark.way == Way::Value || (collides && mark.way == Way::Tile);
        let [blocking, open] = [true, false].map(|blocks| {
            let chosen = inside.iter().zip(walls).map(|(&inside, &wall)| inside && wall == blocks);
            self.marks_on(chosen.collect(), is_id)
        });
        let but =
            if open.is_empty() { String::new() } else { format!(", but not {}", open.join(", ")) };
        let is_few =
            !blocking.is_empty() && (2..=MOST_NOTED).contains(&(blocking.len() + open.len()));
        is_few.then(|| {
            format!("that takes in {}{but}; --walls picks among them", blocking.join(", "))
        })
    }

    /// Some games apply their tiles' properties on one layer only.
    fn mixed_layers(&self, marks: &[&Mark]) -> Option<String> {
        let marks = set(marks);
        let is_on_tiles = |mark: &Mark| marks.contains(&mark) && mark.way == Way::Property;
        let layers =
            self.marks_on(self.content.with_any(is_on_tiles), |mark| mark.way == Way::Layer);
        let is_few = (2..=MOST_NOTED).contains(&layers.len());
        is_few.then(|| format!("they are on {}; --layer picks among them", layers.join(", ")))
    }

    /// The `wanted` marks of the `chosen` pieces.
    fn marks_on(&self, chosen: Vec<bool>, wanted: impl Fn(&Mark) -> bool) -> Vec<String> {
        let pieces = self.content.pieces.iter().zip(chosen);
        let marks = pieces.filter(|(_, is_chosen)| *is_chosen).flat_map(|(piece, _)| &piece.marks);
        let marks = BTreeSet::from_iter(marks).into_iter().map(|&mark| &self.content.marks[mark]);
        marks.filter(|mark| wanted(mark)).map(Mark::to_string).collect()
    }

    /// An error that lists what could be chosen, the likeliest first.
    fn ask(&self, problem: &str) -> Error {
        let mut census = self.content.census();
        let area = self.lattice.blank.width as usize * self.lattice.blank.height as usize;
        let is_prose = |mark: &Mark| mark.value.len() > 30 || mark.value.contains('\n');
        let is_one_off = |mark: &Mark, count: &Count| {
            mark.way == Way::Name && mark.hint == Hint::Nothing && count.objects == 1
        };
        census.retain(|(mark, count)| {
            count.tiles != area && !is_prose(mark) && !is_one_off(mark, count)
        });
        census.sort_by_key(|(mark, count)| {
            (mark.hint.min(Hint::Open), mark.way, Reverse(count.tiles + count.objects))
        });
        let first_tile = census.iter().position(|(mark, _)| mark.way == Way::Tile);
        let shown =
            first_tile.map_or(MOST_LISTED, |first| MOST_LISTED.min(first + MOST_TILES_LISTED));
        let option = |(mark, count): &(&Mark, Count)| {
            let option = if mark.suggests_floor() { "--floor" } else { "--walls" };
            format!("\n  {option} {:30}  {count}", mark.to_string())
        };
        let options: String = census.iter().take(shown).map(option).collect();
        let more = if census.len() > shown { "\n  …" } else { "" };
        Error::new(format!(
            "{problem}. Say what the walls are, or the floor, with one or more of:{options}{more}\n  \
             --walls none"
        ))
    }
}

/// Where each wall has a name of its own, there are as many marks as objects.
fn set<'a>(marks: &[&'a Mark]) -> HashSet<&'a Mark> {
    marks.iter().copied().collect()
}

/// The first few parts of a note.
fn listed(parts: &[String], between: &str) -> String {
    let more = if parts.len() > MOST_NOTED { " and more" } else { "" };
    parts[..parts.len().min(MOST_NOTED)].join(between) + more
}
