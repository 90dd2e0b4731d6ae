//! After any edits, a 2D mesh gives the paths of one built afresh, and of the brute-force oracle.

use crate::{oracle::Room, shapes::*};
use fastrand::Rng;
use wayfare::{AreaId, Filter, Footprint, LinkId, ObstacleId, Status, navmesh::*};

const FORBIDDEN: u8 = 1;

/// A mesh under edit, and what it should amount to.
struct World {
    rng: Rng,
    level: Level,
    radius: f32,
    size: f32,
    origin: f32,
    /// Whether shapes have whole coordinates, so that many touch and line up.
    is_aligned: bool,
    mesh: NavMesh<2>,
    obstacles: Vec<(ObstacleId, Vec<Point>)>,
    areas: Vec<(AreaId, Area, bool)>,
    links: Vec<(LinkId, Link<2>, bool)>,
}

impl World {
    fn new(seed: u64, radius: f32, origin: f32, is_aligned: bool) -> Self {
        let (rng, size, mut fixed) = scatter(seed);
        fixed.truncate(fixed.len() / 2);
        let mut level = room(size, size, fixed);
        let points = level.walkable.iter_mut().chain(&mut level.obstacles).flatten().flatten();
        points.for_each(|value| *value += origin);
        let (mesh, obstacles, areas, links) = (mesh(&level, radius), vec![], vec![], vec![]);
        Self { rng, level, radius, size, origin, is_aligned, mesh, obstacles, areas, links }
    }

    fn point(&mut self) -> Point {
        [(); 2].map(|()| self.origin + self.rng.f32() * self.size)
    }

    fn shape(&mut self) -> Vec<Point> {
        let shape = convex_shape(&mut self.rng, self.size as i32);
        if let Some((_, other)) = self.obstacles.last().filter(|_| self.rng.u8(..10) == 0) {
            return other.clone();
        }
        if self.is_aligned {
            return shape.into_iter().map(|point| point.map(|value| value + self.origin)).collect();
        }
        let scale = [0.001, 0.3, 1.0, 1.0, 1.0, 1.0, 1.0, 4.0][self.rng.usize(..8)];
        let ((sin, cos), [x, y]) = (libm::sincosf(self.rng.f32() * 7.0), self.point());
        let offsets =
            shape.iter().map(|point| [0, 1].map(|axis| (point[axis] - shape[0][axis]) * scale));
        offsets.map(|[u, v]| [x + u * cos - v * sin, y + u * sin + v * cos]).collect()
    }

    fn edit_obstacle(&mut self) {
        let (shape, index) = (self.shape(), self.rng.usize(..12));
        let footprint = Footprint::polygon(shape.iter().copied());
        match self.obstacles.get(index) {
            None => self.obstacles.push((self.mesh.add_obstacle(footprint).unwrap(), shape)),
            Some(&(id, _)) if self.rng.bool() => {
                self.mesh.move_obstacle(id, footprint).unwrap();
                self.obstacles[index].1 = shape;
            }
            Some(_) => self.mesh.remove_obstacle(self.obstacles.remove(index).0).unwrap(),
        }
    }

    fn edit_area(&mut self) {
        let (area, index) =
            (Area { polygon: self.shape(), kind: self.rng.u8(0..3) }, self.rng.usize(..6));
        let footprint = Footprint::polygon(area.polygon.iter().copied());
        match (self.areas.get_mut(index), self.rng.u8(..3)) {
            (None, _) => {
                self.areas.push((self.mesh.add_area(footprint, area.kind).unwrap(), area, true))
            }
            (Some((id, old, _)), 0) => {
                self.mesh.set_area(*id, footprint, area.kind).unwrap();
                *old = area;
            }
            (Some((id, _, is_enabled)), 1) => {
                *is_enabled ^= true;
                self.mesh.enable_area(*id, *is_enabled).unwrap();
            }
            _ => self.mesh.remove_area(self.areas.remove(index).0).unwrap(),
        }
    }

    fn edit_link(&mut self) {
        let (cost, one_way) = (self.rng.bool().then(|| self.rng.f32() * 5.0), self.rng.bool());
        let (link, index) =
            (Link { cost, one_way, ..Link::new(self.point(), self.point()) }, self.rng.usize(..4));
        match (self.links.get_mut(index), self.rng.u8(..3)) {
            (None, _) => self.links.push((self.mesh.add_link(link).unwrap(), link, true)),
            (Some((id, old, _)), 0) => {
                self.mesh.set_link(*id, link).unwrap();
                *old = link;
            }
            (Some((id, _, is_enabled)), 1) => {
                *is_enabled ^= true;
                self.mesh.enable_link(*id, *is_enabled).unwrap();
            }
            _ => self.mesh.remove_link(self.links.remove(index).0).unwrap(),
        }
    }

    fn edit_anything(&mut self) {
        match self.rng.u8(..20) {
            0 => self.mesh.refresh(),
            1..5 => self.edit_area(),
            5..9 => self.edit_link(),
            _ => self.edit_obstacle(),
        }
    }

