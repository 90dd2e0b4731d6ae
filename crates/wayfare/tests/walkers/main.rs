//! Agents on grids and waypoint graphs.

mod grids;
mod waypoints;

use wayfare::{
    Walkable,
    crowd::{AgentId, AgentSettings, Crowd, State},
};

const STEP: f32 = 0.05;

fn distance<const D: usize>(a: [f32; D], b: [f32; D]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f32>().sqrt()
}

fn length<const D: usize>(track: &[[f32; D]]) -> f32 {
    track.windows(2).map(|leg| distance(leg[0], leg[1])).sum()
}

/// One agent, with all the places where it has been.
struct Walker<const D: usize> {
    crowd: Crowd<D>,
    id: AgentId,
    track: Vec<[f32; D]>,
    states: Vec<State>,
}

impl<const D: usize> Walker<D> {
    fn new(from: [f32; D], to: [f32; D], settings: AgentSettings) -> Self {
        let mut crowd = Crowd::new();
        let id = crowd.add(from, &settings).unwrap();
        crowd.set_destination(id, to).unwrap();
        Self { crowd, id, track: vec![from], states: Vec::new() }
    }

    fn usual(from: [f32; D], to: [f32; D]) -> Self {
        Self::new(from, to, AgentSettings::default())
    }

    /// Steps for so many seconds, or until it has come to the end of its route.
    fn walk(&mut self, map: &impl Walkable<D>, seconds: f32) -> State {
        for _ in 0..(seconds / STEP) as usize {
            self.crowd.step(map, STEP).unwrap();
            let agent = self.crowd.agent(self.id).unwrap();
            self.track.push(agent.position);
            self.states.push(agent.state);
            if matches!(agent.state, State::Arrived | State::AtPartialEnd) {
                break;
            }
        }
        self.states[self.states.len() - 1]
    }

    fn end(&self) -> [f32; D] {
        self.track[self.track.len() - 1]
    }
}
