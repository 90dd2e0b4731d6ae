//! One agent size's ground, with all that is worked out from it.

use super::{
    Link,
    corners::find_corners,
    graph::Graph,
    ground::{Ground, Place},
    islands::Islands,
    landmarks,
    links::Links,
    sweep::{Eye, Window},
};
use crate::{geometry::Vec2, index::landmarks::Landmarks};

/// Sight lines are kept as far as they fit in this, height detail and links aside.
const BYTES_PER_POLYGON: usize = 490;
/// A small mesh may keep this much of them in any case.
const FEW_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub(super) struct Walkable {
    pub(super) ground: Ground,
    pub(super) links: Links,
    pub(super) islands: Islands,
    pub(super) graph: Graph,
    pub(super) landmarks: Landmarks,
    /// The area of the polygons up to and including each.
    pub(super) areas: Vec<f64>,
}

impl Walkable {
    pub(super) fn new(ground: Ground, links: Vec<Link<3>>) -> Self {
        let mut this = Self::without_lines(ground, links);
        let corners = std::mem::take(&mut this.graph.corners);
        let (graph, glimpses) = Graph::new(&this.ground, &this.links, corners);
        if let Some(glimpses) = glimpses {
            this.landmarks = landmarks::measure(&this.ground, &this.links, &graph, &glimpses);
        }
        this.graph = graph;
        let lines = size_of_val(&this.graph.lines[..]);
        let rest = this.bytes() - lines - this.ground.detail.bytes() - this.links.bytes();
        let allowed = (this.ground.polygons.len() + this.links.lanes.len()) * BYTES_PER_POLYGON;
        this.graph.trim(allowed.saturating_sub(rest).max(FEW_BYTES));
        this
    }

    /// Gives the same paths, more slowly.
    pub(super) fn without_lines(mut ground: Ground, links: Vec<Link<3>>) -> Self {
        let links = Links::attach(&mut ground, links);
        let islands = Islands::find(&mut ground, &links);
        let graph = Graph { corners: find_corners(&mut ground, &links), ..Graph::default() };
        let mut total = 0.0;
        let running = |polygon| {
            total += ground.area(polygon);
            total
        };
        let areas = ground.numbers().map(running).collect();
        Self {
            landmarks: Landmarks::none(graph.corners.len()),
            ground,
            links,
            islands,
            graph,
            areas,
        }
    }

    pub(super) fn bytes(&self) -> usize {
        self.ground.bytes()
            + self.links.bytes()
            + size_of_val(&self.graph.corners[..])
            + size_of_val(&self.graph.lines[..])
            + size_of_val(&self.landmarks.distances[..])
            + size_of_val(&self.areas[..])
    }

    #[inline(always)]
    pub(super) fn eye(&self, at: Vec2, within: Option<Window>) -> Eye<'_> {
        Eye { ground: &self.ground, links: &self.links, at, within }
    }

    /// The number of bits that a node's number has for its share of an edge.
    #[inline(always)]
    pub(super) fn share_bits(&self) -> u32 {
        ((self.ground.edges.len() as u32).leading_zeros() - 1).min(16)
    }

    /// The node for a point on an edge, `step` units of [`Walkable::share_bits`] along.
    #[inline(always)]
    pub(super) fn node_on(&self, edge: u32, step: u32) -> u32 {
        self.graph.corners.len() as u32 + (edge << self.share_bits() | step)
    }

    #[inline(always)]
    pub(super) fn node(&self, node: u32) -> Node {
        let bits = self.share_bits();
        match node.checked_sub(self.graph.corners.len() as u32) {
            None => Node::Corner(node),
            Some(code) => {
                let share = f64::from(code & ((1 << bits) - 1)) / f64::from(1 << bits);
                Node::OnEdge { edge: code >> bits, share }
            }
        }
    }

    #[inline(always)]
    pub(super) fn position(&self, node: u32) -> Vec2 {
        match self.node(node) {
            Node::Corner(corner) => self.graph.corner(corner).at,
            Node::OnEdge { edge, share } => self.ground.along(edge, share),
        }
    }

    pub(super) fn place(&self, node: u32) -> Place {
        match self.node(node) {
            Node::Corner(corner) => self.graph.corner(corner).place(&self.ground),
            Node::OnEdge { edge, share } => self.ground.place_on(edge, share),
        }
    }
}

/// What a node's number stands for. Points on edges are not stored: there are too many.
#[derive(Clone, Copy, Debug)]
pub(super) enum Node {
    Corner(u32),
    /// On the cheaper side of a border. With a share of 0, it is a vertex, in one of several fans
    /// that forbidden terrain parts.
    OnEdge {
        edge: u32,
        share: f64,
    },
}
