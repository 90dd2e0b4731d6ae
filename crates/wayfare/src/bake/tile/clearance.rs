//! Which nodes are at least the agent's radius from every wall and ledge.
//!
//! Each node at the rim of the floor finds its site, and sites spread from there along the links
//! (after Danielsson, 1980), so a wall on one storey never narrows another.

use super::{
    graph::{Graph, NONE},
    sites::{STEPS, Site, Surroundings},
};
use crate::geometry::Vec2;

/// A free node clears the radius by this much, so that outlines on two sides of it never touch.
const SLACK: f64 = 0.003;

/// An outline stays this far short of a blocked node, for the same reason.
const NEARLY: f64 = 0.0005;

#[derive(Clone, Copy)]
struct Nearest {
    distance_squared: f32,
    site: u32,
}

#[derive(Default)]
pub(super) struct Clearance {
    radius: f64,
    /// The agent fits on the node. All four squares around such a node are whole.
    pub(super) is_free: Vec<bool>,
    nearest: Vec<Nearest>,
    sites: Vec<Site>,
    waiting: Vec<u32>,
    seen: Vec<(u32, bool)>,
}

impl Clearance {
    pub(super) fn measure(&mut self, around: &Surroundings, width: usize) {
        let graph = around.graph;
        self.radius = around.rules.radius;
        self.is_free.clear();
        self.is_free.resize(graph.nodes.len(), true);
        let is_free = &mut self.is_free[..];
        graph.twisted.iter().for_each(|&node| is_free[node as usize] = false);
        for (index, &[east, north, west, south]) in graph.links.iter().enumerate() {
            // A missing link also breaks the squares of the neighbours on each side of it.
            if east.min(west).min(north).min(south) == NONE {
                is_free[index] = false;
                for (ahead, beside) in
                    [([east, west], [north, south]), ([north, south], [east, west])]
                {
                    if ahead.contains(&NONE) {
                        beside.iter().for_each(|&node| is_free[node as usize] = false);
                    }
                }
            }
        }
        self.seed(around, width);
        self.spread(graph);
    }

    fn seed(&mut self, around: &Surroundings, width: usize) {
        let nodes = &around.graph.nodes;
        self.nearest.clear();
        let reach = self.radius + 1.1;
        let unreached = Nearest { distance_squared: (reach * reach) as f32, site: 0 };
        self.nearest.resize(nodes.len(), unreached);
        self.nearest[NONE as usize].distance_squared = -1.0;
        self.sites.clear();
        self.sites.push(Site::NOWHERE);
        self.seen.clear();
        self.seen.resize(around.facets.len(), (NONE, false));
        self.waiting.clear();
        let is_inner = |place: u16| place > 0 && usize::from(place) + 1 < width;
        for (index, _) in self.is_free.iter().enumerate().filter(|item| !item.1) {
            let node = &nodes[index];
            if node.is_open()
                && self.is_beside_free(around.graph, index as u32)
                && is_inner(node.x)
                && is_inner(node.z)
                && let Some(site) = around.site(index as u32, &mut self.seen)
            {
                let distance_squared = site.distance_squared(node.at()) as f32;
                self.nearest[index] = Nearest { distance_squared, site: self.sites.len() as u32 };
                self.sites.push(site);
                self.waiting.push(index as u32);
            }
        }
    }

    /// Any other node on the rim, as on a narrow trim, is hidden behind those that are.
    #[inline(always)]
    fn is_beside_free(&self, graph: &Graph, node: u32) -> bool {
        let is_free = |node: u32| self.is_free[node as usize];
        (0..4).fold(false, |any, side| {
            let beside = graph.next(node, side);
            any | is_free(beside) | is_free(graph.next(beside, (side + 1) % 4))
        })
    }

    fn spread(&mut self, graph: &Graph) {
        let limit = ((self.radius + SLACK) * (self.radius + SLACK)) as f32;
        let mut done = 0;
        while let Some(&node) = self.waiting.get(done) {
            done += 1;
            let Nearest { distance_squared, site } = self.nearest[node as usize];
            if distance_squared >= limit {
                continue;
            }
            self.is_free[node as usize] = false;
            let (at, segment) = (graph.node(node).at(), self.sites[site as usize]);
            let links = &graph.links[node as usize];
            for (&other, [x, z]) in links.iter().zip(STEPS) {
                let distance_squared =
                    segment.distance_squared(at + Vec2::new(x.into(), z.into())) as f32;
                let nearest = &mut self.nearest[other as usize];
                if distance_squared < nearest.distance_squared - 1e-4 {
                    *nearest = Nearest { distance_squared, site };
                    self.waiting.push(other);
                }
            }
        }
    }

    fn site(&self, node: u32) -> &Site {
        &self.sites[self.nearest[node as usize].site as usize]
    }

    /// The share of the way from a free node to its blocked neighbour that the agent can go.
    pub(super) fn crossing(&self, graph: &Graph, free: u32, blocked: u32) -> f64 {
        let (from, to) = (graph.node(free).at(), graph.node(blocked).at());
        let (one, other) = (self.site(free), self.site(blocked));
        let excess = |share: f64| {
            let at = from.lerp(to, share);
            one.distance_squared(at).min(other.distance_squared(at)).sqrt() - self.radius
        };
        let (mut clear, mut close) = ((0.0, excess(0.0)), (1.0, excess(1.0)));
        if clear.1 <= 0.0 || close.1 >= 0.0 {
            return if close.1 >= 0.0 { 1.0 - NEARLY } else { SLACK };
        }
        let mut share = 0.0;
        // False position: exact at once beside a straight wall.
        for _ in 0..6 {
            share = clear.0 + (close.0 - clear.0) * clear.1 / (clear.1 - close.1);
            match excess(share) {
                excess if excess > 5e-4 => clear = (share, excess),
                excess if excess < -5e-4 => close = (share, excess),
                _ => break,
            }
        }
        share.clamp(SLACK, 1.0 - NEARLY)
    }

    /// The direction of the wall nearest to a node, if that runs at an angle to the axes.
    pub(super) fn slant(&self, node: u32) -> Option<Vec2> {
        self.site(node).slant()
    }

    /// Whether a point near a node keeps the radius, less `tolerance`, from the sites around.
    pub(super) fn admits(&self, graph: &Graph, node: u32, point: Vec2, tolerance: f64) -> bool {
        let least = (self.radius - tolerance).max(0.0);
        let links = graph.links[node as usize];
        let diagonals = (0..4).map(|side| graph.next(links[side], (side + 1) % 4));
        let mut around = links.into_iter().chain(diagonals).chain([node]);
        around.all(|node| self.site(node).distance_squared(point) >= least * least)
    }
}
