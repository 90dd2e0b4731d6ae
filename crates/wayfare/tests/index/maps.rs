//! Maps on which an index pays, behind one face.

use crate::plain_shapes::{rectangle, room};
use fastrand::Rng;
use std::ops::ControlFlow;
use wayfare::{
    Footprint, Progress, Result, Status,
    grid::{Grid, GridQuery, GridSearch, Moves, WALL},
    index::{Index, IndexSettings},
    navmesh::{NavMesh, NavQuery, NavSearch},
    save::{self, Map},
    waypoints::{Graph, GraphQuery, GraphSearch, Link, Waypoint},
};

pub const SIDE: i32 = 48;
pub type Point = [f32; 2];

/// Rooms 6 wide, with a door in each wall.
fn is_wall([x, y]: [i32; 2]) -> bool {
    let is_door = |along: i32, across: i32| along % 6 == (along / 6 * 3 + across / 6 * 2) % 5;
    (x % 6 == 5 && !is_door(y, x)) || (y % 6 == 5 && !is_door(x, y))
}

fn cells() -> impl Iterator<Item = [i32; 2]> {
    (0..SIDE * SIDE).map(|index| [index % SIDE, index / SIDE])
}

/// A place inside a room.
pub fn any_point(rng: &mut Rng) -> Point {
    [(); 2].map(|()| (6 * rng.i32(0..SIDE / 6) + rng.i32(0..5)) as f32)
}

pub fn grid(is_priced: bool) -> Grid {
    let kind =
        |cell: [i32; 2]| if is_wall(cell) { WALL } else { u8::from((cell[0] + cell[1]) % 17 < 4) };
    let kinds: Vec<u8> = cells().map(kind).collect();
    let mut grid = Grid::from_kinds(SIDE as u32, SIDE as u32, Moves::Eight, &kinds).unwrap();
    grid.set_cost(1, if is_priced { 3.0 } else { 1.0 }).unwrap();
    grid
}

pub fn graph() -> Graph<2> {
    let number = |[x, y]: [i32; 2]| (y * SIDE + x) as usize;
    let pairs = cells().flat_map(|[x, y]| [[x + 1, y], [x, y + 1]].map(|next| [[x, y], next]));
    let open =
        pairs.filter(|ends| ends.iter().all(|&end| end[0].max(end[1]) < SIDE && !is_wall(end)));
    let link = |[from, to]: [[i32; 2]; 2]| Link {
        one_way: number(from) % 23 == 0 && from[0] % 6 == 2 && from[1] % 6 == 2,
        cost: Some(1.0 + (number(from) * 7 % 11) as f32 / 16.0),
        ..Link::new(number(from), number(to))
    };
    let waypoints = cells().map(|cell| Waypoint::at(cell.map(|value| value as f32)));
    Graph::from_parts(waypoints, open.map(link)).unwrap()
}

pub fn mesh() -> NavMesh<2> {
    let span = |value: i32| [value as f32 - 0.5, value as f32 + 0.5];
    let walls = cells().filter(|&cell| is_wall(cell)).map(|[x, y]| rectangle(span(x), span(y)));
    let mut level = room(0.0, 0.0, walls.collect());
    level.walkable = vec![rectangle([-0.5, SIDE as f32 - 0.5], [-0.5, SIDE as f32 - 0.5])];
    NavMesh::from_level(&level, &[0.0]).unwrap()
}

pub trait Indexable: Clone + Send + Sync {
    type Block;

    fn build(
        &self,
        memory: Option<usize>,
        watch: impl Fn(Progress) -> ControlFlow<()>,
    ) -> Result<Index>;
    fn set(&mut self, index: Index) -> Result<()>;
    fn is_fresh(&self) -> bool;
    fn bytes(&self) -> Vec<u8>;
    fn load(bytes: &[u8]) -> Result<Self>;
    fn table(&self, from: &[Point], to: &[Point]) -> Result<Vec<f64>>;
    /// The cost of a complete path, and how many steps a budgeted search took over it.
    fn walk(&self, from: Point, to: Point) -> Result<(f64, usize)>;
    fn block(&mut self, at: Point) -> Self::Block;
    fn unblock(&mut self, block: Self::Block);

    fn indexed(&self) -> Self {
        let mut map = self.clone();
        map.set(self.build(None, |_| ControlFlow::Continue(())).unwrap()).unwrap();
        map
    }
}

