//! Cuts each region's outlines into convex polygons, and gives them their heights.

use super::{
    BakedTile,
    frame::Frame,
    graph::{EAST, Graph},
    regions::{Regions, Run},
    relief::{Heights, Relief},
    shapes::{Shapes, doubled_area},
    simplify::Vertex,
    trace::Outlines,
};
use crate::{
    Kind,
    geometry::{Lattice, Region, Vec2, is_convex, merge_convex, sides, triangulate},
};
use std::ops::Range;

/// Heights that differ by less make a level floor.
const LEVEL: f32 = 0.01;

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
    detail: Vec<[u32; 3]>,
    heights: Heights,
    relief: Relief,
}

pub(super) struct Sources<'a> {
    pub(super) frame: &'a Frame,
    pub(super) graph: &'a Graph,
    pub(super) regions: &'a Regions,
    pub(super) outlines: &'a Outlines,
    pub(super) shapes: &'a Shapes,
}

impl Polygons {
    pub(super) fn emit(&mut self, sources: &Sources, into: &mut BakedTile) {
        self.runs.clone_from(&sources.regions.runs);
        self.runs.sort_by_key(|run| run.region);
        let mut first = 0;
        for rings in sources.outlines.rings.chunk_by(|a, b| a.region == b.region) {
            self.emit_region(sources, first..first + rings.len(), into);
            first += rings.len();
        }
    }

    fn emit_region(&mut self, sources: &Sources, rings: Range<usize>, into: &mut BakedTile) {
        let Sources { frame, graph, outlines, shapes, .. } = *sources;
        let region = outlines.rings[rings.start].region;
        let runs = &self.runs[self.runs.partition_point(|run| run.region < region)..];
        let runs = &runs[..runs.partition_point(|run| run.region == region)];
        let (kind, base) = (runs[0].kind, graph.node(runs[0].first).height);
        let is_level = runs.iter().all(|run| is_level_with(graph, run, base));
        if !is_level {
            self.heights.fill(frame, graph, runs.iter());
        }
        self.cut_up(sources, rings.clone());
        let height = |at: Vec2| {
            let traced = outlines.rings[rings.clone()]
                .iter()
                .flat_map(|ring| &outlines.marks[ring.marks.clone()]);
            let nearest = || traced.min_by(|a, b| a.at.distance(at).total_cmp(&b.at.distance(at)));
            if is_level {
                base
            } else {
                self.heights.at(at).or_else(|| Some(nearest()?.height)).unwrap_or(base)
            }
        };
        self.point_heights.clear();
        self.point_heights.extend(self.points.iter().map(|&at| height(at)));
        let world = |vertex: Vertex| frame.world(vertex.at, height(vertex.at));
        let walls = rings.clone().flat_map(|ring| shapes.walls(ring, outlines));
        into.rim.extend(walls.map(|(from, to)| [world(from), world(to)]));
        self.add_polygons(frame, kind, is_level, into);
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
        self.points.sort_unstable_by_key(key);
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

    fn add_polygons(&mut self, frame: &Frame, kind: Kind, is_level: bool, into: &mut BakedTile) {
        let tile = &mut into.tile;
        let first = tile.vertices.len() as u32;
        let points = self.points.iter().zip(&self.point_heights);
        tile.vertices.extend(points.map(|(&at, &height)| frame.world(at, height)));
        let mut start = 0;
        for &end in &self.ends {
            let outline = &mut self.corners[std::mem::replace(&mut start, end)..end];
            let point =
                |&index: &u32| (self.points[index as usize], self.point_heights[index as usize]);
            let area =
                sides(outline).map(|(from, to)| point(&from).0.cross(point(&to).0)).sum::<f64>();
            into.area += area / 2.0 * frame.rules.cell * frame.rules.cell;
            self.detail.clear();
            if !is_level {
                self.relief.fit(&self.heights, outline.iter().map(point));
                let (points, added) = (&self.relief.points, tile.vertices.len() as u32);
                if !is_planar(points) {
                    let index = |point: u32| match outline.get(point as usize) {
                        Some(corner) => first + corner,
                        None => added + point - outline.len() as u32,
                    };
                    self.detail.extend(self.relief.triangles().map(|triangle| triangle.map(index)));
                    let inner = points[outline.len()..].iter();
                    tile.vertices.extend(inner.map(|&(at, height)| frame.world(at, height)));
                }
            }
            outline.iter_mut().for_each(|corner| *corner += first);
            tile.add_detailed_polygon(outline, kind, &self.detail);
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

fn is_planar(points: &[(Vec2, f32)]) -> bool {
    points.len() == 3 || points.iter().all(|point| (point.1 - points[0].1).abs() < LEVEL)
}
