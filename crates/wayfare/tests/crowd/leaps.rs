//! The drops and jumps of a baked level.

use wayfare::{
    Footprint, Status,
    bake::{Level, Settings, Shape, Transform},
    crowd::{AgentSettings, Crowd, State, WhenIdle},
    navmesh::NavMesh,
};

type Point = [f32; 3];

/// Each platform runs from one x to another, has its top at a height, and is so wide.
fn platforms(all: &[[f32; 4]]) -> NavMesh<3> {
    let mut level = Level::new();
    for &[from, to, top, width] in all {
        let centre = Transform::at([from.midpoint(to), top - 2.0, 0.0]);
        level.add(Shape::Box { size: [to - from, 4.0, width] }, centre).unwrap();
    }
    let settings = Settings { drop_height: 3.0, jump_distance: 1.5, ..Settings::default() };
    level.bake_with(&settings, |_| std::ops::ControlFlow::Continue(())).unwrap().mesh
}

fn ledge() -> NavMesh<3> {
    platforms(&[[-10.0, 0.0, 3.0, 8.0], [0.0, 10.0, 0.0, 8.0]])
}

fn stones() -> NavMesh<3> {
    let [first, second, third] = [1.0, 4.0, 7.0].map(|x| [x, x + 2.0, 0.0, 2.0]);
    platforms(&[[-10.0, 0.0, 0.0, 8.0], first, second, third, [10.0, 20.0, 0.0, 8.0]])
}

fn send(crowd: &mut Crowd<3>, [from, to]: [Point; 2], speed: f32) {
    let id = crowd.add(from, &AgentSettings { speed, ..AgentSettings::default() }).unwrap();
    crowd.set_destination(id, to).unwrap();
}

/// Steps until nobody is under way, and gives all the positions.
#[track_caller]
fn arrive(crowd: &mut Crowd<3>, mesh: &NavMesh<3>, seconds: u32) -> Vec<Point> {
    let mut positions = Vec::new();
    for _ in 0..20 * seconds {
        crowd.step(mesh, 0.05).unwrap();
        positions.extend(crowd.positions());
        if crowd.agents().all(|agent| matches!(agent.state, State::Arrived | State::Idle)) {
            return positions;
        }
    }
    panic!("{:?}", Vec::from_iter(crowd.agents().filter(|agent| agent.state != State::Arrived)));
}

/// Sixteen agents, of whom some go the other way.
fn throng(mesh: &NavMesh<3>, height: f32, returning: u8, seed: u64) {
    let (mut crowd, mut rng) = (Crowd::new(), fastrand::Rng::with_seed(seed));
    for place in 0..16_u8 {
        let [x, z] = [place / 4, place % 4].map(|line| 2.0 * f32::from(line));
        let mut trip = [[-8.0 + x, height, z - 3.0], [12.0 + x, 0.0, z - 3.0]];
        trip.rotate_left(usize::from(place % 4 < returning));
        send(&mut crowd, trip, 2.0 + 3.0 * rng.f32());
    }
    arrive(&mut crowd, mesh, 90);
}

#[test]
fn a_throng_goes_down_narrow_terraces() {
    let ledges = [[0.0, 1.5, 2.0, 8.0], [1.5, 3.0, 1.0, 8.0]];
    let mesh = platforms(&[[-10.0, 0.0, 3.0, 8.0], ledges[0], ledges[1], [3.0, 20.0, 0.0, 8.0]]);
    (0..6).for_each(|seed| throng(&mesh, 3.0, 0, seed));
}

#[test]
fn throngs_cross_stepping_stones_even_from_both_banks() {
    let mesh = stones();
    (0..9).for_each(|seed| throng(&mesh, 0.0, seed % 3, seed.into()));
}

#[test]
fn a_drop_clears_its_ledge_and_one_who_holds_the_landing() {
    let (mesh, mut crowd) = (ledge(), Crowd::new());
    let holding = AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() };
    crowd.add([0.8, 0.0, 0.0], &holding).unwrap();
    send(&mut crowd, [[-5.0, 3.0, 0.0], [6.0, 0.0, 0.0]], 3.5);
    assert!(arrive(&mut crowd, &mesh, 10).iter().all(|&[x, y, _]| x > 0.45 || y > 2.99));
}

