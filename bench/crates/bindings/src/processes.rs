//! The players' processes.

use crate::scenes::Scene;
use std::{
    fs,
    io::{BufRead, BufReader, Write},
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../target/players");

pub struct Player {
    pub name: &'static str,
    process: Child,
    answers: BufReader<ChildStdout>,
}

/// Rust, and those of the named players that `prepare` has built.
pub fn seat(names: &[&'static str]) -> Vec<Player> {
    let built = names.iter().map(|&name| (name, Path::new(FOLDER).join(name)));
    let start = |(name, program)| {
        let mut command = Command::new(program);
        command.arg(FOLDER).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut process = command.spawn().unwrap();
        Player { name, answers: BufReader::new(process.stdout.take().unwrap()), process }
    };
    let rust = ("rust", std::env::current_exe().unwrap());
    [rust].into_iter().chain(built.filter(|(_, program)| program.exists())).map(start).collect()
}

pub fn open(players: &mut [Player], scene: &Scene) {
    for (name, bytes) in [("saved", &scene.saved), ("ends", &scene.ends), ("source", &scene.source)]
    {
        fs::write(Path::new(FOLDER).join(name), bytes).expect("the folder that `prepare` makes");
    }
    players.iter_mut().for_each(|player| _ = player.pass("open", 1));
}

/// Each player's seconds for one of `count` jobs, or NaN if it does not do them. Their results
/// must agree. Each goes first in turn, since what ran last decides what is in the caches.
pub fn round(players: &mut [Player], job: &str, count: usize, number: usize) -> Vec<f64> {
    let mut passes = vec![(0.0, 0.0); players.len()];
    for turn in (0..players.len()).cycle().skip(number).take(players.len()) {
        passes[turn] = players[turn].pass(job, count);
    }
    let agrees = |&(_, sum): &(f64, f64)| sum.is_nan() || sum == passes[0].1;
    assert!(passes.iter().all(agrees), "the results of {job} differ: {passes:?}");
    passes.iter().map(|&(seconds, sum)| if sum.is_nan() { sum } else { seconds }).collect()
}

impl Player {
    fn pass(&mut self, job: &str, count: usize) -> (f64, f64) {
        let line = format!("{job} {count}\n");
        self.process.stdin.as_ref().unwrap().write_all(line.as_bytes()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let (seconds, sum) = answer.trim().split_once(' ').expect("a player's answer");
        (seconds.parse().unwrap(), f64::from_bits(sum.parse::<i64>().unwrap() as u64))
    }

    /// The most memory that its process has held, as Linux tells it.
    pub fn peak_megabytes(&self) -> Option<f64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.process.id())).ok()?;
        let kilobytes = status.split_once("VmHWM:")?.1.split_whitespace().next()?;
        Some(kilobytes.parse::<f64>().ok()? / 1e3)
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        // Waiting closes its input, on which it ends.
        _ = self.process.wait();
    }
}
