//! Moves the points of a found path, along borders and wide links, to where it is cheapest.
//!
//! A change is kept only once its legs have been walked and found cheaper.

use super::{
    ground::{Ground, Place, Point},
    route::Trip,
};
use crate::{geometry::Vec2, map::is_leap};

const MOST_PASSES: usize = 12;
/// A change must save more than this share of the legs that it touches.
const LEAST_GAIN: f64 = 1e-9;

/// A point of a path.
#[derive(Clone, Copy, Debug)]
pub(super) struct Turn {
    pub(super) place: Place,
    pub(super) point: Point,
    /// Of the leg that ends here.
    pub(super) cost: f64,
    pub(super) pivot: Pivot,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pivot {
    Fixed,
    /// At the start of this edge, where kinds meet.
    Junction {
        edge: u32,
    },
    /// On the cheaper half of a border.
    Border {
        edge: u32,
        share: f64,
    },
    /// The next turn is the lane's other end.
    Takeoff {
        stop: u32,
    },
    Landing,
}

impl Turn {
    pub(super) fn on_border(ground: &Ground, edge: u32, share: f64, cost: f64) -> Self {
        let place = ground.place_on(edge, share);
        let point = ground.point(Place { at: ground.along(edge, share), ..place });
        Self { place, point, cost, pivot: Pivot::Border { edge, share } }
    }
}

impl Trip<'_> {
    pub(super) fn refine(self, turns: &mut Vec<Turn>) {
        if !self.prices.is_uniform {
            self.split_last_leg(turns);
        }
        for _ in 0..MOST_PASSES {
            let (mut index, mut improved) = (1, false);
            while index + 1 < turns.len() {
                let pivot = turns[index].pivot;
                improved |= match pivot {
                    Pivot::Takeoff { stop } => self.slide_lane(&mut turns[index - 1..], stop),
                    Pivot::Landing => false,
                    // A crossing that is far from its best place would lose to going straight.
                    Pivot::Border { edge, share } => {
                        self.slide(&mut turns[index - 1..], edge, share) | self.skip(turns, index)
                    }
                    Pivot::Junction { edge } => {
                        self.slide_off(&mut turns[index - 1..], edge) | self.skip(turns, index)
                    }
                    Pivot::Fixed => self.skip(turns, index),
                };
                index += 1;
            }
            if !improved {
                break;
            }
        }
    }

    fn line_cost(self, from: Place, to: Place) -> Option<f64> {
        let ground = &self.walkable.ground;
        ground.line_cost(from, to, self.prices.on(ground))
    }

    /// Only the last leg may cross borders in a straight line. This gives it a turn on each.
    fn split_last_leg(self, turns: &mut Vec<Turn>) {
        let ground = &self.walkable.ground;
        let price = self.prices.on(ground);
        let [.., before, mut last] = turns[..] else { return };
        let (count, line) = (turns.len() - 1, last.place.at - before.place.at);
        turns.truncate(count);
        let (mut behind, mut cost) = (before.place.polygon, 0.0);
        let walked = ground.walk(before.place, last.place.at, price, |stretch| {
            let [cheap, dear] = match price(behind) < price(stretch.polygon) {
                true => [behind, stretch.polygon],
                false => [stretch.polygon, behind],
            };
            let leads_there = |&edge: &u32| ground.across(edge) == Some(dear);
            if price(cheap) != price(dear) && stretch.enters > 1e-9 {
                for edge in ground.ring(cheap).filter(leads_there) {
                    let [from, to] = ground.ends(edge);
                    let share = line.cross(before.place.at - from) / line.cross(to - from);
                    if share > 0.0 && share < 1.0 {
                        turns.push(Turn::on_border(ground, edge, share, std::mem::take(&mut cost)));
                    }
                }
            }
            cost += (stretch.leaves - stretch.enters) * line.length() * price(stretch.polygon);
            behind = stretch.polygon;
        });
        if walked.is_ok()
            && turns.len() > count
            && turns[count..].iter().map(|t| t.cost).sum::<f64>() + cost
                <= last.cost * (1.0 + LEAST_GAIN)
        {
            last.cost = cost;
        } else {
            turns.truncate(count);
        }
        turns.push(last);
    }

    /// Leaves out a turn if going straight is cheaper.
    fn skip(self, turns: &mut Vec<Turn>, index: usize) -> bool {
        let limit = (turns[index].cost + turns[index + 1].cost) * (1.0 - LEAST_GAIN);
        let straight = self.line_cost(turns[index - 1].place, turns[index + 1].place);
        let Some(cost) = straight.filter(|&cost| cost < limit) else { return false };
        turns.remove(index);
        turns[index].cost = cost;
        true
    }

