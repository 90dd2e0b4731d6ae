//! Those who come to one point from one side would pile up there. So whenever one joins a group in the
//! open, all of it moves up, to put its middle on the goal and to draw its stragglers in.

use super::{
    agent::{Agent, Errand},
    neighbours::{Neighbours, Presence, Role},
    planes::{capped, direction},
    roster::Core,
};
use crate::geometry::Vec2;
use serde::{Deserialize, Serialize};

/// A smaller group stays where it is.
const LEAST_MEMBERS: f64 = 8.0;
/// It reaches this many times as far from the goal as the one who has just joined.
const REACH: f64 = 1.5;
/// Those outside the disc that it would cover by this share close in, by so many times their way to it.
const SNUG: f64 = 0.65;
const CLOSING: f64 = 1.5;
/// Nobody moves up at more than this share of its speed.
const HASTE: f64 = 0.9;

/// How one at rest would like to move with its group, and for how long.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Shuffle {
    pub(super) velocity: [f32; 2],
    pub(super) seconds: f32,
}

impl Agent {
    fn shuffle_by(&mut self, offset: Vec2) {
        let seconds = self.pace();
        let velocity = capped(offset * (1.0 / f64::from(seconds)), HASTE * self.speed()).to_f32();
        (self.shuffle, self.is_gathered) = (Shuffle { velocity, seconds }, true);
    }
}

impl Core {
    pub(super) fn move_group_up(&mut self, newcomer: usize, neighbours: &Neighbours) {
        let (me, aims) = (self.presences[newcomer], &self.aims);
        let goal = Vec2::from(aims[newcomer]);
        let reach = REACH * me.at.distance(goal) + 4.0 * f64::from(me.radius);
        let is_member = |other: &&Presence| {
            other.role == Role::Resting
                && other.is(Presence::SETTLED)
                && aims[other.index as usize] == aims[newcomer]
                && other.at.distance(goal) < reach
                && me.is_level_with(other)
        };
        let (mut total, mut count) = (Vec2::ZERO, 0.0);
        neighbours.visit(goal, reach, |others| {
            for member in others.iter().filter(is_member) {
                (total, count) = (total + (goal - member.at), count + 1.0);
            }
        });
        if count < LEAST_MEMBERS {
            return;
        }
        neighbours.visit(goal, reach, |others| {
            for member in others.iter().filter(is_member) {
                let agent = &mut self.agents[member.index as usize];
                if agent.errand == Errand::None && agent.settings.stopping_distance == 0.0 {
                    let (way, scale) = (goal - member.at, agent.scale());
                    let astray = (way.length() - scale * (count / SNUG).sqrt()).max(0.0);
                    let inward = direction(way) * (astray * CLOSING);
                    agent.shuffle_by(total * (1.0 / count) + inward);
                    (self.presences[member.index as usize].is_asleep, self.is_still) =
                        (false, false);
                }
            }
        });
    }
}
