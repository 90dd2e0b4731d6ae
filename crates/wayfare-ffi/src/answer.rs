//! Reading what a search has found.

use crate::{
    error::{WfResult, guard},
    grid::WfCell,
    ids::{Id, WfLinkId, WfWaypointId},
    map::WfMap,
    objects::read,
    path::{Search, WfPath},
    pointers::List,
};

/// Where a path on a navmesh takes a link.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPathLink {
    /// The link, or 0 for a baked drop or jump.
    pub link: WfLinkId,
    /// The link's own tag.
    pub tag: u64,
    /// The link leads from the path's point of this index to the next.
    pub point: u32,
}

/// A waypoint that a path on a graph goes through.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPathWaypoint {
    /// The waypoint.
    pub waypoint: WfWaypointId,
    /// The link to the next one, or 0 at the last.
    pub link: WfLinkId,
}

/// Lists the coordinates of a path's points, from its start to its end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_points(
    path: *const WfPath,
    coordinates: *mut f32,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(coordinates, capacity, count)?;
        read(path)?.list_points(list)
    })
}

/// Lists the cells of a path on a grid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_cells(
    path: *const WfPath,
    cells: *mut WfCell,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(cells.cast::<[i32; 2]>(), capacity, count)?;
        list.copy(&read(path)?.on_grid()?.path().cells)
    })
}

/// Lists the cells that the last search on this grid reached, for a debug view. The fastest
/// algorithm reaches only corners on uniform ground, and none if the index answers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_explored(
    path: *const WfPath,
    grid: *const WfMap,
    cells: *mut WfCell,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, path, grid) = (List::new(cells, capacity, count)?, read(path)?, read(grid)?);
        list.fill(path.on_grid()?.search.explored(grid!(&*grid)).map(WfCell::from))
    })
}

/// Lists the links that a path on a navmesh takes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_links(
    path: *const WfPath,
    links: *mut WfPathLink,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, path) = (List::new(links, capacity, count)?, read(path)?);
        let links = dispatch!(
            path.answer()?, Search { NavMesh2 2, NavMesh3 3 },
            search => &search.path().links, else "a path on a navmesh"
        );
        list.fill(links.iter().map(|taken| WfPathLink {
            link: taken.link.map_or(0, Id::export),
            tag: taken.tag,
            point: taken.point as u32,
        }))
    })
}

/// Lists the waypoints that a path on a graph goes through.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_path_waypoints(
    path: *const WfPath,
    waypoints: *mut WfPathWaypoint,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, path) = (List::new(waypoints, capacity, count)?, read(path)?);
        let (waypoints, links) = dispatch!(
            path.answer()?, Search { Graph2 2, Graph3 3 },
            finder => (&finder.path().waypoints, &finder.path().links), else "a path on a graph"
        );
        let links = links.iter().map(|link| link.export()).chain([0]);
        list.fill(
            waypoints
                .iter()
                .zip(links)
                .map(|(waypoint, link)| WfPathWaypoint { waypoint: waypoint.export(), link }),
        )
    })
}
