//! Jumps and ladders.

use crate::{
    floor::{Floor, distance},
    scene::{block, opposed},
    world::{Map, Sort, World},
};
use wayfare::{
    LinkId,
    crowd::{AgentSettings, CrowdSettings, EventKind, State, WhenIdle},
    navmesh::{Link, NavMesh},
};

fn mesh(world: &mut World) -> &mut NavMesh<2> {
    let Map::NavMesh(mesh) = &mut world.map else { unreachable!() };
    mesh
}

/// Two banks, 3 apart.
fn chasm(link: Link<2>) -> (World, LinkId) {
    let mut world = World::new(
        Sort::NavMesh,
        &Floor::new([-25.0, -15.0, 25.0, 15.0], &[[-1.5, -15.0, 1.5, 15.0]]),
    );
    let id = mesh(&mut world).add_link(link).unwrap();
    (world, id)
}

fn narrow() -> Link<2> {
    Link { tag: 7, ..Link::new([-2.0, 0.0], [2.0, 0.0]) }
}

fn most_on_link(world: &mut World, seconds: f32) -> usize {
    let mut most = 0;
    world.until(seconds, |world| {
        most = most.max(world.crowd.agents().filter(|agent| agent.state == State::OnLink).count());
        world.crowd.agents().all(|agent| agent.state == State::Arrived)
    });
    most
}

#[test]
fn a_link_is_crossed_at_walking_speed() {
    let (mut world, _) = chasm(narrow());
    let id = world.send([-10.0, 5.0], [10.0, 5.0]);
    let track = world.track(id, State::Arrived, 7.5);
    assert!(track.windows(2).all(|leg| distance(leg[0], leg[1]) < 3.51 * world.step));
    assert_eq!(
        world.events,
        [EventKind::EnteredLink, EventKind::LeftLink, EventKind::Arrived].map(|kind| (id, kind))
    );
}

#[test]
fn a_link_can_be_handed_to_the_game() {
    let (mut world, link) = chasm(narrow());
    let id = world.send_with(
        [-10.0, 5.0],
        [10.0, 5.0],
        AgentSettings { crosses_links: false, ..AgentSettings::default() },
    );
    world.track(id, State::OnLink, 4.0);
    let crossing = world.agent(id).crossing.unwrap();
    assert_eq!(
        (crossing.link, crossing.tag, crossing.from, crossing.to),
        (Some(link), 7, [-2.0, 0.0], [2.0, 0.0])
    );
    world.assert_still(2.0);
    world.crowd.set_position(id, [0.0, 1.0]).unwrap();
    world.crowd.set_destination(id, [10.0, -5.0]).unwrap();
    world.wait(1.0);
    assert_eq!((world.at(id), world.agent(id).state), ([0.0, 1.0], State::OnLink));
    world.crowd.finish_link(id).unwrap();
    world.all_arrive(4.0);
    assert_eq!((world.at(id), world.count(id, EventKind::LeftLink)), ([10.0, -5.0], 1));
}

#[test]
fn ten_cross_a_wide_link_side_by_side() {
    let (mut world, _) =
        chasm(Link::wide([[-2.0, -14.0], [-2.0, 14.0]], [[2.0, -14.0], [2.0, 14.0]]));
    block(1, 10, -8.0, 16.0).into_iter().for_each(|walker| _ = world.send(walker.from, walker.to));
    assert_eq!(most_on_link(&mut world, 6.0), 10);
}

#[test]
fn they_queue_at_a_link_for_one_even_from_both_ends() {
    for walkers in [block(1, 10, -8.0, 16.0), opposed(block(2, 5, -8.0, 24.0))] {
        let (mut world, _) = chasm(narrow());
        walkers.iter().for_each(|walker| _ = world.send(walker.from, walker.to));
        assert_eq!(most_on_link(&mut world, 6.0 + 2.5 * walkers.len() as f32), 1);
    }
}

#[test]
fn a_link_that_is_switched_off_is_not_begun_but_is_finished() {
    for (x, state) in [(-2.3, State::AtPartialEnd), (0.0, State::Arrived)] {
        let (mut world, link) = chasm(narrow());
        let id = world.send([-10.0, 0.0], [10.0, 0.0]);
        world.until(4.0, |world| world.at(id)[0] > x);
        mesh(&mut world).enable_link(link, false).unwrap();
        world.track(id, state, 4.0);
        assert_eq!(world.count(id, EventKind::EnteredLink), usize::from(state == State::Arrived));
    }
}

#[test]
fn an_agent_that_is_cleared_on_a_link_lands_and_rests() {
    let (mut world, _) = chasm(narrow());
    let id = world.send([-10.0, 0.0], [10.0, 0.0]);
    world.track(id, State::OnLink, 4.0);
    world.crowd.clear(id).unwrap();
    world.track(id, State::Idle, 2.0);
    world.assert_still(1.0);
    assert_eq!(world.at(id), [2.0, 0.0]);
}

#[test]
fn on_waypoints_they_queue_at_a_jump_from_both_ends() {
    let mut world = World::new(Sort::Waypoints, &chasm(narrow()).0.floor);
    let Map::Waypoints(graph, _) = &mut world.map else { unreachable!() };
    let [from, to] = [-3.0, 3.0]
        .map(|x| graph.nearest_waypoint([x, 0.0], &Default::default()).unwrap().unwrap());
    graph.add_link(wayfare::waypoints::Link::new(from, to)).unwrap();
    opposed(block(1, 4, -8.0, 24.0))
        .iter()
        .for_each(|walker| _ = world.send(walker.from, walker.to));
    assert!(most_on_link(&mut world, 30.0) <= 2);
    assert_eq!(world.events.iter().filter(|event| event.1 == EventKind::LeftLink).count(), 8);
}

#[test]
fn one_whose_landing_is_held_says_it_is_stuck_and_lands_when_it_can() {
    let (mut world, _) = chasm(narrow());
    let holding = AgentSettings { when_idle: WhenIdle::Hold, ..AgentSettings::default() };
    let (guard, id) = (world.add([2.0, 0.0], holding), world.send([-10.0, 0.0], [10.0, 0.0]));
    world.track(id, State::Stuck, 15.0);
    assert!(world.agent(id).crossing.is_some());
    world.crowd.remove(guard).unwrap();
    world.all_arrive(4.0);
    assert_eq!(world.count(id, EventKind::Stuck), 1);
}

#[test]
fn an_opening_is_not_forgotten_on_a_link() {
    for x in [-2.6, -2.3, -2.1, 0.0] {
        let (mut world, _) = chasm(narrow());
        let wall = world.map.block([8.0, -16.0, 9.0, 16.0]);
        (0..12).for_each(|n| {
            _ = world.map.block([11.0 + n as f32, n as f32 - 8.0, 11.5 + n as f32, n as f32 - 7.0])
        });
        let id = world.send([-10.0, 0.0], [24.0, -6.0]);
        world.until(4.0, |world| world.at(id)[0] > x);
        let budget = |planning_budget| CrowdSettings { planning_budget, ..Default::default() };
        world.crowd.set_settings(&budget(Some(1))).unwrap();
        world.map.unblock(wall);
        world.wait(2.0);
        world.crowd.set_settings(&budget(None)).unwrap();
        world.all_arrive(15.0);
    }
}
