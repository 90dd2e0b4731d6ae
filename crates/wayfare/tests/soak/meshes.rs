//! What is asked alike of all navmeshes.

use crate::grid::footprints::gap;
use fastrand::Rng;
use std::ops::ControlFlow;
use wayfare::{
    Status,
    index::IndexSettings,
    navmesh::{NavMesh, NavQuery, NavSearch},
};

pub fn reindex<const D: usize>(mesh: &mut NavMesh<D>, earlier: Option<&NavMesh<D>>) {
    let Some(earlier) = earlier else { return mesh.clear_index() };
    let index = earlier.build_index(&IndexSettings::default(), |_| ControlFlow::Continue(()));
    mesh.set_index(index.unwrap()).unwrap();
}

/// Between random points of a mesh that was made afresh, a search in slices, a distance and
/// reachability all agree with a plain search on that one. Gives the number of queries.
pub fn check_against<const D: usize>(
    rng: &mut Rng,
    [mesh, fresh]: [&NavMesh<D>; 2],
    search: &mut NavSearch<D>,
    query: &NavQuery,
) -> u32 {
    // Mixed prices are only searched to within 1%.
    let share = if (1..3).all(|kind| mesh.cost(kind) == mesh.cost(0)) { 0.0 } else { 0.01 };
    // Where shapes overlap, a level rounds the corners of their union, and carving each one's own.
    let rounding = 2e-3 + if D == 2 { 0.05 * f64::from(size_of(mesh, 0.0).1) } else { 0.0 };
    let (mut own, mut theirs) =
        (mesh.surface_for(query).unwrap(), fresh.surface_for(query).unwrap());
    for _ in 0..5 {
        let [Some(from), Some(to)] = [(); 2].map(|()| theirs.random_point(rng.u64(..))) else {
            return 0;
        };
        let (from, to) = (from.point(), to.point());
        let expected = NavSearch::new().distance(fresh, from, to, query).unwrap();
        let is_right =
            |cost: f64| cost == expected || (cost - expected).abs() < rounding + share * cost;
        let (distance, steps) = (search.distance(mesh, from, to, query).unwrap(), rng.u64(1..50));
        search.begin(mesh, from, to, query).unwrap();
        while search.resume(mesh, steps).unwrap().status == Status::OutOfBudget {}
        let path = search.path();
        let cost = if path.status == Status::Complete { path.cost } else { f64::INFINITY };
        assert!(is_right(cost) && is_right(distance), "{expected}, {distance}, {to:?}, {path:?}");
        let [from, to] = [from, to].map(|end| own.locate(end).unwrap());
        assert_eq!(own.is_reachable(from, to), expected.is_finite(), "{path:?}");
    }
    5
}

/// The size on which a body walks, and the radius that it keeps from walls.
fn size_of<const D: usize>(mesh: &NavMesh<D>, radius: f32) -> (usize, f32) {
    let size = mesh.size_for(radius).unwrap_or(mesh.sizes().len() - 1);
    (size, mesh.sizes().nth(size).unwrap().radius)
}

pub fn is_in_wall<const D: usize>(mesh: &NavMesh<D>, at: [f32; D], radius: f32) -> bool {
    let (size, radius) = size_of(mesh, radius);
    let surface = mesh.surface_for(&NavQuery { size, ..NavQuery::default() }).unwrap();
    let level = |at: [f32; D]| [at[0], at[D - 1]];
    let is_off = |on: [f32; D]| (0..2).any(|axis| (level(on)[axis] - level(at)[axis]).abs() > 0.01);
    let blocks = |[bottom, top]: [f32; 2]| D == 2 || bottom < at[1] + 1.0 && top > at[1] + 1.0;
    let mut obstacles = mesh.obstacles().filter(|(_, shape)| blocks(shape.heights()));
    surface.nearest(at).is_none_or(|on| is_off(on.point()))
        || obstacles.any(|(_, shape)| gap(shape, level(at)) < radius - 0.01)
}

pub fn has_way<const D: usize>(
    mesh: &NavMesh<D>,
    from: [f32; D],
    to: [f32; D],
    radius: f32,
) -> bool {
    let (size, radius) = size_of(mesh, radius);
    let query = NavQuery { size, ..NavQuery::default() };
    let leads = |from| NavSearch::new().distance(mesh, from, to, &query).is_ok_and(f64::is_finite);
    // With no radius, a body can stand where two walls touch, and its position does not tell on which side.
    let mut around = (0..16).map(|spoke| {
        let (mut at, (sin, cos)) =
            (from, libm::sincosf(spoke as f32 * std::f32::consts::TAU / 16.0));
        (at[0], at[D - 1]) = (at[0] + 0.01 * cos, at[D - 1] + 0.01 * sin);
        at
    });
    leads(from) && (radius > 0.0 || around.all(leads))
}
