//! The grid itself: making it, reading it and changing it.

use super::{
    Cell, GridPath, GridQuery, GridSearch, Moves,
    cells::Cells,
    index::Indexed,
    islands::Islands,
    lanes::Lanes,
    lattice::{Lattice, Point},
    overlay::Overlay,
    rules::Rules,
};
use crate::{
    Change, Error, ErrorKind, Kind, Result, batch::answer_all, fingerprint::Fingerprint,
    journal::Journal, terrain::Terrain,
};

/// The kind of a new grid's cells.
pub const FLOOR: Kind = 0;
/// The kind that nothing can enter.
pub const WALL: Kind = Kind::MAX;
/// The most cells along either side of a grid.
pub const MAX_SIDE: u32 = 16_384;

/// A map of square or hexagonal cells, each a [`WALL`] or a kind of terrain.
pub struct Grid {
    pub(super) size: [u32; 2],
    pub(super) moves: Moves,
    pub(super) origin: [f32; 2],
    pub(super) spacing: [f32; 2],
    pub(crate) terrain: Terrain,
    pub(crate) journal: Journal,
    pub(super) overlay: Overlay,
    pub(super) rules: &'static Rules,
    pub(super) cells: Cells,
    pub(super) lanes: Lanes,
    pub(super) islands: Islands,
    pub(super) indexed: Option<Indexed>,
}

impl Grid {
    /// A grid of [`FLOOR`].
    pub fn new(width: u32, height: u32, moves: Moves) -> Result<Self> {
        Self::from_kinds(width, height, moves, &vec![FLOOR; checked_area(width, height)?])
    }

    /// A grid of the given kinds, row by row from the top.
    pub fn from_kinds(width: u32, height: u32, moves: Moves, kinds: &[Kind]) -> Result<Self> {
        let area = checked_area(width, height)?;
        if kinds.len() != area {
            let given = kinds.len();
            return Err(Error::invalid(format!(
                "a {width}x{height} grid has {area} cells, but {given} were given"
            )));
        }
        let cells = Cells::new(Lattice::new(width as i32, height as i32, moves), kinds);
        let rules = Rules::of(moves);
        let (lanes, islands) = (Lanes::new(&cells, rules), Islands::new(&cells));
        let (mut terrain, mut fingerprint) = (Terrain::default(), Fingerprint::default());
        fingerprint.note(u64::from(width) << 8 | u64::from(moves.number()));
        for run in kinds.chunk_by(|a, b| a == b) {
            terrain.recount(run[0], run.len() as i32);
            fingerprint.note((run.len() as u64) << 8 | u64::from(run[0]));
        }
        Ok(Self {
            size: [width, height],
            moves,
            origin: [0.0; 2],
            spacing: [1.0; 2],
            terrain,
            journal: Journal::new(fingerprint),
            overlay: Overlay::default(),
            rules,
            cells,
            lanes,
            islands,
            indexed: None,
        })
    }

    /// The number of columns.
    pub fn width(&self) -> u32 {
        self.size[0]
    }

    /// The number of rows.
    pub fn height(&self) -> u32 {
        self.size[1]
    }

    /// The shape of the cells and the moves between them.
    pub fn moves(&self) -> Moves {
        self.moves
    }

    /// The kind of a cell as paths find it, with obstacles and areas, or `None` off the grid.
    #[inline]
    pub fn kind(&self, cell: Cell) -> Option<Kind> {
        self.cells.lattice.point(cell).map(|point| self.cells.kind(point))
    }

    /// What a kind of terrain costs per cell of length, unless a query's filter says otherwise.
    pub fn cost(&self, kind: Kind) -> f32 {
        self.terrain.cost(kind)
    }

    /// How many cells are of a kind.
    pub fn count(&self, kind: Kind) -> usize {
        self.terrain.count(kind) as usize
    }

    /// Places the grid in the world: [`Moves::center`] is multiplied by `spacing`, then moved by
    /// `origin`. A negative spacing flips its axis, as for a world whose y points up. Obstacles
    /// and areas stay where they are in the world.
    pub fn place(
        &mut self,
        origin: impl Into<[f32; 2]>,
        spacing: impl Into<[f32; 2]>,
    ) -> Result<()> {
        let (origin, spacing) = (origin.into(), spacing.into());
        if !origin.iter().all(|value| value.is_finite()) {
            return Err(Error::invalid(format!("the origin {origin:?} is not finite")));
        }
        if !spacing.iter().all(|value| value.is_normal()) {
            return Err(Error::invalid(format!(
                "the spacing {spacing:?} must be finite and not zero"
            )));
        }
        if (origin, spacing) != self.placement() {
            (self.origin, self.spacing) = (origin, spacing);
            self.lay_shapes();
            let mut detail = Fingerprint::default();
            [origin, spacing].into_iter().for_each(|point| detail.note_point(point));
            let change = Change { bounds: Change::EVERYWHERE, closes: true, opens: true };
            self.journal.record(change, detail.bits(), ());
        }
        Ok(())
    }

