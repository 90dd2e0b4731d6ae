//! A body among a grid's walls. Each wall is grown by the body's radius, to a polygon with twice its
//! sides, and the body becomes a point. Positions here are those of the [`Plane`].

use crate::{
    Filter, Kind,
    geometry::Vec2,
    grid::{
        Grid, MAX_WIDTH, WALL,
        lattice::Point,
        moves::{HEX_PITCH, HEX_RADIUS},
        plane::Plane,
        unit::{middle, room},
    },
    map::Body,
};
use std::f64::consts::FRAC_1_SQRT_2;

/// In cells. Even a body of no size may not slip between two walls that meet at a corner.
const LEAST_MARGIN: f64 = 0.01;
/// A radius may be this much more than fits, since it and the spacing are rounded.
const ROUNDING: f64 = 1.0 + 1e-5;
/// How many walls one move may be turned by.
const MOST_TURNS: usize = 6;

/// The normal of each pair of opposite sides, and how far the cell itself reaches along it.
type Slab = (Vec2, f64);

const SQUARE: [Slab; 4] = [
    (Vec2::new(1.0, 0.0), 0.5),
    (Vec2::new(0.0, 1.0), 0.5),
    (Vec2::new(FRAC_1_SQRT_2, FRAC_1_SQRT_2), FRAC_1_SQRT_2),
    (Vec2::new(-FRAC_1_SQRT_2, FRAC_1_SQRT_2), FRAC_1_SQRT_2),
];
const HEX: [Slab; 6] = [
    (Vec2::new(1.0, 0.0), 0.5),
    (Vec2::new(0.0, 1.0), HEX_RADIUS),
    (Vec2::new(0.5, HEX_PITCH), 0.5),
    (Vec2::new(-0.5, HEX_PITCH), 0.5),
    (Vec2::new(HEX_PITCH, 0.5), HEX_RADIUS),
    (Vec2::new(-HEX_PITCH, 0.5), HEX_RADIUS),
];

#[derive(Clone, Copy)]
pub(super) struct Hull<'a> {
    pub plane: Plane<'a>,
    /// The width of the unit whose paths the body can follow.
    pub width: u32,
    /// How far it keeps from walls.
    pub margin: f64,
    /// A depth beyond all rounding. A body slides one deep in its margin and is stopped at two, so
    /// that it passes seams and a gap of just its width. Only at three is it in the wall.
    skin: f64,
    slabs: &'static [Slab],
    filter: &'a Filter,
    is_ghost: bool,
}

/// Where a move meets a grown wall.
#[derive(Clone, Copy)]
struct Contact {
    share: f64,
    /// Out of the wall.
    normal: Vec2,
    /// How far along the normal the side lies, from the start of the move.
    offset: f64,
}

impl<'a> Hull<'a> {
    /// `None` if the body is wider than any unit.
    #[inline(always)]
    pub fn new(grid: &'a Grid, body: Body<'a>) -> Option<Self> {
        let plane = Plane::of(grid);
        let per_length = 1.0 / plane.cell_size();
        let radius = f64::from(body.radius) * per_length;
        let room = |width| room(width, plane.is_hex());
        // A body that fits in a hex passes between two, though that gap is narrower.
        let width = if radius <= 0.5 * ROUNDING {
            1
        } else {
            ((2.0 * radius) as u32..=MAX_WIDTH).find(|&width| radius <= room(width) * ROUNDING)?
        };
        let skin = (1.2e-7 * plane.magnitude() * per_length).clamp(1e-4, 0.02);
        let margin = radius.max(LEAST_MARGIN).max(4.0 * skin).min(room(width));
        let slabs: &[Slab] = if plane.is_hex() { &HEX } else { &SQUARE };
        Some(Self {
            plane,
            width,
            margin,
            skin,
            slabs,
            filter: body.filter,
            is_ghost: body.is_ghost,
        })
    }

    /// From the centre of the cell that a unit is said to be on, to the middle of all that it covers.
    pub fn offset(&self) -> Vec2 {
        middle(self.width, self.plane.is_hex())
    }

    /// Where the body is when its unit is on a cell.
    pub fn anchor(&self, point: Point) -> Vec2 {
        self.plane.center(point) + self.offset()
    }

