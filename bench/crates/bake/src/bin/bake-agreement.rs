//! Whether what Recast connects is connected, and whether Recast's own test cases come out alike.

use bake::{LEVELS, Soup, TOWER, TOWN, chosen, connected_pairs};
use detour::Detour;
use harness::{Targets, data};
use std::process::ExitCode;
use wayfare::{Status, navmesh::Surface};

const PAIRS: usize = 20_000;
/// Recast cannot hold all of the town's 2 km, so both get this far round its centre.
const TOWN_REACH: f32 = 200.0;

fn main() -> ExitCode {
    let mut targets = Targets::default();
    for mut soup in chosen(&[&LEVELS[..], &[TOWER, TOWN]].concat()) {
        if TOWN.0.starts_with(soup.name) {
            let pull_in = |value: f32| value.clamp(-TOWN_REACH, TOWN_REACH);
            soup.vertices.iter_mut().for_each(|vertex| *vertex = vertex.map(pull_in));
        }
        connectivity(&soup, &mut targets);
    }
    own_cases(&mut targets);
    targets.exit_code()
}

/// The island at one of Recast's points, which may be a little off our mesh.
fn island(surface: &Surface<3>, islands: &[usize], point: [f32; 3]) -> Option<usize> {
    let location = surface.nearest([point[0], point[1] + 0.3, point[2]])?;
    let [x, y, z] = location.point();
    let is_near = (x - point[0]).hypot(z - point[2]) <= 0.75 && (y - point[1]).abs() <= 1.0;
    is_near.then(|| islands[location.polygon()])
}

fn connectivity(soup: &Soup, targets: &mut Targets) {
    let (mesh, recast) = (soup.wayfare(), soup.recast());
    let (surface, mut detour) = (mesh.surface(), recast.detour());
    let islands: Vec<usize> = surface.polygons().map(|polygon| polygon.island()).collect();
    let island = |point| island(&surface, &islands, point);
    let (mut breaks, mut enclosed): (Vec<([f32; 3], usize)>, _) = (Vec::new(), 0);
    for [from, to] in connected_pairs(&recast, PAIRS) {
        let place = match [from, to].map(island) {
            [Some(one), Some(other)] if one == other => continue,
            [None, None] if is_enclosed(soup, from) => {
                enclosed += 1;
                continue;
            }
            [None, _] => from,
            [_, None] => to,
            [start, _] => {
                let track = track(&mut detour, from, to);
                track.into_iter().find(|&point| island(point) != start).unwrap_or(to)
            }
        };
        let is_near =
            |known: &&mut ([f32; 3], usize)| (0..3).all(|i| (known.0[i] - place[i]).abs() < 2.0);
        match breaks.iter_mut().find(is_near) {
            Some(known) => known.1 += 1,
            None => breaks.push((place, 1)),
        }
    }
    breaks.sort_by_key(|known| std::cmp::Reverse(known.1));
    for (place, count) in breaks.iter().take(8) {
        println!("  {count} of Recast's paths leave our island near {place:.2?}");
    }
    if enclosed > 0 {
        println!("  {enclosed} of Recast's pairs are inside solids, and left out");
    }
    let broken: usize = breaks.iter().map(|known| known.1).sum();
    let share = 100.0 - 100.0 * broken as f64 / (PAIRS - enclosed) as f64;
    targets.at_least(&format!("{} % of Recast's pairs connected", soup.name), share, 98.0);
}

