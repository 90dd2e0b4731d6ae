//! The save format. An input is a body, which gets a header that matches it.

use std::ops::ControlFlow::Continue;
use std::sync::LazyLock;

use wayfare::bake::Settings;
use wayfare::crowd::{AgentSettings, Crowd};
use wayfare::grid::{HexLayout, Moves};
use wayfare::navmesh::{NavMesh, Sector};
use wayfare::save::{self, Map, MapRef};
use wayfare::{Walkable, waypoints::Graph};
use wayfare_import::{Result, grids, levels, meshes, waypoints};

use crate::play;

const HEADER: usize = 24;

static PARK: LazyLock<NavMesh<2>> = LazyLock::new(|| {
    let level = meshes::level::parse(include_str!("../../examples/park.level.json")).unwrap();
    NavMesh::from_level(&level, &[0.5]).unwrap()
});

static RAMP: LazyLock<NavMesh<3>> = LazyLock::new(|| {
    let level = levels::parse_obj(include_str!("../seeds/ramp.obj"), &Default::default()).unwrap();
    let settings = Settings { drop_height: 3.0, ..Settings::default() };
    level.bake_with(&settings, |_| Continue(())).unwrap().mesh
});

pub fn load(body: &[u8]) {
    let (checksum, length) = (crc32fast::hash(body), body.len() as u64);
    let numbers = [&1_u32.to_le_bytes()[..], &checksum.to_le_bytes(), &length.to_le_bytes()];
    let Ok(loaded) = save::from_bytes(&[&save::MAGIC, &numbers.concat()[..], body].concat()) else {
        return;
    };
    _ = match loaded.map {
        Map::Grid(mut grid) => play::grid(&mut grid),
        Map::NavMesh2(mut mesh) => play::mesh(&mut mesh),
        Map::NavMesh3(mut mesh) => play::mesh(&mut mesh),
        Map::Graph2(mut graph) => play::graph(&mut graph),
        Map::Graph3(mut graph) => play::graph(&mut graph),
        Map::Crowd2(mut crowd) => play::crowd(&mut crowd, &*PARK),
        Map::Crowd3(mut crowd) => play::crowd(&mut crowd, &*RAMP),
        Map::Sector2(sector) => insert(&sector, PARK.clone()),
        Map::Sector3(sector) => insert(&sector, RAMP.clone()),
        other => unimplemented!("{other:?}"),
    };
}

fn insert<const D: usize>(sector: &Sector<D>, mut mesh: NavMesh<D>) -> wayfare::Result<()> {
    mesh.insert_sector(sector)?;
    play::mesh(&mut mesh)
}

fn body<'a>(map: impl Into<MapRef<'a>>) -> Vec<u8> {
    save::to_bytes(map, "").split_off(HEADER)
}

/// Each kind of map: as it was made, with an index, and after edits.
pub fn seeds() -> Result<Vec<Vec<u8>>> {
    let mut seeds = Vec::new();
    macro_rules! add {
        ($map:expr, $play:path) => {
            let mut map = $map;
            seeds.push(body(&map));
            map.precompute();
            seeds.push(body(&map));
            $play(&mut map)?;
            seeds.push(body(&map));
        };
    }
    let shapes = [(Moves::Eight, 1.0), (Moves::Four, 3.0), (Moves::Hex(HexLayout::OddRows), 1.0)];
    for (moves, cost) in shapes {
        for text in ["..~.#...\n.#~.#.#.\n.#....#.\n", include_str!("../../examples/keep.txt")] {
            let mut terrain = grids::parse_text(text)?;
            terrain.moves = moves;
            terrain.set_cost("~", Some(cost));
            add!(terrain.to_grid()?, play::grid);
        }
    }
    let mut crated = PARK.clone();
    crated.add_obstacle(play::pillar([4.0, 4.0]))?;
    crated.add_area(play::pillar([22.0, 4.0]), 1)?;
    let room = meshes::mesh::parse(include_str!("../seeds/room.mesh"))?;
    add!(NavMesh::from_tile(&room)?, play::mesh);
    add!(PARK.clone(), play::mesh);
    add!(crated, play::mesh);
    add!(RAMP.clone(), play::mesh);
    let village = waypoints::parse(include_str!("../../examples/village.waypoints.json"))?;
    add!(village.to_graph::<2>()?, play::graph);
    let mut spatial = Graph::<3>::new();
    spatial.add_waypoint(wayfare::waypoints::Waypoint::at([0.0; 3]))?;
    seeds.push(body(&spatial));
    seeds.extend(PARK.sector_keys().filter_map(|key| Some(body(&PARK.sector(key)?))));
    seeds.extend(RAMP.sector_keys().filter_map(|key| Some(body(&RAMP.sector(key)?))));
    for steps in [0, 1, 12, 40] {
        seeds.push(body(&crowd(&*PARK, [[23.0, 24.0], [34.0, 24.0]], steps)?));
        seeds.push(body(&crowd(&*RAMP, [[12.0, 2.0, 3.0], [2.0, 0.0, 8.0]], steps)?));
    }
    Ok(seeds)
}

fn crowd<const D: usize>(
    map: &impl Walkable<D>,
    [from, to]: [[f32; D]; 2],
    steps: usize,
) -> Result<Crowd<D>> {
    let mut crowd = Crowd::new();
    let mut add = |at| crowd.add(at, &AgentSettings::default());
    let [walker, guard, _, gone] = [add(from)?, add(to)?, add(from)?, add(to)?];
    crowd.set_destination(walker, to)?;
    crowd.patrol(guard, &[from, to])?;
    crowd.remove(gone)?;
    (0..steps).try_for_each(|_| crowd.step(map, 0.05))?;
    Ok(crowd)
}
