//! Grid paths, fields and edits, beside the `pathfinding` crate.
//!
//! Arguments: the parts to run (`uniform weighted four hex field edits size`; all by default), a
//! number of rows to sample from each map, and `alone` to skip the peer when profiling.

use grid::{
    peer::Peer,
    scene::{MAPS, Scene},
};
use harness::{Targets, geometric_mean, seconds};
use std::process::ExitCode;
use wayfare::grid::{Cell, FLOOR, Field, Grid, GridQuery, GridSearch, HexLayout, Moves, WALL};

const PARTS: [&str; 7] = ["uniform", "weighted", "four", "hex", "field", "edits", "size"];

struct Run {
    rows: usize,
    has_peer: bool,
    targets: Targets,
}

fn main() -> ExitCode {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let is_given = |word: &str| arguments.iter().any(|argument| argument == word);
    let rows = arguments.iter().find_map(|argument| argument.parse().ok()).unwrap_or(100);
    let mut run = Run { rows, has_peer: !is_given("alone"), targets: Targets::default() };
    for part in PARTS.into_iter().filter(|part| is_given(part) || !PARTS.into_iter().any(is_given))
    {
        println!("\n{part}");
        match part {
            "uniform" => run.uniform(),
            "weighted" => run.variant(part, Moves::Eight, true),
            "four" => run.variant(part, Moves::Four, false),
            "hex" => run.variant(part, Moves::Hex(HexLayout::OddRows), false),
            "field" => run.fields(),
            "edits" => run.edits(),
            _ => run.size(),
        }
    }
    run.targets.exit_code()
}

fn total_cost(search: &mut GridSearch, grid: &Grid, ends: &[(Cell, Cell)]) -> f64 {
    let query = GridQuery::default();
    ends.iter()
        .map(|&(from, to)| search.find_path(grid, from, to, &query).expect("a query").cost)
        .sum()
}

impl Run {
    fn uniform(&mut self) {
        let ratios = MAPS.map(|(map, _)| self.paths(map, Moves::Eight, false));
        for ((map, mkpath), ratio) in MAPS.into_iter().zip(ratios) {
            self.targets.at_least(&format!("{map}, against mkpath's ratio"), ratio, mkpath);
        }
        self.targets.at_least("uniform, geometric mean", geometric_mean(&ratios), 170.0);
    }

    fn variant(&mut self, name: &str, moves: Moves, has_patches: bool) {
        let ratios = MAPS.map(|(map, _)| self.paths(map, moves, has_patches));
        self.targets.at_least(&format!("{name}, geometric mean"), geometric_mean(&ratios), 6.0);
    }

    fn paths(&self, map: &str, moves: Moves, has_patches: bool) -> f64 {
        let scene = Scene::load(map, moves, has_patches);
        let (sample, mut search) = (scene.sample(self.rows), GridSearch::new());
        let (mut ours, mut our_cost) = (f64::INFINITY, 0.0);
        for _ in 0..3 {
            // Other rows come between passes, or the processor would learn a short sample by heart.
            if !has_patches {
                total_cost(&mut search, &scene.grid, &scene.sample(3 * self.rows + 1));
            }
            ours =
                ours.min(seconds(1, || our_cost = total_cost(&mut search, &scene.grid, &sample)));
        }
        let (peer, mut theirs) = (Peer::new(&scene.grid), f64::NAN);
        if self.has_peer {
            let mut their_cost = 0.0;
            theirs = seconds(1, || {
                their_cost = sample.iter().map(|&(from, to)| peer.find_path(from, to)).sum()
            });
            assert!(
                (our_cost - their_cost).abs() < 1e-7 * their_cost,
                "{our_cost} against {their_cost}"
            );
        }
        report(map, ours / sample.len() as f64, theirs / sample.len() as f64)
    }

