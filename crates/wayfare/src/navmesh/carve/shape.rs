//! Obstacles and areas as one size of agent meets them: convex, and grown by its radius.

use crate::{
    Error, Footprint, Kind, Outline, Result,
    fingerprint::Fingerprint,
    geometry::{
        Bounds, Lattice, Region, Root, Trees, Vec2, clip, doubled_area, grown, is_convex,
        merge_convex, sides, triangulate,
    },
    navmesh::{
        AgentSize,
        ground::{Point, Relief, plan},
        walkable::Walkable,
    },
    pages::Slab,
};
use serde::{Deserialize, Serialize};
use std::{
    f64::consts::{FRAC_PI_4, PI},
    sync::Arc,
};

/// Every shape grows by from one to two times this share of its coordinates: far less than an `f32`
/// can tell, and far more than an `f64` can get wrong.
const HAIR: f64 = 4e-12;

/// The most by which rounding to `f32` moves a point with coordinates of this size, and some more.
pub(super) fn rounding(magnitude: f64) -> f64 {
    magnitude * f64::from(f32::EPSILON) + 2e-8
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::navmesh) enum Effect {
    #[default]
    Blocks,
    /// Where areas overlap, the highest rank counts.
    Prices { rank: u64, kind: Kind },
}

/// How a mesh's own outlines were rounded. Shapes follow that, so that one which is placed flush
/// with a wall leaves no gap.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(in crate::navmesh) struct Rounding {
    /// That round off a right-angled corner.
    pub(in crate::navmesh) corner_vertices: u32,
    pub(in crate::navmesh) lattice: Option<Lattice>,
}

impl Rounding {
    /// Baking draws about two vertices to a right angle.
    pub(in crate::navmesh) const BAKED: Self = Self { corner_vertices: 2, lattice: None };

    pub(in crate::navmesh) fn is_sound(self) -> bool {
        (1..=64).contains(&self.corner_vertices)
            && self.lattice.is_none_or(|lattice| (1e-20..1e6).contains(&lattice.spacing))
    }
}

/// A footprint in convex parts: points, segments or counter-clockwise rings.
pub(in crate::navmesh) struct Parts {
    rings: Vec<Vec<Vec2>>,
    /// Of the circle round a point.
    radius: f64,
    heights: [f32; 2],
    corner_vertices: u32,
    /// The least margin, so that a slanted side that is flush with another leaves no gap.
    seam: f64,
}

impl Parts {
    pub(in crate::navmesh) fn new<const D: usize>(
        footprint: &Footprint<D>,
        Rounding { corner_vertices, lattice }: Rounding,
    ) -> Result<Self> {
        let rounded = |&corner: &[f32; 2]| lattice.map_or(corner, |lattice| lattice.round(corner));
        let (rings, radius) = match footprint.outline() {
            &Outline::Circle { center, radius } => (vec![vec![center.into()]], radius.into()),
            Outline::Polygon(corners) => {
                (convex_parts(&corners.iter().map(rounded).collect::<Vec<_>>())?, 0.0)
            }
        };
        let is_slanted = |(from, to): (Vec2, Vec2)| from.x != to.x && from.y != to.y;
        let has_slant = rings.iter().any(|ring: &Vec<Vec2>| sides(ring).any(is_slanted));
        let seam = lattice.filter(|_| has_slant).map_or(0.0, Lattice::seam);
        Ok(Self { rings, radius, heights: footprint.heights(), corner_vertices, seam })
    }

    pub(super) fn shapes(&self, owner: u64, effect: Effect, size: AgentSize) -> Vec<Shape> {
        let [bottom, top] = self.heights;
        let floors = match effect {
            Effect::Blocks => [(bottom - size.height).next_up(), (top - size.step).next_down()],
            Effect::Prices { .. } => [bottom - size.step, top + size.step],
        };
        let mut luck = Fingerprint::default();
        let shape = |core: &Vec<Vec2>| {
            luck.note(owner);
            let ring: Arc<[Vec2]> = self.outline(core, effect, size, luck)?.into();
            let bounds = Bounds::flat(ring.iter().copied()).between(floors);
            Some(Shape { owner, effect, plain: Arc::clone(&ring), ring, bounds, is_settled: false })
        };
        self.rings.iter().filter_map(shape).collect()
    }

