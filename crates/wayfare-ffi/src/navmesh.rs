//! Making navmeshes without baking, and their links.

use crate::{
    error::{Result, WfResult, guard, invalid},
    ids::{Id, WfLinkId, id},
    map::WfMap,
    objects::{create, read, write},
    pointers::{
        Choice, Out, WF_AUTO, WfOptional, choice, distance, given, groups, narrow, slice, value,
    },
};
use std::mem::MaybeUninit;
use wayfare::navmesh::{Area, Level, Link, NavMesh, Tile};

/// What an outline is to a 2D level.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "C makes the values")]
pub enum WfRole {
    /// Ground.
    Walkable,
    /// A hole in the ground. One with no area is a thin wall.
    Obstacle,
    /// A patch of terrain.
    Area,
}

// SAFETY: the enum is numbered from 0.
unsafe impl Choice for WfRole {
    const LAST: u32 = Self::Area as u32;
}

/// An outline of a 2D level. It may have either winding, be concave, and overlap others.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfOutline {
    /// What it is.
    pub role: MaybeUninit<WfRole>,
    /// How many corners it takes, after those of the outlines before it.
    pub corner_count: u32,
    /// An area's kind of terrain.
    pub kind: u8,
}

/// A ready-made convex polygon, in either winding.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPolygon {
    /// How many indices it takes, after those of the polygons before it.
    pub corner_count: u32,
    /// Its kind of terrain.
    pub kind: u8,
}

/// A way off a navmesh and back onto it: a jump, a ladder or a teleporter.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfLink {
    /// Where it starts.
    pub from: [f32; 3],
    /// Where it lands.
    pub to: [f32; 3],
    /// For a wide link, the way from `from` to the other end of its edge. The default is zero.
    pub from_edge: [f32; 3],
    /// For a wide link, the way from `to` to the other end of its edge. The default is zero.
    pub to_edge: [f32; 3],
    /// The game's own mark, which paths and agents hand back. The default is 0.
    pub tag: u64,
    /// The whole cost of taking it; by default its length.
    pub cost: WfOptional,
    /// Whether `kind` counts. The default is false.
    pub has_kind: bool,
    /// A filter can forbid the link by its kind, whose price multiplies its cost.
    pub kind: u8,
    /// Whether it leads only from `from` to `to`. The default is false.
    pub one_way: bool,
}

unsafe fn read_link<const D: usize>(link: *const WfLink) -> Result<Link<D>> {
    let link = value(link, "link")?;
    let edge = |start: [f32; 3], along: [f32; 3]| {
        [narrow(start), std::array::from_fn(|axis| start[axis] + along[axis])]
    };
    Ok(Link {
        cost: given(link.cost),
        one_way: link.one_way,
        kind: link.has_kind.then_some(link.kind),
        tag: link.tag,
        ..Link::wide(edge(link.from, link.from_edge), edge(link.to, link.to_edge))
    })
}

/// A two-way link that costs its length, with both ends at the origin.
#[unsafe(no_mangle)]
pub extern "C" fn wf_link_default() -> WfLink {
    let (from, to, from_edge, to_edge) = Default::default();
    WfLink {
        from,
        to,
        from_edge,
        to_edge,
        tag: 0,
        cost: WF_AUTO,
        has_kind: false,
        kind: 0,
        one_way: false,
    }
}

/// Takes the next `count` corners off a list.
fn take<'a, T>(corners: &mut &'a [T], count: u32) -> Result<&'a [T]> {
    corners
        .split_off(..count as usize)
        .ok_or_else(|| invalid("there are fewer corners than counted"))
}

fn all_taken<T>(corners: &[T]) -> Result<()> {
    if corners.is_empty() { Ok(()) } else { Err(invalid("there are more corners than counted")) }
}

pub fn tile_of<const D: usize>(
    vertices: &[[f32; D]],
    polygons: &[WfPolygon],
    mut indices: &[u32],
) -> Result<Tile<D>> {
    let mut tile = Tile::new(vertices.to_vec());
    for polygon in polygons {
        tile.add_polygon(take(&mut indices, polygon.corner_count)?, polygon.kind);
    }
    all_taken(indices).map(|()| tile)
}

/// Makes a 2D navmesh from outlines, whose corners follow each other in `corners`. The radii become
/// its sizes of agent, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_from_outlines(
    outlines: *const WfOutline,
    outline_count: usize,
    corners: *const f32,
    coordinate_count: usize,
    radii: *const f32,
    radius_count: usize,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        let (mut level, mut corners) =
            (Level::default(), groups(corners, coordinate_count, "corners")?);
        for outline in slice(outlines, outline_count, "outlines")? {
            let polygon = take(&mut corners, outline.corner_count)?.to_vec();
            match choice(outline.role, "role")? {
                WfRole::Walkable => level.walkable.push(polygon),
                WfRole::Obstacle => level.obstacles.push(polygon),
                WfRole::Area => level.areas.push(Area { polygon, kind: outline.kind }),
            }
        }
        all_taken(corners)?;
        Ok(NavMesh::from_level(&level, slice(radii, radius_count, "radii")?)?.into())
    })
}

/// Makes a 2D navmesh of a grid's open cells, where the grid is placed and with its costs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_from_grid(
    grid: *const WfMap,
    radii: *const f32,
    radius_count: usize,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        Ok(NavMesh::from_grid(grid!(&*read(grid)?), slice(radii, radius_count, "radii")?)?.into())
    })
}

/// Makes a navmesh in 2 or 3 dimensions from polygons that are already clear of the walls.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_from_polygons(
    dimensions: u32,
    vertices: *const f32,
    coordinate_count: usize,
    polygons: *const WfPolygon,
    polygon_count: usize,
    indices: *const u32,
    index_count: usize,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        let polygons = slice(polygons, polygon_count, "polygons")?;
        let indices = slice(indices, index_count, "indices")?;
        in_dimensions!(dimensions, {
            let vertices = groups(vertices, coordinate_count, "vertices")?;
            Ok(NavMesh::<D>::from_tile(&tile_of(vertices, polygons, indices)?)?.into())
        })
    })
}

/// The index of the narrowest size of agent that is at least this wide, or -1.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_size_for(
    navmesh: *const WfMap,
    radius: f32,
    size: *mut i32,
) -> WfResult {
    guard(|| {
        let radius = distance(radius, "radius")?;
        let found = navmesh!(&*read(navmesh)?, mesh => mesh.size_for(radius));
        Out::new(size, "size")?.set(found.map_or(-1, |size| size as i32))
    })
}

/// Adds a link. Its ends snap to the navmesh from up to the agent's width plus 0.25 away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_add_link(
    navmesh: *mut WfMap,
    link: *const WfLink,
    added: *mut WfLinkId,
) -> WfResult {
    guard(|| {
        let out = Out::new(added, "added")?;
        out.set(navmesh!(&mut *write(navmesh)?, mesh => mesh.add_link(read_link(link)?))?.export())
    })
}

/// Gives a link other ends or rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_navmesh_set_link(
    navmesh: *mut WfMap,
    link: WfLinkId,
    changed: *const WfLink,
) -> WfResult {
    guard(|| {
        Ok(navmesh!(&mut *write(navmesh)?, mesh => mesh.set_link(id(link)?, read_link(changed)?))?)
    })
}
