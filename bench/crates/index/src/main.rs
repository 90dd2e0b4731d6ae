//! Paths on maps that have an index, beside the peers, and what building it takes.
//!
//! Arguments: the parts to run (all by default), the start of a map's name to run only that, and
//! `alone` to compare with Wayfare's own search instead of the peer.

mod graphs;
mod grids;
mod meshes;

use harness::Targets;
use std::process::ExitCode;
use wayfare::{
    grid::{HexLayout, Moves},
    index::Index,
};

const PARTS: [&str; 6] = ["uniform", "priced", "four", "hex", "waypoints", "meshes"];

struct Run {
    only: Vec<String>,
    has_peer: bool,
    targets: Targets,
}

fn main() -> ExitCode {
    let (parts, mut only): (Vec<String>, Vec<String>) =
        std::env::args().skip(1).partition(|word| PARTS.contains(&&**word));
    let has_peer = only.extract_if(.., |word| word == "alone").count() == 0;
    let mut run = Run { only, has_peer, targets: Targets::default() };
    for part in PARTS.into_iter().filter(|&part| parts.is_empty() || parts.contains(&part.into())) {
        println!("\n{part}");
        match part {
            "uniform" => run.grids(Moves::Eight, false, Some(850.0)),
            "priced" => run.grids(Moves::Eight, true, Some(60.0)),
            "four" => run.grids(Moves::Four, false, None),
            "hex" => run.grids(Moves::Hex(HexLayout::OddRows), false, None),
            "waypoints" => run.graphs(),
            _ => run.meshes(),
        }
    }
    run.targets.exit_code()
}

impl Run {
    fn wants(&self, map: &str) -> bool {
        self.only.is_empty() || self.only.iter().any(|start| map.starts_with(start))
    }

    /// Whether the ratios are to the peer and of all maps, as the targets' are.
    fn is_whole(&self) -> bool {
        self.has_peer && self.only.is_empty()
    }
}

/// The seconds that a build takes on one thread.
fn build_seconds(precompute: impl FnMut() + Send) -> f64 {
    bake::pool(1).install(|| harness::seconds(1, precompute))
}

fn megabytes(index: Option<&Index>) -> f64 {
    index.map_or(0, Index::memory_bytes) as f64 / 1e6
}