    /// An area too thin to be stored has none. Such an obstacle is made thick enough.
    fn outline(
        &self,
        core: &[Vec2],
        effect: Effect,
        size: AgentSize,
        luck: Fingerprint,
    ) -> Option<Vec<Vec2>> {
        let magnitude = Bounds::flat(core.iter().copied()).magnitude() + self.radius;
        let perimeter: f64 = sides(core).map(|(from, to)| from.distance(to)).sum();
        let least = 2.0 * rounding(magnitude);
        let is_thin = self.radius < least && doubled_area(core) <= least * perimeter;
        let radius = match effect {
            Effect::Blocks => f64::from(size.radius),
            Effect::Prices { .. } if is_thin => return None,
            Effect::Prices { .. } => 0.0,
        };
        let hair =
            HAIR * (magnitude + radius) * (1.0 + (luck.bits() >> 40) as f64 / f64::from(1 << 24));
        let margin = hair + if is_thin { radius.max(least) } else { radius }.max(self.seam);
        let corner_vertices = if radius > least { self.corner_vertices } else { 1 };
        Some(match *core {
            [center] => circle(center, self.radius, margin, self.corner_vertices),
            _ => grown(core, margin, corner_vertices),
        })
    }
}

/// A polygon round a circle and its margin. It strays from the margin as a rounded corner does, and
/// from the circle by up to 2%, but less where that would be much beside the margin.
fn circle(center: Vec2, radius: f64, margin: f64, corner_vertices: u32) -> Vec<Vec2> {
    let of_margin = 1.0 / libm::cos(FRAC_PI_4 / f64::from(corner_vertices)) - 1.0;
    let stray = of_margin * margin + (0.15 * margin).clamp(0.005 * radius, 0.02 * radius);
    let whole = radius + margin;
    let count = libm::ceil(0.999 * PI / libm::acos(whole / (whole + stray)));
    let (sine, cosine) = libm::sincos(PI / count);
    let turned = |offset: Vec2| offset * cosine + offset.left() * sine;
    let first = Vec2::new(whole, whole * sine / cosine);
    let offsets = std::iter::successors(Some(first), |&offset| Some(turned(turned(offset))));
    offsets.take(count as usize).map(|offset| center + offset).collect()
}

fn convex_parts(corners: &[[f32; 2]]) -> Result<Vec<Vec<Vec2>>> {
    let mut ring: Vec<Vec2> = corners.iter().map(|&corner| corner.into()).collect();
    ring.dedup();
    if ring.len() > 1 && ring[0] == ring[ring.len() - 1] {
        ring.pop();
    }
    if doubled_area(&ring) < 0.0 {
        ring.reverse();
    }
    if ring.len() <= 2 || is_convex(&ring) {
        return Ok(vec![ring]);
    }
    let mut parts = Vec::new();
    let magnitude = Bounds::flat(ring.iter().copied()).magnitude();
    let lattice = Lattice::new(magnitude, magnitude);
    let region = Region::new(lattice, [corners]).without(&Region::new(lattice, []));
    if !region.is_empty() {
        let (points, edges) = region.faces(&[]);
        let triangles = triangulate(&points, &edges)
            .ok_or_else(|| Error::invalid("the polygon could not be cut into convex parts"))?;
        merge_convex(&points, &triangles, |part, _| {
            parts.push(part.iter().map(|&index| points[index as usize]).collect());
        });
    }
    if lattice.flattens(corners) {
        parts.extend(ring.windows(2).map(<[Vec2]>::to_vec));
    }
    Ok(parts)
}

/// One convex part of an obstacle or an area.
#[derive(Clone, Debug, Default)]
pub(in crate::navmesh) struct Shape {
    pub(super) owner: u64,
    pub(super) effect: Effect,
    /// Counter-clockwise.
    pub(super) ring: Arc<[Vec2]>,
    /// The ring before any nudge, so that nudges do not add up.
    plain: Arc<[Vec2]>,
    /// Its heights are those of the floors that it touches.
    pub(super) bounds: Bounds,
    /// Landmarks have been measured round it.
    pub(super) is_settled: bool,
}

