//! Grids and their cells.

use crate::{
    error::{Failure, Result, WfResult, guard},
    map::WfMap,
    objects::{create, read, write},
    pointers::{Choice, List, Out, choice, point, slice},
};
use std::mem::MaybeUninit;
use wayfare::grid::{Cell, Grid, HexLayout, Moves};

/// The kind of a cell that nobody can enter. All other kinds are terrain.
pub const WF_WALL: u8 = 255;
const _: () = assert!(WF_WALL == wayfare::grid::WALL);

/// A cell of a grid.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfCell {
    /// Its column, from 0.
    pub x: i32,
    /// Its row, from 0.
    pub y: i32,
}

impl From<WfCell> for Cell {
    fn from(WfCell { x, y }: WfCell) -> Self {
        [x, y]
    }
}

impl From<Cell> for WfCell {
    fn from([x, y]: Cell) -> Self {
        Self { x, y }
    }
}

/// A thin wall between two cells that share an edge.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfFence {
    /// The cell on one side.
    pub a: WfCell,
    /// The cell on the other.
    pub b: WfCell,
}

/// The shape of a grid's cells, and the moves between them.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfMoves {
    /// Squares. A diagonal move needs both cells beside it to be open.
    Eight,
    /// Squares, with no diagonal moves.
    Four,
    /// Squares. A diagonal move needs one of the cells beside it to be open.
    EightCuttingCorners,
    /// Hexagons with pointy tops. Odd rows are shifted along X.
    HexOddRows,
    /// Hexagons with pointy tops. Even rows are shifted along X.
    HexEvenRows,
    /// Hexagons with flat tops. Odd columns are shifted along Y.
    HexOddColumns,
    /// Hexagons with flat tops. Even columns are shifted along Y.
    HexEvenColumns,
}

// SAFETY: the enum is numbered from 0.
unsafe impl Choice for WfMoves {
    const LAST: u32 = Self::HexEvenColumns as u32;
}

impl From<WfMoves> for Moves {
    fn from(moves: WfMoves) -> Self {
        match moves {
            WfMoves::Eight => Self::Eight,
            WfMoves::Four => Self::Four,
            WfMoves::EightCuttingCorners => Self::EightCuttingCorners,
            WfMoves::HexOddRows => Self::Hex(HexLayout::OddRows),
            WfMoves::HexEvenRows => Self::Hex(HexLayout::EvenRows),
            WfMoves::HexOddColumns => Self::Hex(HexLayout::OddColumns),
            WfMoves::HexEvenColumns => Self::Hex(HexLayout::EvenColumns),
        }
    }
}

#[cold]
fn off_grid(place: impl std::fmt::Debug) -> Failure {
    Failure::new(WfResult::WfOffMap, format!("{place:?} is off the grid"))
}

#[inline]
pub fn cell_under(grid: &Grid, position: [f32; 2]) -> Result<Cell> {
    grid.cell_at(position).ok_or_else(|| off_grid(position))
}

/// Makes a grid from the kinds of its cells, row by row. With no kinds, all are of kind 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_create(
    width: u32,
    height: u32,
    moves: MaybeUninit<WfMoves>,
    kinds: *const u8,
    kind_count: usize,
    grid: *mut *mut WfMap,
) -> WfResult {
    create(grid, || {
        let moves = choice(moves, "moves")?.into();
        Ok(WfMap::from(match slice(kinds, kind_count, "kinds")? {
            [] => Grid::new(width, height, moves),
            kinds => Grid::from_kinds(width, height, moves, kinds),
        }?))
    })
}

/// Puts the centre of the first cell at `origin`, and scales the distance between neighbours by
/// `spacing` on each axis. A negative spacing flips its axis. At first they are 0, 0 and 1, 1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_place(
    grid: *mut WfMap,
    origin: *const f32,
    spacing: *const f32,
) -> WfResult {
    guard(|| {
        Ok(grid!(&mut *write(grid)?)
            .place(point::<2>(origin, "origin")?, point::<2>(spacing, "spacing")?)?)
    })
}

/// Changes a cell, under any obstacle or area that lies on it.
#[unsafe(no_mangle)]
pub extern "C" fn wf_grid_set_kind(grid: *mut WfMap, cell: WfCell, kind: u8) -> WfResult {
    guard(|| Ok(grid!(&mut *write(grid)?).set_kind(cell.into(), kind)?))
}

/// Replaces the grid's thin walls. Paths, sight and agents cross none. It drops any index.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_set_fences(
    grid: *mut WfMap,
    fences: *const WfFence,
    fence_count: usize,
) -> WfResult {
    guard(|| {
        let fences = slice(fences, fence_count, "fences")?.iter();
        let fences = Vec::from_iter(fences.map(|fence| [fence.a.into(), fence.b.into()]));
        Ok(grid!(&mut *write(grid)?).set_fences(&fences)?)
    })
}

/// Lists the grid's thin walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_fences(
    grid: *const WfMap,
    fences: *mut WfFence,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let fence = |[a, b]: [Cell; 2]| WfFence { a: a.into(), b: b.into() };
        List::new(fences, capacity, count)?.fill(grid!(&*read(grid)?).fences().map(fence))
    })
}

/// The kind of a cell as paths find it, with obstacles and areas.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_kind(grid: *const WfMap, cell: WfCell, kind: *mut u8) -> WfResult {
    guard(|| {
        let cell = cell.into();
        Out::new(kind, "kind")?.set(grid!(&*read(grid)?).kind(cell).ok_or_else(|| off_grid(cell))?)
    })
}

/// Where a cell's centre lies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_center(
    grid: *const WfMap,
    cell: WfCell,
    position: *mut f32,
) -> WfResult {
    guard(|| Out::new(position.cast(), "position")?.set(grid!(&*read(grid)?).center(cell.into())))
}

/// The cell at a position, or -1, -1 off the grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_grid_cell_at(
    grid: *const WfMap,
    position: *const f32,
    cell: *mut WfCell,
) -> WfResult {
    guard(|| {
        let found = grid!(&*read(grid)?).cell_at(point::<2>(position, "position")?);
        Out::new(cell, "cell")?.set(found.unwrap_or([-1; 2]).into())
    })
}
