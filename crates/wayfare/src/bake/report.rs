//! What became of a level's floors, and what to try when that is a surprise.

use super::{
    Agent, Level, Surface,
    level::{is_in_range, normal},
    tile::Rules,
};
use crate::geometry::Bounds;

/// How a bake went.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// For each agent, in the order of the settings.
    pub areas: Vec<Areas>,
    /// How many links were generated, for all agents.
    pub links: usize,
    /// Why a navmesh is empty or looks wrong, each a sentence with the likely cure.
    pub warnings: Vec<String>,
}

/// How much floor is left for one agent after each test, on the ground plane.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Areas {
    /// Roughly, what faces up and is level enough.
    pub level: f64,
    /// Of that, roughly, what has room above it.
    pub roomy: f64,
    /// Of that, what the agent fits on but is inside a closed solid.
    pub enclosed: f64,
    /// The navmesh.
    pub walkable: f64,
}

/// The areas of a level's triangles by the way that they face, and its extent.
pub(super) struct Survey {
    /// What would be floor if up were +Y, -Y or +Z.
    floor: f64,
    ceiling: f64,
    facing_z: f64,
    /// All that faces up at all, on the ground plane.
    sloped: f64,
    flipped: f64,
    /// Along X, Y and Z.
    size: [f32; 3],
}

impl Survey {
    pub(super) fn new(level: &Level, rules: &Rules) -> Self {
        let (mut floor, mut ceiling, mut facing_z, mut sloped) = (0.0, 0.0, 0.0, 0.0);
        for triangle in (0..level.len()).map(|index| level.triangle(index)) {
            let [x, up, z] = normal(triangle.corners);
            let least = rules.level_enough * (x * x + up * up + z * z);
            let counts = triangle.surface != Surface::Obstacle;
            let area = |way: f32, least: f32| {
                f64::from(way / 2.0 * f32::from(counts & (way * way.abs() >= least)))
            };
            floor += area(up, least);
            ceiling += area(-up, least);
            facing_z += area(z, least);
            sloped += area(up, 0.0);
        }
        let bounds =
            Bounds::around(level.vertices.iter().copied().filter(|vertex| is_in_range(vertex)));
        let size = [0, 1, 2].map(|axis| bounds.max[axis] - bounds.min[axis]);
        Self { floor, ceiling, facing_z, sloped, flipped: level.flipped_area, size }
    }

    /// The first likely cause of a navmesh that is empty or far smaller than the level.
    pub(super) fn explain(&self, agent: Agent, areas: &Areas) -> Option<String> {
        let Agent { radius, height, slope, .. } = agent;
        let [width, tall, depth] = self.size;
        let size = format!("the level is {width:.2} wide, {tall:.2} high and {depth:.2} deep");
        let is_scarce = |part: f64, whole: f64| part <= 0.05 * whole;
        let is_empty = areas.walkable == 0.0;
        let cause = if width < 0.0 {
            "the level has no triangles".into()
        } else if self.facing_z > 3.0 * self.floor && 2.0 * depth < tall.min(width) {
            format!("{size}, and faces +Z more than +Y: its up axis is probably Z")
        } else if self.ceiling > 4.0 * self.sloped {
            "most of the level's floors face down: reverse the winding of its triangles".into()
        } else if is_scarce(self.floor, self.sloped) && self.sloped > 0.0 {
            format!("nearly all ground is steeper than the agent's slope of {slope} degrees")
        } else if self.floor == 0.0 {
            format!("no ground faces up; {size}: check its up axis")
        } else if is_scarce(areas.walkable, self.floor) && width.max(depth) < 10.0 * radius {
            format!("{size}, which is tiny for an agent of radius {radius}: check its scale")
        } else if areas.level > 0.0 && is_scarce(areas.roomy, areas.level) {
            format!(
                "nearly all floor has less headroom than the agent's height of {height}; {size}: check its scale"
            )
        } else if areas.enclosed > 0.0 && is_scarce(areas.walkable, areas.enclosed) {
            "nearly all floor is inside a closed solid: remove the mesh round the level, or turn its faces inward".into()
        } else if is_scarce(areas.walkable, areas.roomy) {
            format!(
                "nearly all floor is too narrow for the agent's radius of {radius}; {size}: check its scale"
            )
        } else if !is_scarce(self.flipped, self.floor) {
            let area = self.flipped;
            format!(
                "level triangles with an area of {area:.0} face down beside others that face up, and are not walked on: make their winding agree"
            )
        } else if width.max(depth) > 2500.0 * height && tall > 100.0 * height {
            format!("{size}, which is huge for an agent {height} high: check its scale")
        } else {
            return None;
        };
        Some(if is_empty { format!("the navmesh is empty: {cause}") } else { cause })
    }
}