    #[inline(always)]
    pub fn is_blocked_by(&self, kind: Kind) -> bool {
        kind == WALL || self.filter.price(kind, 1.0).is_none()
    }

    #[inline(always)]
    fn is_wall(&self, kind: Kind, center: Vec2) -> bool {
        self.is_blocked_by(kind) && (!self.is_ghost || self.is_built(center))
    }

    /// Whether a cell is a wall of the grid's own, or of the ring round it.
    #[cold]
    fn is_built(&self, center: Vec2) -> bool {
        let (grid, point) = (self.plane.grid, self.plane.point_near(center));
        self.plane.center(point).distance(center) > 0.5
            || grid.ground(grid.cells.lattice.cell(point)) == Some(WALL)
    }

    #[inline(always)]
    fn reach(&self, margin: f64) -> Vec2 {
        Vec2::new(self.slabs[0].1 + margin, self.slabs[1].1 + margin)
    }

    #[inline]
    pub fn can_stand(&self, at: Vec2) -> bool {
        self.is_clear(at, at)
    }

    #[inline]
    pub fn is_clear(&self, from: Vec2, to: Vec2) -> bool {
        let margin = self.margin - 3.0 * self.skin;
        self.plane.holds(from)
            && !self.plane.any_along([from, to], self.reach(margin), |kind, center| {
                self.is_wall(kind, center)
                    && entry(self.slabs, from - center, to - from, margin).is_some()
            })
            && !self.meets_fence([from, to], margin)
    }

    #[inline(always)]
    fn meets_fence(&self, [from, to]: [Vec2; 2], margin: f64) -> bool {
        self.plane.grid.cells.has_fences()
            && self.any_fence([from, to], &mut |slabs, middle| {
                entry(slabs, from - middle, to - from, margin).is_some()
            })
    }

    /// Whether `test` holds for the sides and the middle of any fence near a line.
    #[cold]
    fn any_fence(&self, line: [Vec2; 2], test: &mut dyn FnMut(&[Slab], Vec2) -> bool) -> bool {
        self.plane.any_along(line, self.reach(self.margin), |_, center| {
            let (point, mut slabs) = (self.plane.point_near(center), HEX);
            self.plane.grid.cells.fence_ends(point).any(|[a, b]| {
                for (slab, &(normal, _)) in slabs.iter_mut().zip(self.slabs) {
                    *slab = (normal, 0.5 * normal.dot(a - b).abs());
                }
                test(&slabs[..self.slabs.len()], self.plane.center(point) + a.lerp(b, 0.5))
            })
        })
    }

    /// Moves towards `to` and along the walls in the way. It is `None` if there are none.
    #[inline]
    pub fn slide(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let mut contact = self.first_contact(from, to)?;
        let (mut at, mut aim) = (from, to);
        for _ in 0..MOST_TURNS {
            let Contact { share, normal, offset } = contact;
            let lane = offset + self.skin + normal.dot(at);
            at = at.lerp(aim, (share + self.skin / normal.dot(aim - at)).max(0.0));
            // The point of the wall's line that is nearest to `to` in the world.
            let (foot, along) = (at + normal * (lane - normal.dot(at)), normal.left());
            let (rest, tangent) = (self.plane.stretched(to - foot), self.plane.stretched(along));
            aim = foot + along * (rest.dot(tangent) / tangent.dot(tangent));
            match self.first_contact(at, aim) {
                Some(next) => contact = next,
                None => return Some(aim),
            }
        }
        Some(at)
    }

    #[inline(always)]
    fn first_contact(&self, from: Vec2, to: Vec2) -> Option<Contact> {
        let (margin, mut first) = (self.margin - 2.0 * self.skin, None::<Contact>);
        let mut try_wall = |slabs: &[Slab], center: Vec2| {
            if let Some(contact) = contact(slabs, from - center, to - from, margin)
                && first.is_none_or(|first| contact.share < first.share)
            {
                first = Some(contact);
            }
            false
        };
        self.plane.any_along([from, to], self.reach(margin), |kind, center| {
            self.is_wall(kind, center) && try_wall(self.slabs, center)
        });
        if self.plane.grid.cells.has_fences() {
            self.any_fence([from, to], &mut try_wall);
        }
        first
    }

