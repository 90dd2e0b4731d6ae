//! What a map is made of, for drawing it.

use crate::{
    error::{WfResult, guard},
    map::WfMap,
    objects::read,
    pointers::{List, Writer, widen},
    query::{Query, WfQuery},
};
use wayfare::{
    grid::Grid,
    navmesh::{Side, Surface},
    waypoints::Graph,
};

/// What a line of a map's drawing stands for.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum WfLineType {
    /// The rim of a navmesh, or a grid's wall or fence.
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

fn grid_lines(grid: &Grid) -> impl Iterator<Item = WfLine> {
    grid.outline().map(|[from, to]| line(from, to, WfLineType::Wall))
}

fn draw_navmesh<const D: usize>(surface: &Surface<D>, list: &mut Writer<WfLine>) {
    surface.sides().for_each(|Side { ends: [from, to], is_wall }| {
        list.push(line(from, to, if is_wall { WfLineType::Wall } else { WfLineType::Seam }));
    });
    for link in surface.links() {
        let lanes = if link.from[0] == link.from[1] && link.to[0] == link.to[1] { 1 } else { 2 };
        (0..lanes)
            .for_each(|lane| list.push(line(link.from[lane], link.to[lane], WfLineType::Link)));
    }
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
                    let surface = mesh.surface_for(&query.on_navmesh())?;
                    list.write(|list| draw_navmesh(&surface, list))
                })
            }
        }
    })
}

/// Lists triangles that cover a navmesh and follow its heights, for the query's size of agent.
/// In 3D they are floors as `wf_level_add_mesh` has them, and so face up in a renderer.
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
                let face_up = |[a, b, c]: [_; 3]| if D == 3 { [a, c, b] } else { [a, b, c] };
                corners.map(face_up).map(move |[a, b, c]| WfTriangle { a, b, c, kind })
            }))
        })
    })
}