    /// The origin and spacing given to [`place`](Self::place); at first `[0, 0]` and `[1, 1]`.
    pub fn placement(&self) -> ([f32; 2], [f32; 2]) {
        (self.origin, self.spacing)
    }

    /// The world position of a cell's centre.
    pub fn center(&self, cell: Cell) -> [f32; 2] {
        self.placed(self.moves.center(cell))
    }

    /// The world position of a point in the units of [`Moves::center`].
    pub(super) fn placed(&self, point: [f32; 2]) -> [f32; 2] {
        [0, 1].map(|axis| self.origin[axis] + point[axis] * self.spacing[axis])
    }

    /// The cell at a world position, or `None` off the grid.
    pub fn cell_at(&self, position: impl Into<[f32; 2]>) -> Option<Cell> {
        let position = position.into();
        let local = [0, 1].map(|axis| (position[axis] - self.origin[axis]) / self.spacing[axis]);
        let cell = self.moves.cell_at(local);
        self.kind(cell).filter(|_| local.iter().all(|value| value.is_finite())).map(|_| cell)
    }

    /// Whether walls leave a way between two cells for a unit of one cell. It takes no search,
    /// unless the grid has [fences](Self::set_fences).
    pub fn is_reachable(&self, from: Cell, to: Cell) -> bool {
        self.are_on_one_island(from, to)
            && (!self.cells.has_fences() || self.distance(from, to).is_ok_and(f64::is_finite))
    }

    /// Whatever the fences.
    pub(super) fn are_on_one_island(&self, from: Cell, to: Cell) -> bool {
        let open = |cell| self.cells.lattice.point(cell).filter(|&point| self.cells.is_open(point));
        open(from).zip(open(to)).is_some_and(|(from, to)| self.islands.of(from).holds(to))
    }

    /// How many parts walls and fences cut the grid into.
    pub fn island_count(&self) -> usize {
        if self.cells.has_fences() { self.count_fenced_islands() } else { self.islands.count() }
    }

    /// The memory that the grid holds, apart from any [`index`](Self::index).
    pub fn memory_bytes(&self) -> usize {
        size_of::<Self>()
            + self.cells.kinds.capacity()
            + self.cells.fences.len()
            + self.lanes.memory_bytes()
            + self.islands.memory_bytes()
            + self.overlay.memory_bytes()
            + self.journal.bytes()
    }

    /// The cheapest path, or a partial one to the reachable cell nearest the goal. Fails if either
    /// end is off the grid, or the start is in a wall. [`GridSearch`] offers more.
    pub fn find_path(&self, from: Cell, to: Cell) -> Result<GridPath> {
        let mut search = GridSearch::new();
        search.find_path(self, from, to, &GridQuery::default())?;
        Ok(search.into_path())
    }

    /// Finds many paths on all cores, and gives them in the order asked.
    pub fn find_paths(&self, ends: &[(Cell, Cell)], query: &GridQuery) -> Vec<Result<GridPath>> {
        answer_all(ends, |search: &mut GridSearch, &(from, to)| {
            search.find_path(self, from, to, query).cloned()
        })
    }

    /// The lattice point of a cell that must be on the grid; `role` names it in the error.
    #[inline]
    pub(super) fn locate(&self, role: &str, cell: Cell) -> Result<Point> {
        self.cells.lattice.point(cell).ok_or_else(|| {
            let ([x, y], [width, height]) = (cell, self.size);
            Error::new(
                ErrorKind::OffMap,
                format!("the {role} ({x}, {y}) is off the {width}x{height} grid"),
            )
        })
    }

    pub(super) fn cell_count(&self) -> usize {
        self.width() as usize * self.height() as usize
    }

    pub(super) fn open_count(&self) -> usize {
        self.cell_count() - self.count(WALL)
    }

    pub(super) fn kinds_in_use(&self) -> impl Iterator<Item = Kind> {
        self.terrain.in_use().filter(|&kind| kind != WALL)
    }
}

impl std::fmt::Debug for Grid {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        formatter
            .debug_struct("Grid")
            .field("size", &self.size)
            .field("moves", &self.moves)
            .finish_non_exhaustive()
    }
}

pub(super) fn checked_area(width: u32, height: u32) -> Result<usize> {
    let problem = |kind| {
        Error::new(
            kind,
            format!("the grid is {width}x{height}; each side must be from 1 to {MAX_SIDE}"),
        )
    };
    match (width.min(height), width.max(height)) {
        (0, _) => Err(problem(ErrorKind::Invalid)),
        (_, ..=MAX_SIDE) => Ok(width as usize * height as usize),
        _ => Err(problem(ErrorKind::TooLarge)),
    }
}
