//! One agent size's ground, with all that is worked out from it.

use super::{
    Link,
    carve::Shapes,
    corners::find_corners,
    graph::Graph,
    ground::{Ground, NONE, Place},
    heal::Tools,
    islands::Islands,
    landmarks,
    links::{Links, Owner},
    random::Totals,
    stitch::key,
    sweep::{Eye, Window},
    zones::ZoneStamps,
};
use crate::{
    fingerprint::Fingerprint,
    geometry::{Bounds, Trees, Vec2},
    index::landmarks::Landmarks,
    pages::Pages,
};
use std::{collections::BTreeMap, sync::Arc};

/// Sight lines are kept as far as they fit in this, height detail, links and shapes aside.
const BYTES_PER_POLYGON: usize = 490;
/// A small mesh may keep this much of them in any case.
const FEW_BYTES: usize = 16 << 10;

#[derive(Clone, Debug)]
pub(super) struct Walkable {
    pub(super) ground: Ground,
    pub(super) base: Arc<Base>,
    pub(super) cells: Pages<Cell, 256>,
    pub(super) shapes: Shapes,
    pub(super) links: Links,
    pub(super) islands: Islands,
    pub(super) graph: Graph,
    /// Measured on the uncarved ground, or else among the shapes: see [`super::guidance`].
    pub(super) landmarks: Arc<Landmarks>,
    /// Those of the uncarved ground, while the others are in use.
    pub(super) spare_landmarks: Option<Arc<Landmarks>>,
    /// By how many of their units newer links can make them too high.
    pub(super) allowance: u64,
    /// The tiles and the links are those that the landmarks were measured with.
    pub(super) is_measured: bool,
    /// Of how it was made and edited.
    pub(super) history: Fingerprint,
    pub(super) zone_stamps: ZoneStamps,
}

/// The ground without obstacles and areas. Its polygons are the cells, under the same numbers, and
/// it shares its memory with the carved ground as far as they are alike.
#[derive(Clone, Debug)]
pub(super) struct Base {
    /// It has no tree, since the carved ground's finds cells.
    pub(super) ground: Ground,
    pub(super) areas: Totals,
    /// The number of the tile that has each key, and the box round its cells.
    pub(super) keys: Keys,
}

pub(super) type Keys = BTreeMap<[i32; 2], (u32, Bounds)>;

/// What edits need to know of a cell.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cell {
    pub(super) heights: [f32; 2],
    /// How many shapes lie on it.
    pub(super) shapes: u32,
    /// It was there when the landmarks were measured.
    pub(super) is_measured: bool,
    /// It was uncarved when the sight lines were found, and has the same stops.
    pub(super) was_pristine: bool,
    /// Its borders could not be rounded soundly, so it is shut.
    pub(super) is_lost: bool,
}

impl Walkable {
    pub(super) fn new(ground: Ground, keys: Keys, links: Vec<(Owner, Link<3>)>) -> Self {
        let mut this = Self::without_lines(ground, keys, links);
        if let Some(glimpses) = this.graph.survey(&this.ground, &this.links) {
            this.landmarks =
                Arc::new(landmarks::measure(&this.ground, &this.links, &this.graph, &glimpses));
        }
        this.trim_lines();
        this
    }

    /// Gives the same paths, more slowly.
    pub(super) fn without_lines(
        mut ground: Ground,
        keys: Keys,
        links: Vec<(Owner, Link<3>)>,
    ) -> Self {
        let mut links = Links::attach(&mut ground, links);
        let islands = Islands::find(&mut ground, &mut links);
        let graph = Graph::new(find_corners(&mut ground, &links));
        let history = fingerprint(&ground, &links);
        (0..ground.count)
            .for_each(|polygon| ground.polygons[polygon].stamp = (history.bits() >> 32) as u32);
        let cell = |cell| {
            let heights = ground.bounds_of(cell).heights();
            Cell { heights, is_measured: true, was_pristine: true, ..Cell::default() }
        };
        let (cells, mut areas) = (ground.numbers().map(cell).collect(), Totals::default());
        ground.numbers().for_each(|cell| areas.add(cell, ground.area(cell)));
        let mut base = Base { ground: ground.clone(), areas, keys };
        (base.ground.trees, base.ground.cells) = (Trees::default(), Default::default());
        Self {
            landmarks: Arc::new(Landmarks::none(graph.corners.len() as usize)),
            spare_landmarks: None,
            base: Arc::new(base),
            shapes: Shapes::default(),
            zone_stamps: ZoneStamps::new((history.bits() >> 32) as u32),
            allowance: 0,
            is_measured: true,
            ground,
            cells,
            links,
            islands,
            graph,
            history,
        }
    }

    fn trim_lines(&mut self) {
        // What holds pointers must be aside, or 32-bit machines would keep other lines.
        let aside = self.graph.line_bytes()
            + self.ground.detail_bytes()
            + self.links.bytes()
            + self.shapes.bytes();
        let allowed = (self.ground.count + self.links.lanes.len()) as usize * BYTES_PER_POLYGON;
        self.graph.trim(allowed.saturating_sub(self.bytes() - aside).max(FEW_BYTES));
    }

