//! Which cells, and which steps between cells, a set of tiles and objects blocks.

use std::collections::BTreeSet;

use wayfare::grid::{Cell, Moves};

use super::TileMap;
use super::outline::{self, Outline, Point};
use super::sheet::Form;
use crate::grids::{TerrainMap, around};

/// A thin wall that crosses a step this far from both of its ends takes neither cell.
const CLEAR_OF_CENTRES: std::ops::RangeInclusive<f64> = 0.2..=0.8;

/// Cells are the grid's, not the editor's.
pub(super) struct Cover<'a> {
    shape: &'a TerrainMap,
    /// Row by row.
    pub cells: Vec<bool>,
    /// Pairs of neighbours with a thin wall between them, the lower cell first.
    pub fences: BTreeSet<[Cell; 2]>,
}

impl TileMap {
    /// What the `chosen` pieces cover.
    pub(super) fn cover(&self, chosen: &[bool]) -> Cover<'_> {
        self.cover_but(chosen, &[])
    }

    /// [`cover`](Self::cover), without the tiles in the cells of these indices.
    pub(super) fn cover_but(&self, chosen: &[bool], bridges: &[usize]) -> Cover<'_> {
        let shape = &self.lattice.blank;
        let cells = vec![false; shape.width as usize * shape.height as usize];
        let mut cover = Cover { shape, cells, fences: BTreeSet::new() };
        self.content.for_each_tile(|cell, piece| {
            if chosen[piece] && !matches!(self.content.pieces[piece].form, Form::Oversized(_)) {
                cover.block(shape.numbering.to_grid(cell));
            }
        });
        bridges.iter().for_each(|&index| cover.cells[index] = false);
        cover.add_outlines(&self.outlines(chosen, false));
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

    fn centre(&self, cell: Cell) -> Point {
        self.shape.moves.center(cell).map(f64::from)
    }

    fn cell_at(&self, point: Point) -> Cell {
        self.shape.moves.cell_at(point.map(|value| value as f32))
    }

    /// Takes the cells whose centres are covered, then stops each step that still touches an
    /// outline. Straight steps go first, since stopping one also rules out the diagonals by it.
    fn add_outlines(&mut self, outlines: &[Outline]) {
        let is_thin: Vec<bool> = outlines.iter().map(|outline| !self.fill(outline)).collect();
        for diagonal in [false, true] {
            for (outline, &is_thin) in outlines.iter().zip(&is_thin) {
                outline.edges().for_each(|edge| self.cut(edge, diagonal, is_thin));
            }
        }
        let fences = std::mem::take(&mut self.fences).into_iter();
        self.fences = fences.filter(|fence| fence.iter().all(|&cell| self.is_open(cell))).collect();
    }

    /// Returns whether the outline covers any centre.
    fn fill(&mut self, outline: &Outline) -> bool {
        let last = [self.shape.width as i32 - 1, self.shape.height as i32 - 1];
        let corner = |point: Point, slack: i32| {
            let cell = self.cell_at(point);
            [0, 1].map(|axis| cell[axis].saturating_add(slack).clamp(0, last[axis]))
        };
        let [low, high] = outline.bounds();
        let (first, last) = (corner(low, -1), corner(high, 1));
        let mut covers_any = false;
        // Every other cell of a row has its centre on one line, even where columns are shifted.
        let lines = (first[1]..=last[1]).flat_map(|y| [[first[0], y], [first[0] + 1, y]]);
        for [start, y] in lines.take_while(|_| outline.is_closed) {
            let crossings = outline.crossings(self.centre([start, y])[1]);
            for cell in (start..=last[0]).step_by(2).map(|x| [x, y]) {
                let [x, _] = self.centre(cell);
                if crossings.partition_point(|&crossing| crossing <= x) % 2 == 1 {
                    covers_any = true;
                    self.block(cell);
                }
            }
        }
        covers_any
    }

    fn cut(&mut self, edge: [Point; 2], diagonal: bool, is_thin: bool) {
        let far = [self.shape.width, self.shape.height].map(|side| f64::from(side) + 1.0);
        let Some(edge) = outline::clipped(edge, [[-1.0; 2], far]) else { return };
        let [dx, dy] = outline::subtract(edge[1], edge[0]);
        let stops = (dx.abs() + dy.abs()).min(2.0 * (far[0] + far[1])).ceil().max(1.0);
        let is_hex = matches!(self.shape.moves, Moves::Hex(_));
        for stop in 0..=stops as u32 {
            let cell = self.cell_at(outline::between(edge, f64::from(stop) / stops));
            let steps = around(cell).flat_map(|from| around(from).map(move |to| [from, to]));
            for step in steps
                .filter(|&[from, to]| diagonal == (!is_hex && to[0] != from[0] && to[1] != from[1]))
            {
                let share = outline::crossing(step.map(|cell| self.centre(cell)), edge);
                match share.filter(|_| self.is_possible(step)) {
                    Some(share) if is_thin && !diagonal && CLEAR_OF_CENTRES.contains(&share) => {
                        self.fences.insert([step[0].min(step[1]), step[0].max(step[1])]);
                    }
                    Some(share) => self.block_nearer(step, share),
                    None => {}
                }
            }
        }
    }

    /// A tie goes the same way from both ends of the step.
    fn block_nearer(&mut self, [from, to]: [Cell; 2], share: f64) {
        let is_tie = (share - 0.5).abs() < 1e-6;
        self.block(if is_tie {
            from.max(to)
        } else if share < 0.5 {
            from
        } else {
            to
        });
    }

    /// Whether nothing stops this step yet.
    fn is_possible(&self, [from, to]: [Cell; 2]) -> bool {
        let is_fenced = |fence| self.fences.contains(&fence);
        self.is_open(from) && self.shape.can_step([from, to], |cell| self.is_open(cell), is_fenced)
    }
}
