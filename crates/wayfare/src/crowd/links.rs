//! Who may step onto a link. Agents whose ways across keep apart cross side by side; the others
//! follow at a distance, or wait their turn.

use super::{
    Event, EventKind,
    agent::{Agent, Footing, Want},
    neighbours::{Neighbours, Presence},
    roster::Core,
    routes::{Bend, Routes},
    way::Way,
};
use crate::{
    geometry::coordinates::{Point, distance},
    map::Ground,
    sort::Sort,
};
use serde::{Deserialize, Serialize};

/// The paces after which one at a link has waited long enough.
const OVERDUE: f32 = 20.0;
/// And those after which one on a link is held up. It no longer keeps others off, and lands if it can.
pub(super) const HELD_UP: f32 = 2.0;
/// Two links with a walk of fewer radii between them leave no room to pass there.
const STEPPING_STONE: f64 = 6.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Crossings {
    /// The slots of those at a link, and of those on one or on a stepping stone between two.
    waiting: Vec<u32>,
    crossing: Vec<u32>,
    /// Those who have waited long at a link, even if they have since been pushed aside.
    overdue: Vec<u32>,
}

impl Crossings {
    pub(super) fn note_waiting(&mut self, index: usize) {
        self.waiting.push(index as u32);
    }

    pub(super) fn indexes_mut(&mut self) -> impl Iterator<Item = &mut u32> {
        self.waiting.iter_mut().chain(&mut self.crossing).chain(&mut self.overdue)
    }
}

impl Agent {
    /// The corner from which it took off, if it is on a link.
    #[inline]
    pub(super) fn takeoff(&self, routes: &Routes) -> Option<Bend> {
        let before = self.route.next.checked_sub(1).filter(|_| self.footing == Footing::Link)?;
        routes.get(self.route.span).get(before as usize).copied()
    }

    /// The take-off and the landing of the link that it is on, or that is at most one corner ahead.
    fn link<'a>(&self, routes: &'a Routes) -> Option<&'a [Bend; 2]> {
        self.links_ahead(routes).first()
    }

    /// The rest of its route from that take-off, in pairs.
    fn links_ahead<'a>(&self, routes: &'a Routes) -> &'a [[Bend; 2]] {
        let (bends, next) = (routes.get(self.route.span), self.route.next as usize);
        let first = match self.footing {
            Footing::Link => next.checked_sub(1),
            Footing::Ground if self.is_walking() => {
                (next..bends.len()).take(2).find(|&corner| bends[corner].takes_off())
            }
            _ => None,
        };
        first.and_then(|first| bends.get(first..)).unwrap_or(&[]).as_chunks().0
    }

    fn is_by_link(&self, routes: &Routes) -> bool {
        self.link(routes)
            .is_some_and(|[takeoff, _]| self.is_short_walk(self.point(), takeoff.point))
    }

    fn is_overdue(&self) -> bool {
        self.route.stalled > OVERDUE * self.pace()
    }

    /// Courtesy must end: stones may form a ring, and whoever's turn it is may be hemmed in.
    pub(super) fn has_patience(&self) -> bool {
        self.route.stalled < 3.0 * OVERDUE * self.pace()
    }

    fn is_short_walk(&self, from: Point, to: Point) -> bool {
        distance(from, to) < STEPPING_STONE * self.scale()
    }
}

impl Core {
    /// For one who has a link at hand.
    fn way(&self, agent: &Agent) -> Way {
        let [from, to] = agent.link(&self.routes).copied().unwrap_or_default();
        Way {
            ends: [if agent.footing == Footing::Link { from.at() } else { agent.spot.at }, to.at()],
            heights: [from.point[2], to.point[2]],
            radius: if agent.settings.avoids {
                agent.settings.radius.into()
            } else {
                f64::NEG_INFINITY
            },
            height: agent.settings.height,
        }
    }

    pub(super) fn admit_to_links(
        &mut self,
        map: &dyn Ground,
        neighbours: &Neighbours,
        seconds: f32,
    ) {
        let mut waiting = std::mem::take(&mut self.crossings.waiting);
        let agents = &self.agents;
        self.crossings.crossing.retain(|&index| {
            let agent = &agents[index as usize];
            agent.footing == Footing::Link || agent.is_by_link(&self.routes)
        });
        waiting.retain(|&index| {
            let agent = &agents[index as usize];
            agent.footing == Footing::Ground
                && agent.link(&self.routes).is_some_and(|[takeoff, _]| *takeoff == agent.route.bend)
        });
        let overdue = &mut self.crossings.overdue;
        overdue.extend(&waiting);
        overdue.retain(|&index| {
            agents[index as usize].is_overdue() && agents[index as usize].is_by_link(&self.routes)
        });
        overdue.order();
        overdue.dedup();
        let waited = |index: u32| agents[index as usize].route.stalled;
        waiting.order_by(|&a, &b| waited(b).total_cmp(&waited(a)).then(a.cmp(&b)));
        for (place, &index) in waiting.iter().enumerate() {
            if self.may_cross(index, &waiting[..place])
                && self.are_stones_free(index)
                && !self.plans_round_holder(index, neighbours, seconds)
                && !self.walks_to_brink(index as usize, map, neighbours)
            {
                self.start_crossing(index as usize);
            }
        }
        waiting.clear();
        self.crossings.waiting = waiting;
    }

