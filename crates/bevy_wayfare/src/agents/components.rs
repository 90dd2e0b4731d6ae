//! What a game puts on an agent, and reads from it.

use crate::AgentState;
use bevy_ecs::prelude::*;
use bevy_math::{Dir3, Vec2, Vec3};
use bevy_transform::components::Transform;
use wayfare::{
    Filter,
    crowd::{self, AgentId, AgentSettings},
};

/// A character that walks to its [`Destination`] and avoids others. Only `radius` and `speed` depend
/// on the world's units. [`AgentSettings`] says more of the fields that it shares.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(Transform, AgentStatus)]
pub struct NavAgent {
    /// Half its width. The `Transform`'s scale does not count.
    pub radius: f32,
    /// In 3D, agents ignore those above their heads.
    pub height: f32,
    /// Its top speed, in units a second.
    pub speed: f32,
    /// How fast it gains and loses speed. By default it takes a quarter of a second.
    pub acceleration: Option<f32>,
    /// How fast its heading turns, in radians a second.
    pub turning_rate: f32,
    /// It has arrived once this much of its route is left.
    pub stopping_distance: f32,
    /// Whether it slows down before it arrives.
    pub brakes: bool,
    /// It has right of way over agents of lower priority.
    pub priority: u8,
    /// What it does for others while it is not walking.
    pub when_idle: WhenIdle,
    /// Whether it avoids others and they avoid it.
    pub avoids: bool,
    /// Whether it crosses links by itself. If not, the game moves it across, and then triggers
    /// [`FinishLink`].
    pub crosses_links: bool,
    /// Whether the plugin writes its translation; if the game does too, that teleports it. With
    /// false, the game's physics or animation moves it by [`AgentStatus::velocity`].
    pub moves: bool,
    /// The model's own axis that is to face where it goes. By default it is not turned.
    pub forward: Option<Dir3>,
    /// In 3D, how far its origin is above its feet.
    pub base_offset: f32,
}

/// What an agent that is not walking does when another needs its place.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect))]
pub enum WhenIdle {
    /// It steps aside, and comes back afterwards.
    #[default]
    Yield,
    /// It never moves. Others go round it, or find another way.
    Hold,
}

/// Converts between [`NavAgent`] and [`AgentSettings`], which name these fields alike.
macro_rules! shared_settings {
    ($($field:ident),*) => {
        impl Default for NavAgent {
            fn default() -> Self {
                let AgentSettings { $($field,)* .. } = AgentSettings::default();
                let when_idle = WhenIdle::default();
                Self { $($field,)* when_idle, moves: true, forward: None, base_offset: 0.0 }
            }
        }

        impl NavAgent {
            pub(super) fn settings(&self) -> AgentSettings {
                let when_idle = match self.when_idle {
                    WhenIdle::Yield => crowd::WhenIdle::Yield,
                    WhenIdle::Hold => crowd::WhenIdle::Hold,
                };
                AgentSettings { $($field: self.$field,)* when_idle }
            }
        }
    };
}

shared_settings! {
    radius, height, speed, acceleration, turning_rate, stopping_distance, brakes, priority, avoids,
    crosses_links
}

/// Where an agent goes, in the world. It may be changed on every frame. Without it, the agent comes
/// to rest, as it does while the entity that it is sent to does not exist.
#[derive(Component, Clone, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
pub enum Destination {
    /// To a point, or as near as it can get.
    Point(Vec3),
    /// After an entity, wherever that goes.
    Entity(#[entities] Entity),
    /// To a slot of its own on a ring round an entity, which all with this destination share out.
    Around {
        /// Whom they surround.
        #[entities]
        target: Entity,
        /// The radius of the innermost ring.
        distance: f32,
    },
    /// Round two or more points, again and again.
    Patrol(Vec<Vec3>),
}

impl From<Vec2> for Destination {
    /// A point in the XY plane.
    fn from(point: Vec2) -> Self {
        Self::Point(point.extend(0.0))
    }
}

/// Halts an agent until it is removed. The agent keeps its destination.
#[derive(Component, Clone, Copy, Debug, Default)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
pub struct NavStopped;

/// An agent's own prices for terrain. To it, forbidden terrain is a wall.
#[derive(Component, Clone, Debug, Default, PartialEq)]
pub struct NavFilter(pub Filter);

/// A body that agents avoid but that does not carve the map, such as the player or a cart. It is
/// ignored on an agent.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "reflect", derive(bevy_reflect::Reflect), reflect(Component))]
#[require(Transform)]
pub struct MovingObstacle {
    /// Half its width.
    pub radius: f32,
    /// In 3D, agents above it ignore it.
    pub height: f32,
    /// In 3D, how far its origin is above its feet.
    pub base_offset: f32,
}

impl Default for MovingObstacle {
    fn default() -> Self {
        let NavAgent { radius, height, base_offset, .. } = NavAgent::default();
        Self { radius, height, base_offset }
    }
}

/// An agent after the last step, in world coordinates. The plugin writes it.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
#[component(clone_behavior = Ignore)]
pub struct AgentStatus {
    /// What it is doing.
    pub state: AgentState,
    /// How it moves, in units a second; or should, if the game moves it.
    pub velocity: Vec3,
    /// Where it faces: level, and of length 1.
    pub heading: Vec3,
    /// The length of the rest of its route: infinite until it has one, and 0 at the end.
    pub remaining: f32,
    /// Its map, and its handle in that map's [`NavCrowd`](crate::NavCrowd), once it has joined one.
    pub seat: Option<(Entity, AgentId)>,
}

/// The plugin puts this on an agent for as long as it is on a link.
#[derive(Component, Clone, Copy, Debug, PartialEq)]
#[component(storage = "SparseSet", clone_behavior = Ignore)]
pub struct LinkCrossing {
    /// The entity with the [`NavLink`](crate::NavLink), unless the link is the map's own.
    pub link: Option<Entity>,
    /// The link's tag.
    pub tag: u64,
    /// Where the agent's feet took off.
    pub from: Vec3,
    /// Where they land.
    pub to: Vec3,
}

/// Trigger this once the game has taken an agent across a link. The next step puts it at the far
/// end, from where it walks on.
#[derive(EntityEvent, Clone, Copy, Debug, PartialEq, Eq)]
pub struct FinishLink {
    /// The agent.
    pub entity: Entity,
}
