//! Many paths on all cores.

use crate::{
    error::{WfResult, guard, invalid},
    map::WfMap,
    objects::read,
    path::{WfPath, WfPathInfo, WfPathStatus, wf_map_find_path},
    pointers::{List, slice},
    query::{Query, WfQuery},
};
use rayon::prelude::*;
use std::ptr::without_provenance_mut;

/// How one search of many went.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPathOutcome {
    /// What `wf_map_find_path` would have returned. If it is an error, `info` is of no use.
    pub result: WfResult,
    /// What it found.
    pub info: WfPathInfo,
}

/// Finds a path from each start to its goal on all cores, each into its own one of `paths`, and
/// lists how each went. One that fails holds up no other.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_map_find_paths(
    map: *const WfMap,
    starts: *const f32,
    start_coordinate_count: usize,
    goals: *const f32,
    goal_coordinate_count: usize,
    query: *const WfQuery,
    paths: *const *mut WfPath,
    path_count: usize,
    outcomes: *mut WfPathOutcome,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        // Both are held throughout, so that no edit comes between two searches.
        let (held, query) = (read(map)?, Query::read(query)?);
        let (list, dimensions) = (List::new(outcomes, capacity, count)?, held.dimensions());
        let starts = slice(starts, start_coordinate_count, "starts")?;
        let goals = slice(goals, goal_coordinate_count, "goals")?;
        // Handles are only numbers.
        let (map, paths) = (map.addr(), slice(paths.cast::<usize>(), path_count, "paths")?);
        if [starts.len(), goals.len()] != [dimensions * paths.len(); 2] {
            return Err(invalid(format!(
                "{path_count} paths need as many starts and goals, each of {dimensions} numbers"
            )));
        }
        let query = &query.given;
        let find = |((from, to), &path): ((&[f32], &[f32]), &usize)| {
            let (map, path) = (without_provenance_mut(map), without_provenance_mut(path));
            let status = WfPathStatus::OutOfBudget;
            let mut info = WfPathInfo { status, point_count: 0, cost: 0.0, length: 0.0 };
            let result =
                wf_map_find_path(map, from.as_ptr(), to.as_ptr(), query, path, &raw mut info);
            WfPathOutcome { result, info }
        };
        let requests = starts.par_chunks(dimensions).zip(goals.par_chunks(dimensions)).zip(paths);
        list.copy(&requests.map(find).collect::<Vec<_>>())
    })
}
