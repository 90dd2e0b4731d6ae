//! Paths on each kind of map: as made, edited, with an index, and edited again.

use crate::{
    Record,
    maps::{self, MUD, SIDE},
};
use std::{array::from_fn, ops::ControlFlow};
use wayfare::{
    Result,
    bake::Baker,
    grid::{Cell, GridQuery, HexLayout, Moves},
    navmesh::{Link, NavMesh, NavQuery},
    save::MapRef,
    waypoints::GraphQuery,
};

const QUERIES: usize = 40;

pub fn on_a_baked_level(record: &mut Record) -> Result<()> {
    let baked = maps::hills(record)?.bake_with(&maps::settings(), |_| ControlFlow::Continue(()))?;
    record.note(baked.report);
    on_a_navmesh(record, baked.mesh)
}

pub fn on_a_rebaked_level(record: &mut Record) -> Result<()> {
    let mut baker = Baker::new(&maps::settings())?;
    let mut mesh = baker.empty_mesh()?;
    baker.add(maps::hills(record)?)?;
    baker.update(&mut mesh)?;
    baker.add(maps::boxes(record, 1)?)?;
    baker.update(&mut mesh)?;
    on_a_navmesh(record, mesh)
}

pub fn on_a_flat_level(record: &mut Record) -> Result<()> {
    let mesh = maps::flat_mesh(record)?;
    on_a_navmesh(record, mesh)
}

/// In 3D, a little above the hills.
pub fn position<const D: usize>(record: &mut Record) -> [f32; D] {
    from_fn(|axis| if D == 3 && axis == 1 { 1.3 } else { record.between(0.0, SIDE) })
}

fn on_a_navmesh<const D: usize>(record: &mut Record, mut mesh: NavMesh<D>) -> Result<()>
where
    for<'a> &'a NavMesh<D>: Into<MapRef<'a>>,
{
    for round in 0..4 {
        let ends: [_; QUERIES] = from_fn(|_| (position(record), position(record)));
        record.note(mesh.find_paths(&ends, &NavQuery::default()));
        record.note_saved(&mesh);
        if round == 1 {
            mesh.precompute();
            continue;
        }
        let moved = mesh.add_obstacle(maps::column(record))?;
        for _ in 0..10 {
            mesh.add_obstacle(maps::column(record))?;
            mesh.move_obstacle(moved, maps::column(record))?;
        }
        if round == 2 {
            mesh.add_area(maps::column(record), MUD)?;
            mesh.add_link(Link::new(position(record), position(record)))?;
            mesh.set_cost(MUD, 2.5)?;
        }
    }
    Ok(())
}

pub fn on_grids(record: &mut Record) -> Result<()> {
    let cell = |record: &mut Record| -> Cell { from_fn(|_| record.below(SIDE as u32) as i32) };
    for (moves, mud) in [
        (Moves::Eight, 1.0),
        (Moves::Eight, 3.3),
        (Moves::Four, 0.7),
        (Moves::Hex(HexLayout::OddRows), 1.0),
    ] {
        let (mut grid, query) = (maps::grid(record, moves)?, GridQuery::default());
        grid.set_cost(MUD, mud)?;
        for round in 0..4 {
            let ends: [_; QUERIES] = from_fn(|_| (cell(record), cell(record)));
            for path in grid.find_paths(&ends, &query).into_iter().flatten() {
                record.note((path.smoothed(&grid, 0.4, &query)?, path));
            }
            record.note_saved(&grid);
            if round == 1 {
                grid.precompute();
            } else {
                grid.add_obstacle(maps::footprint(record))?;
            }
        }
    }
    Ok(())
}

pub fn on_waypoints(record: &mut Record) -> Result<()> {
    let mut graph = maps::graph(record)?;
    let waypoints: Vec<_> = graph.waypoints().map(|(id, _)| id).collect();
    for round in 0..4 {
        let ends: [_; QUERIES] = from_fn(|_| (record.point(SIDE), record.point(SIDE)));
        record.note(graph.find_paths(&ends, &GraphQuery::default()));
        record.note_saved(&graph);
        if round == 1 {
            graph.precompute();
        } else {
            let moved = waypoints[record.below(waypoints.len() as u32) as usize];
            graph.move_waypoint(moved, record.point(SIDE))?;
        }
    }
    Ok(())
}
