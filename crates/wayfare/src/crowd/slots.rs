//! Places round a target, for agents that close on it.

use super::{AgentId, Crowd};
use crate::{
    Result, Walkable,
    geometry::{
        Vec2,
        coordinates::{Point, checked, checked_size, outward},
    },
    map::{Body, Ground, GroundOf, Spot},
    sort::{Sort, float_key},
};
use std::f64::consts::TAU;

/// The distance between neighbouring slots, in widths of the widest agent.
const SPACING: f64 = 1.15;

impl<const D: usize> Crowd<D> {
    /// Sends each of some agents to a slot of its own, on a ring `distance` from a target. Once that
    /// ring is full, the next lies outside it. Slots are only where the target can be walked to in
    /// a straight line. It may be called on every frame: agents keep the slots that they stand by.
    pub fn surround(
        &mut self,
        map: &impl Walkable<D>,
        agents: &[AgentId],
        target: impl Into<[f32; D]>,
        distance: f32,
    ) -> Result<()> {
        let target = checked("the target", target.into())?;
        let distance = f64::from(checked_size("the distance from the target", distance)?);
        let slot_of = |&id: &AgentId| Ok((id, &self.core.agents[self.core.walker(id)?]));
        let members = agents.iter().map(slot_of).collect::<Result<Vec<_>>>()?;
        let Some((_, widest)) = members.iter().max_by(|a, b| a.1.scale().total_cmp(&b.1.scale()))
        else {
            return Ok(());
        };
        let mut rings = Rings {
            body: widest.body(),
            target,
            spacing: 2.0 * SPACING * widest.scale(),
            distance,
        };
        let mut unplaced: Vec<(AgentId, Vec2)> =
            members.iter().map(|&(id, agent)| (id, agent.spot.at)).collect();
        // The nearest fill the inner ring, and so stay in it.
        let centre = Spot::near(target).at;
        unplaced.order_stably_by_key(|(_, at)| !float_key(at.distance(centre)));
        let (mut orders, mut barren) = (Vec::new(), 0);
        while !unplaced.is_empty() && barren < 4 {
            let mut slots = rings.next(&GroundOf(map), unplaced.len());
            barren = if slots.is_empty() { barren + 1 } else { 0 };
            while let Some((id, at)) = unplaced.pop_if(|_| !slots.is_empty()) {
                let gap = |slot: usize| slots[slot].at.distance(at);
                let nearest =
                    (0..slots.len()).min_by(|&a, &b| gap(a).total_cmp(&gap(b))).unwrap_or(0);
                orders.push((id, slots.swap_remove(nearest).point()));
            }
        }
        orders.extend(unplaced.into_iter().map(|(id, _)| (id, target)));
        orders.into_iter().try_for_each(|(id, point)| self.set_destination(id, outward::<D>(point)))
    }
}

struct Rings<'a> {
    body: Body<'a>,
    target: Point,
    spacing: f64,
    distance: f64,
}

impl Rings<'_> {
    /// The free slots of the next ring.
    fn next(&mut self, map: &dyn Ground, wanted: usize) -> Vec<Spot> {
        let (body, distance) = (self.body, self.distance);
        self.distance += self.spacing;
        let Some(middle) = map.locate(body, Spot::near(self.target), f64::INFINITY) else {
            return Vec::new();
        };
        let fitting = TAU / 2.0 / libm::asin((self.spacing / 2.0 / distance).min(1.0));
        let count = if distance < self.spacing / 2.0 {
            1
        } else {
            (fitting as usize).min(8 * wanted.max(8))
        };
        let slot = |number: usize| {
            let (sin, cos) = libm::sincos(TAU * number as f64 / count as f64);
            let at = Spot::near(self.target).at + Vec2::new(cos, sin) * distance;
            Some(map.slide(body, middle, at, middle.height)).filter(|spot| spot.at == at)
        };
        (0..count).filter_map(slot).collect()
    }
}
