//! Each feature through each adapter, on the command's generated maps at three sizes.

use crate::{
    maps::{FAMILIES, Family, PITCH, Space, spots},
    player::{build_graph, build_grid, build_outlines, build_triangles},
    processes::{self, Player},
    scenes::{Scene, bytes},
};
use harness::Targets;
use std::time::{Duration, Instant};
use wayfare::save::to_bytes;
use wayfare_import::{grids, levels, meshes};

/// Each map, and whether to index it. That takes seconds, so it is done on one of each kind.
const MAPS: [(&str, bool); 8] = [
    ("grid plain", false),
    ("grid maze", true),
    ("grid noise", false),
    ("level plain", false),
    ("level slivers", false),
    ("level far off", true),
    ("obj hills", true),
    ("waypoints", true),
];
const AREAS: [f64; 3] = [0.01, 1.0, 10.0];
/// With how many of each make a pass. The last two change the map.
const JOBS: [(&str, usize); 10] = [
    ("build", 1),
    ("load", 1),
    ("save", 1),
    ("path", 20),
    ("batch", 20),
    ("ray", 200),
    ("step", 10),
    ("draw", 1),
    ("edit", 20),
    ("index", 1),
];
/// A figure is the least of as many rounds as begin within this time.
const TIME: Duration = Duration::from_millis(120);
/// How much faster than Rust's an adapter's time may grow, from the usual map to the largest.
const MOST_GROWTH: f64 = 3.0;

pub fn measure(is_wanted: impl Fn(&str) -> bool, targets: &mut Targets) {
    for (name, is_indexed) in MAPS.into_iter().filter(|(name, _)| is_wanted(name)) {
        let family = FAMILIES.iter().find(|family| family.name == name).unwrap();
        let mut players = processes::seat(&["c", "dotnet", "mono", "node", "bevy"]);
        let jobs = &JOBS[..JOBS.len() - usize::from(!is_indexed)];
        print(name, "µs", "area", players.iter().map(|player| player.name.into()));
        let [_, usual, large] = AREAS.map(|area| {
            processes::open(&mut players, &scene(family, area));
            let times = Vec::from_iter(jobs.iter().map(|&job| least(&mut players, job)));
            for ((job, _), times) in jobs.iter().zip(&times) {
                print(name, job, area, times.iter().map(|time| format!("{:.2}", 1e6 * time)));
            }
            let peaks = players.iter().map(|player| player.peak_megabytes().unwrap_or(f64::NAN));
            print(name, "peak MB", area, peaks.map(|peak| format!("{peak:.0}")));
            times
        });
        for (((job, _), usual), large) in jobs.iter().zip(usual).zip(large) {
            for (index, player) in players.iter().enumerate() {
                let growth = (large[index] / usual[index]) / (large[0] / usual[0]).max(1.0);
                if growth > MOST_GROWTH {
                    let what = format!("growth of {job} on {name} in {}, over Rust's", player.name);
                    targets.at_most(&what, growth, MOST_GROWTH);
                }
            }
        }
    }
}

fn print(map: &str, job: &str, area: impl std::fmt::Display, cells: impl Iterator<Item = String>) {
    let cells = String::from_iter(cells.map(|cell| format!(" {cell:>10} |")));
    println!("| {map:13} | {job:7} | {area:4} |{cells}");
}

fn least(players: &mut [Player], (job, count): (&str, usize)) -> Vec<f64> {
    let (start, mut least) = (Instant::now(), vec![f64::NAN; players.len()]);
    for number in (0..41).take_while(|_| start.elapsed() < TIME) {
        let times = processes::round(players, job, count, number);
        least.iter_mut().zip(times).for_each(|(least, time)| *least = least.min(time));
    }
    least
}

/// It has an agent to every tenth spot, and each has a goal anywhere.
fn scene(family: &Family, area: f64) -> Scene {
    let side = ((family.side as f64 * area.sqrt()) as usize / PITCH * PITCH).max(3 * PITCH);
    let folder = tempfile::tempdir().unwrap();
    family.write(folder.path(), side).unwrap();
    let (file, mut rng) = (folder.path().join(family.file()), fastrand::Rng::with_seed(5));
    let point = |spot| family.point(spot).into_iter().map(|at| at as f32);
    let source = match family.space {
        Space::Cells => {
            let grid = grids::read_text(&file).unwrap().to_grid().unwrap();
            let cells = (0..side * side).map(|at| [at % side, at / side].map(|at| at as i32));
            cells.map(|cell| grid.kind(cell).unwrap()).collect()
        }
        Space::Plane => {
            let level = meshes::level::read(&file).unwrap();
            let shapes = level.walkable.iter().chain(&level.obstacles);
            bytes(shapes.flat_map(|shape| shape.iter().cycle().take(4)).flatten().copied())
        }
        Space::Solid(_) => {
            let level = levels::read(&file, &levels::Options::default()).unwrap();
            bytes(level.triangles().flat_map(|(corners, _)| corners).flatten())
        }
        Space::Graph => bytes(spots(side).flat_map(point).map(|at| at + rng.f32())),
    };
    let saved = match family.space {
        Space::Cells => to_bytes(&build_grid(&source), ""),
        Space::Plane => to_bytes(&build_outlines(&source), ""),
        Space::Solid(_) => to_bytes(&build_triangles(&source), ""),
        Space::Graph => to_bytes(&build_graph(&source), ""),
    };
    let mut all = Vec::from_iter(spots(side));
    rng.shuffle(&mut all);
    let ends = bytes(all[..2 * all.len().div_ceil(10)].iter().copied().flat_map(point));
    Scene { job: "", saved, ends, source }
}
