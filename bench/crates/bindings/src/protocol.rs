//! How a player is spoken to. Its argument is a folder, and each line that it is sent is a job and a
//! count. It answers with the seconds for each of that many, and a checksum of their results.

use std::{fs, io, path::Path, time::Instant};

/// What the job `open` reads.
pub struct Files {
    pub saved: Vec<u8>,
    /// The coordinates of starts and goals, by turns.
    pub ends: Vec<f32>,
    /// What the map is built from: a square grid's kinds, or the coordinates of a floor and its
    /// obstacles with four corners each, of triangles, or of waypoints.
    pub source: Vec<u8>,
}

pub const LINK_DISTANCE: f32 = 6.0;
pub const RADIUS: f32 = 0.4;
pub const STEP: f32 = 1.0 / 64.0;

pub fn floats(bytes: &[u8]) -> Vec<f32> {
    bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect()
}

impl Files {
    pub fn trips<const D: usize>(&self) -> &[[[f32; D]; 2]] {
        self.ends.as_chunks().0.as_chunks().0
    }
}

pub trait Jobs {
    /// Work that is not timed.
    fn prepare(&mut self, _job: &str) {}

    /// Gives the checksum, or NaN for a job that it does not do.
    fn run(&mut self, job: &str, count: usize) -> f64;
}

pub fn serve(folder: &Path, open: impl Fn(Files) -> Box<dyn Jobs>) {
    rayon::ThreadPoolBuilder::new().num_threads(1).build_global().unwrap();
    let (mut jobs, read) = (None, |name| fs::read(folder.join(name)).unwrap());
    for line in io::stdin().lines().map(Result::unwrap) {
        let (job, count) = line.split_once(' ').unwrap();
        if job == "open" {
            let (saved, ends, source) = (read("saved"), floats(&read("ends")), read("source"));
            jobs = Some(open(Files { saved, ends, source }));
            println!("0 0");
            continue;
        }
        let (jobs, count) = (jobs.as_mut().unwrap(), count.parse().unwrap());
        jobs.prepare(job);
        let start = Instant::now();
        let sum = jobs.run(job, count);
        println!("{:e} {}", start.elapsed().as_secs_f64() / count as f64, sum.to_bits() as i64);
    }
}
