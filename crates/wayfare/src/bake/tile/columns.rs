//! Which floors touch each cell, and at what height.
//!
//! A floor counts in every cell that it touches at all, so cracks narrower than a cell are bridged.

use super::{
    facet::{Facet, Role, Strip, greater, lesser},
    frame::{Frame, Rules},
    reach::Reach,
    storeys::Storeys,
};
use crate::{Error, ErrorKind, Result};

/// The most times that triangles may touch the cells of one tile.
const MOST_TOUCHES: usize = 1 << 26;

/// A tile is tall if its cells have this many floors on average, over as many times the agent's height.
const TALL: usize = 6;

#[inline]
pub(super) fn check_touches(count: usize) -> Result<()> {
    if count <= MOST_TOUCHES { Ok(()) } else { too_many_touches() }
}

#[cold]
fn too_many_touches() -> Result<()> {
    let message = format!(
        "triangles overlap in one tile so much that they touch its cells more than {MOST_TOUCHES} times"
    );
    Err(Error::new(ErrorKind::TooLarge, message))
}

/// One floor in one cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Patch {
    pub(super) height: f32,
    /// How much the floor rises within the cell.
    pub(super) rise: f32,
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
    pub(super) reach: Reach,
    /// The most that any floor rises within a cell.
    pub(super) most_rise: f32,
    /// The heights of the lowest floor and of the highest.
    pub(super) heights: [f32; 2],
    storeys: Storeys,
    bevels: Vec<(Strip, Patch)>,
    /// For each cell, the height of the last bevel that was tried there.
    tried: Vec<f32>,
}

impl Columns {
    pub(super) fn fill(&mut self, frame: &Frame, facets: &[Facet]) -> Result<()> {
        self.width = frame.width;
        self.heads.clear();
        self.heads.resize(frame.width * frame.width, 0);
        self.patches.clear();
        self.patches.push(Patch::default());
        self.bevels.clear();
        self.tried.clear();
        self.reach.clear(frame.width);
        self.storeys.clear();
        (self.most_rise, self.heights) = (0.0, [f32::MAX, f32::MIN]);
        for (facet, number) in facets.iter().zip(0..).filter(|item| item.0.role == Role::Floor) {
            self.add_floor(facet, number, &frame.rules);
            check_touches(self.patches.len())?;
        }
        self.arrange(&frame.rules);
        for (facet, number) in facets.iter().zip(0..).filter(|item| item.0.role == Role::Bevel) {
            self.note_bevel(facet, number, &frame.rules);
            check_touches(self.bevels.len())?;
        }
        for &(strip, patch) in &self.bevels {
            self.reach.add(&strip, [patch.height; 2], &frame.rules);
            let cell = strip.line * self.width + strip.first;
            let next = std::mem::replace(&mut self.heads[cell], self.patches.len() as u32);
            self.patches.push(Patch { next, ..patch });
        }
        if !self.bevels.is_empty() {
            self.arrange(&frame.rules);
        }
        Ok(())
    }

    fn arrange(&mut self, rules: &Rules) {
        self.storeys.clear();
        let [lowest, highest] = self.heights;
        if highest - lowest > TALL as f32 * rules.height
            && self.patches.len() > TALL * self.heads.iter().filter(|&&head| head != 0).count()
        {
            let gap = 2.0 * (rules.step + self.most_rise);
            self.storeys.arrange(&mut self.heads, &mut self.patches, gap);
        }
    }

    /// A cell's patches between two heights, and perhaps others.
    #[inline(always)]
    pub(super) fn between(&self, cell: usize, heights: [f32; 2]) -> impl Iterator<Item = &Patch> {
        self.stretch(self.storeys.between(cell, heights).unwrap_or([self.heads[cell], 0]))
    }

    /// A cell's patches that are no further than `reach` from a height.
    #[inline(always)]
    pub(super) fn near(
        &self,
        cell: usize,
        height: f32,
        reach: f32,
    ) -> impl Iterator<Item = &Patch> {
        let patches = self.between(cell, [height - reach, height + reach]);
        patches.filter(move |patch| (patch.height - height).abs() <= reach)
    }

    /// A patch and those after it.
    #[inline]
    pub(super) fn from(&self, first: u32) -> impl Iterator<Item = &Patch> {
        self.stretch([first, 0])
    }

    #[inline(always)]
    fn stretch(&self, [mut next, end]: [u32; 2]) -> impl Iterator<Item = &Patch> {
        std::iter::from_fn(move || {
            let patch = (next != end).then(|| &self.patches[next as usize])?;
            next = patch.next;
            Some(patch)
        })
    }

    fn add_floor(&mut self, facet: &Facet, number: u32, rules: &Rules) {
        let rise = facet.rise();
        self.most_rise = greater(self.most_rise, rise);
        self.heights = [lesser(self.heights[0], facet.bottom), greater(self.heights[1], facet.top)];
        facet.strips(1, self.width, |strip| {
            self.reach.add(&strip, [strip.bottom - rise, strip.top + rise], rules);
            let start = facet.height_at(strip.first as f32 + 0.5, strip.line as f32 + 0.5);
            let row = strip.line * self.width;
            let heads = &mut self.heads[row + strip.first..row + strip.last + 1];
            let first = self.patches.len() as u32;
            self.patches.extend(heads.iter_mut().enumerate().map(|(index, head)| {
                let height = start + facet.slope[0] * index as i32 as f32;
                Patch {
                    height: lesser(greater(height, facet.bottom), facet.top),
                    rise,
                    facet: number,
                    next: std::mem::replace(head, first + index as u32),
                }
            }));
        });
    }

    fn note_bevel(&mut self, facet: &Facet, number: u32, rules: &Rules) {
        let (step, reach) = (rules.step, rules.widest_bevel);
        self.tried.resize(self.heads.len(), f32::INFINITY);

        facet.strips(1, self.width, |strip| {
            for x in strip.first..strip.last + 1 {
                let height = facet.height_at(x as f32 + 0.5, strip.line as f32 + 0.5);
                let height = lesser(greater(height, facet.bottom), facet.top);
                // Rounded trim has many small facets in each cell.
                let tried = &mut self.tried[strip.line * self.width + x];
                if (*tried - height).abs() < step / 2.0 {
                    continue;
                }
                *tried = height;
                if self.is_between_floors([x as i32, strip.line as i32], height, step, reach) {
                    let patch = Patch { height, rise: 0.0, facet: number, next: 0 };
                    self.bevels.push((Strip { first: x, last: x, ..strip }, patch));
                }
            }
        });
    }

    /// Whether a cell has no floor near a height, but has such floors on two opposite hands, within
    /// `reach` of it and within a step of each other.
    fn is_between_floors(&self, [x, z]: [i32; 2], height: f32, step: f32, reach: i32) -> bool {
        let floor = |x: i32, z: i32| {
            let [x, z] = [x as usize, z as usize];
            let cell = (x.max(z) < self.width).then(|| z * self.width + x)?;
            self.near(cell, height, step).next().map(|patch| patch.height)
        };
        let toward = |east: i32, north: i32| {
            (1..reach + 1).find_map(|by| floor(x + east * by, z + north * by))
        };
        floor(x, z).is_none()
            && [[1, 0], [0, 1], [1, 1], [1, -1]].into_iter().any(|[east, north]| {
                toward(east, north).is_some_and(|one| {
                    toward(-east, -north).is_some_and(|other| (one - other).abs() <= step)
                })
            })
    }
}
