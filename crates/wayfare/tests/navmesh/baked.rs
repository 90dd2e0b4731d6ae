//! A baked level with three storeys, ramps and a hill, and shortest paths on it by brute force.

use super::{
    oracle::{dijkstra, gap},
    shapes::Point,
};
use fastrand::Rng;
use std::collections::HashMap;
use wayfare::{
    Footprint,
    bake::{self, Agent, Settings, Shape, Transform},
    navmesh::*,
};

type Spot = [f32; 3];

pub fn tower(drop_height: f32) -> NavMesh<3> {
    let mut level = bake::Level::new();
    let mut quad = |vertices: [Spot; 4]| {
        let shape = Shape::Mesh { vertices: &vertices, triangles: &[[0, 1, 2], [0, 2, 3]] };
        level.add(shape, Transform::IDENTITY).unwrap();
    };
    let slab = |[a, b]: Point, [c, d]: Point, [low, high]: Point| {
        [[a, low, c], [a, low, d], [b, high, d], [b, high, c]]
    };
    quad(slab([0.0, 30.0], [0.0, 20.0], [0.0; 2]));
    quad(slab([4.0, 14.0], [1.0, 5.0], [0.0, 3.0]));
    quad(slab([14.0, 28.0], [1.0, 19.0], [3.0; 2]));
    quad(slab([5.0, 14.0], [14.0, 19.0], [6.0, 3.0]));
    quad(slab([0.0, 5.0], [1.0, 19.0], [6.0; 2]));
    quad(slab([5.0, 24.0], [6.0, 12.0], [6.0; 2]));
    let hill = |x: u8, z: u8| {
        [
            f32::from(x) * 2.0,
            f32::from(z) * 0.2 * libm::sinf(f32::from(x) * 0.7),
            20.0 + f32::from(z) * 2.0,
        ]
    };
    for (x, z) in (0..15).flat_map(|x| (0..5).map(move |z| (x, z))) {
        quad([hill(x, z), hill(x, z + 1), hill(x + 1, z + 1), hill(x + 1, z)]);
    }
    let agents = [0.4, 0.9].map(|radius| Agent { radius, ..Agent::default() }).to_vec();
    let settings = Settings { agents, drop_height, tile_size: Some(8.0), ..Settings::default() };
    level.bake_with(&settings, |_| std::ops::ControlFlow::Continue(())).unwrap().mesh
}

pub fn prop(on: &NavMesh<3>, rng: &mut Rng) -> Footprint<3> {
    let [x, y, z] = on.surface().random_point(rng.u64(..)).unwrap().point();
    let height = [0.2, 1.0, 1.5, 2.5, 9.0][rng.usize(..5)];
    match rng.bool() {
        true => Footprint::cylinder([x, y, z], rng.f32() * 1.5, height),
        false => Footprint::cuboid(
            [x, y + height / 2.0, z],
            [rng.f32() * 6.0, height, rng.f32()],
            rng.f32() * 7.0,
        ),
    }
}

/// The shortest way through all corners that see each other, by flooding the polygons along each line.
pub fn brute_force(surface: &Surface<3>, ends: [Location<3>; 2]) -> f64 {
    let flat = |[x, _, z]: Spot| [f64::from(x), f64::from(z)];
    let polygons: HashMap<usize, (Vec<Spot>, Vec<Option<usize>>)> = surface
        .polygons()
        .map(|p| (p.index(), (p.vertices().collect(), p.neighbors().collect())))
        .collect();
    let mut nodes = ends.map(|end| (flat(end.point()), vec![end.polygon()])).to_vec();
    for corner in surface.corners() {
        let has_it = |ring: &[Spot]| {
            ring.iter().any(|&at| flat(at) == flat(corner) && (at[1] - corner[1]).abs() < 1.0)
        };
        nodes.push((
            flat(corner),
            polygons.iter().filter(|p| has_it(&p.1.0)).map(|p| *p.0).collect(),
        ));
    }
    let side = |a: [f64; 2], b: [f64; 2], c: [f64; 2]| {
        (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])
    };
    let leg = |from: usize, to: usize| {
        let ((a, mut reached), (b, goals), mut done) = (nodes[from].clone(), &nodes[to], 0);
        while let Some(polygon) = reached.get(done) {
            if goals.contains(polygon) {
                return gap(a, *b);
            }
            let (ring, beyond) = &polygons[polygon];
            for (index, next) in beyond.iter().enumerate() {
                let [c, d] = [index, index + 1].map(|index| flat(ring[index % ring.len()]));
                let leaves = side(a, *b, c) <= 0.0 && side(a, *b, d) >= 0.0 && side(c, d, *b) < 0.0;
                reached.extend(next.filter(|next| leaves && !reached.contains(next)));
            }
            done += 1;
        }
        f64::INFINITY
    };
    dijkstra(nodes.len(), 1, leg)[1]
}
