//! Rebaking one tile beside Recast, from the level's triangles to a mesh that queries see.

use bake::{AGENT, LEVELS, Soup, chosen, pool};
use harness::{Targets, geometric_mean, seconds};
use recast::TiledMesh;
use std::{ops::ControlFlow, process::ExitCode};
use wayfare::bake::{Agent, Baker, Settings};

/// Wayfare's default, and the 48 cells that suit Recast's tile cache.
const SIDES: [f32; 2] = [30.0, 8.0];
/// The most tiles of a level that are timed.
const SAMPLE: usize = 12;

fn main() -> ExitCode {
    let (one, mut targets) = (pool(1), Targets::default());
    let soups: Vec<Soup> = chosen(&LEVELS).collect();
    for side in SIDES {
        let ratios: Vec<f64> =
            one.install(|| soups.iter().map(|soup| beside_recast(soup, side)).collect());
        targets.at_least(
            &format!("a tile {side} wide, times Recast"),
            geometric_mean(&ratios),
            3.0,
        );
    }
    targets.exit_code()
}

fn beside_recast(soup: &Soup, side: f32) -> f64 {
    let mut baker = Baker::new(&Settings { tile_size: Some(side), ..AGENT.into() }).unwrap();
    baker.add(soup.level()).unwrap();
    let mut mesh = baker.bake(|_| ControlFlow::Continue(())).unwrap().mesh;
    let Agent { radius, height, step, slope } = AGENT;
    let mut peer =
        TiledMesh::new(&soup.vertices, recast::Agent { radius, height, step, slope }, side);
    let keys: Vec<[i32; 2]> = mesh.sector_keys().collect();
    let (mut theirs, mut baking, mut commits, mut count) = (0.0, 0.0, 0.0, 0.0);
    for &key in keys.iter().step_by(keys.len().div_ceil(SAMPLE)) {
        // Recast is spared the search for its triangles.
        let triangles = within(soup, peer.bounds(key));
        theirs += seconds(3, || peer.rebuild(key, &soup.vertices, &triangles));
        baking += seconds(3, || baker.job_for([key]).run().unwrap());
        let rebaked = baker.job_for([key]).run().unwrap();
        commits += seconds(1, || baker.commit(&mut mesh, &rebaked).unwrap());
        count += 1.0;
    }
    let ratio = theirs / (baking + commits);
    let [theirs, baking, commits] = [theirs, baking, commits].map(|time| time * 1e3 / count);
    println!(
        "{}, {side} wide: Recast {theirs:.2} ms, Wayfare {baking:.2} ms and {commits:.3} ms to commit: {ratio:.1} times",
        soup.name
    );
    ratio
}

fn within(soup: &Soup, [low, high]: [[f32; 3]; 2]) -> Vec<[u32; 3]> {
    let touches = |triangle: &[u32; 3]| {
        [0, 2].into_iter().all(|axis| {
            let along = triangle.map(|corner| soup.vertices[corner as usize][axis]);
            along.iter().any(|&at| at >= low[axis]) && along.iter().any(|&at| at <= high[axis])
        })
    };
    soup.triangles.iter().copied().filter(touches).collect()
}
