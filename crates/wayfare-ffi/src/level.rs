//! The geometry that navmeshes are baked from.

use crate::{
    error::{Result, WfResult, guard, invalid},
    map::WfMap,
    objects::{Object, create, read, write},
    pointers::{groups, optional, point, slice},
    work::apart,
};
use wayfare::bake::{Agent, Level, Shape, Surface, Transform, Volume};

/// A surface that is never stood on or stepped over, such as water. Any other is a kind of terrain.
pub const WF_NOT_WALKABLE: i32 = -1;

/// Shapes in 3D, with Y up, to bake a navmesh from.
pub struct WfLevel(pub Level);

impl Object for WfLevel {
    const NAME: &'static str = "level";
}

/// The upright cylinder that a navmesh is baked for.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfBody {
    /// How far it keeps from walls and ledges. The default is 0.5.
    pub radius: f32,
    /// The headroom that it needs. The default is 2.
    pub height: f32,
    /// The highest step that it takes, up or down. The default is 0.4.
    pub step: f32,
    /// The steepest slope that it walks, in degrees. The default is 45.
    pub slope: f32,
}

impl From<WfBody> for Agent {
    fn from(WfBody { radius, height, step, slope }: WfBody) -> Self {
        Self { radius, height, step, slope }
    }
}

/// A body of human size, in metres.
#[unsafe(no_mangle)]
pub extern "C" fn wf_body_default() -> WfBody {
    let Agent { radius, height, step, slope } = Agent::default();
    WfBody { radius, height, step, slope }
}

/// Makes a level with nothing in it.
///
/// Each shape is placed by a `matrix` of 16 floats, of which numbers 12 to 14 are the translation,
/// or null to stay where it is. Its `surface` is a kind of terrain, or `WF_NOT_WALKABLE`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_create(level: *mut *mut WfLevel) -> WfResult {
    create(level, || Ok(WfLevel(Level::new())))
}

fn read_surface(surface: i32) -> Result<Surface> {
    match u8::try_from(surface) {
        Ok(kind) => Ok(Surface::Ground(kind)),
        Err(_) if surface == WF_NOT_WALKABLE => Ok(Surface::Obstacle),
        Err(_) => Err(invalid(format!("surface is {surface}; it must be from -1 to 255"))),
    }
}

unsafe fn read_transform(matrix: *const f32) -> Result<Transform> {
    Ok(optional(matrix.cast::<[[f32; 4]; 4]>(), "matrix")?.map(Transform::from).unwrap_or_default())
}

unsafe fn add(level: *mut WfLevel, shape: Shape, matrix: *const f32, surface: i32) -> Result<()> {
    let surface = read_surface(surface)?;
    write(level)?.0.add(shape, read_transform(matrix)?)?.fill(surface);
    Ok(())
}

/// Adds indexed triangles. A triangle a, b, c is a floor if (b - a) x (c - a) points up: it runs
/// counter-clockwise from above in a right-handed world, and clockwise in a left-handed one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_mesh(
    level: *mut WfLevel,
    vertices: *const f32,
    coordinate_count: usize,
    indices: *const u32,
    index_count: usize,
    matrix: *const f32,
    surface: i32,
) -> WfResult {
    guard(|| {
        let vertices = groups(vertices, coordinate_count, "vertices")?;
        add(
            level,
            Shape::Mesh { vertices, triangles: groups(indices, index_count, "indices")? },
            matrix,
            surface,
        )
    })
}

/// `wf_level_add_mesh` with a surface for each triangle, as by its material.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_mixed_mesh(
    level: *mut WfLevel,
    vertices: *const f32,
    coordinate_count: usize,
    indices: *const u32,
    index_count: usize,
    matrix: *const f32,
    surfaces: *const i32,
    surface_count: usize,
) -> WfResult {
    guard(|| {
        let vertices = groups(vertices, coordinate_count, "vertices")?;
        let triangles = groups(indices, index_count, "indices")?;
        let surfaces =
            slice(surfaces, surface_count, "surfaces")?.iter().copied().map(read_surface);
        let surfaces = surfaces.collect::<Result<Vec<_>>>()?;
        if surfaces.len() != triangles.len() {
            let count = triangles.len();
            return Err(invalid(format!(
                "there are {surface_count} surfaces for {count} triangles"
            )));
        }
        let (mut level, transform) = (write(level)?, read_transform(matrix)?);
        level.0.add(Shape::Mesh { vertices, triangles }, transform)?.copy_from_slice(&surfaces);
        Ok(())
    })
}

/// Adds terrain from the origin. A row of `columns` heights runs along X, and rows follow along Z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_heightfield(
    level: *mut WfLevel,
    heights: *const f32,
    height_count: usize,
    columns: u32,
    spacing: f32,
    matrix: *const f32,
    surface: i32,
) -> WfResult {
    guard(|| {
        let heights = slice(heights, height_count, "heights")?;
        add(
            level,
            Shape::Heightfield { heights, columns: columns as usize, spacing },
            matrix,
            surface,
        )
    })
}

/// Adds a solid box round the origin, of this whole width, height and depth.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_box(
    level: *mut WfLevel,
    size: *const f32,
    matrix: *const f32,
    surface: i32,
) -> WfResult {
    guard(|| add(level, Shape::Box { size: point(size, "size")? }, matrix, surface))
}

/// Adds a solid upright capsule round the origin. At a height of twice the radius it is a ball.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_capsule(
    level: *mut WfLevel,
    radius: f32,
    height: f32,
    matrix: *const f32,
    surface: i32,
) -> WfResult {
    guard(|| add(level, Shape::Capsule { radius, height }, matrix, surface))
}

/// Adds the solid convex hull of up to 4,096 points.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_hull(
    level: *mut WfLevel,
    points: *const f32,
    coordinate_count: usize,
    matrix: *const f32,
    surface: i32,
) -> WfResult {
    guard(|| add(level, Shape::Hull(groups(points, coordinate_count, "points")?), matrix, surface))
}

/// Gives a kind to the floors from `bottom` to `top` within an outline, whose corners are X and Z.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_add_volume(
    level: *mut WfLevel,
    corners: *const f32,
    coordinate_count: usize,
    bottom: f32,
    top: f32,
    kind: u8,
) -> WfResult {
    guard(|| {
        let outline = groups(corners, coordinate_count, "corners")?.to_vec();
        Ok(write(level)?.0.add_volume(Volume { outline, bottom, top, kind })?)
    })
}

/// Bakes a navmesh for one body, or the default one if `body` is null. If nothing is walkable, it
/// fails with the likely cause. A baker has more settings, and rebakes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_level_bake(
    level: *const WfLevel,
    body: *const WfBody,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        let body = optional(body, "body")?.map(Agent::from).unwrap_or_default();
        let level = &read(level)?.0;
        Ok(apart(|| level.bake(body))?.into())
    })
}
