//! Finds where an agent can drop off a ledge or jump a gap.

use super::{Agent, Level, Settings, tile::LEAST_RADIUS};
use crate::{
    Result,
    geometry::{Bounds, BoxTree, Vec2, sides},
    map::{DROP_TAG, JUMP_TAG},
    navmesh::{Link, NavMesh, NavQuery, Surface},
    parallel,
};

/// How far apart, in cells, places to take off are tried, and places to land.
const TAKE_OFF_SPACING: f64 = 4.0;
const LANDING_SPACING: f64 = 1.0;
/// How far, in cells, a drop may carry with no cliff under it, as over a skirting board.
const DROP_REACH: f64 = 4.0;
/// How far a cliff may lean out, in heights of the agent.
const MOST_LEAN: f32 = 2.0;
/// From a tip, jumps are tried at so many angles to either side, this many radians apart.
const TURNS: i32 = 22;
const TURN: f64 = 0.06;

/// How far from its take-off a link can depend on anything; 0 if the settings ask for no links.
pub(super) fn furthest(settings: &Settings, agent: &Agent, cell: f64) -> f64 {
    if settings.drop_height == 0.0 && settings.jump_distance == 0.0 {
        return 0.0;
    }
    f64::from(settings.jump_distance + 3.0 * as_baked(*agent, cell).radius)
        + widest_drop(settings, agent, cell)
        + cell
}

/// The widest gap between a ledge and the ground that a drop leads to, in whole cells.
fn widest_drop(settings: &Settings, agent: &Agent, cell: f64) -> f64 {
    let lean = settings.drop_height.min(MOST_LEAN * agent.height);
    (DROP_REACH + libm::ceil(f64::from(lean) / cell)) * cell
}

/// The mesh keeps some way from its ledges even for an agent with no width.
fn as_baked(agent: Agent, cell: f64) -> Agent {
    Agent { radius: agent.radius.max((LEAST_RADIUS * cell) as f32), ..agent }
}

pub(super) struct Linker<'a> {
    level: &'a Level,
    settings: &'a Settings,
    triangles: BoxTree,
}

/// One way from the rim of the mesh, straight outward.
#[derive(Clone, Copy)]
struct Leap {
    from: [f32; 3],
    to: [f32; 3],
    length: f64,
}

/// A range along a leap from its take-off, an even one to either side, and one of heights.
type Room = [[f64; 2]; 3];

fn plan([x, _, z]: [f32; 3]) -> Vec2 {
    Vec2::from([x, z])
}

fn bounds(points: impl IntoIterator<Item = [f32; 3]>) -> Bounds {
    Bounds::around(points.into_iter().map(|[x, y, z]| [x, z, y]))
}

impl<'a> Linker<'a> {
    pub(super) fn new(level: &'a Level, settings: &'a Settings) -> Self {
        let boxes: Vec<Bounds> = level.triangles().map(|(corners, _)| bounds(corners)).collect();
        Self { level, settings, triangles: BoxTree::new(&boxes) }
    }

    /// The links that leave the rim of one size's mesh.
    pub(super) fn links(
        &self,
        mesh: &NavMesh<3>,
        size: usize,
        cell: f64,
        rim: &[[[f32; 3]; 2]],
    ) -> Result<Vec<Link<3>>> {
        let surface = mesh.surface_for(&NavQuery { size, ..NavQuery::default() })?;
        let agent = as_baked(self.settings.agents[size], cell);
        let scout = Scout { linker: self, surface, agent, cell };
        Ok(parallel::gather(rim, 4, &|sides| {
            sides.iter().flat_map(|&side| scout.links_from(side)).collect()
        }))
    }
}

struct Scout<'a> {
    linker: &'a Linker<'a>,
    surface: Surface<'a, 3>,
    agent: Agent,
    cell: f64,
}

