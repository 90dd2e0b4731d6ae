//! A grid as its file describes it: cells of named terrain.

use wayfare::Kind;
use wayfare::grid::{Cell, Grid, HexLayout, MAX_SIDE, Moves, WALL};

use super::Numbering;
use crate::text::{names_match, quote};
use crate::{Error, Result};

/// A kind of terrain, under the name that its file gives it.
#[derive(Clone, Debug, PartialEq)]
pub struct Terrain {
    /// The symbol, number, colour or word that stands for it.
    pub name: String,
    /// The cost per unit of length, or `None` for a wall.
    pub cost: Option<f32>,
    /// Whether the format leaves its meaning open, so that `cost` is only a default.
    pub assumed: bool,
}

impl Terrain {
    /// The name of the wall that fills the grid where a map is not a rectangle.
    pub const OUTSIDE: &str = "outside";
    /// The name of the wall that stands for the cells that obstacles cover.
    pub const OBSTACLE: &str = "obstacle";

    pub(crate) fn floor(name: impl Into<String>) -> Self {
        Self { name: name.into(), cost: Some(1.0), assumed: false }
    }

    pub(crate) fn wall(name: impl Into<String>) -> Self {
        Self { cost: None, ..Self::floor(name) }
    }

    pub(crate) fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }
}

/// Cells of named terrain, whose costs can be changed before they become a [`Grid`].
#[derive(Clone, Debug, Default, PartialEq)]
pub struct TerrainMap {
    /// Cells in a row.
    pub width: u32,
    /// Rows.
    pub height: u32,
    /// The neighbours that the file asks for; 8 if it does not say.
    pub moves: Moves,
    /// Row by row from the top, each an index into `terrains`.
    pub cells: Vec<Kind>,
    /// The terrain that occurs. A passable terrain's index is its kind in the grid.
    pub terrains: Vec<Terrain>,
    /// Thin walls, each between two neighbouring cells, the lower first. Sorted.
    pub fences: Vec<[Cell; 2]>,
    /// How the editor numbers the cells.
    pub numbering: Numbering,
    /// Whether the editor shows the cells as diamonds.
    pub isometric: bool,
    /// What the user asked for in vain.
    pub warnings: Vec<String>,
    /// What the reader decided or skipped, for the user to check.
    pub notes: Vec<String>,
}

impl TerrainMap {
    /// Prices the terrain of this name, or with `None` makes it a wall. A wall that is given a
    /// cost becomes passable. Returns whether the map has such terrain.
    pub fn set_cost(&mut self, name: &str, cost: Option<f32>) -> bool {
        let mut found = false;
        for terrain in self.terrains.iter_mut().filter(|terrain| names_match(&terrain.name, name)) {
            (terrain.cost, terrain.assumed, found) = (cost, false, true);
        }
        found
    }

    /// Where a cell is in `cells`, if it is on the map.
    pub fn index(&self, [x, y]: Cell) -> Option<usize> {
        let is_inside = (x as u32) < self.width && (y as u32) < self.height;
        is_inside.then(|| y as usize * self.width as usize + x as usize)
    }

    /// The reverse of [`index`](Self::index).
    pub(crate) fn cell(&self, index: usize) -> Cell {
        [(index as u32 % self.width) as i32, (index as u32 / self.width) as i32]
    }

    /// Where the grid's plane starts among the editor's cells, unless it is turned against them.
    pub fn origin(&self) -> Option<[f32; 2]> {
        let [centre, first] = [self.numbering.origin, [0, 0]].map(|cell| self.moves.center(cell));
        self.numbering.stagger.is_none().then_some([centre[0] - first[0], centre[1] - first[1]])
    }

    /// A cell's terrain, if it is on the map.
    pub fn terrain_at(&self, cell: Cell) -> Option<&Terrain> {
        self.terrains.get(usize::from(*self.cells.get(self.index(cell)?)?))
    }

    /// A cell's cost, unless it is a wall or off the map.
    pub fn cost_at(&self, cell: Cell) -> Option<f32> {
        self.terrain_at(cell)?.cost
    }

    /// Whether one step leads from an open cell to one of the cells [`around`] it.
    pub(crate) fn can_step(
        &self,
        [from, to]: [Cell; 2],
        is_open: impl Fn(Cell) -> bool,
        is_fenced: impl Fn([Cell; 2]) -> bool,
    ) -> bool {
        let is_free = |a: Cell, b: Cell| is_open(b) && !is_fenced([a.min(b), a.max(b)]);
        let by = |corner: Cell| is_free(from, corner) && is_free(corner, to);
        let corners = [[from[0], to[1]], [to[0], from[1]]];
        match self.moves {
            _ if to == from => false,
            Moves::Hex(_) => !self.is_long([from, to]) && is_free(from, to),
            _ if corners.contains(&to) => is_free(from, to),
            Moves::Four => false,
            Moves::Eight => corners.into_iter().all(by),
            Moves::EightCuttingCorners => corners.into_iter().any(by),
        }
    }

    /// The ends of a fence, among the centres that [`Moves::center`] gives.
    pub fn fence_line(&self, fence: [Cell; 2]) -> [[f32; 2]; 2] {
        let reach = if matches!(self.moves, Moves::Hex(_)) { 0.5 / 3.0_f32.sqrt() } else { 0.5 };
        let [[x0, y0], [x1, y1]] = fence.map(|cell| self.moves.center(cell));
        [-reach, reach]
            .map(|by| [(x0 + x1) / 2.0 + by * (y1 - y0), (y0 + y1) / 2.0 - by * (x1 - x0)])
    }

