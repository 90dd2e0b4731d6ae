//! Turns traced outlines into few vertices.
//!
//! Straight walls stay where they are. An arc round a corner becomes a polygon outside it, so that
//! agents lose a little room and never clearance.

use super::{
    clearance::Clearance,
    frame::Frame,
    graph::Graph,
    trace::{Beyond, Mark},
};
use crate::geometry::Vec2;

/// Points this near to a line are on it.
const STRAIGHT: f64 = 0.004;
/// How far an outline may move toward its wall.
const TOWARD_WALL: f64 = 0.07;
/// How far it may move away. Twice this must leave room in the narrowest door.
const FROM_WALL: f64 = 0.43;
/// How far the border between two kinds may move. It is traced along the sides of squares.
const BETWEEN_KINDS: f64 = 1.0;
/// A longer side is a real wall, and not part of an arc.
const REAL_SIDE: f64 = 6.0;
/// The most sides that one vertex is tried in place of.
const LONGEST_ARC: usize = 16;

/// A vertex of a simplified outline, and the side that starts at it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Vertex {
    pub(super) at: Vec2,
    /// That of the nearest mark.
    pub(super) height: f32,
    /// The first and last of the marks that it stands for.
    pub(super) marks: [usize; 2],
}

#[derive(Default)]
pub(super) struct Scratch {
    /// The marks of one stretch, by index.
    chain: Vec<usize>,
    /// Those at which it bends.
    bends: Vec<usize>,
    /// With places in `bends` for marks.
    draft: Vec<Vertex>,
    spans: Vec<[usize; 2]>,
}

pub(super) struct Simplifier<'a> {
    pub(super) frame: &'a Frame,
    pub(super) graph: &'a Graph,
    pub(super) clearance: &'a Clearance,
    pub(super) marks: &'a [Mark],
    /// For each node, how often its marks have been on a side that crossed another.
    pub(super) strikes: &'a [u8],
}

