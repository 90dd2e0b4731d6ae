//! Baking beside Recast, and paths on the two meshes beside Detour.

use bake::{AGENT, LEVELS, Soup, chosen, connected_pairs, pool};
use harness::{Targets, geometric_mean, seconds};
use std::{hint::black_box, process::ExitCode};
use wayfare::{
    Status,
    bake::{Level, Shape, Transform},
    navmesh::{NavQuery, NavSearch},
    save,
};

fn main() -> ExitCode {
    let (one, two, mut targets) = (pool(1), pool(2), Targets::default());
    let (mut bakes, mut threads, mut paths) = (Vec::new(), Vec::new(), Vec::new());
    for soup in chosen(&LEVELS) {
        let theirs = seconds(3, || soup.recast().detour());
        let ours = one.install(|| seconds(7, || soup.wayfare()));
        let both = two.install(|| seconds(7, || soup.wayfare()));
        let [recast, alone, paired] = [theirs, ours, both].map(|time| time * 1e3);
        println!(
            "{}: Recast {recast:.1} ms, Wayfare {alone:.1} ms, on two threads {paired:.1} ms",
            soup.name
        );
        targets.at_least(&format!("{} baking, times Recast", soup.name), theirs / ours, 2.0);
        let saved = save::to_bytes(&soup.wayfare(), "");
        let loading = one.install(|| seconds(7, || save::from_bytes(&saved).unwrap()));
        targets.at_most(
            &format!("{} loading, as a share of baking", soup.name),
            loading / ours,
            0.1,
        );
        bakes.push(theirs / ours);
        threads.push(ours / both);
        paths.push(paths_beside_detour(&soup));
    }
    targets.at_least("baking, times Recast", geometric_mean(&bakes), 3.0);
    targets.at_least("two threads, times one", geometric_mean(&threads), 1.7);
    targets.at_least("paths, times Detour", geometric_mean(&paths), 1.0);
    let [small, large] = [128, 512].map(|side| one.install(|| seconds_a_square_metre(side)));
    println!("hills: {:.2} and {:.2} µs a square metre", small * 1e6, large * 1e6);
    targets.at_most("time a square metre on 16 times the area", large / small, 1.25);
    targets.exit_code()
}

/// From two points to a list of corners, for pairs that both meshes connect.
fn paths_beside_detour(soup: &Soup) -> f64 {
    let (recast, mesh) = (soup.recast(), soup.wayfare());
    let (mut detour, mut search) = (recast.detour(), NavSearch::new());
    // Detour's paths have no points between their corners either.
    let corners = NavQuery { height_tolerance: f32::INFINITY, ..NavQuery::default() };
    let mut pairs = connected_pairs(&recast, 2000);
    pairs.retain(|&[from, to]| {
        search
            .find_path(&mesh, from, to, &corners)
            .is_ok_and(|path| path.status == Status::Complete)
    });
    let each = |find: &mut dyn FnMut([f32; 3], [f32; 3])| {
        seconds(3, || pairs.iter().for_each(|&[from, to]| find(from, to))) * 1e6
            / pairs.len() as f64
    };
    let theirs = each(&mut |from, to| _ = black_box(detour.find_path(from, to)));
    let [ours, draped] = [corners, NavQuery::default()].map(|query| {
        each(&mut |from, to| _ = black_box(search.find_path(&mesh, from, to, &query)))
    });
    println!(
        "  Detour {theirs:.1} µs on {} polygons, Wayfare {ours:.1} µs on {} ({draped:.1} µs following the floor's height)",
        detour.polygons,
        mesh.surface().polygons().len(),
    );
    theirs / ours
}

/// On hills with a crate to every 256 square metres.
fn seconds_a_square_metre(side: usize) -> f64 {
    let height = |x: usize, z: usize| 2.0 * (x as f32 / 7.0).sin() * (z as f32 / 9.0).cos();
    let places = (0..=side).flat_map(|z| (0..=side).map(move |x| (x, z)));
    let heights: Vec<f32> = places.clone().map(|(x, z)| height(x, z)).collect();
    let mut level = Level::new();
    let hills = Shape::Heightfield { heights: &heights, columns: side + 1, spacing: 1.0 };
    level.add(hills, Transform::IDENTITY).unwrap();
    for (x, z) in places.filter(|(x, z)| x % 16 == 8 && z % 16 == 8) {
        let place = Transform::at([x as f32, height(x, z), z as f32]);
        level
            .add(Shape::Box { size: [2.0, 3.0, 3.0] }, Transform::turning(x as f32).then(place))
            .unwrap();
    }
    seconds(2, || level.bake(AGENT).unwrap()) / (side * side) as f64
}
