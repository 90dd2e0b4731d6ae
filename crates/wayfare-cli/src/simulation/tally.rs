//! What a run keeps count of, and its report.

use std::collections::BTreeMap;
use std::time::Duration;

use wayfare::crowd::{Crowd, EventKind, State};
use wayfare_import::scenes::Scene;

use super::time;
use crate::console::{self, counted};
use crate::report::Report;

pub struct Tally<const D: usize> {
    steps: u64,
    total: Duration,
    longest: Duration,
    positions: Vec<[f32; D]>,
    /// The last step in which anyone moved or had yet to arrive, or that an event came before.
    last_busy: u64,
    last_arrival: Option<u64>,
}

impl<const D: usize> Tally<D> {
    pub fn new(crowd: &Crowd<D>) -> Self {
        let (total, longest, positions) =
            (Duration::ZERO, Duration::ZERO, crowd.positions().collect());
        Self { steps: 0, total, longest, positions, last_busy: 0, last_arrival: None }
    }

    pub fn disturb(&mut self) {
        self.last_busy = self.steps;
    }

    pub fn calm_steps(&self) -> u64 {
        self.steps - self.last_busy
    }

    pub fn count(&mut self, took: Duration, crowd: &Crowd<D>) {
        self.steps += 1;
        (self.total, self.longest) = (self.total + took, self.longest.max(took));
        let mut has_moved = false;
        for (old, new) in self.positions.iter_mut().zip(crowd.positions()) {
            has_moved |= std::mem::replace(old, new) != new;
        }
        if crowd.events().iter().any(|event| event.kind == EventKind::Arrived) {
            self.last_arrival = Some(self.steps);
        }
        let is_done = |state| matches!(state, State::Arrived | State::Idle);
        if has_moved || !crowd.agents().all(|agent| is_done(agent.state)) {
            self.disturb();
        }
    }

    pub fn report(&self, crowd: &Crowd<D>, scene: &Scene) -> Report {
        let millis = |time: Duration| time.as_nanos() as f64 / 1e6;
        let arrived = crowd.agents().filter(|agent| agent.state == State::Arrived).count();
        explain(crowd, scene);
        let mut report = Report::default();
        report
            .add("agents", crowd.len())
            .add("arrived", arrived)
            .add("last_arrival", self.last_arrival.map(|step| time(step, scene)))
            .add("seconds", time(self.steps, scene))
            .add("steps", self.steps)
            .add("step_ms_mean", millis(self.total) / self.steps.max(1) as f64)
            .add("step_ms_max", millis(self.longest))
            .add("hash", format!("{:016x}", crowd.hash()));
        report
    }
}

/// Says what became of those who have not arrived.
fn explain<const D: usize>(crowd: &Crowd<D>, scene: &Scene) {
    let mut by_fate: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for (index, agent) in crowd.agents().enumerate() {
        let fate = match agent.state {
            State::Arrived | State::Idle => continue,
            State::AtPartialEnd => {
                "stopped as near as can be to a destination that is out of reach"
            }
            State::OffMap => "found no way onto the map",
            State::Stuck => "got stuck",
            _ if scene.agents[index].patrol.is_some() => continue,
            _ => "had yet to arrive at the time limit",
        };
        by_fate.entry(fate).or_default().push(index);
    }
    for (fate, indices) in by_fate {
        let agents = counted(indices.len(), "agent");
        console::note(format_args!("{agents} {fate}; the first is agent {}", indices[0]));
    }
}
