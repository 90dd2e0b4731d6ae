//! 2D navmeshes, beside meshes that are made afresh and beside brute force.

use crate::{
    episode::Subject,
    grid::footprints::gap,
    meshes,
    navmesh::{
        oracle::Room,
        world::{FORBIDDEN, World},
    },
};
use fastrand::Rng;
use wayfare::{
    Filter, Footprint,
    navmesh::{NavMesh, NavQuery, NavSearch},
};

pub struct Flat {
    world: World,
    /// It is kept, as games keep theirs, since it remembers what it has seen.
    search: NavSearch<2>,
}

impl World {
    fn check_by_brute_force(&mut self) {
        let (level, ends) = (self.as_level(), [self.point(), self.point()]);
        let room = Room::new(self.size, &level.obstacles);
        let is_plain = self.radius == 0.0 && level.links.is_empty() && level.costs.is_empty();
        if is_plain && ends.iter().all(|&end| !room.beside(end).is_empty()) {
            let found = self.mesh.distance(ends[0], ends[1]).unwrap().min(1e9);
            let expected = room.shortest(ends[0], ends[1], &[]).unwrap_or(1e9);
            assert!((found - expected).abs() < 1e-3, "{ends:?}: {found} is not {expected}");
        }
    }
}

impl Subject<2> for Flat {
    type Map = NavMesh<2>;

    fn new(rng: &mut Rng) -> Self {
        let world = World::new(rng.u64(..), [0.0, 0.31, 0.47][rng.usize(..3)], 0.0, false);
        Self { world, search: NavSearch::new() }
    }

    fn map(&self) -> &NavMesh<2> {
        &self.world.mesh
    }

    fn map_mut(&mut self) -> &mut NavMesh<2> {
        &mut self.world.mesh
    }

    fn edit(&mut self, rng: &mut Rng) {
        match rng.u8(..60) {
            0 => {
                let cost = [0.5, 1.0, 1.0, 3.0][rng.usize(..4)];
                self.world.level.costs = Vec::from_iter((cost != 1.0).then_some((2, cost)));
                self.world.mesh.set_cost(2, cost).unwrap();
            }
            1 => self.world.clear(),
            2..20 => self.world.edit_obstacle(),
            _ => self.world.edit_anything(),
        }
        self.world.mesh.validate().unwrap();
    }

    fn query(&mut self, rng: &mut Rng) -> u32 {
        self.world.check_by_brute_force();
        let Ok(fresh) = NavMesh::from_level(&self.world.as_level(), &[self.world.radius]) else {
            return 0;
        };
        let filter = if rng.u8(..3) == 0 { Filter::new().forbid(FORBIDDEN) } else { Filter::new() };
        let query = NavQuery { filter: &filter, ..NavQuery::default() };
        meshes::check_against(rng, [&self.world.mesh, &fresh], &mut self.search, &query)
    }

    fn reindex(&mut self, _: &mut Rng, earlier: Option<&NavMesh<2>>) {
        meshes::reindex(&mut self.world.mesh, earlier);
    }

    fn any_point(&mut self, _: &mut Rng) -> [f32; 2] {
        self.world.point()
    }

    fn is_in_wall(&self, at: [f32; 2], radius: f32) -> bool {
        let mut walls =
            self.world.level.obstacles.iter().map(|wall| Footprint::polygon(wall.clone()));
        meshes::is_in_wall(&self.world.mesh, at, radius)
            || walls.any(|wall| gap(&wall, at) < self.world.radius - 0.01)
    }

    fn has_way(&self, from: [f32; 2], to: [f32; 2], radius: f32) -> bool {
        meshes::has_way(&self.world.mesh, from, to, radius)
    }
}