macro_rules! indexable {
    ($map:ty, $kind:ident, $search:ident, $query:ident, $end:expr, $($own:item)*) => {
        impl Indexable for $map {
            fn build(&self, memory: Option<usize>, watch: impl Fn(Progress) -> ControlFlow<()>) -> Result<Index> {
                self.build_index(&IndexSettings { memory }, watch)
            }

            fn set(&mut self, index: Index) -> Result<()> {
                self.set_index(index)
            }

            fn is_fresh(&self) -> bool {
                self.is_index_fresh()
            }

            fn bytes(&self) -> Vec<u8> {
                save::to_bytes(self, "")
            }

            fn load(bytes: &[u8]) -> Result<Self> {
                let Map::$kind(map) = save::from_bytes(bytes)?.map else { panic!("another kind") };
                Ok(*map)
            }

            fn table(&self, from: &[Point], to: &[Point]) -> Result<Vec<f64>> {
                let [from, to] = [from, to].map(|ends| ends.iter().copied().map($end).collect::<Vec<_>>());
                self.distances(&from, &to, &$query::default())
            }

            fn walk(&self, from: Point, to: Point) -> Result<(f64, usize)> {
                let (mut search, mut steps, [from, to]) = ($search::new(), 0, [from, to].map($end));
                search.begin(self, from, to, &$query::default())?;
                while search.resume(self, 1)?.status == Status::OutOfBudget {
                    steps += 1;
                }
                let path = search.path();
                Ok((if path.status == Status::Complete { path.cost } else { f64::INFINITY }, steps))
            }

            $($own)*
        }
    };
}

indexable! {
    Grid, Grid, GridSearch, GridQuery, |point: Point| point.map(|value| value as i32),
    type Block = wayfare::ObstacleId;
    fn block(&mut self, at: Point) -> Self::Block {
        self.add_obstacle(Footprint::circle(at, 0.3)).unwrap()
    }
    fn unblock(&mut self, block: Self::Block) {
        self.remove_obstacle(block).unwrap();
    }
}

indexable! {
    NavMesh<2>, NavMesh2, NavSearch, NavQuery, |point: Point| point,
    type Block = wayfare::ObstacleId;
    fn block(&mut self, at: Point) -> Self::Block {
        self.add_obstacle(Footprint::circle(at, 0.7)).unwrap()
    }
    fn unblock(&mut self, block: Self::Block) {
        self.remove_obstacle(block).unwrap();
    }
}

indexable! {
    Graph<2>, Graph2, GraphSearch, GraphQuery, |point: Point| point,
    type Block = wayfare::waypoints::WaypointId;
    fn block(&mut self, at: Point) -> Self::Block {
        let id = self.nearest_waypoint(at, &GraphQuery::default()).unwrap().unwrap();
        self.enable_waypoint(id, false).unwrap();
        id
    }
    fn unblock(&mut self, block: Self::Block) {
        self.enable_waypoint(block, true).unwrap();
    }
}

/// Declares a test that runs a generic function on each kind of map.
macro_rules! on_every_map {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn grid() {
                super::$name(crate::maps::grid(false));
            }

            #[test]
            fn priced_grid() {
                super::$name(crate::maps::grid(true));
            }

            #[test]
            fn graph() {
                super::$name(crate::maps::graph());
            }

            #[test]
            fn mesh() {
                super::$name(crate::maps::mesh());
            }
        }
    )*};
}
pub(crate) use on_every_map;

/// Checks that two maps agree on many queries, and gives the steps that each searched.
#[track_caller]
pub fn compare<M: Indexable>(maps: [&M; 2], count: usize) -> [usize; 2] {
    let (mut rng, mut steps) = (Rng::with_seed(7), [0; 2]);
    for _ in 0..count {
        let (from, to) = (any_point(&mut rng), any_point(&mut rng));
        match maps.map(|map| map.walk(from, to)) {
            [Ok(one), Ok(other)] => {
                assert!(is_close(one.0, other.0), "{from:?} to {to:?}: {one:?} is not {other:?}");
                steps = [steps[0] + one.1, steps[1] + other.1];
            }
            [one, other] => assert_eq!(one, other),
        }
    }
    steps
}

pub fn is_close(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() < 1e-6 * a.min(b)
}
