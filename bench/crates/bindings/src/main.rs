//! What the adapters cost beside Rust, on one thread. `prepare` beside this package builds the other
//! players: each is a process that holds the same map, and they take turns.
//!
//! By default it times paths and steps through C and C# closely, and a figure is the median over
//! rounds of a player's time over Rust's. With `features`, it times each feature through every
//! adapter. Other arguments pick the scenes whose names contain them.

mod features;
#[path = "../../command/src/maps.rs"]
mod maps;
mod player;
mod processes;
mod protocol;
mod scenes;

use harness::Targets;
use scenes::Scene;
use std::{
    path::Path,
    process::ExitCode,
    time::{Duration, Instant},
};

/// .NET optimises a method only once it has been hot for a tenth of a second.
const WARM_UP: Duration = Duration::from_millis(500);
const ROUNDS: usize = 41;

fn main() -> ExitCode {
    let (arguments, mut targets) = (Vec::from_iter(std::env::args().skip(1)), Targets::default());
    let has_all = |name: &str, words: &[String]| words.iter().all(|word| name.contains(word));
    match &arguments[..] {
        [folder] if Path::new(folder).is_absolute() => {
            protocol::serve(folder.as_ref(), player::open)
        }
        [first, words @ ..] if first == "features" => {
            features::measure(|name| has_all(name, words), &mut targets)
        }
        words => {
            for (name, make) in scenes::ALL.into_iter().filter(|(name, _)| has_all(name, words)) {
                compare(name, &make(), &mut targets);
            }
        }
    }
    targets.exit_code()
}

fn compare(name: &str, scene: &Scene, targets: &mut Targets) {
    let mut players = processes::seat(&["c", "dotnet", "mono"]);
    processes::open(&mut players, scene);
    let count = if scene.job == "step" { 10 } else { scene.ends.len() / size_of::<[f32; 4]>() };
    let mut round = |number| processes::round(&mut players, scene.job, count, number);
    let start = Instant::now();
    (0..).take_while(|_| start.elapsed() < WARM_UP).for_each(|number| _ = round(number));
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let median = |figure: &dyn Fn(&Vec<f64>) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    println!("\n{name}: {:.2} µs in Rust", median(&|round| round[0]) * 1e6);
    for (index, player) in players.iter().enumerate().skip(1) {
        let ratio = median(&|round| round[index] / round[0]);
        targets.at_most(&format!("{} over Rust", player.name), ratio, 1.1);
    }
}
