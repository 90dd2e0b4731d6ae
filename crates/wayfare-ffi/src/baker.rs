//! Baking with settings, and rebaking what has changed.

use crate::{
    error::{WfResult, guard, invalid},
    ids::{Id, WfPieceId, id},
    level::{WfBody, WfLevel},
    map::WfMap,
    objects::{Object, create, read, write},
    pointers::{List, Out, WF_AUTO, WfOptional, given, optional, point, slice},
    tiles::WfTileKey,
    work::{WfProgress, watched},
};
use std::ffi::c_char;
use wayfare::bake::{Baker, Job, Rebaked, Settings};

/// The tag of a baked drop.
pub const WF_DROP_TAG: u64 = 0xFFFF_FFFF_FFFF_FFFF;
/// The tag of a baked jump.
pub const WF_JUMP_TAG: u64 = 0xFFFF_FFFF_FFFF_FFFE;
const _: () =
    assert!(WF_DROP_TAG == wayfare::bake::DROP_TAG && WF_JUMP_TAG == wayfare::bake::JUMP_TAG);

/// Keeps a navmesh in step with a level whose pieces come, change and go, by rebaking only the
/// tiles that they touch.
pub struct WfBaker {
    baker: Baker,
    warnings: String,
}

impl Object for WfBaker {
    const NAME: &'static str = "baker";
}

/// The work of rebaking some tiles. It runs on any thread, while the baker and the navmesh are in use.
pub struct WfBakeJob {
    job: Job,
    rebaked: Option<Rebaked>,
}

impl Object for WfBakeJob {
    const NAME: &'static str = "job";
}

/// How to bake.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfBakeSettings {
    /// Above 0, one-way links lead off ledges to ground up to this far below. The default is 0.
    pub drop_height: f32,
    /// Above 0, links lead across gaps up to this wide. The default is 0.
    pub jump_distance: f32,
    /// Islands with less area are left out. By default it is the square of the body's radius.
    pub least_island: WfOptional,
    /// The side of a tile. By default it is 30 for bodies of human size.
    pub tile_size: WfOptional,
    /// The spacing at which floors are sampled. By default it is a sixth for bodies of human size.
    pub cell_size: WfOptional,
}

/// No drops or jumps, and sizes that follow from the bodies.
#[unsafe(no_mangle)]
pub extern "C" fn wf_bake_settings_default() -> WfBakeSettings {
    let settings = Settings::default();
    WfBakeSettings {
        drop_height: settings.drop_height,
        jump_distance: settings.jump_distance,
        least_island: settings.least_island.unwrap_or(WF_AUTO),
        tile_size: settings.tile_size.unwrap_or(WF_AUTO),
        cell_size: settings.cell_size.unwrap_or(WF_AUTO),
    }
}

/// Makes a baker with an empty level. The bodies become the navmesh's sizes of agent, in order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_create(
    bodies: *const WfBody,
    body_count: usize,
    settings: *const WfBakeSettings,
    baker: *mut *mut WfBaker,
) -> WfResult {
    create(baker, || {
        let settings =
            optional(settings, "settings")?.unwrap_or_else(|| wf_bake_settings_default());
        let baker = Baker::new(&Settings {
            agents: slice(bodies, body_count, "bodies")?.iter().map(|&body| body.into()).collect(),
            drop_height: settings.drop_height,
            jump_distance: settings.jump_distance,
            least_island: given(settings.least_island),
            tile_size: given(settings.tile_size),
            cell_size: given(settings.cell_size),
        })?;
        Ok(WfBaker { baker, warnings: String::new() })
    })
}

/// Adds a copy of a level as one piece: the terrain, say, or one wall.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_add(
    baker: *mut WfBaker,
    level: *const WfLevel,
    piece: *mut WfPieceId,
) -> WfResult {
    guard(|| {
        Out::new(piece, "piece")?.set(write(baker)?.baker.add(read(level)?.0.clone())?.export())
    })
}

