//! Finds the triangles of a mesh that close round a volume.
//!
//! A triangle with an open side is peeled away, which may open the sides of others. What is left
//! is closed, even where it shares vertices or sides with an open floor. Props often have no
//! underside, so a wall may also be open along its foot.

use super::{level::normal, numbering::Numbering};

const END: u32 = u32::MAX;

/// The seal of a triangle that is part of no solid.
pub(super) const OPEN: f32 = f32::INFINITY;
/// In place of one that is not known yet.
const UNKNOWN: f32 = f32::NEG_INFINITY;

pub(super) struct Solids {
    /// For each triangle, the height above which its surface encloses anything: that of its highest
    /// open foot, or else its lowest point.
    pub(super) seals: Vec<f32>,
    /// The area of level triangles that face down while their neighbour faces up.
    pub(super) flipped_area: f64,
}

/// Equal vertices count as one.
pub(super) fn find(vertices: &[[f32; 3]], triangles: &[[u32; 3]]) -> Solids {
    let mut mesh = Mesh::new(vertices, triangles);
    let flipped_area = mesh.flipped_area();
    let mut seals = vec![UNKNOWN; triangles.len()];
    mesh.peel(&mut seals, |mesh, side| mesh.foot(side).is_none());
    let mut closed = seals.clone();
    if mesh.seal(&mut seals) {
        // A solid that is closed all round stays so, whatever open props share its sides.
        mesh.peel(&mut closed, |_, _| true);
        mesh.seal(&mut closed);
        let all_round = seals.iter_mut().zip(closed).filter(|(_, closed)| *closed != OPEN);
        all_round.for_each(|(seal, closed)| *seal = closed);
    }
    Solids { seals, flipped_area }
}

struct Mesh<'a> {
    vertices: &'a [[f32; 3]],
    triangles: &'a [[u32; 3]],
    /// Three to a triangle.
    sides: Vec<Side>,
    pairs: Vec<Pair>,
}

struct Side {
    pair: u32,
    /// 0 if it runs from the pair's lower vertex, or else 1.
    way: u8,
    /// The next side that runs the same way.
    next: u32,
}

/// Two vertices, and the sides that run between them each way.
struct Pair {
    low: u32,
    next: u32,
    firsts: [u32; 2],
    /// Of those that have not been peeled away.
    counts: [u32; 2],
}

impl<'a> Mesh<'a> {
    fn new(vertices: &'a [[f32; 3]], triangles: &'a [[u32; 3]]) -> Self {
        let mut points = Numbering::with_capacity(vertices.len());
        let bits = |value: f32| (value + 0.0).to_bits();
        let weld = |&[x, y, z]: &[f32; 3]| points.number([bits(x), bits(y), bits(z)]);
        let welded: Vec<u32> = vertices.iter().map(weld).collect();
        let (sides, pairs) =
            (Vec::with_capacity(3 * triangles.len()), Vec::with_capacity(3 * triangles.len()));
        let mut mesh = Self { vertices, triangles, sides, pairs };
        let mut heads = vec![END; 4 * points.keys().len()];
        for &[a, b, c] in triangles {
            let [a, b, c] = [welded[a as usize], welded[b as usize], welded[c as usize]];
            for (from, to) in [(a, b), (b, c), (c, a)] {
                mesh.add_side(from, to, &mut heads);
            }
        }
        mesh
    }

    /// Pairs are chained by a sum of their ends. Unlike a hash, that keeps neighbours near in memory.
    #[inline(always)]
    fn add_side(&mut self, from: u32, to: u32, heads: &mut [u32]) {
        let (low, high) = (from.min(to), from.max(to));
        let head = &mut heads[low as usize + 3 * high as usize];
        let mut pair = *head;
        while let Some(other) = self.pairs.get(pair as usize).filter(|other| other.low != low) {
            pair = other.next;
        }
        if pair == END {
            pair = self.pairs.len() as u32;
            // A side with no length, as at the pole of a sphere, needs no partner.
            let counts = [0, u32::from(low == high)];
            self.pairs.push(Pair {
                low,
                next: std::mem::replace(head, pair),
                firsts: [END; 2],
                counts,
            });
        }
        let (way, known) = (usize::from(from > to), &mut self.pairs[pair as usize]);
        known.counts[way] += 1;
        let next = std::mem::replace(&mut known.firsts[way], self.sides.len() as u32);
        self.sides.push(Side { pair, way: way as u8, next });
    }