    /// Whether the centres of a cell and one around it are more than 1 apart.
    fn is_long(&self, step: [Cell; 2]) -> bool {
        let [[x0, y0], [x1, y1]] = step.map(|cell| self.moves.center(cell));
        (x1 - x0).abs() + (y1 - y0).abs() > 1.5
    }

    /// Gives the cells other neighbours. Hexes are shifted by the editor's rows or columns. Fails
    /// if that would open ways past fences.
    pub fn set_moves(&mut self, moves: Moves) -> Result<()> {
        if let Moves::Hex(layout) = moves
            && moves != self.moves
        {
            if !self.fences.is_empty() {
                return Err(Error::new(
                    "as other hexes, its cells would have ways through its thin walls",
                ));
            }
            let axis = usize::from(matches!(layout, HexLayout::OddRows | HexLayout::EvenRows));
            if self.numbering.origin[axis] % 2 != 0 {
                self.add_first_line(axis)?;
            }
        }
        self.moves = moves;
        let fences = std::mem::take(&mut self.fences).into_iter();
        self.fences = fences.filter(|&fence| !self.is_long(fence)).collect();
        Ok(())
    }

    /// Puts wall before the first column, for axis 0, or the first row.
    fn add_first_line(&mut self, axis: usize) -> Result<()> {
        let (wall, width) = (self.index_of(Terrain::wall(Terrain::OUTSIDE))?, self.width as usize);
        if axis == 0 {
            let rows = self.cells.chunks(width).flat_map(|row| [&wall].into_iter().chain(row));
            (self.cells, self.width) = (rows.copied().collect(), self.width + 1);
        } else {
            self.cells.splice(0..0, vec![wall; width]);
            self.height += 1;
        }
        self.numbering.origin[axis] = self.numbering.origin[axis].saturating_sub(1);
        Ok(())
    }

    /// Builds the grid.
    pub fn to_grid(&self) -> Result<Grid> {
        let mut grid = Grid::from_kinds(self.width, self.height, self.moves, &self.kinds())?;
        grid.set_fences(&self.fences)?;
        for (kind, terrain) in (0..WALL).zip(&self.terrains) {
            if let Some(cost) = terrain.cost {
                let (name, (least, most)) = (quote(&terrain.name), wayfare::COSTS.into_inner());
                let named = |_| {
                    Error::new(format!(
                        "terrain {name} costs {cost}; give it a cost from {least} to {most}, or forbid it"
                    ))
                };
                grid.set_cost(kind, cost).map_err(named)?;
            }
        }
        Ok(grid)
    }

    /// The cells' kinds in the grid, row by row.
    pub fn kinds(&self) -> Vec<Kind> {
        let mut kinds = [WALL; 256];
        let passable = (0..WALL).zip(&self.terrains).filter(|(_, terrain)| terrain.cost.is_some());
        passable.for_each(|(kind, _)| kinds[usize::from(kind)] = kind);
        self.cells.iter().map(|&cell| kinds[usize::from(cell)]).collect()
    }

    /// Keeps only the terrain that some cell has.
    pub fn drop_unused_terrain(&mut self) {
        let mut is_used = [false; 256];
        self.cells.iter().for_each(|&cell| is_used[usize::from(cell)] = true);
        let renumbered: [Kind; 256] =
            std::array::from_fn(|old| is_used[..old].iter().filter(|used| **used).count() as Kind);
        self.cells.iter_mut().for_each(|cell| *cell = renumbered[usize::from(*cell)]);
        let mut is_used = is_used.into_iter();
        self.terrains.retain(|_| is_used.next() == Some(true));
    }

    /// A map with no cells yet, if its size is within the limits.
    pub(crate) fn sized(width: usize, height: usize) -> Result<Self> {
        let sides = 1..=MAX_SIDE as usize;
        if !sides.contains(&width) || !sides.contains(&height) {
            return Err(Error::new(format!(
                "the grid is {width} by {height} cells; each side must be from 1 to {MAX_SIDE}"
            )));
        }
        Ok(Self { width: width as u32, height: height as u32, ..Self::default() })
    }

    /// The index of a terrain, which is added if it is new.
    pub(crate) fn index_of(&mut self, terrain: Terrain) -> Result<Kind> {
        if let Some(index) = self.terrains.iter().position(|known| *known == terrain) {
            return Ok(index as Kind);
        }
        if self.terrains.len() == usize::from(WALL) {
            let name = quote(&terrain.name);
            return Err(Error::new(format!("with {name}, there are over {WALL} kinds of terrain")));
        }
        self.terrains.push(terrain);
        Ok((self.terrains.len() - 1) as Kind)
    }

    /// Appends a cell for each symbol; `meaning` says what a new symbol stands for.
    pub(super) fn push_symbols(
        &mut self,
        symbols: &str,
        meaning: impl Fn(char) -> Terrain,
    ) -> Result<()> {
        let mut known = [None; 256];
        self.cells.reserve(symbols.len());
        for symbol in symbols.chars() {
            let kind = match known.get_mut(symbol as usize) {
                Some(Some(kind)) => *kind,
                Some(unknown) => *unknown.insert(self.index_of(meaning(symbol))?),
                None => self.index_of(meaning(symbol))?,
            };
            self.cells.push(kind);
        }
        Ok(())
    }
}

/// A cell and the eight round it, which include a hex's six neighbours.
pub(crate) fn around([x, y]: Cell) -> impl Iterator<Item = Cell> {
    (0..9).map(move |at| [x.saturating_add(at % 3 - 1), y.saturating_add(at / 3 - 1)])
}
