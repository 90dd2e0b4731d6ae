//! Cuts obstacles and areas into the ground.
//!
//! The uncarved polygons stay as they are, as *cells*, and a cell that shapes lie on is replaced by
//! *pieces*. The borders of a cell's open ground follow from the cell and its shapes alone, so
//! nothing drifts. An edit takes out the pieces that touch a *window* round it, traces the borders
//! there anew, and fills the gap.
//!
//! Shapes are grown by a hair, each by its own, so that no two lines coincide and no code need
//! handle that. What can still go wrong is rounding the borders to `f32`. Filling then fails, before
//! anything has been changed, and a shape at the fault is grown by a few roundings more.

mod commit;
mod plan;
mod shape;
mod trace;

pub(super) use shape::{Effect, Parts, Rounding, Shapes};

use super::{heal::Wound, walkable::Walkable};
use crate::{
    fingerprint::Fingerprint,
    geometry::{Bounds, Vec2},
    sort::Sort,
};
use commit::Joiner;
use plan::{Job, Plan};
use shape::{Shape, rounding};

/// Each attempt mends a fault at least about half the time.
const MOST_ATTEMPTS: u32 = 60;

/// The reusable memory of carving.
#[derive(Debug, Default)]
pub(super) struct Carver {
    jobs: Vec<Job>,
    plan: Plan,
    joiner: Joiner,
    found: Vec<u32>,
}

/// Where an edit takes effect.
#[derive(Clone, Copy)]
struct Window {
    bounds: Bounds,
    /// The owner of the shapes, if the edit only adds an obstacle: what is covered then stays so.
    newcomer: Option<u64>,
}

impl Carver {
    /// Takes away the shapes of `owner`, which touch `old`, and gives it new ones. Tells the box
    /// round the floors that each of these touches.
    pub(super) fn reshape(
        &mut self,
        walkable: &mut Walkable,
        wound: &mut Wound,
        owner: u64,
        old: Option<Bounds>,
        new: Option<(&Parts, Effect)>,
    ) -> [Bounds; 2] {
        let mut touched = [Bounds::EMPTY; 2];
        let gone = old.map_or(Vec::new(), |bounds| walkable.shapes.of_owner(owner, bounds));
        for index in gone {
            let shape = walkable.remove_shape(index);
            walkable.links.leaps_near(shape.bounds, &mut wound.lanes);
            touched[0] = touched[0].join(self.count(walkable, &shape, -1));
        }
        let size = walkable.ground.size;
        let shapes = new.map_or(Vec::new(), |(parts, effect)| parts.shapes(owner, effect, size));
        if !shapes.iter().any(|shape| shape.bounds.touches(&touched[0])) {
            self.carve(walkable, wound, Window { bounds: touched[0], newcomer: None });
        }
        let has_opened = !self.jobs.is_empty();
        for shape in shapes {
            touched[1] = touched[1].join(self.count(walkable, &shape, 1));
            walkable.links.leaps_near(shape.bounds, &mut wound.lanes);
            walkable.shapes.add(shape);
        }
        let bounds = if has_opened { touched[0].join(touched[1]) } else { touched[1] };
        let only_blocks = !has_opened && matches!(new, Some((_, Effect::Blocks)));
        self.carve(walkable, wound, Window { bounds, newcomer: only_blocks.then_some(owner) });
        touched
    }

    /// Gives new cells their polygons.
    pub(super) fn lay(&mut self, walkable: &mut Walkable, wound: &mut Wound, cells: &[u32]) {
        for &cell in cells {
            let mut count = 0;
            walkable.shapes.touching(walkable.cell_bounds(cell), |_, shape| {
                count += u32::from(walkable.lies_on(shape, cell, |_| {}));
                true
            });
            walkable.cells[cell].shapes = count;
            self.jobs.push(Job { cell, is_whole: true });
        }
        self.plan_until_sound(walkable, Window { bounds: Bounds::EMPTY, newcomer: None });
        self.commit(walkable, wound);
    }

    /// Cuts in all the shapes of a mesh that is still uncarved.
    pub(super) fn carve_all(&mut self, walkable: &mut Walkable, wound: &mut Wound) {
        for shape in walkable.shapes.clone().iter() {
            let floors = self.count(walkable, shape, 1);
            walkable.links.leaps_near(shape.bounds, &mut wound.lanes);
            wound.windows.extend(Some(floors).filter(|floors| !floors.is_empty()));
        }
        self.jobs.iter_mut().for_each(|job| job.is_whole = true);
        self.plan_until_sound(walkable, Window { bounds: Bounds::EMPTY, newcomer: None });
        self.commit(walkable, wound);
    }

    /// Takes the polygons of cells out of the ground. [`Carver::lay`] must follow.
    pub(super) fn lift(&mut self, walkable: &mut Walkable, wound: &mut Wound, cells: &[u32]) {
        self.found.clear();
        for &cell in cells {
            walkable.ground.pieces_of(cell, &mut self.found);
        }
        self.joiner.detach(walkable, wound, &self.found);
    }

