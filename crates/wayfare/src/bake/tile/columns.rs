//! Which floors touch each cell, and at what height.
//!
//! A floor counts in every cell that it touches at all, so cracks narrower than a cell are bridged.

use super::{
    facet::{Facet, Role, greater, lesser},
    frame::Frame,
};
use crate::{Error, ErrorKind, Result};

/// The most times that triangles may touch the cells of one tile.
const MOST_TOUCHES: usize = 1 << 26;

pub(super) fn check_touches(count: usize) -> Result<()> {
    if count <= MOST_TOUCHES {
        return Ok(());
    }
    let message = format!(
        "triangles overlap in one tile so much that they touch its cells more than {MOST_TOUCHES} times"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// One floor in one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patch {
    pub(super) height: f32,
    pub(super) facet: u32,
    /// The next one in the cell. Patch 0 is the end.
    pub(super) next: u32,
}

#[derive(Default)]
pub(super) struct Columns {
    width: usize,
    /// The first patch of each cell.
    pub(super) heads: Vec<u32>,
    pub(super) patches: Vec<Patch>,
    bevels: Vec<(usize, Patch)>,
}

impl Columns {
    pub(super) fn fill(&mut self, frame: &Frame, facets: &[Facet]) -> Result<()> {
        self.width = frame.width;
        self.heads.clear();
        self.heads.resize(frame.width * frame.width, 0);
        self.patches.clear();
        self.patches.push(Patch::default());
        self.bevels.clear();
        for (facet, number) in facets.iter().zip(0..).filter(|item| item.0.role == Role::Floor) {
            self.add_floor(facet, number);
            check_touches(self.patches.len())?;
        }
        for (facet, number) in facets.iter().zip(0..).filter(|item| item.0.role == Role::Bevel) {
            self.note_bevel(facet, number, frame.rules.step);
            check_touches(self.bevels.len())?;
        }
        for &(cell, patch) in &self.bevels {
            let next = std::mem::replace(&mut self.heads[cell], self.patches.len() as u32);
            self.patches.push(Patch { next, ..patch });
        }
        Ok(())
    }

    pub(super) fn at(&self, cell: usize) -> impl Iterator<Item = &Patch> {
        let mut next = self.heads[cell];
        std::iter::from_fn(move || {
            let patch = (next != 0).then(|| &self.patches[next as usize])?;
            next = patch.next;
            Some(patch)
        })
    }

    fn add_floor(&mut self, facet: &Facet, number: u32) {
        facet.strips(1, self.width, |strip| {
            let start = facet.height_at(strip.first as f32 + 0.5, strip.line as f32 + 0.5);
            let row = strip.line * self.width;
            let heads = &mut self.heads[row + strip.first..row + strip.last + 1];
            let first = self.patches.len() as u32;
            self.patches.extend(heads.iter_mut().enumerate().map(|(index, head)| {
                let height = start + facet.slope[0] * index as i32 as f32;
                Patch {
                    height: lesser(greater(height, facet.bottom), facet.top),
                    facet: number,
                    next: std::mem::replace(head, first + index as u32),
                }
            }));
        });
    }

    /// A bevel is floor in the cells that have none, if floors within a step of each other lie
    /// just uphill and downhill.
    fn note_bevel(&mut self, facet: &Facet, number: u32, step: f32) {
        let axis = usize::from(facet.slope[1].abs() > facet.slope[0].abs());
        let stride = [1, self.width][axis];
        let reach = (step / facet.slope[axis].abs()) as usize + 1;
        facet.strips(1, self.width, |strip| {
            for x in strip.first..=strip.last {
                let (cell, along) = (strip.line * self.width + x, [x, strip.line][axis]);
                let height = facet.height_at(x as f32 + 0.5, strip.line as f32 + 0.5);
                let height = lesser(greater(height, facet.bottom), facet.top);
                let floor = |cell: usize| {
                    self.at(cell).map(|patch| patch.height).find(|at| (at - height).abs() <= step)
                };
                if floor(cell).is_some() {
                    continue;
                }
                let ahead = reach.min(self.width - 1 - along);
                if let Some(one) = (1..=ahead).find_map(|by| floor(cell + by * stride))
                    && let Some(other) =
                        (1..=reach.min(along)).find_map(|by| floor(cell - by * stride))
                    && (one - other).abs() <= step
                {
                    self.bevels.push((cell, Patch { height, facet: number, next: 0 }));
                }
            }
        });
    }
}
