//! The Bevy player of `bench/crates/bindings`. Each job is whole frames of an app on one thread. The
//! others, such as saving, are the map's own methods.

use crate::protocol::{Files, Jobs, RADIUS, STEP, floats};
use bevy_app::prelude::*;
use bevy_asset::{RenderAssetUsages, prelude::*};
use bevy_ecs::{prelude::*, schedule::SingleThreadedExecutor};
use bevy_gizmos::GizmoPlugin;
use bevy_math::prelude::*;
use bevy_mesh::{Mesh, Mesh3d, MeshPlugin, PrimitiveTopology};
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::time::Duration;
use wayfare::save::{self, Map};

struct Player {
    files: Files,
    /// Whether its map is a 3D navmesh, and whether it is a graph.
    kind: (bool, bool),
    trips: Vec<[Vec3; 2]>,
    job: String,
    app: App,
    agents: Vec<Entity>,
}

pub fn open(files: Files) -> Box<dyn Jobs> {
    let map = save::from_bytes(&files.saved).unwrap().map;
    let kind = (matches!(map, Map::NavMesh3(_)), matches!(map, Map::Graph2(_)));
    let point = |at: &[f32]| Vec3::new(at[0], at[1], at.get(2).copied().unwrap_or(0.0));
    let points = Vec::from_iter(files.ends.chunks(if kind.0 { 3 } else { 2 }).map(point));
    let (trips, (job, app, agents)) = (points.as_chunks().0.to_vec(), Default::default());
    Box::new(Player { files, kind, trips, job, app, agents })
}

fn app(draws: bool) -> App {
    let mut app = App::new();
    let task_pool_options = TaskPoolOptions::with_num_threads(1);
    app.add_plugins((TaskPoolPlugin { task_pool_options }, TimePlugin, TransformPlugin))
        .add_plugins((AssetPlugin::default(), MeshPlugin, WayfarePlugin::default()))
        .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(STEP)));
    if draws {
        app.add_plugins((GizmoPlugin, WayfareGizmosPlugin));
    }
    app.finish();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    app.update();
    app
}

impl Player {
    /// Spawns something, and runs a frame.
    fn show(&mut self, bundle: impl Bundle) -> Entity {
        let entity = self.app.world_mut().spawn(bundle).id();
        self.app.update();
        entity
    }

    fn hide(&mut self, entity: Entity) {
        self.app.world_mut().despawn(entity);
        self.app.update();
    }

    fn load(&mut self) -> Entity {
        let asset = NavMapAsset(save::from_bytes(&self.files.saved).unwrap());
        let handle = self.app.world_mut().add_asset(asset);
        self.show(NavMapHandle(handle))
    }

    fn bake(&mut self) -> f64 {
        let corners = floats(&self.files.source).as_chunks::<3>().0.to_vec();
        let mesh = Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
            .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners);
        let mesh = Mesh3d(self.app.world_mut().add_asset(mesh));
        let map = self.show((NavBake::default(), mesh, NavSource::default()));
        let path = loop {
            if let Some(mesh) = self.app.world().get::<NavMap<NavMesh<3>>>(map) {
                break mesh.find_path(self.trips[0][0], self.trips[0][1]).unwrap();
            }
            std::thread::sleep(Duration::from_micros(200));
            self.app.update();
        };
        self.hide(map);
        path.cost + f64::from(path.points[path.points.len() / 2][0])
    }

    fn once(&mut self, job: &str, trip: usize) -> f64 {
        match (job, self.kind) {
            ("build", (true, _)) => return self.bake(),
            ("load", _) => {
                let map = self.load();
                self.hide(map);
            }
            ("edit", (_, false)) => {
                let at = Transform::from_translation(self.trips[trip % self.trips.len()][0]);
                let pillar = self.show((NavObstacle::new(Cylinder::new(RADIUS, 4.0)), at));
                self.hide(pillar);
            }
            ("draw", _) => self.app.update(),
            ("step", _) => {
                self.app.update();
                let middle = self.app.world().get::<Transform>(self.agents[self.agents.len() / 2]);
                return middle.unwrap().translation.x.into();
            }
            _ => return f64::NAN,
        }
        0.0
    }
}

impl Jobs for Player {
    fn prepare(&mut self, job: &str) {
        if self.job == job {
            return;
        }
        (self.job, self.app) = (job.into(), app(job == "draw"));
        if matches!(job, "edit" | "draw" | "step") {
            self.load();
        }
        let agent = NavAgent { radius: RADIUS, ..NavAgent::default() };
        let send = |&[from, to]: &[Vec3; 2]| {
            let bundle = (agent, Transform::from_translation(from), Destination::Point(to));
            self.app.world_mut().spawn(bundle).id()
        };
        self.agents = self.trips.iter().filter(|_| job == "step").map(send).collect();
    }

    fn run(&mut self, job: &str, count: usize) -> f64 {
        (0..count).map(|trip| self.once(job, trip)).sum()
    }
}