    /// The corners of a side's triangle, from the side's start.
    #[inline(always)]
    fn corners(&self, side: usize) -> [[f32; 3]; 3] {
        let corner =
            |turn: usize| self.vertices[self.triangles[side / 3][(side + turn) % 3] as usize];
        [corner(0), corner(1), corner(2)]
    }

    /// A side and those after it.
    fn chain(&self, first: u32) -> impl Iterator<Item = usize> {
        let side = |side: u32| (side != END).then_some(side as usize);
        std::iter::successors(side(first), move |&at| side(self.sides[at].next))
    }

    fn is_open(&self, side: usize) -> bool {
        let Side { pair, way, .. } = self.sides[side];
        self.pairs[pair as usize].counts[usize::from(way ^ 1)] == 0
    }

    /// The height of a side, if it is the level foot of a steep triangle.
    #[inline(always)]
    fn foot(&self, side: usize) -> Option<f32> {
        let [from, to, apex] = self.corners(side);
        let is_steep = || {
            let [x, up, z] = normal([from, to, apex]);
            up * up < x * x + z * z
        };
        ((from[1] - to[1]).abs() < 1e-3 * (apex[1] - from[1]) && is_steep())
            .then_some(from[1].max(to[1]))
    }

    /// Removes each triangle with an open side that `counts`, until there is none.
    fn peel(&mut self, seals: &mut [f32], counts: impl Fn(&Self, usize) -> bool) {
        let mut waiting = Vec::new();
        for first in 0..seals.len() {
            if seals[first] != OPEN {
                waiting.extend((3 * first..3 * first + 3).filter(|&side| self.is_open(side)));
            }
            while let Some(side) = waiting.pop() {
                if seals[side / 3] != OPEN && counts(self, side) {
                    seals[side / 3] = OPEN;
                    self.remove(side / 3, &mut waiting);
                }
            }
        }
    }

    /// Adds the sides that are left open to `opened`.
    fn remove(&mut self, triangle: usize, opened: &mut Vec<usize>) {
        for side in 3 * triangle..3 * triangle + 3 {
            let Side { pair, way, .. } = self.sides[side];
            let (pair, way) = (&mut self.pairs[pair as usize], usize::from(way));
            pair.counts[way] -= 1;
            if pair.counts[way] == 0 && pair.counts[way ^ 1] > 0 {
                let first = pair.firsts[way ^ 1];
                opened.extend(self.chain(first));
            }
        }
    }

    /// Gives each surface that is left its seal, and tells whether any has an open foot.
    fn seal(&self, seals: &mut [f32]) -> bool {
        let (mut surface, mut has_feet) = (Vec::new(), false);
        let mut is_crossed = vec![false; self.pairs.len()];
        for first in 0..seals.len() {
            surface.clear();
            let mut take = |triangle: usize, surface: &mut Vec<usize>| {
                if seals[triangle] == UNKNOWN {
                    seals[triangle] = 0.0;
                    surface.push(triangle);
                }
            };
            take(first, &mut surface);
            let (mut lowest, mut foot, mut done) = (f32::INFINITY, UNKNOWN, 0);
            while let Some(&triangle) = surface.get(done) {
                for side in 3 * triangle..3 * triangle + 3 {
                    let pair = self.sides[side].pair as usize;
                    lowest = lowest.min(self.corners(side)[0][1]);
                    if self.is_open(side) {
                        foot = foot.max(self.foot(side).unwrap_or(UNKNOWN));
                    }
                    if !std::mem::replace(&mut is_crossed[pair], true) {
                        let sides = self.pairs[pair].firsts.into_iter().flat_map(|f| self.chain(f));
                        sides.for_each(|side| take(side / 3, &mut surface));
                    }
                }
                done += 1;
            }
            surface.iter().for_each(|&triangle| seals[triangle] = lowest.max(foot));
            has_feet |= foot != UNKNOWN;
        }
        has_feet
    }

    /// Neighbours that are wound alike run opposite ways along the side that they share.
    fn flipped_area(&self) -> f64 {
        let area = |pair: &Pair| {
            let first = pair.firsts[usize::from(pair.counts[0] == 0)] as usize;
            let [one, other] = [first, self.sides[first].next as usize].map(|side| {
                let [x, up, z] = normal(self.corners(side));
                if up * up > x * x + z * z { up / 2.0 } else { 0.0 }
            });
            if one * other < 0.0 { -f64::from(one.min(other)) } else { 0.0 }
        };
        self.pairs.iter().filter(|pair| matches!(pair.counts, [2, 0] | [0, 2])).map(area).sum()
    }
}
