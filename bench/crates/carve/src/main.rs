//! Obstacles on baked levels beside dtTileCache, on one thread.
//!
//! Frames are timed with only the ten obstacles that move; then among one to every 100 m², any of
//! which may move, as are single edits; and then with those standing, a refresh, and ten more that
//! move. Name levels as arguments to run only those.

mod frames;
mod peer;
mod scene;

use fastrand::Rng;
use harness::Targets;
use peer::TileCache;
use scene::{AGENT, Prop, SMALL_AND_LARGE};
use std::{hint::black_box, process::ExitCode, time::Instant};
use wayfare::{
    ObstacleId,
    navmesh::{NavMesh, NavQuery, NavSearch},
};

const AREA_EACH: f64 = 100.0;
const EDITS: usize = 1000;
const MOVES: usize = 10;
const PATHS: usize = 100;
/// Each edit and frame counts with the least of so many times, since noise only ever adds time.
const PASSES: usize = 3;

type Point = [f32; 3];

struct Scene {
    name: &'static str,
    rng: Rng,
    mesh: NavMesh<3>,
    peer: TileCache,
    standing: Vec<(Prop, ObstacleId, u32)>,
    /// How many obstacles it has in the end.
    crowded: usize,
}

fn main() -> ExitCode {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let (mut targets, mut means) = (Targets::default(), Vec::new());
    for name in
        scene::names().filter(|name| wanted.is_empty() || wanted.iter().any(|one| one == name))
    {
        let mut scene = Scene::new(name);
        scene.furnish(MOVES);
        scene.frames("alone", 0, &mut targets);
        scene.furnish(scene.crowded);
        let mean = scene.edits(&mut targets);
        means.extend(SMALL_AND_LARGE.contains(&name).then_some(mean));
        if SMALL_AND_LARGE.contains(&name) {
            scene.edits_in_a_corner();
        }
        scene.frames("among many that move", 0, &mut targets);
        scene.mesh.refresh();
        scene.furnish(scene.crowded + MOVES);
        scene.frames("among many that stand", scene.crowded, &mut targets);
        scene.snapshots();
        scene.mesh.validate().unwrap();
    }
    if let [small, large] = means[..] {
        targets.at_most("an edit on 100 times the map, over one on the map", large / small, 1.25);
    }
    targets.exit_code()
}

fn micros<T>(work: impl FnOnce() -> T) -> (T, f64) {
    let start = Instant::now();
    (black_box(work()), start.elapsed().as_secs_f64() * 1e6)
}

fn mean_and_p99(mut times: Vec<f64>) -> [f64; 2] {
    times.sort_by(f64::total_cmp);
    [times.iter().sum::<f64>() / times.len() as f64, times[times.len() * 99 / 100]]
}

/// The times of adding each prop and removing it again.
fn edit_times(props: &[Prop], mut add_and_remove: impl FnMut(&Prop) -> [f64; 2]) -> [f64; 2] {
    let mut least = vec![f64::INFINITY; 2 * props.len()];
    for _ in 0..PASSES {
        let times = props.iter().flat_map(&mut add_and_remove);
        least.iter_mut().zip(times).for_each(|(least, time)| *least = least.min(time));
    }
    mean_and_p99(least)
}

fn our_edit_times(mesh: &mut NavMesh<3>, props: &[Prop]) -> [f64; 2] {
    edit_times(props, |prop| {
        let (id, adding) = micros(|| mesh.add_obstacle(prop.footprint()).unwrap());
        [adding, micros(|| mesh.remove_obstacle(id).unwrap()).1]
    })
}

/// Corners only, as Detour gives them.
fn find_all(search: &mut NavSearch<3>, mesh: &NavMesh<3>, trips: &[[Point; 2]]) -> usize {
    let query = NavQuery { height_tolerance: f32::INFINITY, ..NavQuery::default() };
    let find = |&[from, to]: &[Point; 2]| {
        search.find_path(mesh, from, to, &query).map_or(0, |path| path.points.len())
    };
    trips.iter().map(find).sum()
}

impl Scene {
    fn new(name: &'static str) -> Self {
        let soup = scene::load(name);
        let mesh = soup.level().bake(AGENT).unwrap();
        let count = ((mesh.surface().area() / AREA_EACH) as usize).max(MOVES);
        println!("\n{name}: {} polygons, {count} obstacles", mesh.surface().polygons().len());
        let peer = TileCache::bake(&soup, count + 3 * MOVES);
        Self { name, rng: Rng::with_seed(1), mesh, peer, standing: Vec::new(), crowded: count }
    }

