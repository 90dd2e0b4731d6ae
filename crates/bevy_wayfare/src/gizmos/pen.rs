//! The lines that stand for each kind of map.

use super::NavGizmos;
use crate::MapPlane;
use bevy_color::Color;
use bevy_gizmos::{gizmos::GizmoBuffer, prelude::*};
use bevy_math::{Isometry3d, Quat, Vec3};
use wayfare::{
    Footprint, Outline,
    grid::{FLOOR, Grid, WALL},
    navmesh::NavMesh,
    save::MapRef,
    waypoints::Graph,
};

/// How many sides stand for a circle, and for the many small ones that mark waypoints.
const ROUND: u32 = 32;
const DOT: u32 = 6;

pub(super) fn draw_map(lines: &mut GizmoAsset, style: &NavGizmos, map: MapRef, plane: MapPlane) {
    let (lines, beside) = (&mut **lines, Vec3::ZERO);
    match map {
        MapRef::Grid(grid) => Pen::new(lines, style, plane, beside).grid(grid),
        MapRef::NavMesh2(mesh) => Pen::new(lines, style, plane, beside).mesh(mesh),
        MapRef::NavMesh3(mesh) => Pen::new(lines, style, plane, beside).mesh(mesh),
        MapRef::Graph2(graph) => Pen::new(lines, style, plane, beside).graph(graph),
        MapRef::Graph3(graph) => Pen::new(lines, style, plane, beside).graph(graph),
        _ => {}
    }
}

/// Draws in the coordinates of a map in `D` dimensions.
pub(super) struct Pen<'a, G: GizmoConfigGroup, const D: usize> {
    gizmos: &'a mut GizmoBuffer<G, ()>,
    style: &'a NavGizmos,
    ground: MapPlane,
    beside: Vec3,
}

impl<'a, G: GizmoConfigGroup, const D: usize> Pen<'a, G, D> {
    pub fn new(
        gizmos: &'a mut GizmoBuffer<G, ()>,
        style: &'a NavGizmos,
        plane: MapPlane,
        beside: Vec3,
    ) -> Self {
        Self { gizmos, style, ground: plane.ground::<D>(), beside }
    }

    pub fn agent(
        &mut self,
        at: [f32; D],
        heading: [f32; D],
        radius: f32,
        route: impl Iterator<Item = [f32; D]>,
    ) {
        let nose = std::array::from_fn(|axis| at[axis] + radius * heading[axis]);
        self.circle(at, radius, ROUND, self.style.agents);
        self.segment([at, nose], self.style.agents);
        self.line(std::iter::once(at).chain(route), self.style.routes);
    }

    fn place(&self) -> impl Fn([f32; D]) -> Vec3 + use<G, D> {
        let (ground, beside, lift) = (self.ground, self.beside, self.style.lift);
        move |point| ground.to_world(point, beside) + ground.up() * lift
    }

    fn line(&mut self, points: impl IntoIterator<Item = [f32; D]>, color: Option<Color>) {
        let Some(color) = color else { return };
        let points = points.into_iter().map(self.place());
        self.gizmos.linestrip(points, color);
    }

    fn segment(&mut self, ends: [[f32; D]; 2], color: Option<Color>) {
        let Some(color) = color else { return };
        let [from, to] = ends.map(self.place());
        self.gizmos.line(from, to, color);
    }

    fn circle(&mut self, center: [f32; D], radius: f32, sides: u32, color: Option<Color>) {
        let Some(color) = color else { return };
        let pose = Isometry3d::new(
            self.place()(center),
            Quat::from_rotation_arc(Vec3::Z, self.ground.up()),
        );
        self.gizmos.circle(pose, radius, color).resolution(sides);
    }

    /// In 3D, its bottom and its top; one that reaches every storey is drawn at height 0.
    fn footprint(&mut self, footprint: &Footprint<D>, color: Option<Color>) {
        for height in footprint.heights().into_iter().take(D - 1) {
            let height = if height.abs() < 1e8 { height } else { 0.0 };
            let raise = |[x, z]: [f32; 2]| MapPlane::Xz.to_map(Vec3::new(x, height, z));
            match footprint.outline() {
                &Outline::Circle { center, radius } => {
                    self.circle(raise(center), radius, ROUND, color)
                }
                Outline::Polygon(corners) => {
                    self.line(corners.iter().chain(corners.first()).copied().map(raise), color)
                }
            }
        }
    }

    fn mesh(&mut self, mesh: &NavMesh<D>) {
        let (style, surface) = (self.style, mesh.surface());
        for side in surface.sides() {
            self.segment(side.ends, if side.is_wall { style.walls } else { style.polygons });
        }
        for link in surface.links() {
            self.line(
                [link.from[0], link.to[0], link.to[1], link.from[1], link.from[0]],
                style.links,
            );
        }
        mesh.obstacles().for_each(|(_, footprint)| self.footprint(footprint, style.obstacles));
        for (_, footprint, _, enabled) in mesh.areas() {
            self.footprint(footprint, style.terrain.filter(|_| enabled));
        }
    }

    fn graph(&mut self, graph: &Graph<D>) {
        let position = |id| graph.waypoint(id).map(|waypoint| waypoint.position);
        let (mut shortest, place) = (f32::INFINITY, self.place());
        for (_, link) in graph.links().filter(|(_, link)| link.enabled) {
            let (Ok(from), Ok(to)) = (position(link.from), position(link.to)) else { continue };
            self.segment([from, to], self.style.links);
            shortest = Some(place(from).distance(place(to)))
                .filter(|&length| length > 0.0)
                .map_or(shortest, |length| length.min(shortest));
        }
        let radius = if shortest.is_finite() { shortest / 10.0 } else { 0.25 };
        for (_, waypoint) in graph.waypoints().filter(|(_, waypoint)| waypoint.enabled) {
            self.circle(waypoint.position, radius, DOT, self.style.walls);
        }
    }
}

impl<G: GizmoConfigGroup> Pen<'_, G, 2> {
    /// A cross marks each open cell that is not plain floor, whatever the cells' shape.
    fn grid(&mut self, grid: &Grid) {
        let (style, [across, down]) = (self.style, grid.placement().1.map(|spacing| 0.3 * spacing));
        grid.outline().for_each(|ends| self.segment(ends, style.walls));
        let row = |y| (0..grid.width() as i32).map(move |x| [x, y]);
        let cells = (0..grid.height() as i32).flat_map(row);
        cells.filter(|&cell| !matches!(grid.kind(cell), Some(FLOOR | WALL))).for_each(|cell| {
            let [x, y] = grid.center(cell);
            for down in [down, -down] {
                self.segment([[x - across, y - down], [x + across, y + down]], style.terrain);
            }
        });
        grid.obstacles().for_each(|(_, footprint)| self.footprint(footprint, style.obstacles));
    }
}