    /// Measures the uncarved ground anew with these links, and carves it again.
    pub(super) fn rebuilt(&self, links: Vec<(Owner, Link<3>)>) -> Self {
        let Base { ground, keys, .. } = &*self.base;
        let (edges, polygons) = ground.packed();
        let ground = Ground::new(ground.size, &edges, &polygons, ground.tiles.clone());
        let mut walkable = Self::new(ground, keys.clone(), links);
        walkable.carve_all(self.shapes.clone(), self.history.bits());
        walkable
    }

    /// Carves a mesh that has no shapes yet. `detail` tells these from others.
    pub(super) fn carve_all(&mut self, shapes: Shapes, detail: u64) {
        if !shapes.is_empty() {
            let mut tools = Tools::default();
            self.shapes = shapes;
            self.history.note(detail);
            tools.carver.carve_all(self, &mut tools.wound);
            self.heal(&mut tools);
            self.resurvey();
        }
    }

    /// Finds the sight lines and the landmarks of the ground as it is now.
    pub(super) fn resurvey(&mut self) {
        // Searches now take other steps, which a crowd that replays them must know.
        self.history.note(0);
        self.unsettle();
        if let Some(glimpses) = self.graph.survey(&self.ground, &self.links) {
            self.settle(&glimpses);
        }
        for cell in self.base.ground.numbers() {
            self.cells[cell].was_pristine = self.is_pristine(cell);
        }
        self.trim_lines();
    }

    /// For the polygons that the edit under way adds or changes.
    pub(super) fn polygon_stamp(&self) -> u32 {
        (self.history.bits() >> 32) as u32
    }

    pub(super) fn cell_bounds(&self, cell: u32) -> Bounds {
        let starts = self.base.ground.sides(cell).iter().map(|edge| edge.start);
        Bounds::around(starts).between(self.cells[cell].heights)
    }

    /// The corners of a cell that have landmark distances, whether or not they are covered now.
    #[inline(always)]
    pub(super) fn beacons(&self, cell: u32) -> impl Iterator<Item = u32> {
        self.base.ground.sides(cell).iter().map(|edge| edge.corner).filter(|&corner| corner != NONE)
    }

    pub(super) fn bytes(&self) -> usize {
        let (ground, base) = (&self.ground, &self.base.ground);
        ground.bytes()
            + base.edges.bytes_beside(&ground.edges)
            + base.polygons.bytes_beside(&ground.polygons)
            + self.base.areas.bytes()
            + self.cells.bytes()
            + self.shapes.bytes()
            + self.links.bytes()
            + self.graph.corners.bytes()
            + size_of_val(&self.graph.spots[..])
            + self.graph.line_bytes()
            + size_of_val(&self.landmarks.distances[..])
            + self.spare_landmarks.as_ref().map_or(0, |spare| size_of_val(&spare.distances[..]))
    }

    #[inline(always)]
    pub(super) fn eye(&self, at: Vec2, within: Option<Window>) -> Eye<'_> {
        Eye { ground: &self.ground, links: &self.links, at, within }
    }

    /// The number of bits that a node's number has for its share of an edge.
    #[inline(always)]
    pub(super) fn share_bits(&self) -> u32 {
        (self.ground.edges.len().leading_zeros() - 1).min(16)
    }

    /// The node for a point on an edge, `step` units of [`Walkable::share_bits`] along.
    #[inline(always)]
    pub(super) fn node_on(&self, edge: u32, step: u32) -> u32 {
        self.graph.corners.len() + (edge << self.share_bits() | step)
    }

    #[inline(always)]
    pub(super) fn node(&self, node: u32) -> Node {
        let bits = self.share_bits();
        match node.checked_sub(self.graph.corners.len()) {
            None => Node::Corner(node),
            Some(code) => {
                let share = f64::from(code & ((1 << bits) - 1)) / f64::from(1 << bits);
                Node::OnEdge { edge: code >> bits, share }
            }
        }
    }

    #[inline(always)]
    pub(super) fn position(&self, node: u32) -> Vec2 {
        if let Some(&at) = self.graph.spots.get(node as usize) {
            return at;
        }
        match self.node(node) {
            Node::Corner(corner) => self.graph.corner(corner).at,
            Node::OnEdge { edge, share } => self.ground.along(edge, share),
        }
    }

    pub(super) fn place(&self, node: u32) -> Place {
        match self.node(node) {
            Node::Corner(corner) => self.graph.corner(corner).place(&self.ground, &self.links),
            Node::OnEdge { edge, share } => self.ground.place_on(edge, share),
        }
    }
}

fn fingerprint(ground: &Ground, links: &Links) -> Fingerprint {
    let mut fingerprint = Fingerprint::default();
    fingerprint.note_point([ground.size.radius, ground.size.height]);
    for edge in ground.edges.iter().filter(|edge| edge.polygon != NONE) {
        let kind = u32::from(ground.polygon(edge.polygon).kind);
        fingerprint.note(key(edge.start));
        fingerprint.note(
            u64::from(edge.start[2].to_bits() ^ edge.next) << 32
                | u64::from(edge.twin ^ kind << 24),
        );
    }
    links.all().for_each(|given| given.link.note_in(&mut fingerprint));
    fingerprint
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
