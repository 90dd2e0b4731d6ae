//! An app at 30 frames a second, and a yard 20 by 12 as every kind of map.

use bevy_app::{App, Last, TaskPoolPlugin};
use bevy_asset::{
    AssetApp, AssetPlugin,
    io::{
        AssetSourceBuilder, AssetSourceId,
        memory::{Dir, MemoryAssetReader},
    },
};
use bevy_ecs::{component::Mutable, prelude::*};
use bevy_math::Vec3;
use bevy_mesh::MeshPlugin;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use bevy_transform::prelude::*;
use bevy_wayfare::prelude::*;
use std::time::{Duration, Instant};
use wayfare::{
    grid::Moves,
    navmesh::{AgentSize, Layer, Level, Tile},
    waypoints::{Link, Waypoint},
};

pub const FRAME: f32 = 1.0 / 30.0;

#[derive(Resource)]
struct Log<M>(Vec<M>);

pub struct Game {
    pub app: App,
    /// What the asset server finds.
    pub files: Dir,
}

impl Game {
    pub fn new() -> Self {
        Self::with(WayfarePlugin::default())
    }

    pub fn with<M>(plugins: impl bevy_app::Plugins<M>) -> Self {
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source =
            AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source)
            .add_plugins((
                TaskPoolPlugin::default(),
                TimePlugin,
                TransformPlugin,
                AssetPlugin::default(),
                MeshPlugin,
            ))
            .add_plugins(plugins)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f32(FRAME)));
        keep::<AgentEvent>(&mut app);
        keep::<MapEvent>(&mut app);
        keep::<NavError>(&mut app);
        app.finish();
        Self { app, files }
    }

    pub fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    /// A default agent on its way.
    pub fn send(&mut self, from: Vec3, to: Vec3) -> Entity {
        self.spawn((NavAgent::default(), Transform::from_translation(from), Destination::Point(to)))
    }

    pub fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    pub fn get<C: Component>(&self, entity: Entity) -> &C {
        self.app.world().get(entity).unwrap()
    }

    pub fn edit<C: Component<Mutability = Mutable>>(&mut self, entity: Entity) -> Mut<'_, C> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub fn at(&self, entity: Entity) -> Vec3 {
        self.get::<GlobalTransform>(entity).translation()
    }

    pub fn state(&self, agent: Entity) -> AgentState {
        self.get::<AgentStatus>(agent).state
    }

    pub fn run(&mut self, frames: usize) {
        (0..frames).for_each(|_| self.app.update());
    }

    /// Runs for at least two frames, so that the last order has been taken in, and at most a minute
    /// of game time.
    #[track_caller]
    pub fn run_until(&mut self, mut is_done: impl FnMut(&Self) -> bool) {
        self.run(1);
        let mut frames = 0..(60.0 / FRAME) as usize;
        assert!(
            frames.any(|_| {
                self.run(1);
                is_done(self)
            }),
            "it did not happen in a minute"
        );
    }

    /// Gives the places that the agent passed.
    #[track_caller]
    pub fn walk(&mut self, agent: Entity, until: AgentState) -> Vec<Vec3> {
        let mut trail = Vec::new();
        self.run_until(|game| {
            trail.push(game.at(agent));
            game.state(agent) == until
        });
        trail
    }

    /// Runs until another thread's work brings a message, and takes all of that type.
    #[track_caller]
    pub fn wait_for<M: Message>(&mut self) -> Vec<M> {
        let start = Instant::now();
        while self.app.world().resource::<Log<M>>().0.is_empty() {
            assert!(
                start.elapsed().as_secs() < 120,
                "none came; errors: {:?}",
                self.take::<NavError>()
            );
            self.run(1);
            std::thread::sleep(Duration::from_millis(5));
        }
        self.take()
    }

    /// The messages since they were last taken.
    pub fn take<M: Message>(&mut self) -> Vec<M> {
        std::mem::take(&mut self.app.world_mut().resource_mut::<Log<M>>().0)
    }

    pub fn events_of(&mut self, agent: Entity) -> Vec<AgentEventKind> {
        let events = self.take::<AgentEvent>().into_iter();
        events.filter(|event| event.entity == agent).map(|event| event.kind).collect()
    }
}

/// An error that a test did not take fails it.
impl Drop for Game {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.take::<NavError>(), []);
        }
    }
}

fn keep<M: Message + Clone>(app: &mut App) {
    let read = |mut messages: MessageReader<M>, mut log: ResMut<Log<M>>| {
        log.0.extend(messages.read().cloned())
    };
    app.insert_resource(Log::<M>(Vec::new())).add_systems(Last, read);
}

pub fn xy(x: f32, y: f32) -> Vec3 {
    Vec3::new(x, y, 0.0)
}

pub fn xz(x: f32, z: f32) -> Vec3 {
    Vec3::new(x, 0.0, z)
}

#[track_caller]
pub fn assert_near(found: Vec3, wanted: Vec3) {
    assert!(found.distance(wanted) < 0.02, "{found} is not {wanted}");
}

pub fn rectangle([left, bottom]: [f32; 2], [right, top]: [f32; 2]) -> Vec<[f32; 2]> {
    vec![[left, bottom], [right, bottom], [right, top], [left, top]]
}

pub fn mesh_of(floors: Vec<Vec<[f32; 2]>>) -> NavMesh<2> {
    NavMesh::from_level(&Level { walkable: floors, ..Level::default() }, &[0.5]).unwrap()
}

pub fn yard() -> NavMesh<2> {
    mesh_of(vec![rectangle([0.0; 2], [20.0, 12.0])])
}

pub fn grid() -> Grid {
    Grid::new(20, 12, Moves::Eight).unwrap()
}

/// The yard at each height.
pub fn storeys(heights: &[f32]) -> NavMesh<3> {
    let floor = |&height: &f32| {
        let corners = rectangle([0.5; 2], [19.5, 11.5]).into_iter();
        let mut tile = Tile::new(corners.map(|[x, z]| [x, height, z]).collect());
        tile.add_polygon(&[0, 1, 2, 3], 0);
        tile
    };
    let (size, tiles) = (AgentSize::with_radius(0.5), heights.iter().map(floor).collect());
    NavMesh::from_layers(&[Layer { size, tiles, links: Vec::new() }]).unwrap()
}

/// Waypoints in a row.
pub fn chain<const D: usize>(points: &[[f32; D]]) -> Graph<D> {
    let links = (1..points.len()).map(|index| Link::new(index - 1, index));
    Graph::from_parts(points.iter().copied().map(Waypoint::at), links).unwrap()
}

/// Puts a point of the yard in the world.
pub type Place = fn(f32, f32) -> Vec3;

/// A game with the yard for each kind of map that has ground, in each plane.
pub fn grounds() -> Vec<(Game, Place)> {
    fn game(map: impl Bundle, place: Place) -> (Game, Place) {
        let mut game = Game::new();
        game.spawn(map);
        (game, place)
    }
    vec![
        game(NavMap(yard()), xy),
        game((NavMap(yard()), MapPlane::Xz), xz),
        game(NavMap(grid()), xy),
        game((NavMap(grid()), MapPlane::Xz), xz),
        game(NavMap(storeys(&[0.0])), xz),
    ]
}
