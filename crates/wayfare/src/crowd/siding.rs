//! The search for a siding: a place where an agent can wait while another passes.

use super::{
    flood::Solid,
    lay_by::Purpose,
    neighbours::{Presence, Role},
    planes::direction,
    referee::{Docket, Referee},
    roster::Core,
};
use crate::{
    geometry::{Vec2, coordinates::Point},
    map::Spot,
};

/// It keeps off the routes of so many who make way for each other, and so many legs of each.
const MOST_LEADERS: usize = 8;
const MOST_LEGS: usize = 32;
/// Those who will not move are minded within so many radii, up to so many.
const SOLIDS_WITHIN: f64 = 40.0;
const MOST_SOLIDS: usize = 32;

// In shares of the sum of two radii.
/// How far off a route a lay-by must be, and how much further it is if there is room.
const CLEAR: f64 = 0.99;
const COMFORT: f64 = 0.3;

/// A piece of the route of one for whom room is made.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leg {
    ends: [Point; 2],
    owner: usize,
    /// The sum of the two radii.
    span: f64,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Siding {
    /// Its number in the last flood.
    pub(super) place: usize,
    /// The index of the one who is to pass, and the point of its route at which the siding branches off.
    pub(super) leader: usize,
    pub(super) mouth: Point,
    /// It is no narrow place itself.
    pub(super) is_open: bool,
    pub(super) purpose: Purpose,
}

