//! One floor plan as each kind of map, with a crowd on it.

use crate::floor::{Floor, Rectangle, corners, distance, outside};
use wayfare::{
    Footprint, Kind, ObstacleId,
    crowd::{AgentId, AgentSettings, AgentView, Crowd, EventKind, State},
    grid::{Grid, HexLayout, Moves},
    navmesh::NavMesh,
    waypoints::{Graph, Link, Waypoint},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    NavMesh,
    Squares,
    Hexes,
    /// A lattice of waypoints, which sees by a navmesh.
    Waypoints,
}

pub const ALL: [Sort; 4] = [Sort::NavMesh, Sort::Squares, Sort::Hexes, Sort::Waypoints];
/// The kinds of map that take obstacles and areas.
pub const EDITABLE: [Sort; 3] = [Sort::NavMesh, Sort::Squares, Sort::Hexes];
pub const STEP: f32 = 1.0 / 30.0;

#[derive(Clone)]
pub enum Map {
    NavMesh(NavMesh<2>),
    Grid(Box<Grid>),
    Waypoints(Box<Graph<2>>, NavMesh<2>),
}

impl Map {
    pub fn new(sort: Sort, floor: &Floor, radii: &[f32]) -> Self {
        match sort {
            Sort::NavMesh => Self::NavMesh(floor.navmesh(radii)),
            Sort::Squares => Self::Grid(grid(floor, Moves::Eight, [0.5; 2])),
            Sort::Hexes => {
                Self::Grid(grid(floor, Moves::Hex(HexLayout::OddRows), [0.5, 0.433_012_7]))
            }
            Sort::Waypoints => Self::Waypoints(lattice(floor, radii[0]), floor.navmesh(radii)),
        }
    }

    pub fn step(&self, crowd: &mut Crowd<2>, seconds: f32) {
        match self {
            Self::NavMesh(mesh) => crowd.step(mesh, seconds),
            Self::Grid(grid) => crowd.step(&**grid, seconds),
            Self::Waypoints(graph, mesh) => crowd.step(&graph.with_sight(&mesh.surface()), seconds),
        }
        .unwrap();
    }

    pub fn block(&mut self, rectangle: Rectangle) -> ObstacleId {
        let footprint = Footprint::polygon(corners(rectangle));
        match self {
            Self::NavMesh(mesh) => mesh.add_obstacle(footprint).unwrap(),
            Self::Grid(grid) => grid.add_obstacle(footprint).unwrap(),
            Self::Waypoints(..) => panic!("a graph has no obstacles"),
        }
    }

    pub fn unblock(&mut self, id: ObstacleId) {
        match self {
            Self::NavMesh(mesh) => mesh.remove_obstacle(id).unwrap(),
            Self::Grid(grid) => grid.remove_obstacle(id).unwrap(),
            Self::Waypoints(..) => panic!("a graph has no obstacles"),
        }
    }

    pub fn paint(&mut self, rectangle: Rectangle, kind: Kind, cost: f32) {
        let footprint = Footprint::polygon(corners(rectangle));
        match self {
            Self::NavMesh(mesh) => mesh.add_area(footprint, kind).and(mesh.set_cost(kind, cost)),
            Self::Grid(grid) => grid.add_area(footprint, kind).and(grid.set_cost(kind, cost)),
            Self::Waypoints(..) => panic!("a graph has no areas"),
        }
        .unwrap();
    }
}

fn grid(floor: &Floor, moves: Moves, spacing: [f32; 2]) -> Box<Grid> {
    let [left, low, right, high] = floor.bounds;
    let [width, height] = [(right - left) / spacing[0], (high - low) / spacing[1]];
    let mut grid =
        Grid::new(width as u32 - u32::from(moves != Moves::Eight), height as u32, moves).unwrap();
    let first = [left + 0.25, low + 0.25].map(|part| part * floor.scale);
    grid.place(first, [0.5 * floor.scale; 2]).unwrap();
    for &[left, low, right, high] in &floor.walls {
        let inside = [left + 1e-3, low + 1e-3, right - 1e-3, high - 1e-3];
        grid.add_obstacle(Footprint::polygon(floor.outline(inside))).unwrap();
    }
    // The walls are to be the grid's own, not obstacles.
    let cells =
        (0..grid.height() as i32).flat_map(|y| (0..grid.width() as i32).map(move |x| [x, y]));
    let kinds: Vec<Kind> = cells.filter_map(|cell| grid.kind(cell)).collect();
    let mut built = Grid::from_kinds(grid.width(), grid.height(), moves, &kinds).unwrap();
    built.place(first, [0.5 * floor.scale; 2]).unwrap();
    Box::new(built)
}

fn lattice(floor: &Floor, radius: f32) -> Box<Graph<2>> {
    let [left, low, right, high] = floor.bounds.map(|side| side as i32);
    let is_free = |x: f32, y: f32| floor.clearance([x, y]) > radius * 1.05;
    let all = (left..=right).flat_map(|x| (low..=high).map(move |y| [x, y]));
    let places: Vec<[i32; 2]> = all.filter(|&[x, y]| is_free(x as f32, y as f32)).collect();
    let mut links = Vec::new();
    for (from, &[x, y]) in places.iter().enumerate() {
        for [dx, dy] in [[1, 0], [0, 1], [1, 1], [1, -1]] {
            let mut between = (1..8).map(|eighth| eighth as f32 / 8.0);
            let is_clear = between
                .all(|share| is_free(x as f32 + share * dx as f32, y as f32 + share * dy as f32));
            links.extend(
                places
                    .binary_search(&[x + dx, y + dy])
                    .ok()
                    .filter(|_| is_clear)
                    .map(|to| Link::new(from, to)),
            );
        }
    }
    let waypoints =
        places.iter().map(|place| Waypoint::at(floor.to_world(place.map(|part| part as f32))));
    Box::new(Graph::from_parts(waypoints, links).unwrap())
}

