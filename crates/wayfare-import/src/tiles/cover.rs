//! Which cells, and which steps between cells, a set of tiles and objects takes.

use std::collections::BTreeSet;

use wayfare::grid::{Cell, Moves};

use super::TileMap;
use super::outline::{self, Outline, Point};
use super::sheet::Form;
use crate::grids::{TerrainMap, around};

/// A line that crosses a step outside this stretch passes through a centre, and takes its cell.
const CLEAR_OF_CENTRES: std::ops::RangeInclusive<f64> = 0.001..=0.999;

/// Cells are the grid's, not the editor's.
pub(super) struct Cover<'a> {
    shape: &'a TerrainMap,
    /// Row by row.
    pub cells: Vec<bool>,
    /// Pairs of neighbours with a thin wall between them, the lower cell first.
    pub fences: BTreeSet<[Cell; 2]>,
}

impl TileMap {
    /// What the `chosen` pieces block, without the tiles in the cells whose indices are `bridges`.
    pub(super) fn cover(&self, chosen: &[bool], bridges: &[usize]) -> Cover<'_> {
        let mut cover = self.tiles(|piece| {
            chosen[piece] && !matches!(self.content.pieces[piece].form, Form::Oversized(_))
        });
        bridges.iter().for_each(|&index| cover.cells[index] = false);
        cover.add_outlines(&self.outlines(chosen, false));
        cover
    }

    /// The cells of which the `chosen` pieces are the ground, whatever their collision shapes.
    pub(super) fn spread(&self, chosen: &[bool]) -> Vec<bool> {
        let mut cover = self.tiles(|piece| chosen[piece]);
        // A centre on an outline counts, on whichever side of the shape it is.
        for outline in self.outlines(&self.objects_among(chosen), false) {
            for nudge in [[-1e-6, -1e-6], [1e-6, -1e-6], [-1e-6, 1e-6], [1e-6, 1e-6]] {
                cover.fill(&outline.map(|point| outline::add(point, nudge)));
            }
        }
        cover.cells
    }

    pub(super) fn objects_among(&self, chosen: &[bool]) -> Vec<bool> {
        let pieces = self.content.pieces.iter().zip(chosen);
        pieces.map(|(piece, &chosen)| chosen && matches!(piece.form, Form::Object(_))).collect()
    }

    /// The cells that hold a tile of a chosen piece.
    pub(super) fn tiles(&self, is_chosen: impl Fn(usize) -> bool) -> Cover<'_> {
        let shape = &self.lattice.blank;
        let cells = vec![false; shape.width as usize * shape.height as usize];
        let mut cover = Cover { shape, cells, fences: BTreeSet::new() };
        self.content.for_each_tile(|cell, piece| {
            if is_chosen(piece) {
                cover.block(shape.numbering.to_grid(cell));
            }
        });
        cover
    }

    /// The `chosen` pieces' outlines in the grid's plane, with or without those within one cell.
    pub(super) fn outlines(&self, chosen: &[bool], in_cell: bool) -> Vec<Outline> {
        let mut placed = Vec::new();
        let mut place = |outlines: &[Outline], at: Point| {
            let to_plane = |point| self.lattice.screen_to_plane.apply(outline::add(point, at));
            placed.extend(outlines.iter().map(|outline| outline.map(to_plane)));
        };
        self.content.for_each_tile(|cell, piece| match &self.content.pieces[piece].form {
            _ if !chosen[piece] => {}
            Form::InCell(outlines) if in_cell => place(outlines, self.lattice.tiling.centre(cell)),
            Form::Oversized(outlines) => place(outlines, self.lattice.tiling.centre(cell)),
            _ => {}
        });
        for (piece, _) in self.content.pieces.iter().zip(chosen).filter(|(_, chosen)| **chosen) {
            if let Form::Object(outlines) = &piece.form {
                place(outlines, [0.0; 2]);
            }
        }
        placed
    }
}