#[test]
fn an_obstacle_shuts_the_drops_and_jumps_that_would_pass_through_it() {
    let gap = platforms(&[[-10.0, 0.0, 3.0, 8.0], [1.4, 10.0, 3.0, 8.0]]);
    for (mut mesh, x, landing) in [(ledge(), -0.2, 0.0), (ledge(), 0.5, 0.0), (gap, 0.7, 3.0)] {
        let goal = [6.0, landing, 0.0];
        let status = |mesh: &NavMesh<3>| mesh.find_path([-5.0, 3.0, 0.0], goal).unwrap().status;
        let wall = Footprint::new(wayfare::Outline::Polygon(vec![[x, -5.0], [x, 5.0]]), [0.0, 6.0]);
        let id = mesh.add_obstacle(wall).unwrap();
        mesh.validate().unwrap();
        let loaded: NavMesh<3> = wayfare::save::from_bytes(&wayfare::save::to_bytes(&mesh, ""))
            .unwrap()
            .map
            .try_into()
            .unwrap();
        assert_eq!([status(&mesh), status(&loaded)], [Status::Partial; 2], "{x}");
        mesh.remove_obstacle(id).unwrap();
        assert_eq!(status(&mesh), Status::Complete, "{x}");
    }
}

#[test]
fn nobody_drops_onto_one_who_idles_at_the_foot() {
    let (mesh, mut crowd) = (ledge(), Crowd::new());
    crowd.add([0.5, 0.0, 0.0], &AgentSettings::default()).unwrap();
    send(&mut crowd, [[-5.0, 3.0, 0.0], [6.0, 0.0, 0.0]], 3.5);
    for &[[x, y, z], [other_x, other_y, other_z]] in arrive(&mut crowd, &mesh, 8).as_chunks().0 {
        let apart = (x - other_x) * (x - other_x) + (z - other_z) * (z - other_z);
        assert!(apart > 0.95 || other_y - y > 2.0, "{apart}");
    }
}

#[test]
fn a_stream_over_stepping_stones_lets_an_oncomer_have_its_turn() {
    let (mesh, mut crowd) = (stones(), Crowd::new());
    let mut stream = Vec::new();
    for place in 0..12_u8 {
        let start = [-8.0 + 2.0 * f32::from(place / 4), 0.0, 2.0 * f32::from(place % 4) - 3.0];
        let id = crowd.add(start, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, [19.0, 0.0, 0.0]).unwrap();
        stream.push(id);
    }
    let oncomer = crowd.add([19.0, 0.0, 3.0], &AgentSettings::default()).unwrap();
    crowd.set_destination(oncomer, [-9.0, 0.0, 3.5]).unwrap();
    for _ in 0..1200 {
        crowd.step(&mesh, 0.05).unwrap();
        for &id in &stream {
            if crowd.agent(id).unwrap().position[0] > 14.0 {
                crowd.warp(id, [-9.0, 0.0, 0.0]).unwrap();
            }
        }
    }
    assert!(crowd.agent(oncomer).unwrap().position[0] < 0.0);
}

#[test]
fn a_long_queue_drops_down_a_flight_of_narrow_treads() {
    for seed in 0..8 {
        let width = 2.0 + 0.25 * seed as f32;
        let tread = |n: u8| {
            [1.33 * f32::from(n), 1.33 * f32::from(n + 1), 6.65 - 1.33 * f32::from(n), width]
        };
        let banks = [[-20.0, 0.0, 7.98, 12.0], [6.65, 30.0, 0.0, 12.0]];
        let mesh = platforms(&Vec::from_iter((0..5).map(tread).chain(banks)));
        let (mut crowd, mut rng) = (Crowd::new(), fastrand::Rng::with_seed(seed));
        for place in 0..40_u8 {
            let [x, z] = [place / 5, place % 5].map(|line| 2.0 * f32::from(line) + 0.5 * rng.f32());
            send(&mut crowd, [[-18.0 + x, 7.98, z - 4.0], [13.0 + x, 0.0, z - 4.0]], 3.5);
        }
        arrive(&mut crowd, &mesh, 200);
    }
}

#[test]
fn one_who_is_shoved_over_a_gap_jumps_back_to_its_place() {
    let mesh = platforms(&[[-10.0, 0.0, 0.0, 8.0], [1.4, 10.0, 0.0, 8.0]]);
    let (mut crowd, place) = (Crowd::new(), [-3.0, 0.0, 0.0]);
    send(&mut crowd, [place; 2], 3.5);
    arrive(&mut crowd, &mesh, 1);
    let id = crowd.agents().next().unwrap().id;
    crowd.set_position(id, [4.0, 0.0, 0.0]).unwrap();
    (0..200).for_each(|_| crowd.step(&mesh, 0.05).unwrap());
    let [x, _, z] = crowd.agent(id).unwrap().position;
    assert!((x - place[0]).abs() + z.abs() < 0.02, "{x} {z}");
}