impl Referee<'_> {
    /// The nearest place that is off the routes of the pusher, and of those for whom that makes way.
    pub(super) fn siding_ahead(&mut self, index: usize, pusher: usize) -> Option<Siding> {
        // A swap is the last resort, so even those who wait must make room for it.
        let is_last_resort = self.core.agents[pusher].is_swapping();
        self.list_solids(index, if is_last_resort { 0 } else { Presence::IN_LAY_BY });
        self.list_legs(index, pusher);
        let (agent, Docket { flood, legs, .. }) = (&self.core.agents[index], &mut *self.docket);
        let (scout, axis) = (agent.scout(self.map), self.core.axis(pusher, index));
        let nearest = |spot| {
            let gaps = legs.iter().map(|leg| (scout.gap(spot, leg.ends), leg));
            let shares = gaps.map(|((gap, mouth), leg)| (gap / leg.span, mouth, leg));
            shares.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the pusher has a leg")
        };
        let found = flood.run(scout, agent.spot, axis, &|spot| nearest(spot).0 >= CLEAR);
        // In a very long passage, it looks again from further on.
        let place = found.or(flood.is_full().then(|| flood.len() - 1))?;
        let (gap, mouth, &Leg { owner: leader, span, .. }) = nearest(flood.spot(place));
        let outward = direction(flood.spot(place).at - mouth.at);
        let radius = self.core.agents[leader].settings.radius;
        let is_open = scout.has_room(flood.spot(place), outward.left(), radius);
        let deeper = flood.extend(scout, place, outward * (COMFORT * span));
        let is_better = gap < CLEAR + COMFORT && nearest(flood.spot(deeper)).0 > gap + 0.01;
        let place = if is_better { deeper } else { place };
        Some(Siding { place, leader, mouth: mouth.point(), is_open, purpose: Purpose::Passing })
    }

    /// One arm of the nearest fork that lies past another agent, who will take the second.
    pub(super) fn siding_past(&mut self, index: usize, leader: usize) -> Option<Siding> {
        self.list_solids(index, 0);
        let ([agent, other], flood) =
            ([index, leader].map(|index| &self.core.agents[index]), &mut self.docket.flood);
        let (scout, axis) = (agent.scout(self.map), self.core.axis(index, leader));
        let behind = Spot { at: agent.spot.at - axis * agent.scale(), ..agent.spot };
        flood.solids.push(Solid { foot: behind.point(), reach: agent.scale() });
        flood.run(scout, agent.spot, axis, &|_| false);
        // The first arm leads to the furthest place, and the second to the first that is off that way.
        let (span, far) = (agent.scale() + other.scale(), flood.len() - 1);
        let branches_off = |place| {
            let (gap, mouth) = flood.gap_to_way(scout, flood.spot(place), far);
            let way = direction(flood.spot(place).at - mouth.at) * (2.0 * COMFORT * span);
            let end = (gap > 0.5 * span).then(|| flood.step(scout, flood.spot(place), way))?;
            (flood.gap_to_way(scout, end, far).0 >= CLEAR * span).then_some((place, way, mouth))
        };
        let (place, way, mouth) = (0..far).find_map(branches_off)?;
        let side = flood.extend(scout, place, way);
        let gap = |spot, end| flood.gap_to_way(scout, spot, end).0;
        let is_off_side = |&place: &usize| gap(flood.spot(place), side) >= CLEAR * span;
        let ahead = flood.way_back(far).take_while(is_off_side).last()?;
        let is_side_taken = gap(other.spot, side) + 0.1 * span < gap(other.spot, far);
        let place = if is_side_taken { ahead } else { side };
        Some(Siding {
            place,
            leader,
            mouth: mouth.point(),
            is_open: false,
            purpose: Purpose::Swapping,
        })
    }

    /// Those near an agent who hold their places, or have a flag.
    fn list_solids(&mut self, index: usize, flag: u8) {
        let (me, solids) = (&self.core.presences[index], &mut self.docket.flood.solids);
        let reach = SOLIDS_WITHIN * self.core.agents[index].scale();
        solids.clear();
        solids.reserve(MOST_SOLIDS + 2 * MOST_LEADERS);
        self.neighbours.visit(me.at, reach, |others| {
            let is_solid = |other: &&Presence| {
                (other.role == Role::Fixed || other.is(flag))
                    && other.index != me.index
                    && other.at.distance(me.at) < reach
            };
            let room = MOST_SOLIDS - solids.len();
            solids.extend(others.iter().filter(is_solid).take(room).map(|other| Solid {
                foot: other.foot(),
                reach: 0.95 * f64::from(me.radius + other.radius),
            }));
        });
    }

    /// Also makes the pusher solid, and the place where the first of the leaders will stay, since
    /// from beyond it there would be no way back.
    fn list_legs(&mut self, index: usize, pusher: usize) {
        let (core, Docket { flood, legs, .. }) = (&*self.core, &mut *self.docket);
        let leads =
            |&owner: &usize| core.leader(owner).filter(|_| !core.agents[owner].is_swapping());
        let leaders =
            std::iter::successors(Some(pusher), leads).take_while(|&owner| owner != index);
        legs.clear();
        legs.reserve(MOST_LEADERS * MOST_LEGS);
        for owner in leaders.take(MOST_LEADERS) {
            let leader = &core.agents[owner];
            let span = core.agents[index].scale() + leader.scale();
            legs.extend(core.legs(owner).map(|ends| Leg { ends, owner, span }));
            let end = core.routes.get(leader.route.span).last().map(|end| end.point);
            let stays = leader.is_walking() && !leader.is_patrolling() && leads(&owner).is_none();
            let feet = [(owner == pusher).then(|| leader.point()), end.filter(|_| stays)];
            flood
                .solids
                .extend(feet.into_iter().flatten().map(|foot| Solid { foot, reach: 0.95 * span }));
        }
    }
}

impl Core {
    /// The direction from one agent to another.
    fn axis(&self, from: usize, to: usize) -> Vec2 {
        let offset = self.agents[to].spot.at - self.agents[from].spot.at;
        if offset == Vec2::ZERO { Vec2::new(1.0, 0.0) } else { offset.unit() }
    }

    /// Where an agent has yet to walk. For one that is only pushed, that is a little way on.
    pub(super) fn legs(&self, index: usize) -> impl Iterator<Item = [Point; 2]> {
        let (agent, retreat) = (&self.agents[index], self.presences[index].retreat.into());
        let bends = &self.routes.get(agent.route.span)[agent.route.next as usize..];
        let onward =
            Spot { at: agent.spot.at + direction(retreat) * (2.0 * agent.scale()), ..agent.spot };
        let bends = if agent.is_walking() { bends } else { &[] };
        let first = [agent.point(), bends.first().map_or(onward.point(), |bend| bend.point)];
        let walked = bends.windows(2).filter(|leg| !leg[0].takes_off());
        std::iter::once(first).chain(walked.map(|leg| [leg[0].point, leg[1].point])).take(MOST_LEGS)
    }
}