impl Simplifier<'_> {
    /// Appends the vertices of the ring made of `ring`'s marks.
    pub(super) fn ring(
        &self,
        ring: std::ops::Range<usize>,
        region: u32,
        scratch: &mut Scratch,
        into: &mut Vec<Vertex>,
    ) {
        let after = |index: usize| if index + 1 == ring.end { ring.start } else { index + 1 };
        let ends_stretch = |index: usize| {
            let next = &self.marks[after(index)];
            next.is_pinch || next.beyond != self.marks[index].beyond
        };
        let junction = ring.clone().find(|&index| ends_stretch(index)).map(after);
        // Both regions must start a border that has no ends from the same point.
        let lowest = || ring.clone().min_by_key(|&index| self.marks[index].node);
        let Some(start) = junction.or_else(lowest) else { return };
        let mut index = start;
        loop {
            scratch.chain.clear();
            scratch.chain.push(index);
            let beyond = self.marks[index].beyond;
            loop {
                let is_last = ends_stretch(index);
                index = after(index);
                scratch.chain.push(index);
                if is_last || index == start {
                    break;
                }
            }
            let first = into.len();
            match beyond {
                Beyond::Wall => self.wall(junction.is_none(), scratch, into),
                Beyond::Seam(side) => self.border(side < 2, scratch, into),
                Beyond::Region(other) => self.border(other < region, scratch, into),
            }
            if junction.is_some() {
                let ([low, high], mark) = (self.frame.sides(), &self.marks[into[first].marks[0]]);
                let joint = mark.at.lerp(mark.joint, self.leeway(into[first].marks[0]));
                into[first].at = Vec2::new(joint.x.clamp(low, high), joint.y.clamp(low, high));
            }
            if index == start {
                return;
            }
        }
    }

    fn at(&self, mark: usize) -> Vec2 {
        self.marks[mark].at
    }

    /// A vertex on a mark, which it knows by a `number`.
    fn vertex(&self, mark: usize, number: usize) -> Vertex {
        Vertex { at: self.at(mark), height: self.marks[mark].height, marks: [number; 2] }
    }

    /// The share of the tolerances that applies at a mark.
    fn leeway(&self, mark: usize) -> f64 {
        [1.0, 0.4, 0.1, 0.0][usize::from(self.strikes[self.marks[mark].node as usize]).min(3)]
    }

    /// A border with other ground. Its two sides work through it in the same order, and so agree.
    fn border(&self, is_reversed: bool, scratch: &mut Scratch, into: &mut Vec<Vertex>) {
        if is_reversed {
            scratch.chain.reverse();
        }
        let vertical = self.frame.rules.edge_tolerance();
        split(scratch, |[from, to], mark| {
            let (a, b, point) = (&self.marks[from], &self.marks[to], &self.marks[mark]);
            let (along, offset) = (b.at - a.at, point.at - a.at);
            let share = (offset.dot(along) / along.dot(along).max(1e-12)).clamp(0.0, 1.0);
            let aside = offset.distance(along * share) / (BETWEEN_KINDS * self.leeway(mark) + 1e-6);
            let above = f64::from(point.height - a.height) - f64::from(b.height - a.height) * share;
            aside.max(above.abs() / vertical)
        });
        if is_reversed {
            scratch.bends.reverse();
        }
        scratch.bends.pop();
        into.extend(scratch.bends.iter().map(|&mark| self.vertex(mark, mark)));
    }

    fn wall(&self, is_closed: bool, scratch: &mut Scratch, into: &mut Vec<Vertex>) {
        self.find_bends(scratch);
        let Scratch { bends, draft, .. } = scratch;
        if is_closed {
            // Begins and ends with the longest side, which is surely part of the result.
            bends.pop();
            let length =
                |i: usize| self.at(bends[i]).distance(self.at(bends[(i + 1) % bends.len()]));
            let longest = (0..bends.len()).max_by(|&a, &b| length(a).total_cmp(&length(b)));
            bends.rotate_left(longest.unwrap_or(0));
            bends.extend_from_within(..bends.len().min(2));
        }
        self.extend_sides(bends, draft);
        if is_closed && draft.len() > 2 {
            draft.pop();
            let last = draft[draft.len() - 1];
            draft[0] = Vertex { marks: [0; 2], ..last };
        }
        self.skip_vertices(bends, draft, |vertex| {
            into.push(Vertex { marks: vertex.marks.map(|bend| bends[bend]), ..vertex });
        });
    }

    /// Drops the marks that lie in line with their neighbours.
    fn find_bends(&self, Scratch { chain, bends, .. }: &mut Scratch) {
        bends.clear();
        bends.push(chain[0]);
        let mut anchor = self.at(chain[0]);
        let mut heading = self.at(chain[1]) - anchor;
        for pair in chain[1..].windows(2) {
            let (here, next) = (self.at(pair[0]), self.at(pair[1]));
            let reach = next - anchor;
            let allowed = STRAIGHT * self.leeway(pair[0]).max(1e-4);
            let is_near = |offset: Vec2| {
                let aside = reach.cross(offset);
                aside * aside <= allowed * allowed * reach.dot(reach)
            };
            // `heading` trails behind at about half the length, where a curve would stray most.
            if is_near(here - anchor) && is_near(heading) && reach.dot(next - here) > 0.0 {
                if reach.dot(reach) > 9.0 * heading.dot(heading) {
                    heading = here - anchor;
                }
            } else {
                bends.push(pair[0]);
                (anchor, heading) = (here, next - here);
            }
        }
        bends.push(chain[chain.len() - 1]);
    }

    /// Replaces each arc and each blunted corner by the point where the sides around it meet.
    fn extend_sides(&self, bends: &[usize], draft: &mut Vec<Vertex>) {
        draft.clear();
        draft.push(self.vertex(bends[0], 0));
        let mut side = 0;
        while side + 2 < bends.len() {
            let mut vertex = self.vertex(bends[side + 1], side + 1);
            let mut misses = 0;
            for next in side + 2..(side + LONGEST_ARC).min(bends.len() - 1) {
                if (self.at(bends[next]) - self.at(bends[next - 1])).magnitude() > REAL_SIDE {
                    break;
                }
                match self.meeting(&bends[side..next + 2]) {
                    Some(at) => {
                        (vertex, misses) = (Vertex { at, marks: [side + 1, next], ..vertex }, 0)
                    }
                    None if misses == 1 => break,
                    None => misses += 1,
                }
            }
            // Sides that are almost in line can meet far up a stair from where they part.
            let gap = |mark: &Mark| (mark.at - vertex.at).dot(mark.at - vertex.at).to_bits();
            let skipped = bends[side + 1..=vertex.marks[1]].iter().map(|&mark| &self.marks[mark]);
            vertex.height = skipped.min_by_key(|mark| gap(mark)).map_or(0.0, |mark| mark.height);
            side = vertex.marks[1];
            draft.push(vertex);
        }
        let last = bends.len() - 1;
        draft.push(self.vertex(bends[last], last));
    }

    /// Where the first and last sides through some bends meet, if that can stand for all between.
    fn meeting(&self, bends: &[usize]) -> Option<Vec2> {
        let skipped = &bends[1..bends.len() - 1];
        let (leaves, joins) = (self.at(skipped[0]), self.at(skipped[skipped.len() - 1]));
        let (out, back) = (leaves - self.at(bends[0]), self.at(bends[bends.len() - 1]) - joins);
        let (turn, gap) = (out.cross(back), joins - leaves);
        let (ahead, behind) = (gap.cross(back) / turn, out.cross(gap) / turn);
        let at = leaves + out * ahead;
        let [low, high] = self.frame.sides();
        let is_inside = |value: f64| value > low && value < high;
        if !(ahead >= 0.0 && behind >= 0.0 && is_inside(at.x) && is_inside(at.y)) {
            return None;
        }
        let leeway = skipped.iter().fold(1.0, |least, &mark| self.leeway(mark).min(least));
        let fits = if turn > 0.0 {
            let admits = |&mark: &usize| {
                self.clearance.admits(self.graph, self.marks[mark].node, at, TOWARD_WALL)
            };
            let is_small = gap.dot(gap) < 5.0 && at.distance(leaves).max(at.distance(joins)) < 3.0;
            is_small && leeway == 1.0 && skipped.iter().all(admits)
        } else {
            self.wraps(skipped, [leaves, at, joins], leeway)
        };
        fits.then_some(at)
    }

    /// Whether two sides that turn right at `apex` stay near some bends and clear of their wall.
    fn wraps(&self, skipped: &[usize], [from, apex, to]: [Vec2; 3], leeway: f64) -> bool {
        let limit = FROM_WALL * leeway;
        let is_near = |point: Vec2, a: Vec2, b: Vec2| {
            let gap = point.nearest_on(a, b) - point;
            gap.dot(gap) <= limit * limit
        };
        let is_behind = |point: Vec2, a: Vec2, b: Vec2| {
            (b - a).cross(point - a) <= TOWARD_WALL * leeway * a.distance(b)
        };
        skipped.windows(2).any(|side| is_near(apex, self.at(side[0]), self.at(side[1])))
            && skipped[1..skipped.len() - 1].iter().map(|&mark| self.at(mark)).all(|point| {
                (is_near(point, from, apex) || is_near(point, apex, to))
                    && is_behind(point, from, apex)
                    && is_behind(point, apex, to)
            })
    }

    /// Keeps the vertices, but for the last, that a side cannot pass by within the tolerances.
    fn skip_vertices(&self, bends: &[usize], draft: &[Vertex], mut keep: impl FnMut(Vertex)) {
        let spans = |from: &Vertex, to: &Vertex| {
            let length = from.at.distance(to.at);
            let direction = (to.at - from.at) * (1.0 / length);
            bends[from.marks[1] + 1..to.marks[0]].iter().all(|&mark| {
                let (offset, leeway) = (self.at(mark) - from.at, self.leeway(mark));
                (-FROM_WALL * leeway..=TOWARD_WALL * leeway).contains(&direction.cross(offset))
                    && (-FROM_WALL..=length + FROM_WALL).contains(&direction.dot(offset))
            })
        };
        let mut from = 0;
        while from + 1 < draft.len() {
            keep(draft[from]);
            let mut reached = from + 1;
            for to in from + 2..draft.len() {
                if spans(&draft[from], &draft[to]) {
                    reached = to;
                } else if to > reached + 3 {
                    break;
                }
            }
            from = reached;
        }
    }
}

/// Keeps in `bends` enough of the chain that no mark has an error above 1 (Douglas and Peucker).
fn split(
    Scratch { chain, bends, spans, .. }: &mut Scratch,
    error: impl Fn([usize; 2], usize) -> f64,
) {
    bends.clear();
    bends.push(chain[0]);
    spans.push([0, chain.len() - 1]);
    while let Some([from, to]) = spans.pop() {
        let errors =
            (from + 1..to).map(|inner| (error([chain[from], chain[to]], chain[inner]), inner));
        match errors.filter(|worst| worst.0 > 1.0).max_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((_, worst)) => spans.extend([[worst, to], [from, worst]]),
            None => bends.push(chain[to]),
        }
    }
}
