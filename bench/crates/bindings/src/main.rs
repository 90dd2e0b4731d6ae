//! What paths and crowds cost through C and C#, beside Rust, on one thread. `prepare` beside this
//! package builds the other players. An argument picks the scenes whose names contain it.
//!
//! Each player is a process that holds the same saved map, and does one pass when it is sent a
//! line. They take turns, and a figure is the median over rounds of a player's time over Rust's.

mod player;
mod scenes;

use harness::Targets;
use scenes::Scene;
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::PathBuf,
    process::{Child, ChildStdout, Command, ExitCode, Stdio},
    time::{Duration, Instant},
};

/// .NET optimises a method only once it has been hot for a tenth of a second.
const WARM_UP: Duration = Duration::from_millis(500);
const ROUNDS: usize = 41;

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    if let [job, map, ends] = &arguments[..] {
        player::play(job, map, ends);
        return ExitCode::SUCCESS;
    }
    let mut targets = Targets::default();
    for (name, make) in scenes::ALL {
        if arguments.iter().all(|wanted| name.contains(wanted)) {
            compare(name, &make(), &mut targets);
        }
    }
    targets.exit_code()
}

fn compare(name: &str, scene: &Scene, targets: &mut Targets) {
    let mut players = Player::all(scene);
    let mut round = |number: usize| {
        let mut passes = [(0.0, 0); 4];
        // Each goes first in turn, since what ran last decides what is in the caches.
        for turn in (0..4).map(|turn| (turn + number) % 4) {
            passes[turn] = players[turn].1.pass();
        }
        assert!(
            passes.iter().all(|pass| pass.1 == passes[0].1),
            "{name}: results differ: {passes:?}"
        );
        passes.map(|(seconds, _)| seconds)
    };
    // The first round waits for the players to start.
    round(0);
    let start = Instant::now();
    (0..).take_while(|_| start.elapsed() < WARM_UP).for_each(|number| _ = round(number));
    let rounds: Vec<_> = (0..ROUNDS).map(round).collect();
    let median = |figure: &dyn Fn(&[f64; 4]) -> f64| {
        let mut figures: Vec<f64> = rounds.iter().map(figure).collect();
        figures.sort_by(f64::total_cmp);
        figures[ROUNDS / 2]
    };
    println!("\n{name}: {:.2} µs in Rust", median(&|round| round[0]) * 1e6);
    for (index, (language, _)) in players.iter().enumerate().skip(1) {
        targets.at_most(
            &format!("{language} over Rust"),
            median(&|round| round[index] / round[0]),
            1.1,
        );
    }
}

struct Player {
    process: Child,
    answers: BufReader<ChildStdout>,
}

impl Player {
    fn all(scene: &Scene) -> [(&'static str, Self); 4] {
        let folder = PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/players"));
        let (map, ends) = (folder.join("map.wayfare"), folder.join("ends.bin"));
        fs::write(&map, &scene.saved).expect("the folder that `prepare` makes");
        let floats = scene.ends.as_flattened().as_flattened().iter();
        fs::write(&ends, floats.flat_map(|float| float.to_ne_bytes()).collect::<Vec<_>>()).unwrap();
        let start = |program: PathBuf| {
            let mut command = Command::new(program);
            command.arg(scene.job).args([&map, &ends]).stdin(Stdio::piped()).stdout(Stdio::piped());
            let mut process = command.spawn().expect("a player that `prepare` has built");
            Self { answers: BufReader::new(process.stdout.take().unwrap()), process }
        };
        [
            ("Rust", start(std::env::current_exe().unwrap())),
            ("C", start(folder.join("c"))),
            ("C# on .NET", start(folder.join("dotnet"))),
            ("C# on Mono", start(folder.join("mono"))),
        ]
    }

    /// The seconds for a path or a step, and a checksum of the results.
    fn pass(&mut self) -> (f64, i64) {
        self.process.stdin.as_ref().unwrap().write_all(b"\n").unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let (seconds, checksum) = answer.trim().split_once(' ').expect("a player's answer");
        (seconds.parse().unwrap(), checksum.parse().unwrap())
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // Waiting closes its input, on which it ends.
        _ = self.process.wait();
    }
}
