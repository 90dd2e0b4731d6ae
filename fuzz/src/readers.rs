//! A target for each reader. What is read is also built and used, if it is small.

use std::ops::ControlFlow::Continue;
use std::path::Path;

use wayfare::bake::{self, Settings};
use wayfare::grid::{Grid, Moves};
use wayfare::navmesh::{Level, NavMesh};
use wayfare_import::grids::{self, TerrainMap};
use wayfare_import::obstacles::{self, Obstacle};
use wayfare_import::scenes::{self, Action};
use wayfare_import::tiles::{Choices, Levels, ReadOptions, TileMap};
use wayfare_import::{Format, Memory, Result, levels, meshes, queries, text, waypoints};

use crate::play;

/// Larger maps are sound, and would only slow the run.
const MOST_CELLS: usize = 4096;

/// An input is a file called `name`, then for each file that it refers to: this, a name, a line end
/// and the content.
const NEXT_FILE: &[u8] = b"\n@file ";

fn files(name: &str, input: &[u8]) -> Memory {
    let (mut files, mut name, mut rest) = (Memory::default(), name.to_owned(), input);
    while let Some(end) = rest.windows(NEXT_FILE.len()).position(|window| window == NEXT_FILE) {
        files.insert(&name, &rest[..end]);
        let mut parts = rest[end + NEXT_FILE.len()..].splitn(2, |&byte| byte == b'\n');
        name = String::from_utf8_lossy(parts.next().unwrap_or_default()).into();
        rest = parts.next().unwrap_or_default();
    }
    files.insert(&name, rest);
    files
}

fn parse<T>(input: &[u8], reader: impl FnOnce(&str) -> Result<T>) -> Result<T> {
    text::parse_in(&files("input", input), Path::new("input"), reader)
}

fn use_terrain(map: TerrainMap) -> Result<()> {
    assert_eq!(map.cells.len(), map.width as usize * map.height as usize);
    if map.cells.len() <= MOST_CELLS {
        play::grid(&mut map.to_grid()?)?;
    }
    Ok(())
}

fn use_level(level: &Level) -> Result<()> {
    Ok(play::mesh(&mut NavMesh::from_level(level, &[0.5])?)?)
}

pub fn text_grid(input: &[u8]) {
    _ = parse(input, grids::parse_text).and_then(use_terrain);
    _ = parse(input, |text| grids::parse_text_with(text, &[" ", ","]));
}

pub fn mask(input: &[u8]) {
    _ = grids::parse_mask(input).and_then(use_terrain);
}

fn use_tiles(tiles: TileMap) -> Result<()> {
    let told = Choices { walls: vec!["none".into()], ..Choices::default() };
    let (map, choices) = match tiles.to_terrain(&Choices::default()) {
        Ok(map) => (map, Choices::default()),
        Err(_) => (tiles.to_terrain(&told)?, told),
    };
    if map.cells.len() <= MOST_CELLS / 16 {
        _ = tiles.to_level(&choices).and_then(|outlines| use_level(&outlines.level));
    }
    use_terrain(map)
}

pub fn tiled(input: &[u8]) {
    let (files, options) = (files("map.tmx", input), ReadOptions::default());
    _ = TileMap::read_tiled_in(&files, "map.tmx".as_ref(), &options).and_then(use_tiles);
}

pub fn ldtk(input: &[u8]) {
    let files = files("map.ldtk", input);
    for levels in [Levels::First, Levels::World(None)] {
        let options = ReadOptions { levels, ..ReadOptions::default() };
        _ = TileMap::read_ldtk_in(&files, "map.ldtk".as_ref(), &options).and_then(use_tiles);
    }
}

/// Coarse cells keep a bake short.
fn use_triangles(level: bake::Level) -> Result<()> {
    let is_small = |corners: [[f32; 3]; 3]| corners.as_flattened().iter().all(|at| at.abs() < 24.0);
    if level.triangles().len() <= 200 && level.triangles().all(|(corners, _)| is_small(corners)) {
        let settings = Settings { cell_size: Some(0.5), drop_height: 2.0, ..Settings::default() };
        play::mesh(&mut level.bake_with(&settings, |_| Continue(()))?.mesh)?;
    }
    Ok(())
}

pub fn obj(input: &[u8]) {
    _ = parse(input, |text| levels::parse_obj(text, &Default::default())).and_then(use_triangles);
}

pub fn gltf(input: &[u8]) {
    _ = levels::read_in(&files("level.gltf", input), "level.gltf".as_ref(), &Default::default());
}

/// `.mesh` files and 2D levels.
pub fn mesh(input: &[u8]) {
    _ = Format::of(&files("map.json", input), "map.json".as_ref());
    _ = parse(input, meshes::level::parse).and_then(|level| use_level(&level));
    _ = parse(input, meshes::mesh::parse).and_then(|tile| {
        play::mesh(&mut NavMesh::from_tile(&tile)?)?;
        use_level(&Level::from_tile(&tile)?)
    });
}

/// Waypoints as JSON and as rows, and rows of queries.
pub fn waypoints(input: &[u8]) {
    for dimensions in [2, 3] {
        _ = parse(input, |text| queries::parse(text, dimensions));
        _ = parse(input, |text| waypoints::parse_rows(text, dimensions));
    }
    _ = parse(input, waypoints::parse).and_then(|mut file| {
        file.name_all();
        waypoints::parse(&file.to_json()?).expect("what was written can be read");
        _ = file.to_graph::<3>().map(|mut graph| play::graph(&mut graph));
        Ok(play::graph(&mut file.to_graph::<2>()?)?)
    });
}

/// Scenes and obstacles.
pub fn scene(input: &[u8]) {
    _ = parse(input, obstacles::parse).and_then(|obstacles| carve(&obstacles));
    _ = parse(input, scenes::parse).and_then(|scene| {
        let mut crowd = wayfare::crowd::Crowd::<2>::new();
        for agent in &scene.agents {
            let id = crowd.add(agent.position.to_array()?, &agent.settings(&Default::default()))?;
            if let Some(destination) = &agent.destination {
                crowd.set_destination(id, destination.to_array()?)?;
            }
        }
        let added = scene.events.into_iter().filter_map(|event| match event.action {
            Action::AddObstacle(obstacle) => Some(obstacle),
            _ => None,
        });
        let mesh = carve(&added.collect::<Vec<_>>())?;
        Ok((0..4).try_for_each(|_| crowd.step(&mesh, scene.dt as f32))?)
    });
}

fn carve(obstacles: &[Obstacle]) -> Result<NavMesh<2>> {
    let walkable = vec![vec![[0.0, 0.0], [20.0, 0.0], [20.0, 20.0], [0.0, 20.0]]];
    let mut mesh = NavMesh::from_level(&Level { walkable, ..Level::default() }, &[0.5])?;
    let mut grid = Grid::new(20, 20, Moves::Eight)?;
    for obstacle in obstacles {
        grid.add_obstacle(obstacle.footprint()?)?;
        mesh.add_obstacle(obstacle.footprint()?)?;
    }
    mesh.validate().expect("carving keeps a mesh sound");
    _ = mesh.find_path([1.0, 1.0], [19.0, 19.0]);
    Ok(mesh)
}
