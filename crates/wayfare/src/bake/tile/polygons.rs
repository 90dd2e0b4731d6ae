//! Cuts each region's outlines into convex polygons, and gives them their heights.

use super::{
    BakedTile,
    detail::{Detail, LEVEL, Polygon},
    frame::Frame,
    graph::{EAST, Graph},
    heights::{Heights, Point},
    regions::{Regions, Run},
    shapes::{Shapes, doubled_area},
    simplify::Vertex,
    sites::Surroundings,
    trace::Outlines,
};
use crate::{
    Kind,
    geometry::{Lattice, Region, Vec2, is_convex, merge_convex, triangulate},
    sort::Sort,
};
use std::ops::Range;

#[derive(Default)]
pub(super) struct Polygons {
    /// In order of region.
    runs: Vec<Run>,
    points: Vec<Vec2>,
    point_heights: Vec<f32>,
    edges: Vec<[u32; 2]>,
    /// The outlines of a region's polygons, and where each ends.
    corners: Vec<u32>,
    ends: Vec<usize>,
    outline: Vec<Point>,
    heights: Heights,
    detail: Detail,
}

pub(super) struct Sources<'a> {
    pub(super) frame: &'a Frame,
    pub(super) ground: &'a Surroundings<'a>,
    pub(super) regions: &'a Regions,
    pub(super) outlines: &'a Outlines,
    pub(super) shapes: &'a Shapes,
}

impl Polygons {
    pub(super) fn emit(&mut self, sources: &Sources, into: &mut BakedTile) {
        self.runs.clone_from(&sources.regions.runs);
        self.runs.order_stably_by_key(|run| run.region);
        let mut first = 0;
        for rings in sources.outlines.rings.chunk_by(|a, b| a.region == b.region) {
            self.emit_region(sources, first..first + rings.len(), into);
            first += rings.len();
        }
    }

    fn emit_region(&mut self, sources: &Sources, rings: Range<usize>, into: &mut BakedTile) {
        let Sources { frame, ground, outlines, shapes, .. } = *sources;
        let graph = ground.graph;
        let region = outlines.rings[rings.start].region;
        let runs = &self.runs[self.runs.partition_point(|run| run.region < region)..];
        let runs = &runs[..runs.partition_point(|run| run.region == region)];
        let (kind, base) = (runs[0].kind, graph.node(runs[0].first).height);
        let is_level = runs.iter().all(|run| is_level_with(graph, run, base));
        if !is_level {
            self.heights.fill(ground, frame.width, runs);
        }
        self.cut_up(sources, rings.clone());
        // A vertex can lie a little past its own samples, and so beside those of another storey.
        let height = |vertex: Vertex| {
            let traced = vertex.height;
            let is_near = |height: f32| (height - traced).abs() < frame.rules.height / 2.0;
            if is_level { base } else { self.heights.at(vertex.at, is_near).unwrap_or(traced) }
        };
        let vertices =
            shapes.rings[rings.clone()].iter().flat_map(|ring| &shapes.vertices[ring.clone()]);
        let mut in_order = vertices.clone();
        self.point_heights.clear();
        self.point_heights.extend(self.points.iter().map(|&at| {
            let nearest = || vertices.clone().min_by_key(|vertex| vertex.at.distance(at).to_bits());
            let source = in_order.next().filter(|vertex| vertex.at == at).or_else(nearest);
            source.map_or(base, |&vertex| height(Vertex { at, ..vertex }))
        }));
        let world = |vertex: Vertex| frame.world(vertex.at, height(vertex));
        let walls = rings.flat_map(|ring| shapes.walls(ring, outlines));
        into.rim.extend(walls.map(|(from, to)| [world(from), world(to)]));
        self.add_polygons(sources, kind, is_level, into);
    }