/// Whether, from just above a point, each way along X and Z and straight up has left more solids
/// than it has entered at some time. This shares nothing with the baker's own test.
fn is_enclosed(soup: &Soup, [x, y, z]: [f32; 3]) -> bool {
    let eye = [x, y + 1.0, z];
    [(0, 1.0), (0, -1.0), (2, 1.0), (2, -1.0), (1, 1.0)].into_iter().all(
        |(axis, sign): (usize, f32)| {
            let hit = |corners: &[u32; 3]| {
                let [a, b, c] = corners.map(|index| {
                    [1, 2, 0].map(|turn| {
                        let turned = (axis + turn) % 3;
                        soup.vertices[index as usize][turned] - eye[turned]
                    })
                });
                let weights = [(b, c), (c, a), (a, b)].map(|(p, q)| p[0] * q[1] - p[1] * q[0]);
                let whole: f32 = weights.iter().sum();
                let distance =
                    sign * (weights[0] * a[2] + weights[1] * b[2] + weights[2] * c[2]) / whole;
                let is_hit = weights.iter().all(|weight| weight * whole > 0.0) && distance > 0.0;
                is_hit.then_some((distance, (whole * sign).signum()))
            };
            let mut hits: Vec<(f32, f32)> = soup.triangles.iter().filter_map(hit).collect();
            hits.sort_by(|a, b| a.partial_cmp(b).unwrap());
            let mut left = 0.0;
            hits.iter().any(|hit| {
                left += hit.1;
                left > 0.0
            })
        },
    )
}

/// Detour's path in short steps, each on its mesh.
fn track(detour: &mut Detour, from: [f32; 3], to: [f32; 3]) -> Vec<[f32; 3]> {
    let corners = detour.find_path(from, to).map_or(Vec::new(), |path| path.points.to_vec());
    let mut track = vec![from];
    for leg in corners.windows(2) {
        let steps = (flat_length(leg) / 0.1).ceil() as usize;
        for step in 1..=steps {
            let [x, z] =
                [0, 2].map(|i| leg[0][i] + (leg[1][i] - leg[0][i]) * step as f32 / steps as f32);
            let height = if step == steps { leg[1][1] } else { track[track.len() - 1][1] };
            track.extend(detour.nearest([x, height, z]).map(|location| location.point));
        }
    }
    track
}

/// The two points of each line of a case file that starts with `keyword`.
fn cases(file: &str, keyword: &str) -> Vec<[[f32; 3]; 2]> {
    let text = std::fs::read_to_string(data(&format!("levels/recast-cases/{file}"))).unwrap();
    let points = |line: &str| {
        let mut numbers = line.split_whitespace().map(|number| number.parse().unwrap());
        [(); 2].map(|()| [(); 3].map(|()| numbers.next().unwrap()))
    };
    text.lines().filter_map(|line| line.strip_prefix(keyword)).map(points).collect()
}

fn flat_length(points: &[[f32; 3]]) -> f64 {
    points
        .windows(2)
        .map(|leg| f64::from((leg[1][0] - leg[0][0]).hypot(leg[1][2] - leg[0][2])))
        .sum()
}

fn own_cases(targets: &mut Targets) {
    let soup = Soup::load(LEVELS[1]);
    let (mesh, mut detour) = (soup.wayfare(), soup.recast().detour());
    let (mut differing, mut longest) = (0.0, 0.0f64);
    for [from, to] in cases("nav_mesh_test.txt", "pf ") {
        let (ours, theirs) =
            (mesh.find_path(from, to).unwrap(), detour.find_path(from, to).unwrap());
        differing += f64::from(theirs.is_complete != (ours.status == Status::Complete));
        longest = longest.max(ours.cost / flat_length(theirs.points));
    }
    targets.at_most("Recast's path cases with another outcome", differing, 0.0);
    targets.at_most("our longest of them, times Detour's", longest, 1.01);
    let (surface, mut differing) = (mesh.surface(), 0.0);
    for [from, to] in cases("raycast_test.txt", "rc ") {
        let ours = surface.raycast(surface.locate(from).unwrap(), to).map(|hit| hit.distance);
        let theirs = detour.raycast(detour.nearest(from).unwrap(), to);
        let theirs = theirs.map(|share| share * flat_length(&[from, to]) as f32);
        println!("  ray from {from:.1?}: hits at {ours:.2?}, Detour's at {theirs:.2?}");
        differing += f64::from(ours.is_some() != theirs.is_some());
    }
    targets.at_most("Recast's ray cases with another outcome", differing, 0.0);
}