/// The part of a line within a convex ring: where it enters and leaves, each as a share of the line
/// and the side of the ring, unless that is the line's own end.
pub(super) type Overlap = [(f64, Option<u32>); 2];

#[inline]
pub(super) fn overlap(ring: &[Vec2], [from, to]: [Vec2; 2]) -> Option<Overlap> {
    let (mut enters, mut leaves) = ((0.0, None), (1.0, None));
    let mut start = ring[ring.len() - 1];
    for (&end, side) in ring.iter().zip(0..) {
        let [first, last] = [from, to].map(|point| (end - start).cross(point - start));
        if (first <= 0.0) & (last <= 0.0) {
            return None;
        }
        let share = first / (first - last);
        let [is_later, is_sooner] =
            [(first < 0.0) & (share > enters.0), (last < 0.0) & (share < leaves.0)];
        enters = std::hint::select_unpredictable(is_later, (share, Some(side)), enters);
        leaves = std::hint::select_unpredictable(is_sooner, (share, Some(side)), leaves);
        start = end;
    }
    (enters.0 < leaves.0).then_some([enters, leaves])
}

/// The side of a ring that ends at the vertex of this index.
#[inline(always)]
pub(super) fn side(ring: &[Vec2], index: u32) -> [Vec2; 2] {
    let index = index as usize;
    [ring[index.checked_sub(1).unwrap_or(ring.len() - 1)], ring[index]]
}

impl Shape {
    #[inline(always)]
    pub(super) fn sides(&self) -> impl Iterator<Item = [Vec2; 2]> {
        (0..self.ring.len() as u32).map(|index| side(&self.ring, index))
    }

    #[inline]
    pub(super) fn overlap(&self, line: [Vec2; 2]) -> Option<Overlap> {
        self.bounds.meets_line(line[0], line[1]).then(|| overlap(&self.ring, line))?
    }

    /// Whether its outline touches a box.
    pub(super) fn passes(&self, bounds: &Bounds) -> bool {
        self.sides().any(|[from, to]| bounds.meets_line(from, to))
    }

    pub(super) fn nudged(&self, by: f64) -> Self {
        let ring: Arc<[Vec2]> = grown(&self.plain, by, 1).into();
        let bounds = Bounds::flat(ring.iter().copied()).between(self.bounds.heights());
        Self { ring, bounds, ..self.clone() }
    }
}

#[derive(Clone, Debug, Default)]
pub(in crate::navmesh) struct Shapes {
    all: Slab<Shape, 64>,
    trees: Trees,
    root: Root,
}