    /// Fills `points`, `corners` and `ends`.
    fn cut_up(&mut self, sources: &Sources, rings: Range<usize>) {
        let rings = &sources.shapes.rings[rings];
        let vertices = |ring: &Range<usize>| &sources.shapes.vertices[ring.clone()];
        self.points.clear();
        self.points.extend(rings.iter().flat_map(vertices).map(|vertex| vertex.at));
        self.corners.clear();
        self.ends.clear();
        if rings.len() == 1 && self.points.len() <= 8 && is_convex(&self.points) {
            self.corners.extend(0..self.points.len() as u32);
            return self.ends.push(self.points.len());
        }
        self.edges.clear();
        for ring in rings {
            let (first, count) = (self.edges.len() as u32, ring.len() as u32);
            self.edges.extend((0..count).map(|index| [first + index, first + (index + 1) % count]));
        }
        let triangles = triangulate(&self.points, &self.edges).or_else(|| {
            self.weld();
            triangulate(&self.points, &self.edges)
        });
        let triangles = triangles.or_else(|| {
            self.untangle(sources.frame, rings.iter().map(vertices));
            triangulate(&self.points, &self.edges)
        });
        merge_convex(&self.points, &triangles.unwrap_or_default(), |outline, _| {
            self.corners.extend(outline);
            self.ends.push(self.corners.len());
        });
    }

    /// Makes one of equal points, as where a region touches itself.
    fn weld(&mut self) {
        let key = |point: &Vec2| (point.x.to_bits(), point.y.to_bits());
        let before = self.points.clone();
        self.points.order_by_key(key);
        self.points.dedup();
        for end in self.edges.as_flattened_mut() {
            *end = self.points.partition_point(|point| key(point) < key(&before[*end as usize]))
                as u32;
        }
        self.edges.retain(|edge| edge[0] != edge[1]);
    }

    /// Far from the origin, rounding alone can make outlines cross.
    fn untangle<'a>(&mut self, frame: &Frame, rings: impl Iterator<Item = &'a [Vertex]>) {
        let (mut outer, mut holes) = (Vec::new(), Vec::new());
        for ring in rings {
            let list =
                if doubled_area(ring, |vertex| vertex.at) > 0.0 { &mut outer } else { &mut holes };
            list.push(ring.iter().map(|vertex| vertex.at.to_f32()).collect::<Vec<_>>());
        }
        let lattice = Lattice::new(frame.magnitude(), 0.0);
        let region =
            |rings: &[Vec<[f32; 2]>]| Region::new(lattice, rings.iter().map(Vec::as_slice));
        (self.points, self.edges) = region(&outer).without(&region(&holes)).faces(&[]);
    }

    fn add_polygons(
        &mut self,
        sources: &Sources,
        kind: Kind,
        is_level: bool,
        into: &mut BakedTile,
    ) {
        let (frame, tile) = (sources.frame, &mut into.tile);
        let first = tile.vertices.len() as u32;
        let points = self.points.iter().zip(&self.point_heights);
        tile.vertices.extend(points.map(|(&at, &height)| frame.world(at, height)));
        let mut start = 0;
        for &end in &self.ends {
            let corners = &mut self.corners[std::mem::replace(&mut start, end)..end];
            self.outline.clear();
            let point =
                |&index: &u32| (self.points[index as usize], self.point_heights[index as usize]);
            self.outline.extend(corners.iter().map(point));
            corners.iter_mut().for_each(|corner| *corner += first);
            into.area += doubled_area(&self.outline, |point| point.0) / 2.0
                * frame.rules.cell
                * frame.rules.cell;
            let polygon =
                Polygon { outline: &self.outline, corners, frame, facets: sources.ground.facets };
            let detail = if is_level {
                &[]
            } else {
                self.detail.of(&polygon, &self.heights, &mut tile.vertices)
            };
            tile.add_detailed_polygon(corners, kind, detail);
        }
    }
}

fn is_level_with(graph: &Graph, run: &Run, height: f32) -> bool {
    let mut square = run.first;
    (run.start..run.end).all(|_| {
        let corners = graph.square(square);
        square = graph.next(square, EAST);
        [corners[0], corners[2]]
            .iter()
            .all(|&node| (graph.node(node).height - height).abs() < LEVEL)
    })
}