    fn as_level(&self) -> Level {
        let mut level = self.level.clone();
        level.obstacles.extend(self.obstacles.iter().map(|obstacle| obstacle.1.clone()));
        level.areas.extend(self.areas.iter().filter(|area| area.2).map(|area| area.1.clone()));
        level.links.extend(self.links.iter().filter(|link| link.2).map(|link| link.1));
        level
    }

    /// Gives how many paths were compared.
    fn compare_with_fresh(
        &mut self,
        search: &mut NavSearch<2>,
        tolerance: f64,
        context: &str,
    ) -> usize {
        let Ok(fresh) = NavMesh::from_level(&self.as_level(), &[self.radius]) else { return 0 };
        let (mut surface, filter) = (fresh.surface(), Filter::new().forbid(FORBIDDEN));
        let areas = [&self.mesh, &fresh].map(|mesh| mesh.surface().area());
        assert!(
            (areas[0] - areas[1]).abs() < tolerance * f64::from(self.size),
            "{context}: {areas:?}"
        );
        let mut compared = 0;
        for filter in [&Filter::new(), &Filter::new(), &filter] {
            let query = NavQuery { filter, snap: Some(tolerance as f32), ..NavQuery::default() };
            let [Some(from), Some(to)] =
                [(); 2].map(|()| Some(surface.random_point(self.rng.u64(..))?.point()))
            else {
                break;
            };
            let Ok(expected) = NavSearch::new().find_path(&fresh, from, to, &query).cloned() else {
                continue;
            };
            let found = search.find_path(&self.mesh, from, to, &query).unwrap();
            let is_alike = found.status == expected.status
                && (found.status == Status::Partial
                    || (found.cost - expected.cost).abs() < tolerance);
            assert!(is_alike, "{context}: found {found:?}, expected {expected:?}");
            compared += 1;
        }
        compared
    }

    fn clear(&mut self) {
        self.obstacles.drain(..).for_each(|(id, _)| self.mesh.remove_obstacle(id).unwrap());
        self.areas.drain(..).for_each(|(id, ..)| self.mesh.remove_area(id).unwrap());
        self.links.drain(..).for_each(|(id, ..)| self.mesh.remove_link(id).unwrap());
    }
}

#[test]
fn paths_equal_the_oracles_among_touching_obstacles() {
    let mut search = NavSearch::new();
    for seed in seeds(40) {
        let mut world = World::new(seed, 0.0, 0.0, seed % 4 > 0);
        for step in 0..30 {
            world.edit_obstacle();
            world
                .mesh
                .validate()
                .unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
            let (room, ends) = (
                Room::new(world.size, &world.as_level().obstacles),
                [world.point(), world.point()],
            );
            if ends.iter().all(|&end| !room.beside(end).is_empty()) {
                let path =
                    search.find_path(&world.mesh, ends[0], ends[1], &NavQuery::default()).unwrap();
                let (found, expected) = (
                    (path.status == Status::Complete).then_some(path.cost),
                    room.shortest(ends[0], ends[1], &[]),
                );
                let is_alike =
                    found.zip(expected).map_or(found == expected, |(a, b)| (a - b).abs() < 1e-3);
                assert!(
                    is_alike,
                    "seed {seed}, step {step}: found {path:?}, expected {expected:?}"
                );
            }
        }
    }
}

#[test]
fn paths_equal_those_of_a_fresh_mesh_and_nothing_is_left_behind() {
    let (mut search, mut compared) = (NavSearch::new(), 0);
    for seed in seeds(40) {
        let mut world = World::new(seed, [0.0, 0.31, 0.47][seed as usize % 3], 0.0, false);
        let original = outlines(&world.mesh);
        for step in 0..30 {
            let context = format!("seed {seed}, step {step}");
            world.edit_anything();
            world.mesh.validate().unwrap_or_else(|fault| panic!("{context}: {fault}"));
            compared += world.compare_with_fresh(&mut search, 2e-3, &context);
        }
        world.clear();
        world.mesh.validate().unwrap();
        assert_eq!(outlines(&world.mesh), original, "seed {seed}");
    }
    assert!(compared > 2500, "{compared}");
}

/// Gaps of no width, and gaps finer than the coordinates, may come out open or shut, so only the
/// areas can be compared.
#[test]
fn invariants_hold_when_shapes_line_up_and_far_from_the_origin() {
    for seed in seeds(60) {
        let origin = [0.0, -7.0, 5e3, 1e5, -1e5][seed as usize % 5];
        let mut world = World::new(seed, [0.0, 0.5, 0.3][seed as usize % 3], origin, seed % 2 == 0);
        let original = outlines(&world.mesh);
        for step in 0..60 {
            world.edit_anything();
            world
                .mesh
                .validate()
                .unwrap_or_else(|fault| panic!("seed {seed}, step {step}: {fault}"));
        }
        if let Ok(fresh) = NavMesh::from_level(&world.as_level(), &[world.radius]) {
            let tolerance = f64::from(world.size * world.size * (1e-5 + origin.abs() * 4e-7));
            // Where shapes touch, a level rounds the corners of their union, and carving each one's own.
            let tolerance = tolerance + f64::from(world.radius) * 0.1;
            assert_near(world.mesh.surface().area(), fresh.surface().area(), tolerance);
        }
        world.clear();
        assert_eq!(outlines(&world.mesh), original, "seed {seed}");
    }
}