    /// Moves the second of `turns` along its border.
    fn slide(self, turns: &mut [Turn], edge: u32, share: f64) -> bool {
        let ground = &self.walkable.ground;
        let [before, turn, after, ..] = turns else { return false };
        let rates = [self.rate(before, turn), self.rate(turn, after)];
        let best = least([1e-9, 1.0 - 1e-9], |share| {
            let at = ground.along(edge, share);
            rates[0] * before.place.at.distance(at) + rates[1] * at.distance(after.place.at)
        });
        let limit = (turn.cost + after.cost) * (1.0 - LEAST_GAIN);
        let moved = toward(share, best).find_map(|share| {
            let place = ground.place_on(edge, share);
            let costs = [self.line_cost(before.place, place)?, self.line_cost(place, after.place)?];
            (costs[0] + costs[1] < limit).then_some((share, costs))
        });
        let Some((share, costs)) = moved else { return false };
        (*turn, after.cost) = (Turn::on_border(ground, edge, share, costs[0]), costs[1]);
        true
    }

    /// Moves the second of `turns` from a vertex onto a border. The best crossing may lie nearer to
    /// the vertex than any that the search tried.
    fn slide_off(self, turns: &mut [Turn], edge: u32) -> bool {
        let ground = &self.walkable.ground;
        let price = self.prices.on(ground);
        ground.fan(edge, |_| true).any(|edge| {
            let own = ground.edge(edge);
            let [here, there] = [Some(own.polygon), ground.across(edge)]
                .map(|side| side.map_or(f64::INFINITY, price));
            let (edge, share) = if here < there { (edge, 0.0) } else { (own.twin, 1.0) };
            here != there && here.max(there) < f64::INFINITY && self.slide(turns, edge, share)
        })
    }

    /// The mean price of the leg between two turns.
    fn rate(self, from: &Turn, to: &Turn) -> f64 {
        let length = from.place.at.distance(to.place.at);
        let own = self.prices.on(&self.walkable.ground)(to.place.polygon);
        if length > 1e-6 { to.cost / length } else { own }
    }

    /// Moves the second and third of `turns` between their lane and those beside it.
    fn slide_lane(self, turns: &mut [Turn], stop: u32) -> bool {
        let (ground, links) = (&self.walkable.ground, &self.walkable.links);
        let [before, takeoff, landing, after, ..] = turns else { return false };
        let (lane, mut improved) = (links.lane(stop), false);
        let price = links.price(stop, self.prices).unwrap_or(1.0);
        let is_beside = |&other: &u32| {
            links
                .lanes
                .get(other / 2)
                .is_some_and(|other| other.link == lane.link && other.is_attached())
        };
        for other in [stop.wrapping_sub(2), stop + 2].into_iter().filter(is_beside) {
            let rates = [self.rate(before, takeoff), self.rate(landing, after)];
            let end = |end: u32, share| {
                links.place(stop ^ end).at.lerp(links.place(other ^ end).at, share)
            };
            let best = least([0.0, 1.0], |share| {
                rates[0] * before.place.at.distance(end(0, share))
                    + (links.cost(stop) + (links.cost(other) - links.cost(stop)) * share) * price
                    + rates[1] * end(1, share).distance(after.place.at)
            });
            let limit = (takeoff.cost + landing.cost + after.cost) * (1.0 - LEAST_GAIN);
            let moved = toward(0.0, best).find_map(|share| {
                let [from, to] =
                    [0, 1].map(|side| self.walk_to(links.place(stop ^ side), end(side, share)));
                let (from, to) = (from?, to?);
                let (link, ends) = (links.link(stop), [from, to].map(|p| ground.point(p)));
                if is_leap(link.tag) && self.walkable.shapes.bars_leap(ends) {
                    return None;
                }
                let across = link.cost_between(ends) * price;
                let costs =
                    [self.line_cost(before.place, from)?, across, self.line_cost(to, after.place)?];
                (costs.iter().sum::<f64>() < limit).then_some(([from, to], costs))
            });
            if let Some((places, costs)) = moved {
                for (turn, side) in [(&mut *takeoff, 0), (&mut *landing, 1)] {
                    let place = places[side];
                    *turn = Turn { place, point: ground.point(place), cost: costs[side], ..*turn };
                }
                (after.cost, improved) = (costs[2], true);
            }
        }
        improved
    }

    fn walk_to(self, from: Place, at: Vec2) -> Option<Place> {
        let ground = &self.walkable.ground;
        let polygon = ground.walk(from, at, self.prices.on(ground), |_| {}).ok()?;
        Some(Place { at, polygon })
    }
}

/// `best`, and then ever smaller moves towards it, for when a corner is in the way.
fn toward(now: f64, best: f64) -> impl Iterator<Item = f64> {
    let tries = if (best - now).abs() > 1e-7 { 4 } else { 0 };
    (0..tries).map(move |halvings| now + (best - now) / f64::from(1 << halvings))
}

/// Where a convex function is least, by golden-section search.
fn least([mut low, mut high]: [f64; 2], function: impl Fn(f64) -> f64) -> f64 {
    const SHORT: f64 = 0.381_966_011_250_105_1;
    let mut best = low + (high - low) * SHORT;
    let mut value = function(best);
    for _ in 0..36 {
        // `high` is always the further end, on whichever side it lies.
        let probe = best + (high - best) * SHORT;
        let probed = function(probe);
        if probed < value {
            (low, best, value) = (best, probe, probed);
        } else {
            (low, high) = (probe, low);
        }
    }
    best
}
