//! Off-mesh links.

use crate::shapes::*;
use wayfare::{Filter, Status, navmesh::*};

fn platforms(link: Link<2>) -> NavMesh<2> {
    let walkable = vec![rectangle([0.0, 10.0], [0.0, 30.0]), rectangle([14.0, 24.0], [0.0, 30.0])];
    mesh(&Level { walkable, links: vec![link], ..Level::default() }, 0.5)
}

#[test]
fn a_one_way_link_leads_only_there() {
    let mesh = platforms(Link { one_way: true, ..Link::new([10.0, 5.0], [14.0, 5.0]) });
    let there = mesh.find_path([2.0, 5.0], [20.0, 5.0]).unwrap();
    assert_eq!(there.points, [[2.0, 5.0], [9.5, 5.0], [14.5, 5.0], [20.0, 5.0]]);
    assert_near(there.cost, 18.0, 1e-6);
    assert_eq!(mesh.find_path([20.0, 5.0], [2.0, 5.0]).unwrap().status, Status::Partial);
    let mut surface = mesh.surface();
    let [left, right] = [[2.0, 5.0], [20.0, 5.0]].map(|point| surface.locate(point).unwrap());
    assert!(surface.is_reachable(left, right) && !surface.is_reachable(right, left));
}

#[test]
fn links_that_start_at_the_start_and_at_each_other_are_taken_among_prices() {
    let mut level = with_area(room(100.0, 20.0, vec![]), rectangle([40.0, 50.0], [0.0, 5.0]), 5.0);
    let free = |from, to| Link { cost: Some(0.0), ..Link::new([from, 10.0], [to, 10.0]) };
    level.links.extend([free(5.0, 30.0), free(30.0, 95.0)]);
    assert_near(mesh(&level, 0.5).find_path([5.0, 10.0], [90.0, 10.0]).unwrap().cost, 5.0, 1e-6);
}

#[test]
fn a_wide_link_is_crossed_at_the_best_point() {
    let edge = |x| [[x, 1.0], [x, 29.0]];
    let mesh = platforms(Link { cost: Some(2.0), ..Link::wide(edge(9.5), edge(14.5)) });
    for y in [1.3, 7.77, 12.0, 24.9] {
        let path = mesh.find_path([8.5, y], [16.5, y + 4.0]).unwrap();
        assert_near(path.cost, 7.0, 1e-5);
        assert_near(distance(path.points[path.links[0].point], [9.5, y + 4.0 / 3.0]), 0.0, 1e-3);
    }
}

#[test]
fn a_filter_prices_or_forbids_a_link_of_some_kind() {
    let mesh =
        platforms(Link { kind: Some(9), cost: Some(3.0), ..Link::new([9.0, 5.0], [15.0, 5.0]) });
    let with = |filter: &Filter| {
        path_for(&mesh, [8.0, 5.0], [16.0, 5.0], NavQuery { filter, ..NavQuery::default() })
    };
    assert_near(with(&Filter::new().with_cost(9, 10.0).unwrap()).cost, 32.0, 1e-6);
    assert_near(with(&Filter::new().with_cost(0, 10.0).unwrap()).cost, 23.0, 1e-6);
    assert_eq!(with(&Filter::new().forbid(9)).points, [[8.0, 5.0], [9.5, 5.0]]);
}

#[test]
fn links_can_be_replaced_and_loose_ones_are_listed() {
    let mut mesh = platforms(Link::new([9.0, 5.0], [50.0, 5.0]));
    assert_eq!(mesh.surface().loose_links().collect::<Vec<_>>(), [0]);
    assert_eq!(mesh.surface().island_count(), 2);
    let links = [Link::new([9.0, 5.0], [15.0, 5.0])];
    let id = mesh.links().next().unwrap().0;
    mesh.set_link(id, links[0]).unwrap();
    assert!(mesh.surface().links().eq(links));
    assert_eq!((mesh.surface().loose_links().count(), mesh.surface().island_count()), (0, 1));
    let path = mesh.find_path([9.0, 5.0], [15.0, 5.0]).unwrap();
    assert_eq!((path.points.len(), path.links[0].point), (2, 0));
}

#[test]
fn a_link_that_ends_on_a_border_serves_the_plain_side() {
    for (pond, y) in [([50.0, 100.0], 30.0), ([0.0, 50.0], 70.0)] {
        let mut level = with_area(room(100.0, 100.0, vec![]), rectangle([0.0, 100.0], pond), 10.0);
        level.walkable.push(rectangle([110.0, 120.0], [0.0, 10.0]));
        level.links.push(Link { cost: Some(0.0), ..Link::new([115.0, 5.0], [30.0, 50.0]) });
        let query = NavQuery { filter: &Filter::new().forbid(1), ..NavQuery::default() };
        let path = path_for(&mesh(&level, 0.0), [115.0, 5.0], [30.0, y], query);
        assert_eq!(path.status, Status::Complete);
        assert_near(path.cost, 20.0, 1e-4);
    }
}

#[test]
fn a_very_wide_link_finds_a_narrow_landing() {
    let walkable =
        vec![rectangle([0.0, 100.0], [0.0, 10.0]), rectangle([51.5, 54.5], [14.0, 30.0])];
    let links = vec![Link::wide([[0.0, 9.5], [100.0, 9.5]], [[0.0, 14.5], [100.0, 14.5]])];
    let mesh = mesh(&Level { walkable, links, ..Level::default() }, 0.3);
    assert_eq!(mesh.find_path([53.0, 5.0], [53.0, 20.0]).unwrap().status, Status::Complete);
}

#[test]
fn a_level_from_a_tile_keeps_its_links() {
    let mut tile = loose_tile(&[0.0, 14.0].map(|x| rectangle([x, x + 10.0], [0.0, 10.0])));
    tile.links.push(Link::new([9.0, 5.0], [15.0, 5.0]));
    let mesh = mesh(&Level::from_tile(&tile).unwrap(), 0.5);
    assert_eq!(mesh.find_path([2.0, 5.0], [20.0, 5.0]).unwrap().status, Status::Complete);
}