/// A crowd on a map. Each step checks that nobody is in a wall, or in anyone else.
pub struct World {
    pub sort: Sort,
    pub floor: Floor,
    pub map: Map,
    pub crowd: Crowd<2>,
    pub time: f32,
    pub step: f32,
    pub events: Vec<(AgentId, EventKind)>,
    pub is_checked: bool,
}

impl World {
    pub fn new(sort: Sort, floor: &Floor) -> Self {
        let (map, floor, crowd) = (Map::new(sort, floor, &[0.5]), floor.clone(), Crowd::new());
        Self {
            sort,
            floor,
            map,
            crowd,
            time: 0.0,
            step: STEP,
            events: Vec::new(),
            is_checked: true,
        }
    }

    pub fn add(&mut self, at: [f32; 2], settings: AgentSettings) -> AgentId {
        self.crowd.add(at, &settings).unwrap()
    }

    pub fn send(&mut self, from: [f32; 2], to: [f32; 2]) -> AgentId {
        self.send_with(from, to, AgentSettings::default())
    }

    pub fn send_with(&mut self, from: [f32; 2], to: [f32; 2], settings: AgentSettings) -> AgentId {
        let id = self.add(from, settings);
        self.crowd.set_destination(id, to).unwrap();
        id
    }

    pub fn agent(&self, id: AgentId) -> AgentView<2> {
        self.crowd.agent(id).unwrap()
    }

    pub fn at(&self, id: AgentId) -> [f32; 2] {
        self.agent(id).position
    }

    pub fn count(&self, id: AgentId, kind: EventKind) -> usize {
        self.events.iter().filter(|&&event| event == (id, kind)).count()
    }

    #[track_caller]
    pub fn tick(&mut self) {
        self.map.step(&mut self.crowd, self.step);
        self.time += self.step;
        self.events.extend(self.crowd.events().iter().map(|event| (event.agent, event.kind)));
        let agents: Vec<_> = self.crowd.agents().filter(|_| self.is_checked).collect();
        for (index, agent) in agents.iter().enumerate() {
            let is_aloft = agent.crossing.is_some() || agent.state == State::OffMap;
            let clearance = self.floor.clearance(agent.position);
            assert!(
                is_aloft || clearance > 0.49,
                "{:?}: {agent:?} is in a wall at {}",
                self.sort,
                self.time
            );
            for other in &agents[..index] {
                let apart = distance(agent.position, other.position);
                assert!(
                    apart > 0.975,
                    "{:?}: {agent:?} is in {other:?} at {}",
                    self.sort,
                    self.time
                );
            }
        }
    }

    #[track_caller]
    pub fn wait(&mut self, seconds: f32) {
        for _ in 0..(seconds / self.step).round() as u32 {
            self.tick();
        }
    }

    /// Steps until something holds, which must be within some seconds.
    #[track_caller]
    pub fn until(&mut self, seconds: f32, mut holds: impl FnMut(&mut Self) -> bool) {
        let end = self.time + seconds;
        while !holds(self) {
            let late = || {
                self.crowd
                    .agents()
                    .filter(|agent| agent.state != State::Arrived)
                    .take(3)
                    .collect::<Vec<_>>()
            };
            assert!(self.time < end, "{:?}: out of time: {:?}", self.sort, late());
            self.tick();
        }
    }

    /// Steps until an agent is in a state, and gives the track that it walked.
    #[track_caller]
    pub fn track(&mut self, id: AgentId, state: State, seconds: f32) -> Vec<[f32; 2]> {
        let mut track = Vec::new();
        self.until(seconds, |world| {
            track.push(world.at(id));
            world.agent(id).state == state
        });
        track
    }

    #[track_caller]
    pub fn all_arrive(&mut self, seconds: f32) {
        self.until(seconds, |world| {
            world.crowd.agents().all(|agent| agent.state == State::Arrived)
        });
    }

    #[track_caller]
    pub fn assert_still(&mut self, seconds: f32) {
        let before: Vec<_> = self.crowd.positions().collect();
        self.until(seconds + 1.0, {
            let end = self.time + seconds;
            move |world| {
                assert!(
                    world.crowd.positions().eq(before.iter().copied()),
                    "{:?}: someone moved",
                    world.sort
                );
                world.time >= end
            }
        });
    }
}

pub fn touches(track: &[[f32; 2]], rectangle: Rectangle) -> bool {
    track.iter().any(|&point| outside(rectangle, point) < -1e-3)
}

/// A hall that is parted at x = 0, with doors 2 wide at y = 0 and y = 10.
pub fn two_doors() -> Floor {
    let walls = [[-0.5, -6.0, 0.5, -1.0], [-0.5, 1.0, 0.5, 9.0], [-0.5, 11.0, 0.5, 16.0]];
    Floor::new([-20.0, -6.0, 20.0, 16.0], &walls)
}

pub const NEAR_DOOR: Rectangle = [-0.5, -1.0, 0.5, 1.0];
pub const FAR_DOOR: Rectangle = [-0.5, 9.0, 0.5, 11.0];

pub fn hall() -> Floor {
    Floor::new([-20.0, -12.0, 20.0, 12.0], &[])
}
