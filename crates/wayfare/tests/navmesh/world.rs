//! Random edits of a 2D mesh.

use super::shapes::*;
use fastrand::Rng;
use wayfare::{AreaId, Filter, Footprint, LinkId, ObstacleId, Status, navmesh::*};

pub const FORBIDDEN: u8 = 1;

/// A mesh under edit, and what it should amount to.
pub struct World {
    rng: Rng,
    pub level: Level,
    pub radius: f32,
    pub size: f32,
    origin: f32,
    /// Whether shapes have whole coordinates, so that many touch and line up.
    is_aligned: bool,
    pub mesh: NavMesh<2>,
    obstacles: Vec<(ObstacleId, Vec<Point>)>,
    areas: Vec<(AreaId, Area, bool)>,
    links: Vec<(LinkId, Link<2>, bool)>,
}

impl World {
    pub fn new(seed: u64, radius: f32, origin: f32, is_aligned: bool) -> Self {
        let (rng, size, mut fixed) = scatter(seed);
        fixed.truncate(fixed.len() / 2);
        let mut level = room(size, size, fixed);
        let points = level.walkable.iter_mut().chain(&mut level.obstacles).flatten().flatten();
        points.for_each(|value| *value += origin);
        let (mesh, obstacles, areas, links) = (mesh(&level, radius), vec![], vec![], vec![]);
        Self { rng, level, radius, size, origin, is_aligned, mesh, obstacles, areas, links }
    }

    pub fn point(&mut self) -> Point {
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

    pub fn edit_obstacle(&mut self) {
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

    pub fn edit_anything(&mut self) {
        match self.rng.u8(..20) {
            0 => self.mesh.refresh(),
            1..5 => self.edit_area(),
            5..9 => self.edit_link(),
            _ => self.edit_obstacle(),
        }
    }

    pub fn as_level(&self) -> Level {
        let mut level = self.level.clone();
        level.obstacles.extend(self.obstacles.iter().map(|obstacle| obstacle.1.clone()));
        level.areas.extend(self.areas.iter().filter(|area| area.2).map(|area| area.1.clone()));
        level.links.extend(self.links.iter().filter(|link| link.2).map(|link| link.1));
        level
    }

    /// Gives how many paths were compared.
    pub fn compare_with_fresh(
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

    pub fn clear(&mut self) {
        self.obstacles.drain(..).for_each(|(id, _)| self.mesh.remove_obstacle(id).unwrap());
        self.areas.drain(..).for_each(|(id, ..)| self.mesh.remove_area(id).unwrap());
        self.links.drain(..).for_each(|(id, ..)| self.mesh.remove_link(id).unwrap());
    }
}
