//! Debug drawing of maps, their parts and their agents.

use crate::{AgentStatus, MapPlane, NavAgent, NavCrowd, WayfareSystems, map::AnyMapReadOnly};
use bevy_app::{App, Plugin, PostUpdate};
use bevy_color::{Color, palettes::css};
use bevy_ecs::prelude::*;
use bevy_gizmos::{GizmoPlugin, prelude::*};
use bevy_math::{Isometry3d, Quat, Vec3};
use bevy_reflect::Reflect;
use bevy_transform::components::GlobalTransform;
use wayfare::{
    Footprint, Outline,
    grid::{FLOOR, Grid, WALL},
    navmesh::NavMesh,
    save::MapRef,
    waypoints::Graph,
};

/// Draws what [`NavGizmos`] asks for. It needs Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct WayfareGizmosPlugin;

/// What to draw, and in which colours; `None` hides a thing. Bevy's `GizmoConfigStore` holds it.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug)]
pub struct NavGizmos {
    /// The rim of a navmesh, a grid's walls, and waypoints.
    pub walls: Option<Color>,
    /// The inner edges of a navmesh, and a line through a grid's outermost cells.
    pub polygons: Option<Color>,
    /// Areas, and a grid's cells of any kind but 0.
    pub terrain: Option<Color>,
    /// Obstacles, as the map has them.
    pub obstacles: Option<Color>,
    /// The links of a navmesh or a graph.
    pub links: Option<Color>,
    /// Each agent's body and heading.
    pub agents: Option<Color>,
    /// The rest of each agent's route.
    pub routes: Option<Color>,
    /// How far above its map all this is drawn, so that the level does not hide it.
    pub lift: f32,
}

impl Default for NavGizmos {
    fn default() -> Self {
        let [walls, polygons, terrain, obstacles, links, agents, routes] = [
            css::AQUA,
            css::STEEL_BLUE,
            css::ORANGE,
            css::RED,
            css::VIOLET,
            css::LIME,
            css::YELLOW,
        ]
        .map(|color| Some(color.into()));
        Self { walls, polygons, terrain, obstacles, links, agents, routes, lift: 0.05 }
    }
}

impl Plugin for WayfareGizmosPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        if !app.is_plugin_added::<GizmoPlugin>() {
            return log::warn!("WayfareGizmosPlugin draws nothing without Bevy's GizmoPlugin");
        }
        let systems = (draw_maps, draw_agents::<2>, draw_agents::<3>);
        app.init_gizmo_group::<NavGizmos>()
            .add_systems(PostUpdate, systems.after(WayfareSystems::UpdateMaps));
    }
}

fn draw_maps(mut gizmos: Gizmos<NavGizmos>, maps: Query<AnyMapReadOnly>) {
    if !gizmos.config.enabled {
        return;
    }
    for home in &maps {
        let (plane, gizmos) = (*home.plane, &mut gizmos);
        match home.view() {
            Some(MapRef::Grid(grid)) => Pen::new(gizmos, plane, Vec3::ZERO).grid(grid),
            Some(MapRef::NavMesh2(mesh)) => Pen::new(gizmos, plane, Vec3::ZERO).mesh(mesh),
            Some(MapRef::NavMesh3(mesh)) => Pen::new(gizmos, plane, Vec3::ZERO).mesh(mesh),
            Some(MapRef::Graph2(graph)) => Pen::new(gizmos, plane, Vec3::ZERO).graph(graph),
            Some(MapRef::Graph3(graph)) => Pen::new(gizmos, plane, Vec3::ZERO).graph(graph),
            _ => {}
        }
    }
}

fn draw_agents<const D: usize>(
    mut gizmos: Gizmos<NavGizmos>,
    agents: Query<(&NavAgent, &AgentStatus, &GlobalTransform)>,
    maps: Query<(&NavCrowd<D>, &MapPlane)>,
) {
    if !gizmos.config.enabled {
        return;
    }
    for (agent, status, pose) in &agents {
        let Some((Ok((crowd, &plane)), id)) = status.seat.map(|(map, id)| (maps.get(map), id))
        else {
            continue;
        };
        let (Ok(view), Ok(route)) = (crowd.agent(id), crowd.route(id)) else { continue };
        let mut pen = Pen::new(&mut gizmos, plane, pose.translation());
        let nose =
            std::array::from_fn(|axis| view.position[axis] + agent.radius * view.heading[axis]);
        pen.circle(view.position, agent.radius, pen.style.agents);
        pen.line([view.position, nose], pen.style.agents);
        pen.line(std::iter::once(view.position).chain(route), pen.style.routes);
    }
}