    fn fields(&mut self) {
        for has_patches in [false, true] {
            let ratios = MAPS.map(|(map, _)| {
                let (scene, mut field) =
                    (Scene::load(map, Moves::Eight, has_patches), Field::new());
                let (source, peer) = (scene.sample(1)[0].1, Peer::new(&scene.grid));
                let ours = seconds(3, || field.fill(&scene.grid, &[source], &GridQuery::default()));
                let covered = field.cells().count();
                let theirs = self
                    .has_peer
                    .then(|| seconds(2, || assert_eq!(peer.field(source) + 1, covered)));
                report(map, ours, theirs.unwrap_or(f64::NAN))
            });
            let name = if has_patches { "weighted field" } else { "uniform field" };
            self.targets.at_least(&format!("{name}, geometric mean"), geometric_mean(&ratios), 6.0);
        }
    }

    /// Every row of a map, each after an edit: a random cell is flipped, or else flipped back.
    fn edits(&mut self) {
        for (map, _) in MAPS {
            let Scene { mut grid, ends } = Scene::load(map, Moves::Eight, false);
            let (mut rng, mut search) = (fastrand::Rng::with_seed(2), GridSearch::new());
            let mut any_cell = || [grid.width(), grid.height()].map(|side| rng.u32(..side) as i32);
            let pairs: Vec<(&[(Cell, Cell)], Cell)> = ends
                .chunks_exact(2)
                .map(|pair| (pair, any_cell()))
                .filter(|(pair, cell)| pair[0].0 != *cell)
                .collect();
            let mut pass = |is_editing: bool| {
                seconds(1, || {
                    for (end, cell) in
                        pairs.iter().flat_map(|(pair, cell)| pair.chunks(1).map(|end| (end, *cell)))
                    {
                        if is_editing {
                            let flipped = if grid.kind(cell) == Some(WALL) { FLOOR } else { WALL };
                            grid.set_kind(cell, flipped).expect("a cell of the grid");
                        }
                        total_cost(&mut search, &grid, end);
                    }
                })
            };
            let passes = (0..5).map(|_| [pass(false), pass(true)]);
            let [alone, edited] =
                passes.fold([f64::INFINITY; 2], |best, pass| [0, 1].map(|i| best[i].min(pass[i])));
            self.targets.at_most(
                &format!("{map}, an edit and a query over the query"),
                edited / alone,
                1.1,
            );
        }
    }

    fn size(&mut self) {
        let bytes_a_cell =
            |grid: &Grid| grid.memory_bytes() as f64 / f64::from(grid.width() * grid.height());
        let sizes = MAPS.map(|(map, _)| bytes_a_cell(&Scene::load(map, Moves::Eight, false).grid));
        self.targets.at_most("bytes a cell, worst map", sizes.into_iter().fold(0.0, f64::max), 4.0);
        let (tile, side) = (Scene::load("Berlin_0_1024", Moves::Eight, false).grid, 8192);
        let kind = |index: i32| {
            tile.kind([index % side % 1024, index / side % 1024]).expect("a cell of the tile")
        };
        let kinds: Vec<u8> = (0..side * side).map(kind).collect();
        let mut grid = tile.clone();
        let build = seconds(1, || {
            grid = Grid::from_kinds(8192, 8192, Moves::Eight, &kinds).expect("a grid")
        });
        let across = seconds(3, || grid.find_path([19, 3], [8173, 8170]).expect("a query"));
        println!("8192x8192: built in {build:.2} s, crossed in {:.1} ms", 1e3 * across);
        self.targets.at_most("bytes a cell, 8192x8192", bytes_a_cell(&grid), 4.0);
        [1024, 8192].into_iter().for_each(worst_edit);
    }
}

/// The only door between two halves of an empty grid.
fn worst_edit(side: i32) {
    let mut grid = Grid::new(side as u32, side as u32, Moves::Eight).expect("a grid");
    let mut set = |y, kind| grid.set_kind([side / 2, y], kind).expect("a cell of the grid");
    (0..side).for_each(|y| set(y, WALL));
    let both = seconds(3, || [FLOOR, WALL].map(|kind| set(0, kind)));
    println!("{side}x{side}: a door that halves the grid opens or shuts in {:.0} µs", 5e5 * both);
}

fn report(map: &str, ours: f64, theirs: f64) -> f64 {
    println!(
        "{map:<16} {:>10.2} µs, pathfinding {:>9.0} µs, {:>7.1}x",
        1e6 * ours,
        1e6 * theirs,
        theirs / ours
    );
    theirs / ours
}
