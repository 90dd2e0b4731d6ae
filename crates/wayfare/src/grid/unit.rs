//! What one query's unit can stand on, and what each step costs it.

use super::{
    Cell, Grid, Moves, WALL,
    cells::{Cells, bytes_other_than},
    lattice::Point,
    moves::{HEX_PITCH, HEX_RADIUS},
    rules::{Rules, STEPS, direction_of, has, members},
};
use crate::{Error, ErrorKind, Filter, Kind, Result, geometry::Vec2};

/// The widest unit, in cells.
pub const MAX_WIDTH: u32 = 64;

impl Moves {
    /// How far the [middle](Self::unit_middle) of a unit of this width keeps from walls, in cells,
    /// on any step that cuts no corner.
    pub fn unit_radius(self, width: u32) -> f32 {
        room(width, matches!(self, Self::Hex(_))) as f32
    }

    /// From the [`center`](Self::center) of the cell that a unit of this width is on, to the middle
    /// of all that it covers. Only an even width has them apart.
    pub fn unit_middle(self, width: u32) -> [f32; 2] {
        let Vec2 { x, y } = middle(width, matches!(self, Self::Hex(_)));
        let offset = [x as f32, y as f32];
        if let Self::Hex(layout) = self { layout.upright(offset) } else { offset }
    }
}

/// The radius that has room all along the paths of a unit of this width.
pub(super) fn room(width: u32, is_hex: bool) -> f64 {
    if !is_hex {
        return 0.5 * f64::from(width);
    }
    let lines =
        f64::from(width.div_ceil(2)) + if width.is_multiple_of(2) { 1.0 / 3.0 } else { 0.0 };
    lines * HEX_PITCH - HEX_RADIUS
}

/// [`Moves::unit_middle`] on the lattice.
pub(super) fn middle(width: u32, is_hex: bool) -> Vec2 {
    match (width % 2, is_hex) {
        (1, _) => Vec2::ZERO,
        (_, true) => Vec2::new(0.5, HEX_PITCH / 3.0),
        (_, false) => Vec2::new(0.5, 0.5),
    }
}

/// The costs of a straight and a long move, in whole numbers so that equal paths tie exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct StepCosts {
    pub straight: u64,
    pub long: u64,
}

