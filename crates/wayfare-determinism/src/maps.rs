//! Seeded maps of each kind, all `SIDE` wide, and obstacles for them.

use crate::Record;
use wayfare::{
    Footprint, Outline, Result,
    bake::{self, Agent, Settings, Shape, Transform},
    grid::{Grid, Moves, WALL},
    navmesh::{Area, Level, NavMesh},
    waypoints::{Graph, Linking, Waypoint},
};

pub const SIDE: f32 = 60.0;
pub const MUD: u8 = 1;

pub fn footprint(record: &mut Record) -> Footprint<2> {
    let (center, size) = (record.point(SIDE), record.point(4.0));
    match record.below(2) {
        0 => Footprint::circle(center, size[0] / 2.0),
        _ => Footprint::rectangle(center, size.map(|side| side + 0.2), record.between(0.0, 7.0)),
    }
}

/// A footprint that reaches every storey.
pub fn column<const D: usize>(record: &mut Record) -> Footprint<D> {
    Footprint::new(footprint(record).outline().clone(), [f32::NEG_INFINITY, f32::INFINITY])
}

pub fn settings() -> Settings {
    let agents = vec![Agent::default(), Agent { radius: 0.8, ..Agent::default() }];
    Settings {
        agents,
        drop_height: 3.0,
        jump_distance: 1.5,
        tile_size: Some(20.0),
        ..Settings::default()
    }
}

/// Rough ground, with boxes on it and over it.
pub fn hills(record: &mut Record) -> Result<bake::Level> {
    let heights: Vec<f32> = (0..16 * 16).map(|_| record.between(0.0, 1.2)).collect();
    let mut level = boxes(record, 25)?;
    level.add(
        Shape::Heightfield { heights: &heights, columns: 16, spacing: SIDE / 15.0 },
        Transform::IDENTITY,
    )?;
    Ok(level)
}

pub fn boxes(record: &mut Record, count: u32) -> Result<bake::Level> {
    let mut level = bake::Level::new();
    for _ in 0..count {
        let ([x, z], [width, depth]) = (record.point(SIDE), record.point(7.0));
        let place = Transform::at([x, record.between(0.0, 5.0), z]);
        let shape = Shape::Box { size: [width + 0.5, 2.0, depth + 0.5] };
        level.add(shape, Transform::turning(record.between(0.0, 360.0)).then(place))?;
    }
    Ok(level)
}

pub fn flat_mesh(record: &mut Record) -> Result<NavMesh<2>> {
    let mut polygon = || loop {
        if let Outline::Polygon(corners) = footprint(record).outline() {
            return corners.clone();
        }
    };
    let level = Level {
        walkable: vec![vec![[0.0, 0.0], [SIDE, 0.0], [SIDE, SIDE], [0.0, SIDE]]],
        obstacles: (0..60).map(|_| polygon()).collect(),
        areas: (0..6).map(|_| Area { polygon: polygon(), kind: MUD }).collect(),
        ..Level::default()
    };
    NavMesh::from_level(&level, &[0.5, 0.3])
}

pub fn grid(record: &mut Record, moves: Moves) -> Result<Grid> {
    let kind = |_| [WALL, MUD].get(record.below(16) as usize).copied().unwrap_or(0);
    let side = SIDE as u32;
    Grid::from_kinds(side, side, moves, &(0..side * side).map(kind).collect::<Vec<_>>())
}

pub fn graph(record: &mut Record) -> Result<Graph<2>> {
    let mut graph = Graph::from_parts((0..1500).map(|_| Waypoint::at(record.point(SIDE))), [])?;
    graph.link_within(3.0, &|_, _| true, Linking::default())?;
    Ok(graph)
}
