//! What the Bevy plugin adds to a path query, and to a step of 1,000 agents that writes their
//! `Transform`s. Both sides do the same work by turns, and must give the same bits.
//!
//! Given a folder, it is a player of `bench/crates/bindings`.

mod game;
mod player;
#[path = "../../crates/bindings/src/protocol.rs"]
#[expect(dead_code, reason = "the Rust player uses the rest")]
mod protocol;
#[path = "../../crates/crowd/src/world.rs"]
#[expect(dead_code, reason = "the crowd's own benchmark uses the rest")]
mod world;

use bevy_ecs::prelude::*;
use bevy_wayfare::prelude::*;
use fastrand::Rng;
use game::{Game, STEP, Threads};
use harness::{Targets, seconds};
use std::process::ExitCode;
use wayfare::{
    crowd::{AgentSettings, Crowd},
    navmesh::{NavQuery, NavSearch},
};
use world::{Point, RADIUS, SPEED, World};

const AGENTS: usize = 1000;
const STEPS: usize = 300;
const PASSES: usize = 5;
const QUERIES: usize = 2000;
/// How far an order leads on each axis.
const RANGE: f32 = 50.0;

fn main() -> ExitCode {
    if let Some(folder) = std::env::args().nth(1) {
        protocol::serve(folder.as_ref(), player::open);
        return ExitCode::SUCCESS;
    }
    let (world, mut targets) = (World::new(AGENTS), Targets::default());
    targets.at_most("a path, times plain Rust", paths(&world), 1.1);
    for (name, threads) in [("one thread", Threads::One), ("Bevy's threads", Threads::All)] {
        let ratio = steps(&world, threads);
        targets.at_most(&format!("a step on {name}, times plain Rust"), ratio, 1.1);
    }
    targets.exit_code()
}

/// The system looks its map up anew for each path, as it would for each of many units.
fn paths(world: &World) -> f64 {
    let mut rng = Rng::with_seed(1);
    let starts = world.starts().iter().cycle().take(QUERIES);
    let trips = Vec::from_iter(starts.map(|&from| (from, world.place_near(from, RANGE, &mut rng))));
    let (mut game, mut search) = (Game::new(Some(world), Threads::One), NavSearch::new());
    let (map, asked) = (game.map(), trips.clone());
    let system = game.app.register_system(
        move |maps: Query<&NavMap<NavMesh<2>>>, mut search: Local<NavSearch<2>>| -> f64 {
            asked.iter().map(|&trip| length(&mut search, maps.get(map).unwrap(), trip)).sum()
        },
    );
    let (mut plain, mut plugin) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..10 * PASSES {
        let mut lengths = [0.0; 2];
        let mut in_rust = || trips.iter().map(|&trip| length(&mut search, &world.mesh, trip)).sum();
        plain = plain.min(seconds(1, || lengths[0] = in_rust()));
        plugin = plugin
            .min(seconds(1, || lengths[1] = game.app.world_mut().run_system(system).unwrap()));
        assert_eq!(lengths[0], lengths[1]);
    }
    let [plain, plugin] = [plain, plugin].map(|total| 1e6 * total / QUERIES as f64);
    println!("a path: {plain:.2} µs in Rust, {plugin:.2} µs in a system");
    plugin / plain
}

fn length(search: &mut NavSearch<2>, mesh: &NavMesh<2>, (from, to): (Point, Point)) -> f64 {
    search.find_path(mesh, from, to, &NavQuery::default()).unwrap().length
}

/// The plugin's cost is that of a whole frame, less that of a frame of the same game without it.
fn steps(world: &World, threads: Threads) -> f64 {
    let mut least = vec![[f64::INFINITY; 3]; STEPS];
    for _ in 0..PASSES {
        for (least, times) in least.iter_mut().zip(threads.run(|| race(world, threads))) {
            *least = [0, 1, 2].map(|side| least[side].min(times[side]));
        }
    }
    let mean =
        |side: usize| 1e6 * least.iter().map(|times| times[side]).sum::<f64>() / STEPS as f64;
    let [plain, with, without] = [0, 1, 2].map(mean);
    println!(
        "a step: {plain:.1} µs in Rust; a frame: {with:.1} µs with the plugin, {without:.1} µs without"
    );
    if with - without < plain {
        // The plugin's work has hidden the empty frame's wait for a sleeping thread.
        println!("threads woke too slowly for the difference to mean anything; run it again");
        return f64::NAN;
    }
    (with - without) / plain
}

/// The seconds of each step in Rust, of a frame with the plugin, and of one without. All get orders
/// at once, and each a new one when it gets there.
fn race(world: &World, threads: Threads) -> Vec<[f64; 3]> {
    let (mut game, mut bare) = (Game::new(Some(world), threads), Game::new(None, threads));
    let (mut crowd, mut rng) = (Crowd::new(), Rng::with_seed(7));
    let settings = AgentSettings { radius: RADIUS, speed: SPEED, ..AgentSettings::default() };
    let ids = Vec::from_iter(world.starts().iter().map(|&at| crowd.add(at, &settings).unwrap()));
    crowd.step(&world.mesh, STEP.as_secs_f32()).unwrap();
    let (mut goals, mut places) = (world.starts().to_vec(), world.starts().to_vec());
    let step = |_| {
        let is_there = |&agent: &usize| {
            (0..2).all(|axis| (places[agent][axis] - goals[agent][axis]).abs() < 1.0)
        };
        let due = Vec::from_iter((0..AGENTS).filter(is_there));
        for &agent in &due {
            goals[agent] = world.place_near(places[agent], RANGE, &mut rng);
            game.send(agent, goals[agent]);
        }
        let plain = seconds(1, || {
            due.iter().for_each(|&agent| crowd.set_destination(ids[agent], goals[agent]).unwrap());
            crowd.step(&world.mesh, STEP.as_secs_f32()).unwrap();
            places.clear();
            places.extend(crowd.positions());
        });
        let times = [plain, seconds(1, || game.app.update()), seconds(1, || bare.app.update())];
        assert!(game.positions().eq(places.iter().copied()));
        times
    };
    (0..STEPS).map(step).collect()
}