impl StepCosts {
    #[inline(always)]
    pub fn of(self, is_long: bool) -> u64 {
        if is_long { self.long } else { self.straight }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Unit {
    /// By kind, what half a move costs; zero where the unit cannot go.
    halves: [[u64; 2]; 256],
    /// By kind, before rounding.
    prices: [f32; 256],
    /// A whole move on the cheapest ground.
    pub cheapest: StepCosts,
    /// How many whole numbers make a cost of 1.
    pub scale: f64,
    /// All the ground that the unit can enter costs the same.
    pub is_uniform: bool,
    /// Only walls stop the unit, so the grid's own islands and lanes hold for it.
    pub is_plain: bool,
    footprint: Footprint,
    /// The cells round a wide footprint, with the moves that would bring it onto each.
    rim: Vec<(Point, u8)>,
}

/// The cells that a unit covers, as offsets from the one that it is said to be on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
struct Footprint {
    low: i32,
    high: i32,
    is_hex: bool,
}

impl Footprint {
    fn covers(self, Point { q, r }: Point) -> bool {
        let spans = |value: i32| (self.low..=self.high).contains(&value);
        spans(q) && spans(r) && (!self.is_hex || spans(q + r))
    }

    /// The square round the footprint, with a margin.
    fn square(self, margin: i32) -> impl Iterator<Item = Point> {
        let side = move || self.low - margin..self.high + margin + 1;
        side().flat_map(move |r| side().map(move |q| Point::new(q, r)))
    }
}

impl Default for Unit {
    fn default() -> Self {
        let (cheapest, footprint, rim) = Default::default();
        Self {
            halves: [[0; 2]; 256],
            prices: [0.0; 256],
            cheapest,
            scale: 1.0,
            is_uniform: true,
            is_plain: true,
            footprint,
            rim,
        }
    }
}

impl Unit {
    pub fn set(&mut self, grid: &Grid, filter: &Filter, width: u32) -> Result<()> {
        if !(1..=MAX_WIDTH).contains(&width) {
            let message = format!("the unit's width is {width}; it must be from 1 to {MAX_WIDTH}");
            return Err(Error::invalid(message));
        }
        let (low, high) = (-((width as i32 - 1) / 2), width as i32 / 2);
        self.set_footprint(Footprint { low, high, is_hex: grid.cells.lattice.is_hex });
        let prices = || grid.kinds_in_use().map(|kind| (kind, filter.price(kind, grid.cost(kind))));
        let dearest = prices().filter_map(|(_, price)| price).fold(1.0, f32::max);
        // The finest power of two at which a path through every cell still fits a label.
        let cell_bits = (grid.width() * grid.height()).ilog2() as i32;
        self.scale = libm::ldexp(1.0, 55 - cell_bits - libm::ilogbf(dearest));
        for (kind, price) in prices() {
            let half = price.map_or(0.0, |price| (0.5 * f64::from(price) * self.scale).max(2.0));
            let [straight, long] =
                [half, half * std::f64::consts::SQRT_2].map(|cost| (cost + 0.5) as u64);
            self.halves[usize::from(kind)] = [straight, long];
            self.prices[usize::from(kind)] = price.unwrap_or(0.0);
        }
        let allowed =
            || grid.kinds_in_use().map(|kind| self.half(kind)).filter(|half| half.straight > 0);
        let lowest = allowed().min().unwrap_or_default();
        let is_unfiltered = allowed().count() == grid.kinds_in_use().count();
        self.is_uniform = allowed().all(|half| half == lowest);
        self.is_plain = width == 1 && is_unfiltered && !grid.cells.has_fences();
        self.cheapest = StepCosts { straight: 2 * lowest.straight, long: 2 * lowest.long };
        Ok(())
    }

    fn set_footprint(&mut self, footprint: Footprint) {
        if std::mem::replace(&mut self.footprint, footprint) == footprint || !self.is_wide() {
            return;
        }
        let moves_onto = |offset: Point| {
            (0..8).fold(0, |moves, direction| {
                moves | u8::from(footprint.covers(offset - STEPS[direction])) << direction
            })
        };
        let outside = footprint.square(1).filter(|&offset| !footprint.covers(offset));
        self.rim.clear();
        self.rim.extend(
            outside.map(|offset| (offset, moves_onto(offset))).filter(|&(_, moves)| moves != 0),
        );
    }

    #[inline(always)]
    pub fn is_wide(&self) -> bool {
        self.footprint.high > 0
    }

    #[inline(always)]
    pub fn price(&self, kind: Kind) -> f64 {
        self.prices[usize::from(kind)].into()
    }

    #[inline(always)]
    pub fn half(&self, kind: Kind) -> StepCosts {
        let [straight, long] = *self.halves(kind);
        StepCosts { straight, long }
    }

    /// [`half`](Self::half), to be picked from without a branch.
    #[inline(always)]
    pub fn halves(&self, kind: Kind) -> &[u64; 2] {
        &self.halves[usize::from(kind)]
    }

    #[inline(always)]
    fn can_enter(&self, kind: Kind) -> bool {
        self.half(kind).straight > 0
    }

    /// Whether the unit can stand at a point, which may be anywhere.
    pub fn fits(&self, cells: &Cells, point: Point) -> bool {
        let is_free = |point| cells.lattice.contains(point) && self.can_enter(cells.kind(point));
        if !self.is_wide() {
            return is_free(point);
        }
        let covered = || self.footprint.square(0).filter(|&offset| self.footprint.covers(offset));
        let is_cut = |offset: Point| {
            let mut fences = members(cells.fences_at(point + offset));
            fences.any(|fence| self.footprint.covers(offset + STEPS[fence]))
        };
        covered().all(|offset| is_free(point + offset))
            && !(cells.has_fences() && covered().any(is_cut))
    }

    /// The neighbours at which the unit can stand, of a point at which it can.
    #[inline(always)]
    pub fn open_around(&self, cells: &Cells, point: Point, neighbours: u64) -> u8 {
        if self.is_plain {
            bytes_other_than(neighbours, WALL)
        } else {
            self.allowed_around(cells, point, neighbours)
        }
    }

    #[inline]
    fn allowed_around(&self, cells: &Cells, point: Point, neighbours: u64) -> u8 {
        if !self.is_wide() {
            let kinds = neighbours.to_le_bytes().into_iter();
            return kinds.rfold(0, |open, kind| open << 1 | u8::from(self.can_enter(kind)));
        }
        let open = self.rim.iter().fold(u8::MAX, |open, &(offset, moves)| {
            open & if self.can_enter(cells.kind(point + offset)) { u8::MAX } else { !moves }
        });
        if cells.has_fences() { open & !self.fenced_around(cells, point) } else { open }
    }

    /// The moves that would take a wide unit onto a fence, or over one.
    #[cold]
    fn fenced_around(&self, cells: &Cells, point: Point) -> u8 {
        let mut fenced = 0;
        for &(offset, moves) in &self.rim {
            for fence in members(cells.fences_at(point + offset)) {
                let meets = |&way: &usize| {
                    fence == 7 - way || self.footprint.covers(offset + STEPS[fence] - STEPS[way])
                };
                members(moves).filter(meets).for_each(|way| fenced |= 1 << way);
            }
        }
        fenced
    }

    /// The legal moves from a point that has these [`open_around`](Self::open_around) it.
    #[inline(always)]
    pub fn moves(&self, cells: &Cells, rules: &Rules, point: Point, open: u8) -> u8 {
        if self.is_plain || self.is_wide() {
            rules.legal[usize::from(open)]
        } else {
            cells.moves(rules, point, open)
        }
    }

    /// Whether one legal move leads from a point where the unit can stand to another.
    pub fn can_move(&self, grid: &Grid, from: Point, to: Point) -> bool {
        let open = self.open_around(&grid.cells, from, grid.cells.neighbours(from));
        has(
            self.moves(&grid.cells, grid.rules, from, open),
            direction_of(to.q - from.q, to.r - from.r),
        )
    }

    /// Whether a fence may stand in the way of a move between the neighbours of a point.
    #[inline(always)]
    pub fn is_near_fence(&self, cells: &Cells, point: Point) -> bool {
        !self.is_plain
            && if self.is_wide() { cells.has_fences() } else { cells.is_near_fence(point) }
    }

    /// The lattice point of a cell on which the unit must be able to stand; `role` names it.
    pub fn stand(&self, grid: &Grid, role: &str, cell: Cell) -> Result<Point> {
        let point = grid.locate(role, cell)?;
        let problem = match grid.cells.kind(point) {
            _ if self.fits(&grid.cells, point) => return Ok(point),
            WALL => "is in a wall",
            kind if !self.can_enter(kind) => "is on terrain that the filter forbids",
            _ => "has no room for a unit of this width",
        };
        Err(Error::new(
            ErrorKind::Blocked,
            format!("the {role} ({}, {}) {problem}", cell[0], cell[1]),
        ))
    }
}
