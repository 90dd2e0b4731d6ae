//! Crowds beside dtCrowd: an agent to 10 m² among crates, at 60 steps a second, planning included.
//!
//! Arguments choose parts: `peer`, `spikes`, `threads`, `resting`, `large`, `warm` and `maps`. With
//! `quick`, runs are shorter and are made once.

mod peer;
mod run;
mod world;

use harness::{Targets, seconds};
use peer::DtCrowd;
use run::{Herd, Orders, Ours, Run};
use std::process::ExitCode;
use wayfare::{
    Walkable,
    grid::{HexLayout, Moves},
};
use world::World;

const SIZES: [usize; 2] = [1_000, 10_000];

struct Bench {
    is_quick: bool,
    targets: Targets,
}

type Part = (&'static str, fn(&mut Bench));

const PARTS: [Part; 7] = [
    ("peer", Bench::peer),
    ("spikes", Bench::spikes),
    ("threads", Bench::threads),
    ("resting", Bench::resting),
    ("large", Bench::large),
    ("warm", Bench::warm),
    ("maps", Bench::maps),
];

fn main() -> ExitCode {
    let mut wanted: Vec<String> = std::env::args().skip(1).collect();
    let is_quick = wanted.extract_if(.., |word| word == "quick").count() > 0;
    if let Some(word) = wanted.iter().find(|word| PARTS.iter().all(|part| part.0 != *word)) {
        eprintln!("{word} is none of quick, {}", PARTS.map(|part| part.0).join(", "));
        return ExitCode::from(2);
    }
    let mut bench = Bench { is_quick, targets: Targets::default() };
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            on_threads(1, || part(&mut bench));
        }
    }
    bench.targets.exit_code()
}

fn on_threads<T: Send>(count: usize, work: impl FnOnce() -> T + Send) -> T {
    rayon::ThreadPoolBuilder::new().num_threads(count).build().unwrap().install(work)
}

impl Bench {
    fn orders(&self) -> Orders {
        Orders::nearby(if self.is_quick { 120 } else { 300 })
    }

    fn ours(&self, world: &World, map: &impl Walkable<2>, orders: Orders) -> Run {
        let passes = if self.is_quick { 1 } else { 3 };
        Run::best_of(passes, || Run::of(&mut Ours::new(world, map), world, orders))
    }

    fn peer(&mut self) {
        for agents in SIZES {
            let world = World::new(agents);
            let ours = self.ours(&world, &world.mesh, self.orders());
            ours.print("Wayfare", agents);
            if self.is_quick && agents > SIZES[0] {
                continue;
            }
            let passes = if self.is_quick || agents > SIZES[0] { 1 } else { 3 };
            let peer =
                Run::best_of(passes, || Run::of(&mut DtCrowd::new(&world), &world, self.orders()));
            peer.print("dtCrowd", agents);
            self.targets.at_least(
                &format!("{agents} agents, times dtCrowd"),
                peer.mean() / ours.mean(),
                6.0,
            );
        }
    }

    fn spikes(&mut self) {
        let far = Orders { range: f32::INFINITY, ..self.orders() };
        for world in SIZES.map(World::new) {
            for (name, orders) in [("sent nearby", self.orders()), ("sent anywhere", far)] {
                let run = Run::best_of(3, || {
                    Run::of(&mut Ours::new(&world, &world.mesh), &world, orders)
                });
                run.print(name, world.agents);
                let what = format!("{} agents {name}, longest step over the mean", world.agents);
                self.targets.at_most(&what, run.longest() / run.mean(), 3.0);
            }
        }
    }

    fn threads(&mut self) {
        let world = World::new(SIZES[1]);
        let [one, two] =
            [1, 2].map(|count| on_threads(count, || self.ours(&world, &world.mesh, self.orders())));
        one.print("one thread", world.agents);
        two.print("two threads", world.agents);
        self.targets.at_least("two threads, times one", one.mean() / two.mean(), 1.7);
    }

    fn resting(&mut self) {
        let world = World::new(SIZES[1]);
        let walking = self.ours(&world, &world.mesh, self.orders()).mean();
        let mut herd = Ours::new(&world, &world.mesh);
        let mut second = || (0..60).for_each(|_| herd.step());
        second();
        let resting = seconds(3, second) / 60.0;
        println!("{} agents at rest: {:.1} µs a step", world.agents, resting * 1e6);
        self.targets.at_most("resting, percent of walking", 100.0 * resting / walking, 5.0);
    }

    fn large(&mut self) {
        let orders = Orders::nearby(if self.is_quick { 60 } else { 180 });
        let (small, large) = (World::new(SIZES[1]), World::new(100_000));
        let (usual, mut kept) = (self.ours(&small, &small.mesh, orders), None);
        let held = allocation_counter::measure(|| {
            let mut herd = Ours::new(&large, &large.mesh);
            kept = Some((Run::of(&mut herd, &large, orders), herd));
        });
        let (run, _) = kept.unwrap();
        usual.print("Wayfare", small.agents);
        run.print("Wayfare", large.agents);
        let growth = (run.mean() / large.agents as f64) / (usual.mean() / small.agents as f64);
        self.targets.at_most("100,000 agents, time each over 10,000", growth, 1.5);
        self.targets.at_most(
            "bytes an agent",
            held.bytes_current as f64 / large.agents as f64,
            1000.0,
        );
    }

    /// By the last quarter of two minutes, each agent has had several orders.
    fn warm(&mut self) {
        let (world, orders) =
            (World::new(SIZES[0]), Orders::nearby(if self.is_quick { 3600 } else { 7200 }));
        let run = Run::of(&mut Ours::new(&world, &world.mesh), &world, orders);
        run.print("a long run", world.agents);
        self.targets.at_most("allocations once warm", run.late_allocations as f64, 0.0);
    }

    /// The other kinds of map have no peer and no target.
    fn maps(&mut self) {
        for world in SIZES.map(World::new) {
            let (orders, agents, graph) = (self.orders(), world.agents, world.graph());
            self.ours(&world, &world.mesh, orders).print("navmesh", agents);
            self.ours(&world, &world.grid(Moves::Eight), orders).print("squares", agents);
            self.ours(&world, &world.grid(Moves::Hex(HexLayout::OddRows)), orders)
                .print("hexes", agents);
            self.ours(&world, &graph, orders).print("waypoints", agents);
            let sight = world.mesh.surface();
            self.ours(&world, &graph.with_sight(&sight), orders)
                .print("waypoints with a sight", agents);
        }
    }
}