impl Shapes {
    pub(in crate::navmesh) fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    #[inline(always)]
    pub(super) fn get(&self, index: u32) -> &Shape {
        &self.all[index]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &Shape> {
        self.all.iter().filter(|shape| !shape.ring.is_empty())
    }

    pub(in crate::navmesh) fn add_parts(
        &mut self,
        parts: &Parts,
        owner: u64,
        effect: Effect,
        size: AgentSize,
    ) {
        parts.shapes(owner, effect, size).into_iter().for_each(|shape| self.add(shape));
    }

    pub(in crate::navmesh) fn settle(&mut self) {
        (0..self.all.len()).for_each(|index| self.all[index].is_settled = true);
    }

    pub(super) fn add(&mut self, shape: Shape) {
        let bounds = shape.bounds;
        let index = self.all.add(shape);
        self.root = self.trees.insert(self.root, index, bounds);
    }

    fn remove(&mut self, index: u32) -> Shape {
        let shape = std::mem::take(&mut self.all[index]);
        self.all.release(index, 1);
        self.root = self.trees.remove(self.root, index, shape.bounds);
        shape
    }

    pub(super) fn of_owner(&self, owner: u64, near: Bounds) -> Vec<u32> {
        let mut found = Vec::new();
        self.touching(near, |index, shape| {
            found.extend((shape.owner == owner).then_some(index));
            true
        });
        found
    }

    /// Visits the shapes whose boxes touch `bounds`, until `visit` returns false.
    #[inline]
    pub(super) fn touching(&self, bounds: Bounds, mut visit: impl FnMut(u32, &Shape) -> bool) {
        self.trees.touching(self.root, bounds, |index| visit(index, &self.all[index]));
    }

    /// The same for a line between two heights. Tells whether `visit` never returned false.
    #[inline]
    pub(super) fn along(
        &self,
        line: [Vec2; 2],
        heights: [f32; 2],
        visit: impl FnMut(u32) -> bool,
    ) -> bool {
        self.trees.along(self.root, Bounds::flat(line).between(heights), line, visit)
    }

    /// Whether an obstacle is in the way of a drop or a jump.
    pub(in crate::navmesh) fn bars_leap(&self, [from, to]: [Point; 2]) -> bool {
        const NEARLY_THERE: f64 = 0.99;
        let ([start, end], top) = ([from, to].map(plan), from[2].max(to[2]));
        let is_free = |line, heights| {
            let misses = |shape: &Shape| {
                !matches!(shape.effect, Effect::Blocks) || shape.overlap(line).is_none()
            };
            self.along(line, heights, |index| misses(self.get(index)))
        };
        !(is_free([start, end], [top; 2])
            && is_free([start.lerp(end, NEARLY_THERE), end], [to[2], top]))
    }

    pub(in crate::navmesh) fn bytes(&self) -> usize {
        let rings = self.all.iter().map(|shape| size_of_val(&shape.ring[..]));
        self.all.bytes() + self.trees.bytes() + rings.sum::<usize>()
    }
}

impl Walkable {
    pub(super) fn remove_shape(&mut self, index: u32) -> Shape {
        let shape = self.shapes.remove(index);
        if shape.is_settled {
            self.unsettle();
        }
        shape
    }

    /// Whether a shape overlaps a cell at the height of its floor. If so, `crossed` is given the
    /// cells beyond the edges that the shape overlaps.
    pub(super) fn lies_on(&self, shape: &Shape, cell: u32, mut crossed: impl FnMut(u32)) -> bool {
        let (base, mut overlaps) = (&self.base.ground, false);
        if !self.is_level_with(shape, cell) {
            return false;
        }
        for edge in base.ring(cell).filter(|&edge| shape.overlap(base.ends(edge)).is_some()) {
            overlaps = true;
            base.across(edge).map(&mut crossed);
        }
        overlaps || base.depth(cell, shape.ring[0]) >= 0.0
    }

    /// Whether a shape, if it overlaps a cell, touches the floor anywhere under it.
    #[inline]
    pub(super) fn is_level_with(&self, shape: &Shape, cell: u32) -> bool {
        let ([low, high], [lowest, highest]) = (shape.bounds.heights(), self.cells[cell].heights);
        low <= lowest && highest <= high
            || low <= highest && lowest <= high && self.is_level_under(shape, cell)
    }

    fn is_level_under(&self, shape: &Shape, cell: u32) -> bool {
        let (base, [low, high]) = (&self.base.ground, shape.bounds.heights());
        let mut common: Vec<Vec2> = base.outline(cell).collect();
        clip(&mut common, &shape.ring);
        let (mut is_above, mut is_below) = (false, false);
        let mut reaches = |ring: &[Vec2]| {
            ring.iter().map(|&at| base.height(cell, at)).any(|height| {
                (is_above, is_below) = (is_above | (height >= low), is_below | (height <= high));
                is_above && is_below
            })
        };
        let polygon = base.polygon(cell);
        let Relief::Detailed(range) = polygon.relief else { return reaches(&common) };
        let near = Bounds::flat(common.iter().copied());
        reaches(&common)
            || base.detail(polygon).triangles(range).any(|triangle| {
                Bounds::around(triangle).touches(&near) && {
                    let mut ring = triangle.map(plan).to_vec();
                    clip(&mut ring, &common);
                    reaches(&ring)
                }
            })
    }
}
