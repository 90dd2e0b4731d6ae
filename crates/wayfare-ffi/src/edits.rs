//! Obstacles, cost areas and links, which come and go while the game runs.

use crate::{
    error::{Result, WfResult, guard},
    ids::{Id, WfAreaId, WfLinkId, WfObstacleId, id},
    map::WfMap,
    objects::{read, write},
    pointers::{Choice, List, Out, choice, groups, narrow, value},
};
use std::mem::MaybeUninit;
use wayfare::Footprint;

/// The shapes of footprints.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "C makes the values")]
pub enum WfShape {
    /// A disc of `radius` round `position`. In 3D, an upright cylinder of `height` that stands there.
    Circle,
    /// A rectangle or a box of `size` round `position`, turned by `angle`.
    Box,
    /// The polygon of `corners`. In 3D, it rises by `height` from the Y of `position`.
    Polygon,
    /// The convex outline of `corners` as seen from above, from the lowest to the highest.
    Hull,
}

// SAFETY: the enum is numbered from 0.
unsafe impl Choice for WfShape {
    const LAST: u32 = Self::Hull as u32;
}

/// A shape on the ground, for an obstacle or an area. Leave what its shape does not use at zero.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfFootprint {
    /// Which shape it is.
    pub shape: MaybeUninit<WfShape>,
    /// Where it is.
    pub position: [f32; 3],
    /// A box's whole length on each axis.
    pub size: [f32; 3],
    /// A box's turn in radians: from X towards Y in 2D, and from Z towards X in 3D.
    pub angle: f32,
    /// A circle's radius.
    pub radius: f32,
    /// The height of a circle or a polygon in 3D.
    pub height: f32,
    /// A polygon's corners in either winding, two floats each: X and Y in 2D, X and Z in 3D.
    /// A hull's are whole points.
    pub corners: *const f32,
    /// The number of floats in `corners`.
    pub coordinate_count: usize,
}

impl WfFootprint {
    unsafe fn corners<const N: usize>(&self) -> Result<impl Iterator<Item = [f32; N]>> {
        Ok(groups(self.corners, self.coordinate_count, "corners")?.iter().copied())
    }
}

trait FromFootprint: Sized {
    unsafe fn of(shape: WfShape, given: WfFootprint) -> Result<Self>;
}

impl FromFootprint for Footprint<2> {
    unsafe fn of(shape: WfShape, given: WfFootprint) -> Result<Self> {
        let center = narrow::<2>(given.position);
        Ok(match shape {
            WfShape::Circle => Self::circle(center, given.radius),
            WfShape::Box => Self::rectangle(center, narrow::<2>(given.size), given.angle),
            WfShape::Polygon => Self::polygon(given.corners::<2>()?),
            WfShape::Hull => Self::hull(given.corners::<2>()?),
        })
    }
}

impl FromFootprint for Footprint<3> {
    unsafe fn of(shape: WfShape, given: WfFootprint) -> Result<Self> {
        let WfFootprint { position, height, .. } = given;
        Ok(match shape {
            WfShape::Circle => Self::cylinder(position, given.radius, height),
            WfShape::Box => Self::cuboid(position, given.size, given.angle),
            WfShape::Polygon => {
                Self::prism(given.corners::<2>()?, position[1], position[1] + height)
            }
            WfShape::Hull => Self::hull(given.corners::<3>()?),
        })
    }
}

unsafe fn read_footprint<T: FromFootprint>(footprint: *const WfFootprint) -> Result<T> {
    let given = value(footprint, "footprint")?;
    T::of(choice(given.shape, "shape")?, given)
}

/// Carves a shape out of a navmesh, or walls up the cells of a grid that it overlaps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_add_obstacle(
    map: *mut WfMap,
    footprint: *const WfFootprint,
    obstacle: *mut WfObstacleId,
) -> WfResult {
    guard(|| {
        let out = Out::new(obstacle, "obstacle")?;
        let added = grid_or_navmesh!(&mut *write(map)?, map => {
            map.add_obstacle(read_footprint(footprint)?)
        });
        out.set(added?.export())
    })
}

/// Gives an obstacle another place or shape.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_move_obstacle(
    map: *mut WfMap,
    obstacle: WfObstacleId,
    footprint: *const WfFootprint,
) -> WfResult {
    guard(|| {
        Ok(grid_or_navmesh!(&mut *write(map)?, map => {
            map.move_obstacle(id(obstacle)?, read_footprint(footprint)?)
        })?)
    })
}

/// Removes an obstacle.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_remove_obstacle(map: *mut WfMap, obstacle: WfObstacleId) -> WfResult {
    guard(|| Ok(grid_or_navmesh!(&mut *write(map)?, map => map.remove_obstacle(id(obstacle)?))?))
}

/// Lists the obstacles of a grid or a navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_obstacles(
    map: *const WfMap,
    obstacles: *mut WfObstacleId,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(obstacles, capacity, count)?;
        grid_or_navmesh!(&*read(map)?, map => {
            list.fill(map.obstacles().map(|entry| entry.0.export()))
        })
    })
}

/// Gives a kind of terrain to part of a grid or a navmesh. Where areas overlap, the later one counts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_add_area(
    map: *mut WfMap,
    footprint: *const WfFootprint,
    kind: u8,
    area: *mut WfAreaId,
) -> WfResult {
    guard(|| {
        let out = Out::new(area, "area")?;
        let added = grid_or_navmesh!(&mut *write(map)?, map => {
            map.add_area(read_footprint(footprint)?, kind)
        });
        out.set(added?.export())
    })
}

/// Gives an area another shape or kind.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_set_area(
    map: *mut WfMap,
    area: WfAreaId,
    footprint: *const WfFootprint,
    kind: u8,
) -> WfResult {
    guard(|| {
        Ok(grid_or_navmesh!(&mut *write(map)?, map => {
            map.set_area(id(area)?, read_footprint(footprint)?, kind)
        })?)
    })
}

/// Switches an area on or off.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_enable_area(map: *mut WfMap, area: WfAreaId, enabled: bool) -> WfResult {
    guard(|| Ok(grid_or_navmesh!(&mut *write(map)?, map => map.enable_area(id(area)?, enabled))?))
}

/// Removes an area.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_remove_area(map: *mut WfMap, area: WfAreaId) -> WfResult {
    guard(|| Ok(grid_or_navmesh!(&mut *write(map)?, map => map.remove_area(id(area)?))?))
}

/// Lists the areas of a grid or a navmesh.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_areas(
    map: *const WfMap,
    areas: *mut WfAreaId,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(areas, capacity, count)?;
        grid_or_navmesh!(&*read(map)?, map => list.fill(map.areas().map(|entry| entry.0.export())))
    })
}

/// Switches a link of a navmesh or a graph on or off.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_enable_link(map: *mut WfMap, link: WfLinkId, enabled: bool) -> WfResult {
    guard(|| Ok(navmesh_or_graph!(&mut *write(map)?, map => map.enable_link(id(link)?, enabled))?))
}

/// Removes a link of a navmesh or a graph.
#[unsafe(no_mangle)]
pub extern "C" fn wf_map_remove_link(map: *mut WfMap, link: WfLinkId) -> WfResult {
    guard(|| Ok(navmesh_or_graph!(&mut *write(map)?, map => map.remove_link(id(link)?))?))
}

/// Lists the links of a navmesh or a graph, but for baked drops and jumps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_links(
    map: *const WfMap,
    links: *mut WfLinkId,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let list = List::new(links, capacity, count)?;
        navmesh_or_graph!(&*read(map)?, map => list.fill(map.links().map(|entry| entry.0.export())))
    })
}