/// Changes a piece. Triangles that keep their place and their order do not count as changed.
#[unsafe(no_mangle)]
pub extern "C" fn wf_baker_replace(
    baker: *mut WfBaker,
    piece: WfPieceId,
    level: *const WfLevel,
) -> WfResult {
    guard(|| Ok(write(baker)?.baker.replace(id(piece)?, read(level)?.0.clone())?))
}

/// Removes a piece.
#[unsafe(no_mangle)]
pub extern "C" fn wf_baker_remove(baker: *mut WfBaker, piece: WfPieceId) -> WfResult {
    guard(|| Ok(write(baker)?.baker.remove(id(piece)?)?))
}

/// Bakes the whole level into a new navmesh. That may be empty; the warnings then say why.
/// `progress` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_bake(
    baker: *mut WfBaker,
    progress: *mut WfProgress,
    navmesh: *mut *mut WfMap,
) -> WfResult {
    create(navmesh, || {
        let baker = &mut *write(baker)?;
        let baked = watched(progress, |watch| baker.baker.bake(watch))?;
        baker.warnings = baked.report.warnings.join("\n");
        Ok(baked.mesh.into())
    })
}

/// Lists the text, with its closing zero, that says why the last whole bake is empty or looks
/// wrong. Each line is a warning with its likely cure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_warnings(
    baker: *const WfBaker,
    text: *mut c_char,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        List::new(text.cast::<u8>(), capacity, count)?
            .fill(read(baker)?.warnings.bytes().chain([0]))
    })
}

/// Forgets which tiles have changed, for a navmesh that was baked earlier from the same pieces.
#[unsafe(no_mangle)]
pub extern "C" fn wf_baker_assume_baked(baker: *mut WfBaker) -> WfResult {
    guard(|| write(baker).map(|mut baker| baker.baker.assume_baked()))
}

/// Rebakes the changed tiles, and puts them into a navmesh at once.
#[unsafe(no_mangle)]
pub extern "C" fn wf_baker_update(baker: *mut WfBaker, navmesh: *mut WfMap) -> WfResult {
    guard(|| Ok(write(baker)?.baker.update(navmesh3!(&mut *write(navmesh)?))?))
}

/// The tile at a position.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_tile_at(
    baker: *const WfBaker,
    position: *const f32,
    tile: *mut WfTileKey,
) -> WfResult {
    guard(|| {
        Out::new(tile, "tile")?
            .set(read(baker)?.baker.tile_at(point::<3>(position, "position")?).into())
    })
}

/// Lists the tiles that have changed since they were last baked or given to a job.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_changed_tiles(
    baker: *const WfBaker,
    tiles: *mut WfTileKey,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        List::new(tiles, capacity, count)?
            .fill(read(baker)?.baker.changed_tiles().map(WfTileKey::from))
    })
}

/// Makes a job that bakes some tiles, changed or not, from the level as it is now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_baker_job(
    baker: *mut WfBaker,
    tiles: *const WfTileKey,
    tile_count: usize,
    job: *mut *mut WfBakeJob,
) -> WfResult {
    create(job, || {
        let keys = slice(tiles, tile_count, "tiles")?.iter().map(|tile| [tile.x, tile.z]);
        Ok(WfBakeJob { job: write(baker)?.baker.job_for(keys), rebaked: None })
    })
}

/// Does a job's work. `progress` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn wf_bake_job_run(job: *mut WfBakeJob, progress: *mut WfProgress) -> WfResult {
    guard(|| {
        let job = &mut *write(job)?;
        job.rebaked = Some(watched(progress, |watch| job.job.run_with(watch))?);
        Ok(())
    })
}

/// Puts the tiles of a job that has run into a navmesh, whose obstacles, areas and links then apply
/// to them. Jobs may be committed in any order.
#[unsafe(no_mangle)]
pub extern "C" fn wf_baker_commit(
    baker: *mut WfBaker,
    job: *const WfBakeJob,
    navmesh: *mut WfMap,
) -> WfResult {
    guard(|| {
        let job = read(job)?;
        let rebaked = job.rebaked.as_ref().ok_or_else(|| invalid("the job has not run"))?;
        Ok(write(baker)?.baker.commit(navmesh3!(&mut *write(navmesh)?), rebaked)?)
    })
}