    fn may_cross(&self, index: u32, earlier: &[u32]) -> bool {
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
            let starts = [agent.point(), agent.route.bend.point];
            way.goes_with(theirs) && starts.iter().all(|&at| distance(other.point(), at) >= spacing)
        };
        // One on a stepping stone must get off it before it is anyone else's turn.
        let earlier = if self.crossings.crossing.contains(&index) { &[] } else { earlier };
        let bars = |other: &Agent, theirs| {
            let is_held_up = other.route.stalled > HELD_UP * other.pace();
            other.footing == Footing::Link
                && !is_far_ahead(other, theirs)
                && !way.leaves(theirs, other.spot.at, is_held_up)
        };
        !others(&self.crossings.crossing, &bars)
            && !others(earlier, &|other, theirs| !way.goes_with(theirs) && other.is_overdue())
    }

    /// Stepping stones take one agent each, and are not begun while another comes the other way or
    /// has waited long to.
    fn are_stones_free(&self, index: u32) -> bool {
        let (agent, crossing) = (&self.agents[index as usize], &self.crossings.crossing);
        let hops = agent.links_ahead(&self.routes);
        let goes_on = |[[_, landing], [next, _]]: &&[[Bend; 2]; 2]| {
            next.takes_off() && agent.is_short_walk(landing.point, next.point)
        };
        let stones = hops.array_windows().take_while(goes_on).count();
        if stones == 0 || !agent.settings.avoids {
            return true;
        }
        let is_patient = agent.has_patience();
        // A long wait in a queue is no reason to jump at one who will soon go on.
        let is_minded =
            |other: &&Agent| other.settings.avoids && (is_patient || other.has_patience());
        let others = || {
            let others = crossing.iter().filter(|&&other| other != index);
            others.map(|&other| &self.agents[other as usize]).filter(is_minded)
        };
        let (first, stone) = (self.way(agent), hops[0][1].point);
        let overdue = self.crossings.overdue.iter().map(|&other| &self.agents[other as usize]);
        let overdue =
            overdue.filter(|other| is_patient && other.route.stalled > agent.route.stalled);
        let is_met = |&[from, to]: &[Bend; 2]| {
            let way =
                Way { ends: [from.at(), to.at()], heights: [from.point[2], to.point[2]], ..first };
            others()
                .chain(overdue.clone())
                .map(|it| self.way(it))
                .any(|it| way.meets(it) && way.along().dot(it.along()) < 0.0)
        };
        let takes_stone = |other: &Agent| {
            let bound_for =
                if other.footing == Footing::Link { other.route.bend.point } else { other.point() };
            let room = 2.0 * (agent.scale() + other.scale());
            distance(bound_for, stone) < room.min(distance(bound_for, agent.point()))
        };
        !others().any(takes_stone)
            && (crossing.contains(&index) || !hops[..=stones].iter().any(is_met))
    }

    /// It asks for another route if it finds that someone holds its landing. Others make way once
    /// it comes.
    fn plans_round_holder(&mut self, index: u32, neighbours: &Neighbours, seconds: f32) -> bool {
        let agent = &self.agents[index as usize];
        // Its posts are forgotten when there is no way round them.
        if agent.posts().is_empty() && self.tick < agent.next_detour {
            return false;
        }
        let way = self.way(agent);
        let (agent, landing, mut is_news) = (&mut self.agents[index as usize], way.ends[1], false);
        let is_there = |other: &&Presence| {
            other.at.distance(landing) < way.radius + f64::from(other.radius)
                && (other.span[0] - way.heights[1]).abs() < 0.5 * way.height
        };
        neighbours.visit(landing, way.radius.max(0.0) + neighbours.widest_common(), |others| {
            let posts = others.iter().filter(is_there).filter_map(Presence::post);
            posts.for_each(|post| is_news |= agent.add_post(post));
        });
        if is_news {
            agent.next_detour = self.tick + (OVERDUE * agent.pace() / seconds) as u64;
            agent.route.is_doubtful = true;
            agent.ask_for(Want::Route);
            self.planner.enqueue(index as usize, agent);
        }
        is_news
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
        if !self.crossings.crossing.contains(&(index as u32)) {
            self.crossings.crossing.push(index as u32);
        }
        self.events.push(Event { agent: self.id(index), kind: EventKind::EnteredLink });
        self.publish(index);
    }
}