    /// Adds obstacles until there are so many.
    fn furnish(&mut self, count: usize) {
        for prop in self.props(count - self.standing.len()) {
            self.standing.push((
                prop,
                self.mesh.add_obstacle(prop.footprint()).unwrap(),
                self.peer.add(&prop),
            ));
            self.peer.update();
        }
    }

    fn point(&mut self) -> Point {
        self.mesh.surface().random_point(self.rng.u64(..)).unwrap().point()
    }

    fn props(&mut self, count: usize) -> Vec<Prop> {
        (0..count).map(|_| Prop::random(self.point(), &mut self.rng)).collect()
    }

    /// Gives Wayfare's mean.
    fn edits(&mut self, targets: &mut Targets) -> f64 {
        let (props, Self { mesh, peer, name, .. }) = (self.props(EDITS), self);
        let ours = our_edit_times(mesh, &props);
        let theirs = edit_times(&props, |prop| {
            let ((handle, ()), adding) = micros(|| (peer.add(prop), peer.update()));
            [adding, micros(|| (peer.remove(handle), peer.update())).1]
        });
        for (index, what) in ["mean", "99th percentile"].into_iter().enumerate() {
            println!(
                "  add or remove, {what}: wayfare {:.1} µs, dtTileCache {:.1} µs",
                ours[index], theirs[index]
            );
            targets.at_least(
                &format!("{name} edits, {what}, times dtTileCache"),
                theirs[index] / ours[index],
                3.0,
            );
        }
        ours[0]
    }

    /// Within one copy of the level, which tells the work of an edit from its misses in the cache.
    fn edits_in_a_corner(&mut self) {
        let ([low, _], mut props) = (self.mesh.surface().bounds().unwrap(), Vec::new());
        while props.len() < EDITS {
            let is_near =
                |prop: &Prop| [0, 2].iter().all(|&axis| prop.base[axis] < low[axis] + 70.0);
            props.extend(self.props(EDITS).into_iter().filter(is_near));
        }
        let [mean, _] = our_edit_times(&mut self.mesh, &props[..EDITS]);
        println!("  add or remove within one square of 70 m, mean: wayfare {mean:.1} µs");
    }

    /// Starts and goals that both meshes join.
    fn trips(&mut self) -> Vec<[Point; 2]> {
        let mut trips = Vec::new();
        while trips.len() < PATHS {
            let [from, to] = [self.point(), self.point()];
            let mut surface = self.mesh.surface();
            if surface.is_reachable(surface.nearest(from).unwrap(), surface.nearest(to).unwrap())
                && self.peer.detour.find_path(from, to).is_some_and(|path| path.is_complete)
            {
                trips.push([from, to]);
            }
        }
        trips
    }

    /// These have no peer and no target.
    fn snapshots(&mut self) {
        let (mut cloning, mut editing) = (Vec::new(), Vec::new());
        for prop in self.props(200) {
            let (snapshot, time) = micros(|| self.mesh.clone());
            let (id, edit) = micros(|| self.mesh.add_obstacle(prop.footprint()).unwrap());
            cloning.push(time + micros(|| drop(snapshot)).1);
            editing.push(edit);
            self.mesh.remove_obstacle(id).unwrap();
        }
        let keys: Vec<_> = self.mesh.sector_keys().take(40).collect();
        let sectors: Vec<_> = keys.into_iter().filter_map(|key| self.mesh.sector(key)).collect();
        let commits = sectors
            .iter()
            .map(|sector| micros(|| self.mesh.insert_sector(sector).unwrap()).1)
            .collect();
        let [cloning, editing, commit] =
            [cloning, editing, commits].map(|times| mean_and_p99(times)[0]);
        let (trips, mut search) = (self.trips(), NavSearch::new());
        let mut paths =
            |mesh: &NavMesh<3>| harness::seconds(2, || find_all(&mut search, mesh, &trips)) * 1e6;
        let before = paths(&self.mesh);
        let refresh = micros(|| self.mesh.refresh()).1 / 1e3;
        println!(
            "  {PATHS} paths after replacing sectors {before:.0} µs, and once refreshed {:.0} µs",
            paths(&self.mesh)
        );
        println!(
            "  a snapshot, made and dropped, {cloning:.1} µs; the first edit after it {editing:.1} µs"
        );
        println!("  replacing a sector {commit:.0} µs; refreshing on all cores {refresh:.1} ms");
    }
}
