//! The levels and the agent that the baking benchmarks share.

use recast::Recast;
use std::collections::HashMap;
use wayfare::{
    bake::{Agent, Level, Shape, Transform},
    navmesh::NavMesh,
};
use wayfare_import::levels;

/// Each file with its scale.
pub const LEVELS: [(&str, f32); 6] = [
    ("dungeon.obj", 1.0),
    ("nav_test.obj", 1.0),
    ("undulating.obj", 1.0),
    ("zdm2.obj", 0.125),
    ("pandora.obj", 0.125),
    ("auster.obj", 0.125),
];
pub const TOWER: (&str, f32) = ("navcat_tower_big.glb", 8.0);
pub const TOWN: (&str, f32) = ("godot_truck_town.gltf", 1.0);

pub const AGENT: Agent = Agent { radius: 0.5, height: 2.0, step: 0.6, slope: 45.0 };

/// One indexed mesh, from which both bakers start.
pub struct Soup {
    pub name: &'static str,
    pub vertices: Vec<[f32; 3]>,
    pub triangles: Vec<[u32; 3]>,
}

impl Soup {
    pub fn load((file, scale): (&'static str, f32)) -> Self {
        let options = levels::Options { scale, ..levels::Options::default() };
        let level = levels::read(&harness::data(&format!("levels/{file}")), &options).unwrap();
        let (mut vertices, mut numbers) = (Vec::new(), HashMap::new());
        let mut number = |corner: [f32; 3]| {
            *numbers.entry(corner.map(f32::to_bits)).or_insert_with(|| {
                vertices.push(corner);
                vertices.len() as u32 - 1
            })
        };
        let triangles = level.triangles().map(|(corners, _)| corners.map(&mut number)).collect();
        Self { name: file.split('.').next().unwrap(), vertices, triangles }
    }

    pub fn level(&self) -> Level {
        let mut level = Level::new();
        let shape = Shape::Mesh { vertices: &self.vertices, triangles: &self.triangles };
        level.add(shape, Transform::IDENTITY).unwrap();
        level
    }

    /// All the way from the triangles to a mesh that is ready for queries.
    pub fn wayfare(&self) -> NavMesh<3> {
        self.level().bake(AGENT).unwrap()
    }

    pub fn recast(&self) -> Recast {
        let Agent { radius, height, step, slope } = AGENT;
        Recast::bake(&self.vertices, &self.triangles, recast::Agent { radius, height, step, slope })
    }
}

/// The levels whose names start with the program's argument, or all of them.
pub fn chosen(levels: &[(&'static str, f32)]) -> impl Iterator<Item = Soup> {
    let start = std::env::args().nth(1).unwrap_or_default();
    levels.iter().copied().filter(move |level| level.0.starts_with(&start)).map(Soup::load)
}

pub fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap()
}

/// Pairs of points, spread evenly over Recast's mesh, that it connects.
pub fn connected_pairs(recast: &Recast, count: usize) -> Vec<[[f32; 3]; 2]> {
    let (triangles, mut random) = (recast.triangles(), fastrand::Rng::with_seed(4));
    let add_area = |sum: &mut f64, &([a, b, c], _): &([[f32; 3]; 3], usize)| {
        *sum += f64::from((b[0] - a[0]) * (c[2] - a[2]) - (b[2] - a[2]) * (c[0] - a[0])).abs();
        Some(*sum)
    };
    let sums: Vec<f64> = triangles.iter().scan(0.0, add_area).collect();
    let mut point = || {
        let pick = random.f64() * sums[sums.len() - 1];
        let ([a, b, c], island) = triangles[sums.partition_point(|&sum| sum < pick)];
        let (u, v) = (random.f32(), random.f32());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        ([0, 1, 2].map(|i| a[i] + (b[i] - a[i]) * u + (c[i] - a[i]) * v), island)
    };
    let pairs = std::iter::repeat_with(|| [point(), point()]);
    pairs.filter(|[from, to]| from.1 == to.1).map(|[from, to]| [from.0, to.0]).take(count).collect()
}