    /// Adds to the counts of the cells that a shape lies on, and notes them and the cells that its
    /// outline crosses into. Gives the shape's box, at the heights of those floors.
    fn count(&mut self, walkable: &mut Walkable, shape: &Shape, change: i32) -> Bounds {
        let (mut floors, first) = (Bounds::EMPTY, self.jobs.len());
        self.found.clear();
        walkable.ground.cells_touching(shape.bounds, |cell| {
            let crossed = |beyond| self.jobs.push(Job { cell: beyond, is_whole: false });
            if walkable.lies_on(shape, cell, crossed) {
                self.found.push(cell);
            }
            true
        });
        for &cell in &self.found {
            let record = &mut walkable.cells[cell];
            record.shapes = record.shapes.wrapping_add_signed(change);
            floors = floors.join(shape.bounds.between(record.heights));
            self.jobs.push(Job { cell, is_whole: false });
        }
        debug_assert_eq!(floors.is_empty(), first == self.jobs.len());
        floors
    }

    fn carve(&mut self, walkable: &mut Walkable, wound: &mut Wound, window: Window) {
        if !self.jobs.is_empty() {
            let bounds = self.plan_until_sound(walkable, window);
            wound.windows.push(bounds);
            self.commit(walkable, wound);
        }
    }

    fn commit(&mut self, walkable: &mut Walkable, wound: &mut Wound) {
        for job in self.jobs.drain(..) {
            let is_lost = self.plan.faults.iter().any(|fault| fault.0 == job.cell);
            if walkable.cells[job.cell].is_lost != is_lost {
                walkable.cells[job.cell].is_lost = is_lost;
            }
        }
        self.joiner.commit(walkable, wound, &self.plan);
    }

    /// Gives the window as it has grown. A cell that still has a fault at the end is left shut.
    fn plan_until_sound(&mut self, walkable: &mut Walkable, mut window: Window) -> Bounds {
        for attempt in 1..=MOST_ATTEMPTS {
            self.order_jobs(walkable);
            self.plan.make(walkable, &self.jobs, window);
            if self.plan.faults.is_empty() || attempt == MOST_ATTEMPTS {
                break;
            }
            let faults = std::mem::take(&mut self.plan.faults);
            let is_faulty = |job: &&mut Job| faults.iter().any(|fault| fault.0 == job.cell);
            let is_stubborn = attempt > MOST_ATTEMPTS / 4;
            self.jobs.iter_mut().filter(is_faulty).for_each(|job| job.is_whole |= is_stubborn);
            window.newcomer = None;
            for (index, by) in culprits(walkable, &faults, attempt) {
                let shape = walkable.remove_shape(index);
                let nudged = shape.nudged(by);
                window.bounds = window.bounds.join(self.count(walkable, &shape, -1));
                window.bounds = window.bounds.join(self.count(walkable, &nudged, 1));
                walkable.shapes.add(nudged);
            }
        }
        window.bounds
    }

    /// Leaves one job for each cell. A cell that was left shut needs its neighbours' edges again.
    fn order_jobs(&mut self, walkable: &Walkable) {
        let base = &walkable.base.ground;
        for index in 0..self.jobs.len() {
            let cell = self.jobs[index].cell;
            let record = &walkable.cells[cell];
            self.jobs[index].is_whole |= record.shapes == 0 || record.is_lost;
            if record.is_lost {
                let beyond = base.ring(cell).filter_map(|edge| base.across(edge));
                self.jobs.extend(beyond.map(|cell| Job { cell, is_whole: true }));
            }
        }
        self.jobs.order_by_key(|job| (job.cell, !job.is_whole));
        self.jobs.dedup_by_key(|job| job.cell);
    }
}

/// For each fault, one of the shapes whose outlines pass there, and how far to grow it.
fn culprits(walkable: &Walkable, faults: &[(u32, Vec2)], attempt: u32) -> Vec<(u32, f64)> {
    let mut culprits = Vec::new();
    for &(cell, at) in faults {
        let (unit, mut luck) = (rounding(at.magnitude()), Fingerprint::default());
        luck.note_point(at.to_f32());
        luck.note(attempt.into());
        let reach = Bounds::flat([at]).grown(4.0 * unit as f32, 0.0);
        let mut suspects = Vec::new();
        walkable.shapes.touching(reach.between(walkable.cells[cell].heights), |index, shape| {
            if shape.passes(&reach) {
                suspects.push(index);
            }
            true
        });
        let [pick, share] = [luck.bits() >> 32 & 0xFFFF, luck.bits() >> 48];
        let by = unit * (1.0 + f64::from(attempt) / 4.0) * (0.1 + share as f64 / 32768.0);
        suspects.order();
        culprits
            .extend(suspects.get(pick as usize % suspects.len().max(1)).map(|&index| (index, by)));
    }
    culprits.order_stably_by_key(|culprit| culprit.0);
    culprits.dedup_by_key(|culprit| culprit.0);
    culprits
}
