//! A grid as its file describes it: cells of named terrain.

use wayfare::Kind;
use wayfare::grid::{Grid, MAX_SIDE, Moves, WALL};

use crate::text::{number, quote};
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
    pub(crate) fn floor(name: impl Into<String>) -> Self {
        Self { name: name.into(), cost: Some(1.0), assumed: false }
    }

    pub(crate) fn wall(name: impl Into<String>) -> Self {
        Self { cost: None, ..Self::floor(name) }
    }

    pub(crate) fn assumed(self) -> Self {
        Self { assumed: true, ..self }
    }

    /// Whether a user who types `name` means this terrain. Case matters only in single symbols.
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name
            || (name.len() > 1 && self.name.eq_ignore_ascii_case(name))
            || number(name).is_some_and(|value| number(&self.name) == Some(value))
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
    /// What the reader decided or skipped, for the user to check.
    pub notes: Vec<String>,
}

impl TerrainMap {
    /// Prices the terrain of this name, or with `None` makes it a wall. A wall that is given a
    /// cost becomes passable. Returns whether the map has such terrain.
    pub fn set_cost(&mut self, name: &str, cost: Option<f32>) -> bool {
        let mut found = false;
        for terrain in self.terrains.iter_mut().filter(|terrain| terrain.is_called(name)) {
            (terrain.cost, terrain.assumed, found) = (cost, false, true);
        }
        found
    }

    /// Builds the grid.
    pub fn to_grid(&self) -> Result<Grid> {
        let mut kinds = [WALL; 256];
        let passable = (0..WALL).zip(&self.terrains).filter(|(_, terrain)| terrain.cost.is_some());
        passable.for_each(|(kind, _)| kinds[usize::from(kind)] = kind);
        let cells: Vec<Kind> = self.cells.iter().map(|&cell| kinds[usize::from(cell)]).collect();
        let mut grid = Grid::from_kinds(self.width, self.height, self.moves, &cells)?;
        for (kind, terrain) in (0..WALL).zip(&self.terrains) {
            if let Some(cost) = terrain.cost {
                let named =
                    |error| Error::new(format!("terrain {}: {error}", quote(&terrain.name)));
                grid.set_cost(kind, cost).map_err(named)?;
            }
        }
        Ok(grid)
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
