//! Writes what Rust makes of one map of each kind, for the C and C# tests to equal bit for bit.
//!
//! For each it writes `NAME.wayfare`, and `NAME.txt` with whole numbers: the hash of a crowd that
//! has walked on it, then the bits of a path's cost and of each of its coordinates.

use std::{error::Error, fs, path::PathBuf};
use wayfare::{
    Footprint, Walkable,
    bake::{self, Agent, Shape, Surface, Transform},
    crowd::{AgentSettings, Crowd},
    grid::{Grid, HexLayout, Moves, WALL},
    navmesh::{self, Area, NavMesh},
    save::{self, MapRef},
    waypoints::{Graph, Link, Linking, Waypoint},
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let (grid, flat, baked) = (grid()?, flat()?, baked()?);
    let path =
        grid.find_path(grid.cell_at(at(2.0, 3.0)).unwrap(), grid.cell_at(at(17.0, 12.0)).unwrap())?;
    let centers: Vec<_> = path.cells.iter().map(|&cell| grid.center(cell)).collect();
    write("grid", &grid, path.cost, &centers)?;

    macro_rules! each {
        ($($name:literal $map:expr, $d:literal;)*) => {$(
            let map = $map;
            let path = map.find_path(at::<$d>(2.0, 3.0), at::<$d>(17.0, 12.0))?;
            write($name, &map, path.cost, &path.points)?;
        )*};
    }
    each! {
        "navmesh2" flat, 2;
        "navmesh3" baked, 3;
        "graph2" graph::<2>()?, 2;
        "graph3" graph::<3>()?, 3;
    }
    Ok(())
}

/// A point on the ground.
fn at<const D: usize>(x: f32, y: f32) -> [f32; D] {
    let mut point = [0.0; D];
    (point[0], point[D - 1]) = (x, y);
    point
}

fn write<'a, const D: usize, M: Walkable<D>>(
    name: &str,
    map: &'a M,
    cost: f64,
    points: &[[f32; D]],
) -> Result<()>
where
    &'a M: Into<MapRef<'a>>,
{
    let mut crowd = Crowd::<D>::new();
    for row in 0..8_u8 {
        let settings = AgentSettings { radius: 0.4, priority: row, ..AgentSettings::default() };
        let agent = crowd.add(at::<D>(2.0, 2.0 + f32::from(row)), &settings)?;
        crowd.set_destination(agent, at::<D>(17.0, 12.0))?;
    }
    (0..100).try_for_each(|_| crowd.step(map, 0.0625))?;

    let coordinates = points.as_flattened().iter().map(|coordinate| coordinate.to_bits().into());
    let numbers = [crowd.hash(), cost.to_bits()].into_iter().chain(coordinates);
    let file =
        PathBuf::from(std::env::args_os().nth(1).ok_or("name a folder to write to")?).join(name);
    fs::write(
        file.with_extension("txt"),
        numbers.map(|number| format!("{number}\n")).collect::<String>(),
    )?;
    Ok(fs::write(file.with_extension("wayfare"), save::to_bytes(map, ""))?)
}

fn grid() -> Result<Grid> {
    let mut grid = Grid::new(20, 20, Moves::Hex(HexLayout::EvenRows))?;
    grid.place([0.25, 0.5], [1.0, 1.25])?;
    (0..12).try_for_each(|row| grid.set_kind([9, row], WALL))?;
    grid.set_cost(1, 3.0)?;
    grid.add_area(Footprint::circle([6.0, 9.0], 2.0), 1)?;
    grid.add_obstacle(Footprint::rectangle([13.0, 13.0], [1.0, 4.0], 0.5))?;
    Ok(grid)
}

fn flat() -> Result<NavMesh<2>> {
    let rectangle = |x, y, right, top| vec![[x, y], [right, y], [right, top], [x, top]];
    let level = navmesh::Level {
        walkable: vec![rectangle(0.0, 0.0, 20.0, 20.0)],
        obstacles: vec![rectangle(9.0, 0.0, 10.0, 15.0)],
        areas: vec![Area { polygon: rectangle(4.0, 4.0, 7.0, 9.0), kind: 1 }],
        ..navmesh::Level::default()
    };
    let mut mesh = NavMesh::from_level(&level, &[0.5, 1.0])?;
    mesh.set_cost(1, 3.0)?;
    mesh.add_obstacle(Footprint::polygon([[13.0, 5.0], [15.0, 6.0], [13.0, 12.0]]))?;
    let link = navmesh::Link::wide([[8.0, 2.0], [8.0, 4.0]], [[11.0, 2.0], [11.0, 5.0]]);
    mesh.add_link(navmesh::Link {
        cost: Some(2.0),
        one_way: true,
        kind: Some(2),
        tag: 77,
        ..link
    })?;
    Ok(mesh)
}

fn baked() -> Result<NavMesh<3>> {
    let mut level = bake::Level::new();
    let heights = [0.0, 0.0, 0.0, 0.0, 0.5, 0.0, 0.0, 0.25, 0.0];
    level.add(
        Shape::Heightfield { heights: &heights, columns: 3, spacing: 10.0 },
        Transform::IDENTITY,
    )?;
    level
        .add(Shape::Box { size: [1.0, 6.0, 14.0] }, Transform::at([9.0, 0.0, 7.0]))?
        .fill(Surface::Obstacle);
    level.add(Shape::Capsule { radius: 1.0, height: 5.0 }, Transform::at([5.0, 1.0, 9.0]))?;
    level.add_volume(bake::Volume {
        outline: vec![[11.0, 1.0], [15.0, 1.0], [13.0, 6.0]],
        bottom: -1.0,
        top: 2.0,
        kind: 3,
    })?;
    let mut mesh = level.bake(Agent { radius: 0.4, slope: 30.0, ..Agent::default() })?;
    mesh.add_obstacle(Footprint::cuboid([13.0, 0.5, 13.0], [1.0, 2.0, 3.0], 0.5))?;
    mesh.add_area(Footprint::cylinder([4.0, -1.0, 15.0], 2.0, 3.0), 2)?;
    Ok(mesh)
}

fn graph<const D: usize>() -> Result<Graph<D>> {
    let mut graph = Graph::new();
    let gate = graph.add_waypoint(
        Waypoint::at(at::<D>(2.0, 5.0)).named("gäte").tagged("cover").tagged("door"),
    )?;
    let mut last = gate;
    for [x, y] in [[5.0, 16.0], [12.0, 17.0], [17.0, 11.0]] {
        last = graph.add_waypoint(Waypoint::at(at::<D>(x, y)))?;
    }
    graph.add_link(Link { one_way: true, cost: Some(40.0), kind: 1, ..Link::new(gate, last) })?;
    graph.link_within(12.0, &|_, _| true, Linking { prune: Some(1.25), kind: 2 })?;
    Ok(graph)
}
