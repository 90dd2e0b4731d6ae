//! A square of floor with crates on it, as each kind of map, and where its agents go.

use fastrand::Rng;
use wayfare::{
    Footprint, Outline, Sight,
    grid::{Grid, Moves},
    navmesh::{Level, NavMesh},
    waypoints::{Graph, Linking, Waypoint},
};

pub type Point = [f32; 2];

pub const RADIUS: f32 = 0.5;
pub const SPEED: f32 = 3.5;
const FLOOR_AN_AGENT: f32 = 10.0;
/// Each square of this side has one crate, from 2 to 5 wide and turned at random.
const PLOT: f32 = 14.0;
/// The share of the floor that crates leave free.
const FREE: f32 = 0.94;

pub struct World {
    side: f32,
    crates: Vec<Footprint<2>>,
    pub mesh: NavMesh<2>,
    /// Room to stand on every kind of map, no two overlapping, in random order.
    places: Vec<Point>,
    pub agents: usize,
}

impl World {
    pub fn new(agents: usize) -> Self {
        let mut rng = Rng::with_seed(agents as u64);
        let side = (agents as f32 * FLOOR_AN_AGENT / FREE).sqrt();
        let plots = (side / PLOT).round();
        let crates: Vec<_> = lattice(side, side / plots).map(|at| a_crate(at, &mut rng)).collect();
        let corners = |footprint: &Footprint<2>| match footprint.outline() {
            Outline::Polygon(corners) => corners.clone(),
            Outline::Circle { .. } => unreachable!("crates are rectangles"),
        };
        let level = Level {
            walkable: vec![vec![[0.0, 0.0], [side, 0.0], [side, side], [0.0, side]]],
            obstacles: crates.iter().map(corners).collect(),
            ..Level::default()
        };
        let mesh = NavMesh::from_level(&level, &[RADIUS]).unwrap();
        let is_free = |&[x, y]: &Point| {
            let plot = |at: f32| (at / side * plots) as usize;
            !crates[plot(y) * plots as usize + plot(x)].blocks([x, y], [x, y], 1.0, 0.0)
        };
        let spots = lattice(side - 2.0, 2.0).map(|at| at.map(|at| at + 0.55 + 0.9 * rng.f32()));
        let mut places: Vec<Point> = spots.filter(is_free).collect();
        rng.shuffle(&mut places);
        Self { side, crates, mesh, places, agents }
    }

    pub fn starts(&self) -> &[Point] {
        &self.places[..self.agents]
    }

    /// A place at random, up to `range` away on each axis.
    pub fn place_near(&self, from: Point, range: f32, rng: &mut Rng) -> Point {
        let is_near = |to: &Point| (0..2).all(|axis| (to[axis] - from[axis]).abs() <= range);
        std::iter::repeat_with(|| self.places[rng.usize(..self.places.len())])
            .find(is_near)
            .unwrap()
    }

    /// With cells 1 wide.
    pub fn grid(&self, moves: Moves) -> Grid {
        let pitch = if matches!(moves, Moves::Hex(_)) { 0.75_f32.sqrt() } else { 1.0 };
        let [width, height] = [self.side, self.side / pitch].map(|cells| cells as u32 + 1);
        let mut grid = Grid::new(width, height, moves).unwrap();
        self.crates.iter().for_each(|shape| _ = grid.add_obstacle(shape.clone()).unwrap());
        grid
    }

    /// Waypoints 4 apart, each linked to the eight round it.
    pub fn graph(&self) -> Graph<2> {
        let sight = self.mesh.surface();
        let waypoints = lattice(self.side, 4.0).filter(|&at| Sight::is_clear(&sight, at, at));
        let on_mesh =
            waypoints.filter_map(|at| sight.nearest(at)).map(|at| Waypoint::at(at.point()));
        let mut graph = Graph::from_parts(on_mesh, []).unwrap();
        graph.link_within(6.0, &sight, Linking::default()).unwrap();
        graph
    }
}

/// The middles of the squares that fill a square, row by row.
fn lattice(side: f32, spacing: f32) -> impl Iterator<Item = Point> {
    let count = (side / spacing + 1e-3) as usize;
    (0..count * count)
        .map(move |at| [at % count, at / count].map(|line| (line as f32 + 0.5) * spacing))
}

fn a_crate(middle: Point, rng: &mut Rng) -> Footprint<2> {
    let center = middle.map(|at| at + 4.0 * (rng.f32() - 0.5));
    let size = [(); 2].map(|()| 2.0 + 3.0 * rng.f32());
    Footprint::rectangle(center, size, std::f32::consts::PI * rng.f32())
}