impl Cover<'_> {
    fn block(&mut self, cell: Cell) {
        if let Some(index) = self.shape.index(cell) {
            self.cells[index] = true;
        }
    }

    fn is_open(&self, cell: Cell) -> bool {
        self.shape.index(cell).is_some_and(|index| !self.cells[index])
    }

    fn is_hex(&self) -> bool {
        matches!(self.shape.moves, Moves::Hex(_))
    }

    fn centre(&self, cell: Cell) -> Point {
        self.shape.moves.center(cell).map(f64::from)
    }

    fn cell_at(&self, point: Point) -> Cell {
        self.shape.moves.cell_at(point.map(|value| value as f32))
    }

    /// Takes the cells whose centres are covered, then fences each step that still touches an outline.
    fn add_outlines(&mut self, outlines: &[Outline]) {
        outlines.iter().for_each(|outline| self.fill(outline));
        outlines.iter().flat_map(Outline::edges).for_each(|edge| self.cut(edge));
        if !self.is_hex() {
            outlines.iter().for_each(|outline| self.stop_diagonals(outline));
        }
        let fences = std::mem::take(&mut self.fences).into_iter();
        self.fences = fences.filter(|fence| fence.iter().all(|&cell| self.is_open(cell))).collect();
    }

    /// Takes the cells whose centres a closed outline covers.
    fn fill(&mut self, outline: &Outline) {
        let last = [self.shape.width as i32 - 1, self.shape.height as i32 - 1];
        let moves = self.shape.moves;
        let span = |[low, high]: [Point; 2], axis: usize| {
            let line = |point: Point| moves.cell_at(point.map(|value| value as f32))[axis];
            line(low).saturating_sub(1).max(0)..=line(high).saturating_add(1).min(last[axis])
        };
        // Every other cell of a row has its centre on one line, even where columns are shifted.
        let lines = span(outline.bounds(), 1).flat_map(|y| [[0, y], [1, y]]);
        for [parity, y] in lines.take_while(|_| outline.is_closed) {
            let [_, level] = self.centre([parity, y]);
            for &[enters, leaves] in outline.crossings(level).as_chunks().0 {
                for x in span([[enters, level], [leaves, level]], 0).filter(|x| x % 2 == parity) {
                    if (enters..leaves).contains(&self.centre([x, y])[0]) {
                        self.block([x, y]);
                    }
                }
            }
        }
    }

    fn cut(&mut self, edge: [Point; 2]) {
        let far = [self.shape.width, self.shape.height].map(|side| f64::from(side) + 1.0);
        let Some(edge) = outline::clipped(edge, [[-1.0; 2], far]) else { return };
        let [dx, dy] = outline::subtract(edge[1], edge[0]);
        let stops = (dx.abs() + dy.abs()).min(2.0 * (far[0] + far[1])).ceil().max(1.0);
        for stop in 0..stops as u32 {
            let [a, b] =
                [stop, stop + 1].map(|stop| outline::between(edge, f64::from(stop) / stops));
            // A step that meets this stretch has an end within half a cell of it.
            let is_near = |centre: Point| {
                (0..2)
                    .all(|i| (a[i].min(b[i]) - 0.501..a[i].max(b[i]) + 0.501).contains(&centre[i]))
            };
            for from in around(self.cell_at(outline::between([a, b], 0.5))) {
                if self.is_open(from) && is_near(self.centre(from)) {
                    self.cut_steps(from, edge);
                }
            }
        }
    }

    fn cut_steps(&mut self, from: Cell, edge: [Point; 2]) {
        let is_hex = self.is_hex();
        for to in around(from).filter(|to| is_hex || to[0] == from[0] || to[1] == from[1]) {
            match self.crossing([from, to], edge) {
                Some(share) if CLEAR_OF_CENTRES.contains(&share) => self.fence([from, to]),
                Some(share) => self.block(if share < 0.5 { from } else { to }),
                None => {}
            }
        }
    }

    /// A shape that lies between four centres may touch only diagonal steps. A fence on the side
    /// nearest to it stops those, and parts no cells.
    fn stop_diagonals(&mut self, outline: &Outline) {
        let middle = outline::between(outline.bounds(), 0.5);
        let [x, y] = middle.map(|value| (value.floor() as i32).min(i32::MAX - 1));
        let is_crossed = |step| outline.edges().any(|edge| self.crossing(step, edge).is_some());
        if [[[x, y], [x + 1, y + 1]], [[x + 1, y], [x, y + 1]]].into_iter().any(is_crossed) {
            let ([right, down], [column, row]) =
                (outline::subtract(middle, self.centre([x, y])), self.cell_at(middle));
            let is_upright = (right - 0.5).abs() < (down - 0.5).abs();
            self.fence(if is_upright {
                [[x, row], [x + 1, row]]
            } else {
                [[column, y], [column, y + 1]]
            });
        }
    }

    fn fence(&mut self, [a, b]: [Cell; 2]) {
        self.fences.insert([a.min(b), a.max(b)]);
    }

    /// How far along a step that is still possible it meets an edge.
    fn crossing(&self, step: [Cell; 2], edge: [Point; 2]) -> Option<f64> {
        outline::crossing(step.map(|cell| self.centre(cell)), edge)
            .filter(|_| self.is_possible(step))
    }

    /// Whether nothing stops this step yet.
    fn is_possible(&self, [from, to]: [Cell; 2]) -> bool {
        let is_fenced = |fence| self.fences.contains(&fence);
        self.is_open(from) && self.shape.can_step([from, to], |cell| self.is_open(cell), is_fenced)
    }
}
