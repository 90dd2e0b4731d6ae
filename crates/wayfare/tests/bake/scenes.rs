//! Building blocks for test levels, and what every baked mesh must satisfy.

use std::{collections::BTreeMap, ops::ControlFlow};
use wayfare::{
    Status,
    bake::{Agent, Baked, Level, Settings, Shape, Transform},
    navmesh::NavMesh,
};

pub type Point = [f32; 3];

/// A level square that faces up.
pub fn square([west, south]: [f32; 2], [east, north]: [f32; 2], y: f32) -> [[Point; 3]; 2] {
    let [a, b, c, d] = [[west, y, south], [west, y, north], [east, y, north], [east, y, south]];
    [[a, b, c], [a, c, d]]
}

/// Shapes that share a placement.
pub struct Scene {
    pub level: Level,
    pub place: Transform,
}

impl Scene {
    pub fn new() -> Self {
        Self::placed(0.0, [0.0; 3])
    }

    pub fn placed(degrees: f32, position: Point) -> Self {
        Self {
            level: Level::new(),
            place: Transform::turning(degrees).then(Transform::at(position)),
        }
    }

    pub fn triangles(&mut self, triangles: &[[Point; 3]]) -> &mut Self {
        self.level.add(Shape::Triangles(triangles), self.place).unwrap();
        self
    }

    pub fn quad(&mut self, [a, b, c, d]: [Point; 4]) -> &mut Self {
        self.triangles(&[[a, b, c], [a, c, d]])
    }

    pub fn floor(&mut self, low: [f32; 2], high: [f32; 2], y: f32) -> &mut Self {
        self.triangles(&square(low, high, y))
    }

    pub fn block(&mut self, low: Point, high: Point) -> &mut Self {
        let size = [0, 1, 2].map(|axis| high[axis] - low[axis]);
        let centre = Transform::at([0, 1, 2].map(|axis| (high[axis] + low[axis]) / 2.0));
        self.level.add(Shape::Box { size }, centre.then(self.place)).unwrap();
        self
    }

    pub fn bake(&self) -> NavMesh<3> {
        self.level.bake(Agent::default()).unwrap()
    }

    pub fn bake_with(&self, settings: impl Into<Settings>) -> Baked {
        self.level.bake_with(&settings.into(), |_| ControlFlow::Continue(())).unwrap()
    }

    pub fn connects(&self, mesh: &NavMesh<3>, from: Point, to: Point) -> bool {
        let (path, goal) = (
            mesh.find_path(self.place.apply(from), self.place.apply(to)).unwrap(),
            self.place.apply(to),
        );
        let misses = [
            distance(path.points[0], self.place.apply(from)),
            distance(path.points[path.points.len() - 1], goal),
        ];
        path.status == Status::Complete && misses.iter().all(|&miss| miss < 0.3)
    }

    /// Whether the mesh has a floor within 0.3 of a point's height, straight above or below it.
    pub fn covers(&self, mesh: &NavMesh<3>, point: Point) -> bool {
        let [x, y, z] = self.place.apply(point);
        mesh.surface().height_at([x, y + 0.3, z]).is_some_and(|height| (height - y).abs() < 0.3)
    }
}

pub fn with_radius(radius: f32) -> Agent {
    Agent { radius, ..Agent::default() }
}

pub fn distance(a: Point, b: Point) -> f32 {
    (0..3).map(|axis| (a[axis] - b[axis]) * (a[axis] - b[axis])).sum::<f32>().sqrt()
}

pub fn between(random: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * random.f32()
}

/// Each side of the mesh that has no polygon beyond it.
pub fn rim(mesh: &NavMesh<3>) -> Vec<[Point; 2]> {
    let mut rim = Vec::new();
    for polygon in mesh.surface().polygons() {
        let vertices: Vec<Point> = polygon.vertices().collect();
        for (side, _) in polygon.neighbors().enumerate().filter(|side| side.1.is_none()) {
            rim.push([vertices[side], vertices[(side + 1) % vertices.len()]]);
        }
    }
    rim
}

fn turn(a: Point, b: Point, c: Point) -> f64 {
    let offset = |to: Point, axis: usize| f64::from(to[axis]) - f64::from(a[axis]);
    offset(b, 0) * offset(c, 2) - offset(b, 2) * offset(c, 0)
}

/// For a level of one storey: polygons are finite, have area, and neither overlap nor share a side
/// three ways, and no two that share a side are left unjoined.
pub fn assert_sound(mesh: &NavMesh<3>, what: &str) {
    let surface = mesh.surface();
    let rings: Vec<Vec<Point>> =
        surface.polygons().map(|polygon| polygon.vertices().collect()).collect();
    let sides = |ring: &[Point]| {
        (0..ring.len()).map(|i| [ring[i], ring[(i + 1) % ring.len()]]).collect::<Vec<_>>()
    };
    let mut owners: BTreeMap<_, Vec<bool>> = BTreeMap::new();
    for (polygon, ring) in surface.polygons().zip(&rings) {
        assert!(ring.as_flattened().iter().all(|value| value.is_finite()), "{what}: {ring:?}");
        assert!(
            sides(ring).iter().map(|&[a, b]| turn(ring[0], a, b)).sum::<f64>() > 0.0,
            "{what}: {ring:?}"
        );
        for (side, beyond) in sides(ring).into_iter().zip(polygon.neighbors()) {
            let [a, b] = side.map(|[x, _, z]| [x.to_bits(), z.to_bits()]);
            owners.entry([a.min(b), a.max(b)]).or_default().push(beyond.is_some());
        }
    }
    for (side, joined) in owners {
        let side = side.map(|end| end.map(f32::from_bits));
        // So far out that `f32` is as coarse as a sliver of wall, its two sides can meet.
        let is_slit = joined == [false, false] && side[0][0] > 50_000.0;
        assert!(
            is_slit || matches!(joined[..], [false] | [true, true]),
            "{what}: the side {side:?} has owners {joined:?}"
        );
    }
    let outlines: Vec<_> = rings.iter().map(|ring| sides(ring)).collect();
    let parts = |one: usize, other: usize| {
        outlines[one]
            .iter()
            .any(|&[a, b]| rings[other].iter().all(|&point| turn(a, b, point) <= 1e-9))
    };
    for (one, other) in (0..rings.len()).flat_map(|one| (0..one).map(move |other| (one, other))) {
        assert!(
            parts(one, other) || parts(other, one),
            "{what}: {:?} overlaps {:?}",
            rings[one],
            rings[other]
        );
    }
}
