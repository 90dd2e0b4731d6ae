use crate::{STEP, Walker, distance, length};
use wayfare::{
    Filter, Footprint, Sight,
    crowd::{AgentSettings, Crowd, State, WhenIdle},
    grid::{Grid, GridQuery, Moves, WALL},
    navmesh::NavMesh,
    waypoints::{Graph, Link, Waypoint},
};

/// The corners of a square of 10, linked all round, with the first side as `first` makes it.
fn square(first: impl Fn(Link<usize>) -> Link<usize>) -> Graph<2> {
    let corners = [[0.0, 0.0], [10.0, 0.0], [10.0, 10.0], [0.0, 10.0]].map(Waypoint::at);
    let links = [first(Link::new(0, 1)), Link::new(1, 2), Link::new(2, 3), Link::new(3, 0)];
    Graph::from_parts(corners, links).unwrap()
}

#[test]
fn with_no_walls_known_an_agent_keeps_to_the_links() {
    let graph = square(|link| Link { kind: 1, ..link });
    let mut walker = Walker::usual([0.0, 0.0], [10.0, 0.0]);
    walker.crowd.set_filter(walker.id, &Filter::new().forbid(1)).unwrap();
    assert_eq!(walker.walk(&graph, 12.0), State::Arrived);
    let off_links = |&[x, y]: &[f32; 2]| x.abs().min((x - 10.0).abs()).min((y - 10.0).abs());
    assert!(walker.track.iter().all(|at| off_links(at) < 0.5));
}

#[test]
fn a_start_and_a_goal_that_share_their_nearest_waypoint_are_still_joined() {
    let mut walker = Walker::usual([-1.0, -1.0], [-2.0, 0.5]);
    assert_eq!(
        (walker.walk(&square(|link| link), 5.0), walker.end()),
        (State::Arrived, [-2.0, 0.5])
    );
}

#[test]
fn a_link_that_is_switched_off_is_left_and_taken_again_when_it_is_back() {
    let mut graph = square(|link| link);
    let (first, _) = graph.links().next().unwrap();
    for (is_back, lengths) in [(false, 30.0..40.0), (true, 15.0..19.0)] {
        graph.enable_link(first, true).unwrap();
        let mut walker = Walker::usual([0.0, 4.0], [10.0, 0.0]);
        walker.walk(&graph, 1.0);
        graph.enable_link(first, false).unwrap();
        walker.walk(&graph, 0.8);
        graph.enable_link(first, is_back).unwrap();
        assert_eq!(walker.walk(&graph, 20.0), State::Arrived);
        assert!(lengths.contains(&length(&walker.track)), "{}", length(&walker.track));
    }
}

#[test]
fn every_point_of_a_long_link_is_on_the_graph() {
    let graph = square(|link| link);
    for y in (1..1000).map(|step| step as f32 * 0.001) {
        assert_eq!(graph.find_path([0.0, y], [10.0, 0.0]).unwrap().points.len(), 3, "{y}");
    }
}

#[test]
fn a_jump_is_handed_to_the_game() {
    let graph = square(|link| Link { cost: Some(1.0), kind: 7, ..link });
    let settings = AgentSettings { crosses_links: false, ..AgentSettings::default() };
    let mut walker = Walker::new([0.0, 3.0], [10.0, 3.0], settings);
    assert_eq!(walker.walk(&graph, 5.0), State::OnLink);
    let crossing = walker.crowd.agent(walker.id).unwrap().crossing.unwrap();
    assert_eq!((crossing.to, crossing.tag), ([10.0, 0.0], 7));
    walker.crowd.finish_link(walker.id).unwrap();
    assert_eq!(walker.walk(&graph, 2.0), State::Arrived);
}

#[test]
fn in_3d_ramps_are_walked_and_ladders_are_links() {
    let places = [[0.0, 0.0, 0.0], [8.0, 2.0, 0.0], [8.0, 7.0, 0.0], [0.0, 7.0, 0.0]];
    let links = (0..3).map(|index| Link::new(index, index + 1));
    let graph = Graph::from_parts(places.map(Waypoint::at), links).unwrap();
    let mut walker = Walker::usual(places[0], places[3]);
    assert_eq!((walker.walk(&graph, 12.0), walker.end()), (State::Arrived, places[3]));
    for (&[x, y, _], state) in walker.track[1..].iter().zip(&walker.states) {
        let is_on_floor = (y - x / 4.0).abs() < 0.1 || y == 7.0;
        assert!(is_on_floor || *state == State::OnLink, "{x}, {y}");
    }
    assert!(walker.states.contains(&State::OnLink));
}

#[test]
fn with_a_sight_two_streams_pass_round_a_block_without_touching_it() {
    let (graph, mut crowd) = (square(|link| link), Crowd::new());
    let block = Footprint::rectangle([5.0, 5.0], [8.8, 8.8], 0.0);
    let sight = |from: [f32; 2], to: [f32; 2]| !block.blocks(from, to, 0.5, 0.0);
    let ends = [0.0, 2.0, 4.0, 6.0].map(|y| [[-2.0, y], [12.0, y]]);
    for [from, to] in
        ends.into_iter().flat_map(|[a, b]| [[a, [b[0] + 2.0, b[1]]], [b, [a[0] - 2.0, a[1]]]])
    {
        let id = crowd.add(from, &AgentSettings::default()).unwrap();
        crowd.set_destination(id, to).unwrap();
    }
    for _ in 0..(25.0 / STEP) as usize {
        crowd.step(&graph.with_sight(&sight), STEP).unwrap();
        let all: Vec<_> = crowd.positions().collect();
        assert!(all.iter().all(|&at| sight(at, at)));
        assert!((0..8).all(|one| (0..one).all(|other| distance(all[one], all[other]) > 0.9)));
    }
    assert!(crowd.agents().all(|agent| agent.state == State::Arrived));
}

