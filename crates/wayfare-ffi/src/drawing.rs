//! What a map is made of, for drawing it.

use crate::{
    error::{WfResult, guard},
    map::WfMap,
    objects::read,
    pointers::{List, widen},
    query::{Query, WfQuery},
};
use wayfare::{
    grid::{Grid, WALL},
    navmesh::{Polygon, Surface},
    waypoints::Graph,
};

/// What a line of a map's drawing stands for.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfLineType {
    /// The rim of a navmesh, or a side of a grid's wall.
    Wall,
    /// A side that two polygons share.
    Seam,
    /// A link.
    Link,
}

/// A line of a map's drawing.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfLine {
    /// Where it starts.
    pub from: [f32; 3],
    /// Where it ends.
    pub to: [f32; 3],
    /// What it stands for.
    pub line_type: WfLineType,
}

/// A triangle of a navmesh's surface.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfTriangle {
    /// Its first corner.
    pub a: [f32; 3],
    /// Its second corner.
    pub b: [f32; 3],
    /// Its third corner.
    pub c: [f32; 3],
    /// Its kind of terrain.
    pub kind: u8,
}

fn line<const D: usize>(from: [f32; D], to: [f32; D], line_type: WfLineType) -> WfLine {
    WfLine { from: widen(from), to: widen(to), line_type }
}

fn sides<const D: usize>(corners: Vec<[f32; D]>) -> impl Iterator<Item = [[f32; D]; 2]> {
    (0..corners.len()).map(move |side| [corners[side], corners[(side + 1) % corners.len()]])
}

fn grid_lines(grid: &Grid) -> impl Iterator<Item = WfLine> {
    let (moves, (origin, spacing)) = (grid.moves(), grid.placement());
    let placed =
        move |point: [f32; 2]| [0, 1].map(|axis| origin[axis] + point[axis] * spacing[axis]);
    let is_open = |cell| grid.kind(cell).is_some_and(|kind| kind != WALL);
    let cells =
        (0..grid.height() as i32).flat_map(|y| (0..grid.width() as i32).map(move |x| [x, y]));
    cells.filter(move |&cell| is_open(cell)).flat_map(move |cell| {
        let center = moves.center(cell);
        let beyond = move |[from, to]: [[f32; 2]; 2]| {
            moves.cell_at([0, 1].map(|axis| from[axis] + to[axis] - center[axis]))
        };
        let walls =
            sides(moves.corners(cell).collect()).filter(move |&side| !is_open(beyond(side)));
        walls.map(move |[from, to]| line(placed(from), placed(to), WfLineType::Wall))
    })
}

fn navmesh_lines<const D: usize>(surface: &Surface<D>) -> impl Iterator<Item = WfLine> {
    let own_sides = |polygon: Polygon<D>| {
        let sides = sides(polygon.vertices().collect()).zip(polygon.neighbors());
        let lines = sides.filter_map(|([from, to], beyond)| match beyond {
            None => Some(line(from, to, WfLineType::Wall)),
            Some(other) => (polygon.index() < other).then(|| line(from, to, WfLineType::Seam)),
        });
        lines.collect::<Vec<_>>()
    };
    let links = surface.links().flat_map(|link| {
        let lanes = if link.from[0] == link.from[1] && link.to[0] == link.to[1] { 1 } else { 2 };
        (0..lanes).map(move |lane| line(link.from[lane], link.to[lane], WfLineType::Link))
    });
    surface.polygons().flat_map(own_sides).chain(links)
}

fn graph_lines<const D: usize>(graph: &Graph<D>) -> impl Iterator<Item = WfLine> {
    let position = |id| graph.waypoint(id).ok().filter(|end| end.enabled).map(|end| end.position);
    let links = graph.links().filter(|(_, link)| link.enabled);
    links.filter_map(move |(_, link)| {
        Some(line(position(link.from)?, position(link.to)?, WfLineType::Link))
    })
}

/// Lists the lines that draw a map of any kind, as the query's size of agent finds it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_lines(
    map: *const WfMap,
    query: *const WfQuery,
    lines: *mut WfLine,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, query) = (List::new(lines, capacity, count)?, Query::read(query)?);
        match &*read(map)? {
            WfMap::Grid(grid) => list.fill(grid_lines(grid)),
            WfMap::Graph2(graph) => list.fill(graph_lines(graph)),
            WfMap::Graph3(graph) => list.fill(graph_lines(graph)),
            map => {
                navmesh!(map, mesh => {
                    list.fill(navmesh_lines(&mesh.surface_for(&query.on_navmesh())?))
                })
            }
        }
    })
}

/// Lists triangles that cover a navmesh and follow its heights, for the query's size of agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_triangles(
    navmesh: *const WfMap,
    query: *const WfQuery,
    triangles: *mut WfTriangle,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, query) = (List::new(triangles, capacity, count)?, Query::read(query)?);
        navmesh!(&*read(navmesh)?, mesh => {
            list.fill(mesh.surface_for(&query.on_navmesh())?.polygons().flat_map(|polygon| {
                let kind = polygon.kind();
                let corners = polygon.triangles().into_iter().map(|corners| corners.map(widen));
                corners.map(move |[a, b, c]| WfTriangle { a, b, c, kind })
            }))
        })
    })
}
