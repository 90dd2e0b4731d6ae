//! Passages that are too narrow for two.

use crate::{
    floor::Floor,
    scene::{Scene, Walker},
    world::{Map, Sort, World},
};
use fastrand::Rng;
use wayfare::crowd::State;

type Cell = [usize; 2];

/// Each cell is 1 wide.
fn floor(rows: &[impl AsRef<[u8]>]) -> Floor {
    let (width, height) = (rows[0].as_ref().len(), rows.len());
    let cells = (0..height).flat_map(|y| (0..width).map(move |x| [x, y]));
    let walls = cells.filter(|&[x, y]| rows[y].as_ref()[x] == b'#');
    let walls: Vec<_> = walls.map(|[x, y]| [x, y, x + 1, y + 1].map(|side| side as f32)).collect();
    Floor::new([0.0, 0.0, width as f32, height as f32], &walls)
}

/// On the grid they fit exactly, and on the navmesh with a little to spare.
fn all_end_in_their_places(floor: &Floor, trips: &[[Cell; 2]], seconds: f32) -> [bool; 2] {
    [(Sort::Squares, 0.5), (Sort::NavMesh, 0.4)].map(|(sort, radius)| {
        let walker = |trip: &[Cell; 2]| {
            let [from, to] = trip.map(|cell| cell.map(|at| at as f32 + 0.5));
            Walker { from, to, radius, speed: 3.5 }
        };
        let walkers = trips.iter().map(walker).collect();
        let scene = Scene { step: 0.05, ..Scene::new("", floor.clone(), walkers, seconds) };
        let verdict = scene.run(&Map::new(sort, floor, &[radius]), |_, _| {});
        assert!(verdict.overlap <= 0.025 && verdict.in_wall <= 0.01, "{sort:?}: {verdict:?}");
        verdict.arrived.is_some() && verdict.astray < 0.02
    })
}

#[test]
fn two_pass_by_the_only_niche_whichever_is_nearer_to_it() {
    let mut rows = [[b'#'; 31], [b'.'; 31], [b'#'; 31], [b'#'; 31]];
    for niche in [3, 8, 15, 22, 27] {
        rows[2] = std::array::from_fn(|x| if x == niche { b'.' } else { b'#' });
        let trips = [[[0, 1], [30, 1]], [[30, 1], [0, 1]]];
        assert_eq!(all_end_in_their_places(&floor(&rows), &trips, 25.0), [true; 2], "{niche}");
    }
}

#[test]
fn two_change_places_at_a_fork() {
    let tee = floor(&["#######", ".......", "###.###", "###.###"]);
    let cases = [
        ("head-on", [[6, 1], [0, 1]]),
        ("past one who rests", [[5, 1], [5, 1]]),
        ("past one who stops short", [[1, 1], [5, 1]]),
    ];
    for (name, other) in cases {
        assert_eq!(
            all_end_in_their_places(&tee, &[[[0, 1], [6, 1]], other], 15.0),
            [true; 2],
            "{name}"
        );
    }
}

#[test]
fn some_leave_a_dead_end_while_others_enter() {
    let rows =
        [".....########", ".....########", ".............", ".....########", ".....########"];
    let trips = [0, 1, 2].map(|n| [[[12 - 2 * n, 2], [0, 2 * n]], [[2, 2 * n], [12 - 2 * n, 2]]]);
    assert_eq!(all_end_in_their_places(&floor(&rows), trips.as_flattened(), 50.0), [true; 2]);
}

/// A tree of passages, with a few more ways broken through.
fn maze(rng: &mut Rng) -> Vec<[u8; 15]> {
    let (mut rows, mut trail) = (vec![[b'#'; 15]; 15], vec![[1_usize, 1]]);
    while let Some(&[x, y]) = trail.last() {
        rows[y][x] = b'.';
        let around = [[x + 2, y], [x, y + 2], [x.wrapping_sub(2), y], [x, y.wrapping_sub(2)]];
        let unseen = around.into_iter().filter(|&[x, y]| x < 15 && y < 15 && rows[y][x] == b'#');
        match rng.choice(unseen.collect::<Vec<_>>()) {
            Some([u, v]) => {
                rows[(y + v) / 2][(x + u) / 2] = b'.';
                trail.push([u, v]);
            }
            None => _ = trail.pop(),
        }
    }
    (0..rng.u8(..8)).for_each(|_| rows[2 * rng.usize(..7) + 1][2 * rng.usize(1..7)] = b'.');
    rows
}

#[test]
fn five_find_their_places_in_a_maze() {
    for seed in 0..20 {
        let mut rng = Rng::with_seed(seed);
        let rooms = || (0..49).map(|room| [2 * (room % 7) + 1, 2 * (room / 7) + 1]);
        let [starts, ends] = [(); 2].map(|()| rng.choose_multiple(rooms(), 5));
        let trips: Vec<_> =
            starts.into_iter().zip(ends.into_iter().rev()).map(Into::into).collect();
        assert_eq!(
            all_end_in_their_places(&floor(&maze(&mut rng)), &trips, 120.0),
            [true; 2],
            "{seed}"
        );
    }
}

#[test]
fn two_who_cannot_pass_say_so_and_pass_once_they_can() {
    let floor = Floor::new([0.0, 0.0, 20.0, 4.0], &[[0.0, 1.5, 9.0, 4.0], [10.5, 1.5, 20.0, 4.0]]);
    for sort in [Sort::NavMesh, Sort::Squares] {
        let mut world = World::new(sort, &floor);
        let niche = world.map.block([9.0, 1.5, 10.5, 4.0]);
        world.send([1.0, 0.75], [19.0, 0.75]);
        world.send([19.0, 0.75], [1.0, 0.75]);
        world.until(15.0, |world| world.crowd.agents().all(|agent| agent.state == State::Stuck));
        world.wait(10.0);
        assert_eq!(world.events.len(), 2, "{sort:?}");
        world.map.unblock(niche);
        world.all_arrive(20.0);
    }
}
