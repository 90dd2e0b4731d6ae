//! Queries and edits whatever has loaded. Errors are answers here: only a panic or a hang is not.

use wayfare::crowd::{AgentSettings, Crowd};
use wayfare::grid::{Algorithm, Grid, GridQuery, GridSearch, WALL};
use wayfare::navmesh::{Link, NavMesh};
use wayfare::waypoints::{self, Graph, Waypoint};
use wayfare::{Footprint, Outline, Result, Walkable};

/// A small obstacle at a point.
pub fn pillar<const D: usize>(at: [f32; D]) -> Footprint<D> {
    Footprint::new(Outline::Circle { center: [at[0], at[D - 1]], radius: 0.7 }, [-9.0, 9.0])
}

pub fn grid(grid: &mut Grid) -> Result<()> {
    let (right, bottom) = (grid.width() as i32 - 1, grid.height() as i32 - 1);
    let cells = [[0, 0], [right, bottom], [right / 2, bottom / 2], [right.min(1), bottom]];
    let ask = |grid: &Grid| {
        let mut search = GridSearch::new();
        let by_steps = GridQuery { algorithm: Algorithm::AStar, ..GridQuery::default() };
        for (&[from, to], query) in cells.array_windows().zip([None, None, Some(by_steps)]) {
            let query = query.unwrap_or_default();
            _ = search
                .find_path(grid, from, to, &query)
                .map(|path| path.smoothed(grid, 0.3, &query));
        }
    };
    ask(grid);
    grid.set_kind(cells[2], WALL)?;
    grid.set_kind(cells[3], 0)?;
    ask(grid);
    let old: Vec<_> = grid.obstacles().map(|(id, _)| id).take(2).collect();
    grid.add_obstacle(pillar(grid.center(cells[2])))?;
    old.into_iter().try_for_each(|id| grid.remove_obstacle(id))?;
    ask(grid);
    walk(grid, [cells[0], cells[1]].map(|cell| grid.center(cell)))
}

pub fn mesh<const D: usize>(mesh: &mut NavMesh<D>) -> Result<()> {
    let mut surface = mesh.surface();
    let places: Vec<_> = (0..4).filter_map(|seed| surface.random_point(seed)).collect();
    let points: Vec<_> = places.iter().map(|place| place.point()).collect();
    let &[first, second, third, _] = &points[..] else { return Ok(()) };
    _ = (surface.raycast(places[0], second), surface.slide(places[1], third));
    _ = (surface.nearest_wall(places[2], 5.0), surface.area());
    let ask = |mesh: &NavMesh<D>| {
        points.array_windows().for_each(|&[from, to]| _ = mesh.find_path(from, to));
    };
    ask(mesh);
    let old: Vec<_> = mesh.obstacles().map(|(id, _)| id).take(2).collect();
    let new = mesh.add_obstacle(pillar(third))?;
    mesh.add_link(Link::new(first, second))?;
    old.into_iter().try_for_each(|id| mesh.remove_obstacle(id))?;
    ask(mesh);
    mesh.remove_obstacle(new)?;
    mesh.refresh();
    ask(mesh);
    walk(mesh, [first, third])
}

pub fn graph<const D: usize>(graph: &mut Graph<D>) -> Result<()> {
    let all: Vec<_> = graph.waypoints().map(|(id, at)| (id, at.position)).collect();
    let (Some(&(first, start)), Some(&(last, goal))) = (all.first(), all.last()) else {
        return Ok(());
    };
    let ask = |graph: &Graph<D>| {
        _ = (graph.find_path(first, last), graph.find_path(goal, start), graph.islands());
        _ = graph.find_path([0.5; D], [7.0; D]);
    };
    ask(graph);
    let new = graph.add_waypoint(Waypoint::at([1.0; D]))?;
    graph.add_link(waypoints::Link::new(first, new))?;
    graph.move_waypoint(last, [2.0; D])?;
    graph.remove_waypoint(all[all.len() / 2].0)?;
    ask(graph);
    graph.refresh();
    ask(graph);
    walk(graph, [start, goal])
}

fn walk<const D: usize>(map: &impl Walkable<D>, [from, to]: [[f32; D]; 2]) -> Result<()> {
    let mut crowd = Crowd::new();
    let agent = crowd.add(from, &AgentSettings::default())?;
    crowd.set_destination(agent, to)?;
    (0..3).try_for_each(|_| crowd.step(map, 0.2))
}

pub fn crowd<const D: usize>(crowd: &mut Crowd<D>, map: &impl Walkable<D>) -> Result<()> {
    (0..4).try_for_each(|_| crowd.step(map, 0.1))?;
    let all: Vec<_> = crowd.agents().map(|agent| agent.id).collect();
    for (number, id) in all.into_iter().enumerate() {
        _ = crowd.route(id).map(Iterator::count);
        _ = match number % 4 {
            0 => crowd.set_destination(id, [2.0; D]),
            1 => crowd.finish_link(id),
            2 => crowd.remove(id),
            _ => crowd.resume(id),
        };
    }
    crowd.add([3.0; D], &AgentSettings::default())?;
    (0..4).try_for_each(|_| crowd.step(map, 0.1))
}
