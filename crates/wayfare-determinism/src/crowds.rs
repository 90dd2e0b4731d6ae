//! Crowds on maps that change, each replayed from a snapshot taken halfway.

use crate::{Record, maps, paths::position};
use wayfare::{
    Footprint, Result, Walkable,
    bake::Agent,
    crowd::{AgentSettings, Crowd},
    grid::{HexLayout, Moves},
    save::{self, Map},
};

/// Enough that a step is shared among threads.
const AGENTS: u32 = 600;
const STEPS: usize = 80;

pub fn on_a_flat_level(record: &mut Record) -> Result<()> {
    let mesh = maps::flat_mesh(record)?;
    run(record, mesh, |mesh, shape| mesh.add_obstacle(shape).map(drop), flat)
}

pub fn on_a_baked_level(record: &mut Record) -> Result<()> {
    let mesh = maps::hills(record)?.bake(Agent::default())?;
    let unpack = |map| if let Map::Crowd3(crowd) = map { Some(*crowd) } else { None };
    run(record, mesh, |mesh, shape| mesh.add_obstacle(shape).map(drop), unpack)
}

pub fn on_hexes(record: &mut Record) -> Result<()> {
    let grid = maps::grid(record, Moves::Hex(HexLayout::OddColumns))?;
    run(record, grid, |grid, shape| grid.add_obstacle(shape).map(drop), flat)
}

pub fn on_waypoints(record: &mut Record) -> Result<()> {
    let graph = maps::graph(record)?;
    let cut = |graph: &mut wayfare::waypoints::Graph<2>, _| {
        let first = graph.links().next().map(|(id, _)| id);
        first.map_or(Ok(()), |id| graph.remove_link(id))
    };
    run(record, graph, cut, flat)
}

fn flat(map: Map) -> Option<Crowd<2>> {
    if let Map::Crowd2(crowd) = map { Some(*crowd) } else { None }
}

fn run<const D: usize, M: Walkable<D> + Clone>(
    record: &mut Record,
    mut map: M,
    edit: impl Fn(&mut M, Footprint<D>) -> Result<()>,
    unpack: impl Fn(Map) -> Option<Crowd<D>>,
) -> Result<()>
where
    for<'a> &'a Crowd<D>: Into<save::MapRef<'a>>,
{
    let mut crowd = Crowd::new();
    for _ in 0..AGENTS {
        let (radius, speed) = (record.between(0.2, 0.5), record.between(2.0, 5.0));
        let id = crowd
            .add(position(record), &AgentSettings { radius, speed, ..AgentSettings::default() })?;
        crowd.set_destination(id, position(record))?;
    }
    let shapes: Vec<Footprint<D>> = (0..STEPS / 10).map(|_| maps::column(record)).collect();
    let play = |crowd: &mut Crowd<D>, map: &mut M, shapes: &[Footprint<D>]| {
        for shape in shapes {
            edit(map, shape.clone())?;
            (0..10).try_for_each(|_| crowd.step(map, 0.05))?;
        }
        Ok(crowd.hash())
    };
    let (first, second) = shapes.split_at(shapes.len() / 2);
    record.note(play(&mut crowd, &mut map, first)?);
    let (snapshot, mut old_map) = (save::to_bytes(&crowd, ""), map.clone());
    let unbroken = play(&mut crowd, &mut map, second)?;
    let mut restored = unpack(save::from_bytes(&snapshot)?.map).expect("a crowd was saved");
    assert_eq!(play(&mut restored, &mut old_map, second)?, unbroken, "the replay differs");
    crowd.agents().for_each(|agent| record.note(agent));
    record.note_saved(&crowd);
    Ok(())
}
