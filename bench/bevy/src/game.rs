//! A headless game, with the plugin or without.

use crate::world::{Point, RADIUS, SPEED, World};
use bevy_app::prelude::*;
use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use bevy_math::Vec2;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;
use bevy_wayfare::prelude::*;
use std::time::Duration;

pub const STEP: Duration = Duration::from_nanos(16_666_667);

#[derive(Clone, Copy, PartialEq)]
pub enum Threads {
    One,
    All,
}

impl Threads {
    pub fn run<T: Send>(self, work: impl FnOnce() -> T + Send) -> T {
        match self {
            Self::One => {
                rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(work)
            }
            Self::All => work(),
        }
    }
}

pub struct Game {
    pub app: App,
    agents: Vec<Entity>,
}

impl Game {
    /// With a world it has the plugin, and its agents have stood for a step.
    pub fn new(world: Option<&World>, threads: Threads) -> Self {
        let (mut app, mut agents) = (App::new(), Vec::new());
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin))
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            // Every game has systems here, and so pays for running these schedules.
            .add_systems(PreUpdate, || {})
            .add_systems(PostUpdate, || {});
        if let Some(world) = world {
            app.add_plugins(WayfarePlugin::default());
            app.world_mut().spawn(NavMap(world.mesh.clone()));
            let agent = NavAgent { radius: RADIUS, speed: SPEED, ..NavAgent::default() };
            let spawn = |&[x, y]: &Point| {
                app.world_mut().spawn((agent, Transform::from_xyz(x, y, 0.0))).id()
            };
            agents.extend(world.starts().iter().map(spawn));
        }
        if threads == Threads::One {
            for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
                schedule.set_executor(SingleThreadedExecutor::new());
            }
        }
        app.finish();
        // No time passes in the first frame.
        (0..2).for_each(|_| app.update());
        Self { app, agents }
    }

    pub fn map(&mut self) -> Entity {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, With<NavMap<NavMesh<2>>>>().single(world).unwrap()
    }

    pub fn send(&mut self, agent: usize, to: Point) {
        self.app
            .world_mut()
            .entity_mut(self.agents[agent])
            .insert(Destination::from(Vec2::from(to)));
    }

    pub fn positions(&self) -> impl Iterator<Item = Point> {
        let transforms =
            self.agents.iter().map(|&agent| self.app.world().get::<Transform>(agent).unwrap());
        transforms.map(|transform| transform.translation.truncate().into())
    }
}
