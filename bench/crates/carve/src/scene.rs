//! The levels, and the things that are put on them.

use bake::{LEVELS, Soup};
use fastrand::Rng;
use wayfare::{Footprint, bake::Agent};

/// Two of dtTileCache's cells in radius.
pub const AGENT: Agent = Agent { radius: 0.6, height: 2.0, step: 0.6, slope: 45.0 };
/// The second is the first a hundred times over.
pub const SMALL_AND_LARGE: [&str; 2] = ["nav_test", "nav_test_x100"];

/// A barrel, or a crate if it has a yaw.
#[derive(Clone, Copy)]
pub struct Prop {
    pub base: [f32; 3],
    pub size: [f32; 2],
    pub height: f32,
    pub yaw: Option<f32>,
}

impl Prop {
    pub fn random(base: [f32; 3], rng: &mut Rng) -> Self {
        let size = [(); 2].map(|()| 0.6 + rng.f32() * 1.4);
        Self { base, size, height: 1.5, yaw: rng.bool().then(|| rng.f32() * 6.0) }
    }

    pub fn footprint(&self) -> Footprint<3> {
        let Self { base: [x, y, z], size: [width, depth], height, .. } = *self;
        match self.yaw {
            None => Footprint::cylinder(self.base, width / 2.0, height),
            Some(yaw) => Footprint::cuboid([x, y + height / 2.0, z], [width, height, depth], yaw),
        }
    }
}

pub fn bounds(points: &[[f32; 3]]) -> [[f32; 3]; 2] {
    let along = |axis: usize| points.iter().map(move |point| point[axis]);
    [f32::min, f32::max].map(|most| [0, 1, 2].map(|axis| along(axis).reduce(most).unwrap()))
}

pub fn names() -> impl Iterator<Item = &'static str> {
    LEVELS
        .into_iter()
        .map(|level| level.0.trim_end_matches(".obj"))
        .chain([SMALL_AND_LARGE[1], "plain"])
}

pub fn load(name: &'static str) -> Soup {
    let Some(&level) =
        LEVELS.iter().find(|level| name.starts_with(level.0.trim_end_matches(".obj")))
    else {
        let mut plain = Soup { name, vertices: Vec::new(), triangles: Vec::new() };
        add_ground(&mut plain, [0.0; 2], [200.0; 2], 0.0);
        return plain;
    };
    match SMALL_AND_LARGE.iter().position(|&other| other == name) {
        Some(index) => repeated(&Soup::load(level), [1, 10][index], name),
        None => Soup::load(level),
    }
}

/// Copies in a square, on one ground that joins them.
fn repeated(soup: &Soup, side: usize, name: &'static str) -> Soup {
    let ([low, high], mut all) =
        (bounds(&soup.vertices), Soup { name, vertices: Vec::new(), triangles: Vec::new() });
    let size = [0, 2].map(|axis| high[axis] - low[axis]);
    for copy in 0..side * side {
        let ([u, v], first) =
            ([copy % side, copy / side].map(|step| step as f32), all.vertices.len() as u32);
        all.vertices
            .extend(soup.vertices.iter().map(|&[x, y, z]| [x + u * size[0], y, z + v * size[1]]));
        all.triangles
            .extend(soup.triangles.iter().map(|triangle| triangle.map(|index| index + first)));
    }
    add_ground(&mut all, [low[0], low[2]], size.map(|size| size * side as f32), -2.3);
    all
}

fn add_ground(soup: &mut Soup, [x, z]: [f32; 2], [width, depth]: [f32; 2], y: f32) {
    let first = soup.vertices.len() as u32;
    soup.vertices.extend([
        [x, y, z],
        [x, y, z + depth],
        [x + width, y, z + depth],
        [x + width, y, z],
    ]);
    soup.triangles
        .extend([[0, 1, 2], [0, 2, 3]].map(|triangle| triangle.map(|index| index + first)));
}
