//! Bakes one tile for one agent, from nothing but the triangles and volumes near it.
//!
//! | Stage | Finds |
//! | --- | --- |
//! | `columns`, `storeys` | the floors in each cell |
//! | `graph` | where there is room to stand, and the steps between those nodes |
//! | `sites`, `ledges`, `clearance` | each node's exact distance from the nearest wall or ledge |
//! | `regions`, `trace` | the outlines at the agent's radius, storey by storey |
//! | `enclosure` | the regions that are inside solids |
//! | `simplify`, `shapes` | few vertices for them |
//! | `polygons` | convex polygons |
//! | `heights`, `relief`, `detail` | the triangles that give their heights |

mod clearance;
mod columns;
mod detail;
mod enclosure;
mod facet;
mod frame;
mod graph;
mod heights;
mod kinds;
mod ledges;
mod plain;
mod polygons;
mod reach;
mod regions;
mod relief;
mod shapes;
mod simplify;
mod sites;
mod storeys;
mod trace;

pub(super) use facet::{greater, lesser};
pub(super) use frame::{LEAST_RADIUS, Rules};

use super::Level;
use crate::{Result, navmesh::Tile};
use facet::{Facet, Role};
use frame::Frame;
use kinds::{Kinds, Zone};
use trace::{Beyond, Ring};

/// A tile's polygons, and what the report needs to know of it. Areas are on the ground plane.
#[derive(Default)]
pub(super) struct BakedTile {
    pub(super) tile: Tile<3>,
    /// The sides that face a wall or a drop, with the ground on their left as x turns toward z.
    pub(super) rim: Vec<[[f32; 3]; 2]>,
    pub(super) area: f64,
    /// Floor that is level enough, counted once where it overlaps itself.
    pub(super) level_area: f64,
    /// Floor with room above it for the agent.
    pub(super) roomy_area: f64,
    /// Floor that would be walkable, but is inside a closed solid.
    pub(super) enclosed_area: f64,
}

/// Working memory, which no result depends on.
#[derive(Default)]
pub(super) struct TileBaker {
    facets: Vec<Facet>,
    columns: columns::Columns,
    graph: graph::Graph,
    clearance: clearance::Clearance,
    regions: regions::Regions,
    outlines: trace::Outlines,
    shapes: shapes::Shapes,
    polygons: polygons::Polygons,
}

impl TileBaker {
    pub(super) fn bake(
        &mut self,
        rules: Rules,
        tile: [i32; 2],
        level: &Level,
        triangles: &[u32],
    ) -> Result<BakedTile> {
        let frame = &Frame::new(rules, tile);
        self.facets.clear();
        self.facets.reserve_exact(triangles.len());
        for &index in triangles {
            if let Some(facet) = Facet::new(frame, level.triangle(index)) {
                self.facets.push(facet);
            }
        }
        if self.facets.iter().all(|facet| facet.role != Role::Floor) {
            return Ok(BakedTile::default());
        }
        let zones: Vec<Zone> =
            level.volumes.iter().filter_map(|volume| Zone::new(frame, volume)).collect();
        if zones.is_empty()
            && let Some(baked) = plain::bake(frame, &self.facets)
        {
            return Ok(baked);
        }
        self.outline(frame, &zones)?;
        let [level_area, roomy_area] = self.floor_areas(frame);
        let mut baked = BakedTile { level_area, roomy_area, ..BakedTile::default() };
        baked.enclosed_area = self.drop_regions(frame) * rules.cell * rules.cell;
        let Self { facets, columns, graph, regions, outlines, shapes, .. } = self;
        shapes.fit(frame, graph, &self.clearance, outlines);
        let ground = &sites::Surroundings { rules: &frame.rules, facets, columns, graph };
        let sources = polygons::Sources { frame, ground, regions, outlines, shapes };
        self.polygons.emit(&sources, &mut baked);
        Ok(baked)
    }

    fn outline(&mut self, frame: &Frame, zones: &[Zone]) -> Result<()> {
        let Self { facets, columns, graph, clearance, regions, .. } = self;
        facet::mark_repeats(facets, frame.width);
        columns.fill(frame, facets)?;
        graph.build(frame, facets, columns)?;
        let around = sites::Surroundings { rules: &frame.rules, facets, columns, graph };
        clearance.measure(&around, frame.width);
        if let Some(kind) = kinds::only_kind(facets).filter(|_| zones.is_empty()) {
            regions.find(frame, graph, &clearance.is_free, |_| kind);
        } else {
            let kinds = Kinds { facets, columns, graph, zones, step: frame.rules.step };
            regions.find(frame, graph, &clearance.is_free, |square| kinds.of(square));
        }
        trace::Tracer { graph, clearance, regions }.trace(&mut self.outlines);
        Ok(())
    }

    /// All floor, and that with room. Every fourth row is near enough to explain a result.
    fn floor_areas(&self, frame: &Frame) -> [f64; 2] {
        let (graph, inner) = (&self.graph, frame.inner());
        let row = |z: usize| graph.nodes_in(graph.cell(inner.start, z)..graph.cell(inner.end, z));
        let rows = inner.clone().step_by(4).map(row);
        let all = rows.clone().map(|row| row.len()).sum();
        let open = rows.flatten().filter(|&node| graph.node(node).is_open()).count();
        [all, open].map(|count: usize| count as f64 * 4.0 * frame.rules.cell * frame.rules.cell)
    }

    /// Drops the regions that are specks or inside solids, and gives the area of the latter.
    fn drop_regions(&mut self, frame: &Frame) -> f64 {
        let marks = |ring: &Ring| &self.outlines.marks[ring.marks.clone()];
        let regions = self.outlines.rings.chunk_by(|a, b| a.region == b.region);
        let spots = |rings: &[Ring]| {
            let (rim, first) =
                (marks(&rings[0]), self.regions.runs[rings[0].region as usize].first);
            let first = self.graph.node(first);
            std::array::from_fn(|spot| {
                let mark = rim[spot * rim.len() / enclosure::SPOTS];
                let (at, height) =
                    if spot == 0 { (first.at(), first.height) } else { (mark.at, mark.height) };
                (at, height + frame.rules.step)
            })
        };
        let are_inside = enclosure::are_in_solids(&self.facets, regions.clone().map(spots));
        let (mut kept, mut enclosed) = (Vec::new(), 0.0);
        for (rings, is_inside) in regions.zip(are_inside) {
            let areas = rings.iter().map(|ring| shapes::doubled_area(marks(ring), |mark| mark.at));
            let area = areas.sum::<f64>() / 2.0;
            let is_island = rings.iter().flat_map(marks).all(|mark| mark.beyond == Beyond::Wall);
            if is_island && area < frame.rules.least_island {
                continue;
            }
            match is_inside {
                true => enclosed += area,
                false => kept.extend_from_slice(rings),
            }
        }
        self.outlines.rings = kept;
        enclosed
    }
}
