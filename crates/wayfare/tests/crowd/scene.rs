//! Scenes of many agents, and a judge that checks every step of one with its own geometry.

use crate::{
    floor::{Floor, distance},
    world::Map,
};
use fastrand::Rng;
use wayfare::crowd::{AgentSettings, Crowd, State};

#[derive(Clone, Copy, Debug)]
pub struct Walker {
    pub from: [f32; 2],
    pub to: [f32; 2],
    pub radius: f32,
    pub speed: f32,
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub name: String,
    pub floor: Floor,
    pub walkers: Vec<Walker>,
    pub step: f32,
    pub seconds: f32,
}

/// The worst of a run. Lengths are in the plan's units.
#[derive(Clone, Copy, Debug, Default)]
pub struct Verdict {
    /// When the last arrived, and when the last movement ended.
    pub arrived: Option<f32>,
    pub still: f32,
    /// As shares of the sum of the radii, of the radius, and of the speed.
    pub overlap: f32,
    pub in_wall: f32,
    pub speed: f32,
    /// How far anyone rests from its destination.
    pub astray: f32,
}

pub fn walker(from: [f32; 2], to: [f32; 2]) -> Walker {
    Walker { from, to, radius: 0.5, speed: 3.5 }
}

/// A block of agents to the left of `front`, each sent `shift` to the right.
pub fn block(columns: usize, rows: usize, front: f32, shift: f32) -> Vec<Walker> {
    let at = |n: usize| {
        [front - 2.2 * (n / rows) as f32, 2.2 * ((n % rows) as f32 - (rows - 1) as f32 / 2.0)]
    };
    (0..columns * rows).map(at).map(|[x, y]| walker([x, y], [x + shift, y])).collect()
}

/// Some agents, and their mirror images.
pub fn opposed(walkers: Vec<Walker>) -> Vec<Walker> {
    let mirror = |w: Walker| Walker { from: [-w.from[0], w.from[1]], to: [-w.to[0], w.to[1]], ..w };
    walkers.into_iter().flat_map(|walker| [walker, mirror(walker)]).collect()
}

pub fn circle(count: usize, radius: f32) -> Vec<Walker> {
    let spoke = |n| libm::sincosf(n as f32 * std::f32::consts::TAU / count as f32);
    (0..count)
        .map(spoke)
        .map(|(s, c)| walker([c * radius, s * radius], [-c * radius, -s * radius]))
        .collect()
}

/// The six scenes by which crowds are judged.
pub fn classics() -> Vec<Scene> {
    let hall = || Floor::new([-50.0, -20.0, 50.0, 20.0], &[]);
    let to_one_point =
        block(5, 10, -10.0, 0.0).into_iter().map(|w| Walker { to: [10.0, 0.0], ..w });
    vec![
        Scene::new("swap", hall(), opposed(block(1, 1, -5.0, 10.0)), 6.0),
        Scene::new("circle", Floor::new([-40.0, -40.0, 40.0, 40.0], &[]), circle(100, 30.0), 30.0),
        Scene::new("gather", hall(), to_one_point.collect(), 20.0),
        Scene::new("corridor", Floor::parted(4.2, 16.0), opposed(block(5, 10, -12.0, 46.0)), 60.0),
        Scene::new("wide door", Floor::parted(2.4, 0.5), opposed(block(5, 10, -5.0, 32.0)), 80.0),
        Scene::new("narrow door", Floor::parted(1.2, 0.5), opposed(block(2, 5, -5.0, 20.0)), 45.0),
    ]
}

impl Scene {
    pub fn new(name: &str, floor: Floor, walkers: Vec<Walker>, seconds: f32) -> Self {
        Self { name: name.into(), floor, walkers, step: 0.025, seconds }
    }

    /// Turned by any angle, with each start moved a little. Seed 0 changes nothing.
    pub fn shaken(mut self, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        if seed != 0 {
            self.floor.angle = rng.f32() * std::f32::consts::TAU;
            for walker in &mut self.walkers {
                walker.from = walker.from.map(|part| part + 0.4 * (rng.f32() - 0.5));
            }
        }
        self
    }

    pub fn radii(&self) -> Vec<f32> {
        let mut radii: Vec<f32> = self.walkers.iter().map(|walker| walker.radius).collect();
        radii.sort_by(f32::total_cmp);
        radii.dedup();
        radii
    }

    pub fn crowd(&self) -> Crowd<2> {
        let (mut crowd, floor) = (Crowd::new(), &self.floor);
        for walker in &self.walkers {
            let [radius, speed] = [walker.radius, walker.speed].map(|value| value * floor.scale);
            let settings = AgentSettings { radius, speed, ..AgentSettings::default() };
            let id = crowd.add(floor.to_world(walker.from), &settings).unwrap();
            crowd.set_destination(id, floor.to_world(walker.to)).unwrap();
        }
        crowd
    }

    /// Runs until all have arrived and stood for three seconds, or time is up.
    pub fn run(&self, map: &Map, mut watch: impl FnMut(f32, &Crowd<2>)) -> Verdict {
        let (mut crowd, mut verdict, mut time) = (self.crowd(), Verdict::default(), 0.0);
        let places = |crowd: &Crowd<2>| -> Vec<_> {
            crowd.positions().map(|at| self.floor.to_plan(at)).collect()
        };
        let mut before = places(&crowd);
        while time < verdict.arrived.map_or(self.seconds, |at| (verdict.still + 3.0).min(at + 30.0))
        {
            map.step(&mut crowd, self.step);
            time += self.step;
            watch(time, &crowd);
            let now = places(&crowd);
            self.judge(&before, &now, &mut verdict);
            if now != before {
                verdict.still = time;
            }
            if crowd.agents().all(|agent| agent.state == State::Arrived) {
                verdict.arrived.get_or_insert(time);
            }
            before = now;
        }
        let astray = self.walkers.iter().zip(before).map(|(walker, at)| distance(walker.to, at));
        Verdict { astray: astray.fold(0.0, f32::max), ..verdict }
    }

    fn judge(&self, before: &[[f32; 2]], now: &[[f32; 2]], verdict: &mut Verdict) {
        for (index, (walker, &at)) in self.walkers.iter().zip(now).enumerate() {
            verdict.speed =
                verdict.speed.max(distance(before[index], at) / (walker.speed * self.step));
            verdict.in_wall = verdict.in_wall.max(1.0 - self.floor.clearance(at) / walker.radius);
            for (other, &there) in self.walkers.iter().zip(now).take(index) {
                let span = walker.radius + other.radius;
                if (at[0] - there[0]).abs() < span && (at[1] - there[1]).abs() < span {
                    verdict.overlap = verdict.overlap.max(1.0 - distance(at, there) / span);
                }
            }
        }
    }

    #[track_caller]
    pub fn passes_on(&self, map: &Map) -> Verdict {
        let verdict = self.run(map, |_, _| {});
        let is_right = verdict.arrived.is_some_and(|at| verdict.still < at + 10.0)
            && verdict.overlap <= 0.025
            && verdict.in_wall <= 0.01
            && verdict.speed <= 1.01;
        assert!(is_right, "{} at angle {}: {verdict:?}", self.name, self.floor.angle);
        verdict
    }
}
