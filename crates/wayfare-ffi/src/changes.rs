//! What has changed on a map, for a game that keeps its own data about it.

use crate::{
    error::{WfResult, guard},
    map::WfMap,
    objects::read,
    pointers::{List, Out},
};
use wayfare::{Change, Version};

/// One state of a map. Maps that were made and edited alike have equal versions.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfMapVersion {
    /// How many changes led to it.
    pub count: u64,
    /// A hash of the map and those changes.
    pub hash: u64,
}

/// A box that every path touches that gains or loses by an edit. Its axes are X and Y in 2D, X and Z
/// in 3D, and columns and rows on a grid. It is infinite if the edit can matter anywhere.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfMapChange {
    /// Where it starts on the first axis.
    pub min_x: f32,
    /// Where it starts on the second.
    pub min_y: f32,
    /// Where it ends on the first.
    pub max_x: f32,
    /// Where it ends on the second.
    pub max_y: f32,
    /// Something may have been blocked, or made dearer.
    pub closes: bool,
    /// Something may have been opened, or made cheaper.
    pub opens: bool,
}

impl From<&Change> for WfMapChange {
    fn from(&Change { bounds: [[min_x, min_y], [max_x, max_y]], closes, opens }: &Change) -> Self {
        Self { min_x, min_y, max_x, max_y, closes, opens }
    }
}

/// The state that a map is in now.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_version(map: *const WfMap, version: *mut WfMapVersion) -> WfResult {
    guard(|| {
        let [count, hash] = any_map!(&*read(map)?, map => map.version()).to_bits();
        Out::new(version, "version")?.set(WfMapVersion { count, hash })
    })
}

/// Lists the changes since a version, oldest first. If the version is too old, or another map's,
/// there is one change, which opens and closes everywhere.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_changes_since(
    map: *const WfMap,
    version: WfMapVersion,
    changes: *mut WfMapChange,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    const ANY: Change =
        Change { bounds: [[f32::NEG_INFINITY; 2], [f32::INFINITY; 2]], closes: true, opens: true };
    guard(|| {
        let list = List::new(changes, capacity, count)?;
        let version = Version::from_bits([version.count, version.hash]);
        any_map!(&*read(map)?, map => match map.changes_since(version) {
            Some(changes) => list.fill(changes.map(WfMapChange::from)),
            None => list.fill([(&ANY).into()]),
        })
    })
}
