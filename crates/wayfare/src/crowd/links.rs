//! Who may step onto a link. Agents whose ways across keep apart cross side by side; the others
//! follow at a distance, or wait their turn.

use super::{
    Event, EventKind,
    agent::{Agent, Footing, Want},
    roster::Core,
    routes::Bend,
};
use crate::{
    geometry::{Vec2, coordinates::distance},
    sort::Sort,
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Crossings {
    /// The slots of those at a link, and of those on one.
    waiting: Vec<u32>,
    crossing: Vec<u32>,
}

impl Crossings {
    pub(super) fn note_waiting(&mut self, index: usize) {
        self.waiting.push(index as u32);
    }

    pub(super) fn indexes_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.waiting.iter_mut().chain(&mut self.crossing)
    }
}

/// The line along which an agent crosses, or would.
#[derive(Clone, Copy)]
struct Way {
    ends: [Vec2; 2],
    heights: [f32; 2],
    radius: f64,
    height: f32,
}

impl Way {
    fn meets(self, other: Self) -> bool {
        let span = |way: Self| {
            [way.heights[0].min(way.heights[1]), way.heights[0].max(way.heights[1]) + way.height]
        };
        let ([a, b], [c, d], mine, theirs) = (self.ends, other.ends, span(self), span(other));
        let is_near = |point: Vec2, from, to| {
            point.nearest_on(from, to).distance(point) < self.radius + other.radius
        };
        let straddles = |from: Vec2, to: Vec2, p: Vec2, q: Vec2| {
            (to - from).cross(p - from) * (to - from).cross(q - from) < 0.0
        };
        mine[0] < theirs[1] + f32::EPSILON
            && theirs[0] < mine[1] + f32::EPSILON
            && (is_near(a, c, d)
                || is_near(b, c, d)
                || is_near(c, a, b)
                || is_near(d, a, b)
                || straddles(a, b, c, d) && straddles(c, d, a, b))
    }

    fn goes_with(self, other: Self) -> bool {
        let along =
            |way: Self| (way.ends[1] - way.ends[0], f64::from(way.heights[1] - way.heights[0]));
        let dot = |(a, up): (Vec2, f64), (b, rise): (Vec2, f64)| a.dot(b) + up * rise;
        let (mine, theirs) = (along(self), along(other));
        dot(mine, theirs) > 0.9 * (dot(mine, mine) * dot(theirs, theirs)).sqrt()
    }
}

impl Core {
    /// The corner from which an agent on a link took off.
    #[inline]
    pub(super) fn takeoff(&self, agent: &Agent) -> Option<Bend> {
        let before = agent.route.next.checked_sub(1).filter(|_| agent.footing == Footing::Link)?;
        self.routes.get(agent.route.span).get(before as usize).copied()
    }

    fn way(&self, agent: &Agent) -> Way {
        let is_on = agent.footing == Footing::Link;
        let from = self.takeoff(agent).unwrap_or(agent.route.bend);
        let to = self.routes.get(agent.route.span)[agent.route.next as usize + usize::from(!is_on)];
        Way {
            ends: [if is_on { from.at() } else { agent.spot.at }, to.at()],
            heights: [from.point[2], to.point[2]],
            radius: if agent.settings.avoids {
                agent.settings.radius.into()
            } else {
                f64::NEG_INFINITY
            },
            height: agent.settings.height,
        }
    }

    pub(super) fn admit_to_links(&mut self, seconds: f32) {
        let mut waiting = std::mem::take(&mut self.crossings.waiting);
        let agents = &self.agents;
        self.crossings.crossing.retain(|&index| agents[index as usize].footing == Footing::Link);
        waiting.retain(|&index| {
            let agent = &agents[index as usize];
            agent.footing == Footing::Ground
                && agent.is_walking()
                && agent.route.bend.takes_off()
                && !agent.is_on_last_leg()
        });
        let waited = |index: u32| agents[index as usize].route.stalled;
        waiting.order_by(|&a, &b| waited(b).total_cmp(&waited(a)).then(a.cmp(&b)));
        for (place, &index) in waiting.iter().enumerate() {
            if self.may_cross(index, &waiting[..place], seconds) {
                self.start_crossing(index as usize);
            }
        }
        waiting.clear();
        self.crossings.waiting = waiting;
    }

    fn may_cross(&self, index: u32, earlier: &[u32], seconds: f32) -> bool {
        let agent = &self.agents[index as usize];
        let way = self.way(agent);
        let spacing = f64::from(self.settings.link_spacing) * 2.0 * way.radius;
        let others = |slots: &[u32], is_in_the_way: &dyn Fn(&Agent, Way) -> bool| {
            slots
                .iter()
                .map(|&slot| &self.agents[slot as usize])
                .any(|other| way.meets(self.way(other)) && is_in_the_way(other, self.way(other)))
        };
        let is_far_ahead = |other: &Agent, theirs| {
            way.goes_with(theirs) && distance(other.point(), agent.point()) >= spacing
        };
        let is_overdue = |other: &Agent| other.route.stalled > 20.0 * other.pace() + seconds;
        !others(&self.crossings.crossing, &|other, theirs| !is_far_ahead(other, theirs))
            && !others(earlier, &|other, theirs| !way.goes_with(theirs) && is_overdue(other))
    }

    fn start_crossing(&mut self, index: usize) {
        let agent = &mut self.agents[index];
        // A search that is cut short is made again from the far end.
        let served = if agent.request.is_served { Want::Shortcut } else { Want::Nothing };
        let want = agent.request.want.max(served);
        agent.withdraw();
        agent.aim_at(&self.routes, agent.route.next + 1);
        (agent.footing, agent.route.stalled, agent.dodge, agent.is_stuck) =
            (Footing::Link, 0.0, 0, false);
        agent.request.want = want;
        self.crossings.crossing.push(index as u32);
        self.events.push(Event { agent: self.id(index), kind: EventKind::EnteredLink });
        self.publish(index);
    }
}
