//! Coordinates in which every cell of every grid has its neighbours at the same offsets.
//!
//! Squares keep their axes and hexes get axial ones; flat-topped hexes are transposed first.

use super::{Cell, Moves, moves::HEX_PITCH};
use crate::geometry::Vec2;
use std::ops::{Add, Mul, Range, Sub};
use wide::i32x4;

/// Cells this near to the grid can be read without a check; they are walls.
pub(super) const MARGIN: i32 = 2;

/// A position on the lattice, or an offset: `q` along a row, `r` across rows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Point {
    pub q: i32,
    pub r: i32,
}

impl Point {
    pub const ZERO: Self = Self::new(0, 0);

    #[inline(always)]
    pub const fn new(q: i32, r: i32) -> Self {
        Self { q, r }
    }

    /// The number by which a search knows this point. Offsets add to it, wrapping.
    #[inline(always)]
    pub const fn node(self) -> u32 {
        ((self.r << 16) + self.q) as u32
    }

    #[inline(always)]
    pub const fn of_node(node: u32) -> Self {
        Self::new((node & 0xFFFF) as i32, (node >> 16) as i32)
    }
}

impl Add for Point {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self::new(self.q + other.q, self.r + other.r)
    }
}

impl Sub for Point {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self::new(self.q - other.q, self.r - other.r)
    }
}

impl Mul<i32> for Point {
    type Output = Self;

    #[inline(always)]
    fn mul(self, factor: i32) -> Self {
        Self::new(self.q * factor, self.r * factor)
    }
}

/// The part of the lattice that a grid covers, and its order in memory.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Lattice {
    pub columns: i32,
    pub rows: i32,
    pub is_hex: bool,
    pub transposed: bool,
    parity: i32,
    /// The `q` of the first cell; large enough that every `q` is positive.
    first_q: i32,
    /// Rows lie end to end with margins between them, so slanted hex rows waste nothing.
    stride: i32,
}

impl Lattice {
    pub fn new(width: i32, height: i32, moves: Moves) -> Self {
        let (is_hex, transposed, parity) = match moves {
            Moves::Hex(layout) => (true, layout.is_flat(), layout.parity()),
            _ => (false, false, 0),
        };
        let (columns, rows) = if transposed { (height, width) } else { (width, height) };
        let first_q = MARGIN + if is_hex { rows / 2 } else { 0 };
        Self {
            columns,
            rows,
            is_hex,
            transposed,
            parity,
            first_q,
            stride: columns + 2 * MARGIN + 1,
        }
    }

    pub fn row_range(&self) -> Range<i32> {
        MARGIN..MARGIN + self.rows
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        self.row_range().flat_map(move |r| {
            (0..self.columns).map(move |column| self.row_start(r) + Point::new(column, 0))
        })
    }

    /// The first cell of row `r`.
    #[inline(always)]
    pub fn row_start(&self, r: i32) -> Point {
        let slant = ((r - MARGIN + self.parity) >> 1) & -i32::from(self.is_hex);
        Point::new(self.first_q - slant, r)
    }

    #[inline(always)]
    pub fn contains(&self, point: Point) -> bool {
        self.row_range().contains(&point.r)
            && (0..self.columns).contains(&(point.q - self.row_start(point.r).q))
    }

    #[inline(always)]
    pub fn point(&self, [x, y]: Cell) -> Option<Point> {
        let (column, row) = if self.transposed { (y, x) } else { (x, y) };
        ((0..self.columns).contains(&column) && (0..self.rows).contains(&row))
            .then(|| self.row_start(row + MARGIN) + Point::new(column, 0))
    }

    #[inline(always)]
    pub fn cell(&self, point: Point) -> Cell {
        let (column, row) = (point.q - self.row_start(point.r).q, point.r - MARGIN);
        if self.transposed { [row, column] } else { [column, row] }
    }

    /// Adds the `count` cells that follow `from` in a straight line.
    #[inline(always)]
    pub fn extend_along(&self, cells: &mut Vec<Cell>, from: Point, step: Point, count: i32) {
        if self.is_hex {
            cells.extend((1..count + 1).map(|steps| self.cell(from + step * steps)));
        } else {
            // Whole blocks, cut back afterwards: the end of a short loop could not be predicted.
            const BLOCK: usize = 8;
            let ([x, y], end) = (self.cell(from), cells.len() + count as usize);
            let stride = i32x4::from([step.q, step.r, step.q, step.r]);
            let mut pair = i32x4::from([x + step.q, y + step.r, x + 2 * step.q, y + 2 * step.r]);
            loop {
                let block: [[i32; 4]; BLOCK / 2] = std::array::from_fn(|_| {
                    let next = pair + stride + stride;
                    std::mem::replace(&mut pair, next).to_array()
                });
                cells.extend_from_slice(block.as_flattened().as_chunks().0);
                if cells.len() >= end {
                    return cells.truncate(end);
                }
            }
        }
    }

    /// Where a point lies in memory, or how far an offset moves; the latter adds by wrapping.
    #[inline(always)]
    pub fn index(&self, point: Point) -> usize {
        (point.r * self.stride + point.q) as usize
    }

    /// The size of an array by [`index`](Self::index), with room to read a word at any cell.
    pub fn padded_len(&self) -> usize {
        self.index(Point::new(self.first_q + 8, self.rows + 2 * MARGIN))
    }

    /// An offset in cells, with `x` along the rows.
    #[inline]
    pub fn position(&self, offset: Point) -> Vec2 {
        let (q, r) = (f64::from(offset.q), f64::from(offset.r));
        if self.is_hex { Vec2::new(q + 0.5 * r, HEX_PITCH * r) } else { Vec2::new(q, r) }
    }

    /// The square of an offset's true length.
    #[inline(always)]
    pub fn length_squared(&self, Point { q, r }: Point) -> u32 {
        (q * q + r * r + if self.is_hex { q * r } else { 0 }) as u32
    }
}
