//! Debug drawing of maps, their parts and their agents.

mod pen;

use crate::{
    AgentStatus, MapPlane, NavAgent, NavCrowd, WayfareSystems,
    map::{AnyMapReadOnly, HasChanged},
};
use bevy_app::{App, Plugin, PostUpdate};
use bevy_asset::Assets;
use bevy_color::{Color, palettes::css};
use bevy_ecs::{entity::EntityHashSet, prelude::*};
use bevy_gizmos::{GizmoPlugin, prelude::*};
use bevy_reflect::Reflect;
use bevy_transform::components::GlobalTransform;
use pen::{Pen, draw_map};

/// Draws what [`NavGizmos`] asks for. It needs Bevy's `GizmoPlugin`, which `DefaultPlugins` has.
#[derive(Clone, Copy, Debug, Default)]
pub struct WayfareGizmosPlugin;

/// What to draw, and in which colours; `None` hides a thing. Bevy's `GizmoConfigStore` holds it.
#[derive(GizmoConfigGroup, Reflect, Clone, Debug, PartialEq)]
pub struct NavGizmos {
    /// The rim of a navmesh, a grid's walls and fences, and waypoints.
    pub walls: Option<Color>,
    /// The inner edges of a navmesh.
    pub polygons: Option<Color>,
    /// Areas, and a grid's open cells of any kind but 0.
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

/// On the entity that holds a map's lines, which are kept until the map or the style changes.
#[derive(Component)]
struct Drawing {
    map: Entity,
    style: NavGizmos,
}

fn draw_maps(
    mut commands: Commands,
    store: Res<GizmoConfigStore>,
    mut assets: ResMut<Assets<GizmoAsset>>,
    (maps, changed): (Query<AnyMapReadOnly>, Query<(), HasChanged>),
    drawings: Query<(Entity, &Drawing, &Gizmo)>,
) {
    let (config, style) = store.config::<NavGizmos>();
    let shown = |map| {
        let home = maps.get(map).ok().filter(|_| config.enabled)?;
        Some((home.view()?, *home.plane))
    };
    let parts = |map, handle| {
        let gizmo =
            Gizmo { handle, line_config: config.line.clone(), depth_bias: config.depth_bias };
        (Drawing { map, style: style.clone() }, gizmo, config.render_layers.clone())
    };
    let mut drawn = EntityHashSet::new();
    for (entity, drawing, gizmo) in &drawings {
        let Some((map, plane)) = shown(drawing.map) else {
            commands.entity(entity).try_despawn();
            continue;
        };
        drawn.insert(drawing.map);
        // In place, so that the old lines show until the renderer has the new.
        if (changed.contains(drawing.map) || drawing.style != *style)
            && let Some(mut lines) = assets.get_mut(&gizmo.handle)
        {
            lines.clear();
            draw_map(&mut lines, style, map, plane);
        }
        if store.is_changed() {
            commands.entity(entity).try_insert(parts(drawing.map, gizmo.handle.clone()));
        }
    }
    for home in maps.iter().filter(|home| !drawn.contains(&home.entity)) {
        let Some((map, plane)) = shown(home.entity) else { continue };
        let mut lines = GizmoAsset::default();
        draw_map(&mut lines, style, map, plane);
        commands.spawn(parts(home.entity, assets.add(lines)));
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
        let style = gizmos.config_ext;
        let mut pen = Pen::new(&mut gizmos, style, plane, pose.translation());
        pen.agent(view.position, view.heading, agent.radius, route);
    }
}