/// Draws in the coordinates of a map in `D` dimensions.
struct Pen<'a, 'w, 's, const D: usize> {
    gizmos: &'a mut Gizmos<'w, 's, NavGizmos>,
    style: &'w NavGizmos,
    ground: MapPlane,
    beside: Vec3,
}

impl<'a, 'w, 's, const D: usize> Pen<'a, 'w, 's, D> {
    fn new(gizmos: &'a mut Gizmos<'w, 's, NavGizmos>, plane: MapPlane, beside: Vec3) -> Self {
        Self { style: gizmos.config_ext, gizmos, ground: plane.ground::<D>(), beside }
    }

    fn place(&self) -> impl Fn([f32; D]) -> Vec3 + use<D> {
        let (ground, beside, lift) = (self.ground, self.beside, self.style.lift);
        move |point| ground.to_world(point, beside) + ground.up() * lift
    }

    fn line(&mut self, points: impl IntoIterator<Item = [f32; D]>, color: Option<Color>) {
        let Some(color) = color else { return };
        let points = points.into_iter().map(self.place());
        self.gizmos.linestrip(points, color);
    }

    fn circle(&mut self, center: [f32; D], radius: f32, color: Option<Color>) {
        let Some(color) = color else { return };
        let pose = Isometry3d::new(
            self.place()(center),
            Quat::from_rotation_arc(Vec3::Z, self.ground.up()),
        );
        self.gizmos.circle(pose, radius, color);
    }

    /// In 3D, its bottom and its top; one that reaches every storey is drawn at height 0.
    fn footprint(&mut self, footprint: &Footprint<D>, color: Option<Color>) {
        for height in footprint.heights().into_iter().take(D - 1) {
            let height = if height.abs() < 1e8 { height } else { 0.0 };
            let raise = |[x, z]: [f32; 2]| MapPlane::Xz.to_map(Vec3::new(x, height, z));
            match footprint.outline() {
                &Outline::Circle { center, radius } => self.circle(raise(center), radius, color),
                Outline::Polygon(corners) => {
                    self.line(corners.iter().chain(corners.first()).copied().map(raise), color)
                }
            }
        }
    }

    fn mesh(&mut self, mesh: &NavMesh<D>) {
        let (style, surface) = (self.style, mesh.surface());
        let mut ring = Vec::new();
        for polygon in surface.polygons() {
            ring.clear();
            ring.extend(polygon.vertices().chain(polygon.vertices().next()));
            for (&side, beyond) in ring.array_windows::<2>().zip(polygon.neighbors()) {
                let inner = |beyond| style.polygons.filter(|_| polygon.index() < beyond);
                self.line(side, beyond.map_or(style.walls, inner));
            }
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
            self.line([from, to], self.style.links);
            shortest = Some(place(from).distance(place(to)))
                .filter(|&length| length > 0.0)
                .map_or(shortest, |length| length.min(shortest));
        }
        let radius = if shortest.is_finite() { shortest / 10.0 } else { 0.25 };
        for (_, waypoint) in graph.waypoints().filter(|(_, waypoint)| waypoint.enabled) {
            self.circle(waypoint.position, radius, self.style.walls);
        }
    }
}

impl Pen<'_, '_, '_, 2> {
    /// A cross marks each cell that is not plain floor, whatever the cells' shape.
    fn grid(&mut self, grid: &Grid) {
        let (style, [right, bottom]) =
            (self.style, [grid.width() as i32 - 1, grid.height() as i32 - 1]);
        let [across, down] = grid.placement().1.map(|spacing| 0.3 * spacing);
        for cell in (0..=bottom).flat_map(|y| (0..=right).map(move |x| [x, y])) {
            let Some(kind) = grid.kind(cell).filter(|&kind| kind != FLOOR) else { continue };
            let [x, y] = grid.center(cell);
            for down in [down, -down] {
                self.line(
                    [[x - across, y - down], [x + across, y + down]],
                    if kind == WALL { style.walls } else { style.terrain },
                );
            }
        }
        self.line(
            [[0, 0], [right, 0], [right, bottom], [0, bottom], [0, 0]]
                .map(|cell| grid.center(cell)),
            style.polygons,
        );
        grid.obstacles().for_each(|(_, footprint)| self.footprint(footprint, style.obstacles));
    }
}
