//! One timed run of a crowd: all get orders at once, and each a new one when it gets there.

use crate::world::{Point, RADIUS, SPEED, World};
use fastrand::Rng;
use std::{collections::HashMap, time::Instant};
use wayfare::{
    Walkable,
    crowd::{AgentId, AgentSettings, Crowd},
};

/// In seconds.
pub const STEP: f32 = 1.0 / 60.0;
/// How far an order leads on each axis, so that an agent's job is the same in a crowd of any size.
const RANGE: f32 = 50.0;

/// A crowd of either library.
pub trait Herd {
    fn send(&mut self, agent: usize, to: Point);
    fn step(&mut self);
    fn position(&self, agent: usize) -> Point;
}

pub struct Ours<'a, M> {
    pub crowd: Crowd<2>,
    map: &'a M,
    ids: Vec<AgentId>,
}

impl<'a, M: Walkable<2>> Ours<'a, M> {
    pub fn new(world: &World, map: &'a M) -> Self {
        let mut crowd = Crowd::new();
        let settings = AgentSettings { radius: RADIUS, speed: SPEED, ..AgentSettings::default() };
        let ids = world.starts().iter().map(|&at| crowd.add(at, &settings).unwrap()).collect();
        Self { crowd, map, ids }
    }
}

impl<M: Walkable<2>> Herd for Ours<'_, M> {
    fn send(&mut self, agent: usize, to: Point) {
        self.crowd.set_destination(self.ids[agent], to).unwrap();
    }

    fn step(&mut self) {
        self.crowd.step(self.map, STEP).unwrap();
    }

    fn position(&self, agent: usize) -> Point {
        self.crowd.agent(self.ids[agent]).unwrap().position
    }
}

/// Where the agents go.
#[derive(Clone, Copy)]
pub struct Orders {
    pub steps: usize,
    pub range: f32,
}

impl Orders {
    pub fn nearby(steps: usize) -> Self {
        Self { steps, range: RANGE }
    }
}

/// What a run took, and what it got done.
pub struct Run {
    /// The seconds of each step, and of giving all the orders.
    steps: Vec<f64>,
    ordering: f64,
    /// How fast agents neared their destinations, as a share of their top speed.
    pub headway: f64,
    /// At the end, as a share of the diameter.
    pub overlap: f32,
    /// Those made by the steps and the orders of the run's last quarter.
    pub late_allocations: u64,
}

impl Run {
    /// The agents have been added and have stood for a step before the clock starts.
    pub fn of(herd: &mut impl Herd, world: &World, orders: Orders) -> Self {
        let (mut rng, mut goals) = (Rng::with_seed(7), world.starts().to_vec());
        let (mut at, mut due) = (goals.clone(), Vec::new());
        let mut run = Self {
            steps: Vec::new(),
            ordering: 0.0,
            headway: 0.0,
            overlap: 0.0,
            late_allocations: 0,
        };
        herd.step();
        for step in 0..orders.steps {
            due.clear();
            due.extend((0..world.agents).filter(|&agent| distance(at[agent], goals[agent]) < 1.0));
            due.iter().for_each(|&agent| {
                goals[agent] = world.place_near(at[agent], orders.range, &mut rng)
            });
            let mut seconds = 0.0;
            let allocations = allocation_counter::measure(|| {
                run.ordering +=
                    time(|| due.iter().for_each(|&agent| herd.send(agent, goals[agent])));
                seconds = time(|| herd.step());
            });
            run.steps.push(seconds);
            run.late_allocations +=
                allocations.count_total * u64::from(4 * step >= 3 * orders.steps);
            for (agent, (at, &goal)) in at.iter_mut().zip(&goals).enumerate() {
                let before = std::mem::replace(at, herd.position(agent));
                run.headway += f64::from(distance(before, goal) - distance(*at, goal));
            }
        }
        run.headway /= (world.agents * orders.steps) as f64 * f64::from(SPEED * STEP);
        Self { overlap: worst_overlap(&at), ..run }
    }

    /// Runs are the same each time and noise only adds, so each step takes its least time.
    pub fn best_of(passes: usize, run: impl FnMut() -> Self) -> Self {
        let merged = |one: Self, other: Self| Self {
            steps: one.steps.iter().zip(other.steps).map(|(one, other)| one.min(other)).collect(),
            ordering: one.ordering.min(other.ordering),
            ..one
        };
        std::iter::repeat_with(run).take(passes).reduce(merged).unwrap()
    }

    /// The seconds a step, with its share of the orders.
    pub fn mean(&self) -> f64 {
        (self.steps.iter().sum::<f64>() + self.ordering) / self.steps.len() as f64
    }

    pub fn longest(&self) -> f64 {
        self.steps.iter().copied().fold(0.0, f64::max)
    }

    pub fn print(&self, name: &str, agents: usize) {
        let slowest = self.steps.iter().position(|&step| step == self.longest()).unwrap_or(0);
        println!(
            "{name:<22} {agents:>7} agents {:>8.3} ms a step, {:>5.0} ns an agent; longest {:>7.3} ms \
             (step {slowest}); headway {:>3.0}%, overlap {:.0}%",
            self.mean() * 1e3,
            self.mean() * 1e9 / agents as f64,
            self.longest() * 1e3,
            self.headway * 100.0,
            self.overlap * 100.0,
        );
    }
}

fn time(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

fn distance(a: Point, b: Point) -> f32 {
    ((a[0] - b[0]).powi(2) + (a[1] - b[1]).powi(2)).sqrt()
}

fn worst_overlap(positions: &[Point]) -> f32 {
    let (mut cells, mut least) = (HashMap::<_, Vec<Point>>::new(), 2.0 * RADIUS);
    for &at in positions {
        let [x, y] = at.map(|at| (at / (2.0 * RADIUS)).floor() as i32);
        let near = (0..9).filter_map(|around| cells.get(&[x + around % 3 - 1, y + around / 3 - 1]));
        least = near.flatten().map(|&other| distance(at, other)).fold(least, f32::min);
        cells.entry([x, y]).or_default().push(at);
    }
    1.0 - least / (2.0 * RADIUS)
}
