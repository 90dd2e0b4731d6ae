//! The ten benchmark grids.

use crate::{Run, build_seconds, megabytes};
use grid::{
    peer::Peer,
    scene::{MAPS, Scene},
};
use harness::{geometric_mean, seconds};
use wayfare::grid::{Cell, Grid, GridQuery, GridSearch, Moves};

fn total_cost(search: &mut GridSearch, grid: &Grid, ends: &[(Cell, Cell)]) -> f64 {
    let query = GridQuery::default();
    ends.iter().map(|&(from, to)| search.find_path(grid, from, to, &query).unwrap().cost).sum()
}

/// The seconds a path, and the total cost. Other rows come between passes, or the processor would
/// learn the sample by heart.
fn time(scene: &Scene, rows: usize, passes: usize) -> (f64, f64) {
    let (sample, mut search, mut cost) = (scene.sample(rows), GridSearch::new(), 0.0);
    let pass = |pass: usize| {
        total_cost(&mut search, &scene.grid, &scene.sample(3 * rows * pass.min(1) + 1));
        seconds(1, || cost = total_cost(&mut search, &scene.grid, &sample))
    };
    ((0..passes).map(pass).fold(f64::INFINITY, f64::min) / sample.len() as f64, cost)
}

impl Run {
    pub fn grids(&mut self, moves: Moves, has_patches: bool, target: Option<f64>) {
        let maps = MAPS.map(|(map, _)| map).into_iter().filter(|map| self.wants(map));
        let figures: Vec<_> = maps.map(|map| self.grid(map, moves, has_patches)).collect();
        let column = |place: usize| figures.iter().map(move |figures| figures[place]);
        let ratio = geometric_mean(&column(0).collect::<Vec<_>>());
        match target.filter(|_| self.is_whole()) {
            Some(target) => self.targets.at_least("geometric mean", ratio, target),
            None => println!("geometric mean: {ratio:.1}"),
        }
        let most = |place| column(place).fold(0.0, f64::max);
        self.targets.at_least("least gain over no index", column(1).fold(f64::MAX, f64::min), 1.0);
        self.targets.at_most("longest build up to 512x512, s", most(2), 1.0);
        self.targets.at_most("longest build, s", most(3), 10.0);
        self.targets.at_most("largest index, MB", most(4), 64.0);
    }

    fn grid(&self, map: &str, moves: Moves, has_patches: bool) -> [f64; 5] {
        let mut scene = Scene::load(map, moves, has_patches);
        let rows = if has_patches { 30 } else { 100 };
        let (plain, plain_cost) = time(&scene, rows, if has_patches { 1 } else { 3 });
        let build = build_seconds(|| scene.grid.precompute());
        let (ours, cost) = time(&scene, rows, 4);
        let (mut theirs, mut their_cost) = (plain, plain_cost);
        if self.has_peer {
            let (peer, sample) = (Peer::new(&scene.grid), scene.sample(rows));
            let find = |&(from, to): &(Cell, Cell)| peer.find_path(from, to);
            theirs =
                seconds(1, || their_cost = sample.iter().map(find).sum()) / sample.len() as f64;
        }
        assert!((cost - their_cost).abs() < 1e-7 * cost, "{cost} against {their_cost}");
        let size = megabytes(scene.grid.index());
        println!(
            "{map:<16}{:9.2} µs, {:7.1}x; {:6.1}x no index; built in {build:.2} s, {size:.1} MB",
            1e6 * ours,
            theirs / ours,
            plain / ours,
        );
        let is_small = scene.grid.width() * scene.grid.height() <= 512 * 512;
        // With an empty index, any difference is noise.
        let gain = if size > 0.0 { plain / ours } else { 1.0 };
        [theirs / ours, gain, if is_small { build } else { 0.0 }, build, size]
    }
}