impl Scout<'_> {
    /// Neighbouring leaps that are alike become one wide link.
    fn links_from(&self, [start, end]: [[f32; 3]; 2]) -> Vec<Link<3>> {
        let along = plan(end) - plan(start);
        let outward = -along.unit().left();
        let count = libm::round(along.length() / (TAKE_OFF_SPACING * self.cell)).max(1.0) as usize;
        let leaps_at = |index: usize| {
            let share = (index as f64 + 0.5) / count as f64;
            let [x, z] = (plan(start) + along * share - outward * (0.05 * self.cell)).to_f32();
            let line = start[1] + (end[1] - start[1]) * share as f32;
            let height = self.surface.height_at([x, line + self.agent.height / 2.0, z]);
            let Some(from) = height.map(|height| [x, height, z]) else { return [None; 2] };
            let [drop, jump] = self.leaps(from, outward);
            let jump = jump.or_else(|| (count == 1).then(|| self.jump_from_tip(from, outward))?);
            [drop.or_else(|| self.drop_down_cliff(from, outward, jump)), jump]
        };
        let (drops, jumps): (Vec<_>, Vec<_>) =
            (0..count).map(leaps_at).map(|[a, b]| (a, b)).unzip();
        let is_level = |a: [f32; 3], b: [f32; 3]| f64::from((a[1] - b[1]).abs()) < 0.2 * self.cell;
        let are_alike = |a: &Option<Leap>, b: &Option<Leap>| {
            let pair = a.zip(*b).filter(|(a, b)| a.length == b.length);
            pair.is_some_and(|(a, b)| is_level(a.from, b.from) && is_level(a.to, b.to))
        };
        let link = |group: &[Option<Leap>], tag: u64| {
            let (first, last) = (group[0]?, group[group.len() - 1]?);
            let link = Link::wide([first.from, last.from], [first.to, last.to]);
            Some(Link { one_way: true, tag, ..link })
        };
        let drops = drops.chunk_by(are_alike).filter_map(|group| link(group, DROP_TAG));
        drops.chain(jumps.chunk_by(are_alike).filter_map(|group| link(group, JUMP_TAG))).collect()
    }

    /// The end of a narrow walkway is drawn as a point, whose sides do not face the way on.
    fn jump_from_tip(&self, from: [f32; 3], outward: Vec2) -> Option<Leap> {
        let has_floor = |aside: Vec2| {
            let [x, z] = (plan(from) + (aside - outward) * f64::from(self.agent.radius)).to_f32();
            let height = self.surface.height_at([x, from[1] + self.agent.height / 2.0, z]);
            height.is_some_and(|height| (height - from[1]).abs() < self.agent.height / 2.0)
        };
        if self.linker.settings.jump_distance == 0.0
            || [outward.left(), -outward.left()].into_iter().all(has_floor)
        {
            return None;
        }
        (1..=TURNS).flat_map(|turns| [turns, -turns]).find_map(|turns| {
            let (sine, cosine) = libm::sincos(f64::from(turns) * TURN);
            self.leaps(from, outward * cosine + outward.left() * sine)[1]
        })
    }

    /// The drop and the jump from a point. A jump lands on the first ground that is higher than
    /// the drop's, so it never merely drops farther out.
    fn leaps(&self, from: [f32; 3], outward: Vec2) -> [Option<Leap>; 2] {
        let (step, rounding) = (self.agent.step, 0.1 * self.cell as f32);
        let depths @ [lowest, _] = self.drop_heights(from);
        let drop = self.landing(from, outward, DROP_REACH * self.cell, depths);
        let lowest = drop.map_or(lowest, |drop| drop.to[1] + step + 2.0 * rounding);
        let widest = self.linker.settings.jump_distance.into();
        let jump = self.landing(from, outward, widest, [lowest, from[1] + step]);
        [drop, jump].map(|leap| leap.filter(|leap| self.is_clear(leap, outward)))
    }

    /// A drop past the foot of a cliff that leans out, unless a jump leads down there already.
    fn drop_down_cliff(&self, from: [f32; 3], outward: Vec2, jump: Option<Leap>) -> Option<Leap> {
        let depths = self.drop_heights(from);
        if jump.is_some_and(|jump| jump.to[1] <= depths[1]) {
            return None;
        }
        let widest = widest_drop(self.linker.settings, &self.agent, self.cell);
        self.landing(from, outward, widest, depths)
            .filter(|drop| self.follows_cliff(drop, outward) && self.is_clear(drop, outward))
    }

    /// The lowest and the highest ground that a drop can lead to.
    fn drop_heights(&self, from: [f32; 3]) -> [f32; 2] {
        let (step, rounding) = (self.agent.step, 0.1 * self.cell as f32);
        [from[1] - self.linker.settings.drop_height.max(step), from[1] - step - 2.0 * rounding]
    }

    /// The nearest ground between two heights, beyond a gap that is no wider than `widest`.
    fn landing(
        &self,
        from: [f32; 3],
        outward: Vec2,
        widest: f64,
        [lowest, highest]: [f32; 2],
    ) -> Option<Leap> {
        let rounding = 0.1 * self.cell as f32;
        let count = libm::ceil(widest / (LANDING_SPACING * self.cell) - 1e-9) as usize;
        (1..=count).find_map(|index| {
            // A little more, because outlines may keep that much beyond the radius.
            let gap = widest * index as f64 / count as f64 + 0.2 * self.cell;
            let length = 2.0 * f64::from(self.agent.radius) + gap;
            let [x, z] = (plan(from) + outward * length).to_f32();
            let height = self.surface.height_at([x, from[1] + self.agent.step + rounding, z])?;
            let leap = Leap { from, to: [x, height, z], length };
            (height >= lowest - rounding && height <= highest + rounding).then_some(leap)
        })
    }

    /// Whether all but a few cells of the gap lie over a face that is between the two floors.
    fn follows_cliff(&self, drop: &Leap, outward: Vec2) -> bool {
        let (radius, cell) = (f64::from(self.agent.radius), self.cell);
        let heights = [f64::from(drop.to[1]) + 0.1 * cell, f64::from(drop.from[1]) - 0.1 * cell];
        let is_open = |&index: &usize| {
            let along = [index, index + 1].map(|cells| radius + cells as f64 * cell);
            self.is_empty(drop, outward, [along, [-0.5 * cell, 0.5 * cell], heights])
        };
        let cells = libm::round((drop.length - 2.0 * radius) / cell);
        cells <= DROP_REACH || (0..cells as usize).filter(is_open).count() as f64 <= DROP_REACH
    }

    /// Whether the body can go level to above the landing, and then straight down.
    fn is_clear(&self, leap: &Leap, outward: Vec2) -> bool {
        let Agent { radius, height, step, .. } = self.agent;
        let (half, rounding) = (f64::from(radius), 0.1 * self.cell as f32);
        let top = leap.from[1].max(leap.to[1]);
        let [knee, head] = [top + step + rounding, top + height - rounding].map(f64::from);
        let (square, foot) = (0.7 * half, f64::from(leap.to[1] + step + rounding));
        let rooms = [
            [[0.0, leap.length], [-0.9 * half, 0.9 * half], [knee, head]],
            [[leap.length - square, leap.length + square], [-square, square], [foot, knee]],
        ];
        rooms.into_iter().all(|room| self.is_empty(leap, outward, room))
    }

    fn is_empty(&self, leap: &Leap, outward: Vec2, room: Room) -> bool {
        let end = |end: usize| {
            let [x, z] = (plan(leap.from) + outward * room[0][end]).to_f32();
            [x, room[2][end] as f32, z]
        };
        let reach =
            bounds([0, 1].map(end)).grown((room[1][1] + self.cell) as f32, self.cell as f32);
        let mut is_empty = true;
        self.linker.triangles.touching(reach, |index| {
            let corners = self.linker.level.triangle(index).corners.map(|corner| {
                let offset = plan(corner) - plan(leap.from);
                [outward.dot(offset), outward.cross(offset), corner[1].into()]
            });
            is_empty = !enters(corners, &room);
            is_empty
        });
        is_empty
    }
}

/// Whether anything is left of a triangle when it is clipped to a range on each axis.
fn enters(triangle: [[f64; 3]; 3], room: &Room) -> bool {
    let misses = |(axis, [low, high]): (usize, &[f64; 2])| {
        low >= high && axis == 2
            || triangle.iter().all(|corner| corner[axis] < *low)
            || triangle.iter().all(|corner| corner[axis] > *high)
    };
    if room.iter().enumerate().any(misses) {
        return false;
    }
    let mut ring = triangle.to_vec();
    for (axis, &[low, high]) in room.iter().enumerate() {
        for (limit, sign) in [(low, 1.0), (high, -1.0)] {
            let cut = |(a, b): ([f64; 3], [f64; 3])| {
                let [depth_a, depth_b] = [a, b].map(|point| sign * (point[axis] - limit));
                let between =
                    || [0, 1, 2].map(|i| a[i] + (b[i] - a[i]) * depth_a / (depth_a - depth_b));
                (depth_a >= 0.0)
                    .then_some(a)
                    .into_iter()
                    .chain((depth_a * depth_b < 0.0).then(between))
            };
            ring = sides(&ring).flat_map(cut).collect();
        }
    }
    !ring.is_empty()
}