#[test]
fn a_link_through_a_wall_is_crossed_as_a_jump() {
    let hatch = Footprint::rectangle([5.0, 0.0], [1.0, 4.0], 0.0);
    let sight = |from: [f32; 2], to: [f32; 2]| !hatch.blocks(from, to, 0.5, 0.0);
    let mut walker = Walker::usual([0.0, 0.0], [10.0, 0.0]);
    assert_eq!(walker.walk(&square(|link| link).with_sight(&sight), 5.0), State::Arrived);
    assert!(walker.states.contains(&State::OnLink));
}

#[test]
fn a_guard_who_holds_a_door_sends_the_walker_round() {
    let walls = [-4.7, 4.7].map(|y| Footprint::rectangle([5.0, y], [1.0, 8.0], 0.0));
    let sight =
        |from: [f32; 2], to: [f32; 2]| !walls.iter().any(|wall| wall.blocks(from, to, 0.5, 0.0));
    let mut walker = Walker::usual([0.0, 0.0], [10.0, 0.0]);
    let holds = AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() };
    walker.crowd.add([5.0, 0.0], &holds).unwrap();
    assert_eq!(walker.walk(&square(|link| link).with_sight(&sight), 30.0), State::Arrived);
    assert!(walker.track.iter().any(|at| at[1] > 9.0));
}

#[test]
fn a_body_that_the_sight_shuts_in_steps_out_and_goes_on() {
    let (graph, mut walker) = (square(|link| link), Walker::usual([-6.0, 0.0], [10.0, 0.0]));
    walker.walk(&graph.with_sight(&|_: [f32; 2], _: [f32; 2]| true), 1.0);
    let barrel = Footprint::circle([walker.end()[0], 0.3], 0.3);
    let sight = |from: [f32; 2], to: [f32; 2]| !barrel.blocks(from, to, 0.5, 0.0);
    assert_eq!(walker.walk(&graph.with_sight(&sight), 10.0), State::Arrived);
}

#[test]
fn a_body_that_is_put_on_a_waypoint_just_inside_a_wall_steps_out_and_goes_on() {
    let places = [[0.0, 0.0], [5.0, 0.0], [10.0, 0.0]].map(Waypoint::at);
    let graph = Graph::from_parts(places, [Link::new(0, 1), Link::new(1, 2)]).unwrap();
    let sight = |from: [f32; 2], to: [f32; 2]| from[0].min(to[0]) > 0.1;
    let mut walker = Walker::usual([0.0, 0.0], [10.0, 0.0]);
    assert_eq!(walker.walk(&graph.with_sight(&sight), 6.0), State::Arrived);
    assert!(walker.states.contains(&State::OffMap));
}

#[test]
fn under_a_crate_an_agent_keeps_to_its_side_of_a_wall() {
    let mut grid = Grid::new(40, 12, Moves::Eight).unwrap();
    (0..40).for_each(|x| grid.set_kind([x, 6], WALL).unwrap());
    let mut mesh = NavMesh::from_grid(&grid, &[0.4]).unwrap();
    let places = [[2.0, 5.0], [38.0, 5.0], [2.0, 8.0], [38.0, 8.0]].map(Waypoint::at);
    let mut graph = Graph::from_parts(places, [Link::new(0, 1), Link::new(2, 3)]).unwrap();
    let own = graph.links().next().unwrap().0;
    graph.enable_link(own, false).unwrap();
    let heap = Footprint::rectangle([20.0, 0.0], [12.0, 10.8], 0.0);
    grid.add_obstacle(heap.clone()).unwrap();
    mesh.add_obstacle(heap).unwrap();
    let (of_grid, of_mesh) = (grid.sight(0.4, &GridQuery::default()).unwrap(), mesh.surface());
    for sight in [&of_grid as &dyn Sight<2>, &of_mesh] {
        let settings = AgentSettings { radius: 0.4, ..AgentSettings::default() };
        let mut walker = Walker::new([19.0, 5.0], [3.0, 4.0], settings);
        assert_eq!(walker.walk(&graph.with_sight(sight), 20.0), State::Arrived);
        assert!(walker.track.iter().all(|at| at[1] < 5.5), "{:?}", walker.track);
    }
}

#[test]
fn a_destination_just_beside_a_crate_is_reached() {
    let barrel = Footprint::circle([5.0, 4.0], 0.5);
    let sight = |from: [f32; 2], to: [f32; 2]| !barrel.blocks(from, to, 0.5, 0.0);
    let mut walker = Walker::usual([0.0, 0.0], [4.2, 4.0]);
    assert_eq!(walker.walk(&square(|link| link).with_sight(&sight), 10.0), State::Arrived);
    assert!(distance(walker.end(), [4.2, 4.0]) < 0.3);
}