    /// The cell nearest to a position for which `accepts` holds, within so many rings of cells.
    pub fn nearest_anchor(
        &self,
        at: Vec2,
        rings: i32,
        accepts: impl Fn(Point) -> bool,
    ) -> Option<Point> {
        let lattice = &self.plane.grid.cells.lattice;
        let middle = self.plane.point_near(at - self.offset());
        let (gap, mut best) = (self.anchor(middle).distance(at), None::<(f64, Point)>);
        for ring in 0..=rings.min(lattice.columns + lattice.rows) {
            // Off the grid, cells along its edge are only a little further away than the nearest.
            let least = Vec2::new((gap - 1.0).max(0.0), f64::from(ring) * self.plane.pitch - 1.0);
            if best.is_some_and(|best| ring > 1 && best.0 <= least.length()) {
                break;
            }
            for r in (middle.r - ring..=middle.r + ring).filter(|r| lattice.row_range().contains(r))
            {
                let stride = if (r - middle.r).abs() == ring { 1 } else { 2 * ring as usize };
                for point in (-ring..=ring).step_by(stride).map(|q| Point::new(middle.q + q, r)) {
                    let distance = self.anchor(point).distance(at);
                    if best.is_none_or(|best| distance < best.0)
                        && lattice.contains(point)
                        && !self
                            .is_wall(self.plane.grid.cells.kind(point), self.plane.center(point))
                        && accepts(point)
                    {
                        best = Some((distance, point));
                    }
                }
            }
        }
        best.map(|best| best.1)
    }

    /// The place nearest to `at` that the body can walk to in a straight line.
    pub fn approach(&self, from: Vec2, at: Vec2) -> Vec2 {
        let end = self.slide(from, at).unwrap_or(at);
        if self.is_clear(from, end) { end } else { from }
    }

    /// Whether no wall and no fence lies between two positions.
    pub fn sees(&self, from: Vec2, to: Vec2) -> bool {
        !self.crosses([from, to], |kind| self.is_blocked_by(kind))
            && !self.meets_fence([from, to], self.skin)
    }

    /// Whether a bare line enters a cell whose kind passes a test.
    pub fn crosses(&self, [from, to]: [Vec2; 2], test: impl Fn(Kind) -> bool) -> bool {
        self.plane.any_along([from, to], self.reach(0.0), |kind, center| {
            test(kind) && entry(self.slabs, from - center, to - from, 0.0).is_some()
        })
    }
}

/// With a wall at the origin. A move that starts within it may go anywhere but deeper.
fn contact(slabs: &[Slab], start: Vec2, span: Vec2, margin: f64) -> Option<Contact> {
    let side = |&(normal, extent): &Slab| {
        let normal = if normal.dot(start) < 0.0 { -normal } else { normal };
        (normal, extent + margin - normal.dot(start))
    };
    let (share, slab) = entry(slabs, start, span, margin)?;
    let (normal, offset) = match slab {
        Some(slab) => side(slab),
        None => slabs.iter().map(side).min_by(|a, b| a.1.total_cmp(&b.1))?,
    };
    (normal.dot(span) < 0.0).then_some(Contact { share, normal, offset })
}

/// At what share of its length a move enters a wall at the origin, and by which sides unless it
/// starts within it.
#[inline]
fn entry(slabs: &[Slab], start: Vec2, span: Vec2, margin: f64) -> Option<(f64, Option<&Slab>)> {
    let (mut enters, mut leaves, mut by) = (0.0, 1.0, None);
    for slab in slabs {
        let (extent, from, run) = (slab.1 + margin, slab.0.dot(start), slab.0.dot(span));
        let (from, run) = if from < 0.0 { (-from, -run) } else { (from, run) };
        let to = from + run;
        if from >= extent {
            if to >= extent {
                return None;
            }
            let share = (extent - from) / run;
            if share >= enters {
                (enters, by) = (share, Some(slab));
            }
        }
        if to.abs() > extent {
            leaves = f64::min(leaves, (extent.copysign(to) - from) / run);
        }
    }
    (enters < leaves).then_some((enters, by))
}
