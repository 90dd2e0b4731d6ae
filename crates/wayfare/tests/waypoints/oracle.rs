//! Random graphs, and slow answers that use only the graph's lists.

use std::{collections::BTreeMap, ops::ControlFlow};
use wayfare::{
    index::{Index, IndexSettings},
    waypoints::{Graph, Link, Waypoint, WaypointId},
};

pub fn distance<const D: usize>(a: [f32; D], b: [f32; D]) -> f64 {
    a.iter().zip(b).map(|(&a, b)| f64::from(a - b) * f64::from(a - b)).sum::<f64>().sqrt()
}

pub fn any_position<const D: usize>(rng: &mut fastrand::Rng) -> [f32; D] {
    [(); D].map(|()| 100.0 * rng.f32())
}

pub fn any_link<Id>(rng: &mut fastrand::Rng, from: Id, to: Id) -> Link<Id> {
    let cost = match rng.u8(..40) {
        0 => Some(0.0),
        1..=3 => Some(60.0 * rng.f32()),
        _ => None,
    };
    Link { one_way: rng.u8(..5) == 0, cost, kind: rng.u8(..3), ..Link::new(from, to) }
}

/// Each waypoint is linked to near ones, and a few to any.
pub fn random_graph<const D: usize>(rng: &mut fastrand::Rng) -> Graph<D> {
    let positions: Vec<[f32; D]> = (0..rng.usize(2..150)).map(|_| any_position(rng)).collect();
    let mut links = Vec::new();
    for from in 0..positions.len() {
        let mut near: Vec<usize> = (0..positions.len()).collect();
        near.sort_by(|&a, &b| {
            distance(positions[from], positions[a])
                .total_cmp(&distance(positions[from], positions[b]))
        });
        for _ in 0..rng.u8(..4) {
            let choices = if rng.u8(..40) == 0 { near.len() } else { near.len().min(7) };
            let to = near[rng.usize(..choices)];
            links.push(any_link(rng, from, to));
        }
    }
    if rng.u8(..3) == 0 {
        links.iter_mut().for_each(|link| link.one_way = false);
    }
    Graph::from_parts(positions.into_iter().map(Waypoint::at), links).unwrap()
}

/// With a budget that may allow only some labels, or none.
pub fn any_index<const D: usize>(rng: &mut fastrand::Rng, graph: &Graph<D>) -> Index {
    let memory = Some(1100 + graph.waypoints().len() * [150, 200, 300, 5000][rng.usize(..4)]);
    graph.build_index(&IndexSettings { memory }, |_| ControlFlow::Continue(())).unwrap()
}

pub fn ids<const D: usize>(graph: &Graph<D>) -> Vec<WaypointId> {
    graph.waypoints().map(|(id, _)| id).collect()
}

pub fn position<const D: usize>(graph: &Graph<D>, id: WaypointId) -> [f32; D] {
    graph.waypoint(id).unwrap().position
}

/// The cost of a link that can be taken at these prices.
pub fn link_cost<const D: usize>(
    graph: &Graph<D>,
    link: &Link,
    prices: [Option<f64>; 3],
) -> Option<f64> {
    let is_open = link.enabled
        && [link.from, link.to].iter().all(|&end| graph.waypoint(end).unwrap().enabled);
    let cost =
        link.cost.map_or(distance(position(graph, link.from), position(graph, link.to)), f64::from);
    prices[usize::from(link.kind)].filter(|_| is_open).map(|price| price * cost)
}

pub fn dijkstra<const D: usize>(
    graph: &Graph<D>,
    from: WaypointId,
    prices: [Option<f64>; 3],
) -> BTreeMap<WaypointId, f64> {
    let mut steps = Vec::new();
    for (link, cost) in
        graph.links().filter_map(|(_, link)| Some((link, link_cost(graph, link, prices)?)))
    {
        steps.push((link.from, link.to, cost));
        steps.extend((!link.one_way).then_some((link.to, link.from, cost)));
    }
    let (mut settled, mut open) = (BTreeMap::new(), vec![(0.0_f64, from)]);
    while let Some(lowest) = (0..open.len()).min_by(|&a, &b| open[a].0.total_cmp(&open[b].0)) {
        let (cost, id) = open.swap_remove(lowest);
        if *settled.entry(id).or_insert(cost) == cost {
            let onward = steps.iter().filter(|step| step.0 == id && !settled.contains_key(&step.1));
            open.extend(onward.map(|step| (cost + step.2, step.1)));
        }
    }
    settled
}

#[track_caller]
pub fn assert_close(actual: f64, expected: f64) {
    assert!((actual - expected).abs() <= 1e-5 * expected.max(1.0), "{actual} is not {expected}");
}
