//! A navmesh as plain data. The order and types of these fields are part of the save format.
//!
//! What is slow to work out is stored; the rest is found again on loading. The checks are those
//! that queries rely on to stay in bounds and to end.

use super::{
    AgentSize, Link, NavMesh,
    assemble::{MOST_EDGES, add_ring},
    corners::Role,
    detail::{Block, Detail},
    graph::{Graph, Line},
    ground::{Edge, Ground, NONE, Point, Polygon, Relief, plan},
    mesh::stored_links,
    walkable::Walkable,
};
use crate::{
    Error, Kind, Result,
    geometry::{
        coordinates::{is_in_range, outward},
        is_convex,
    },
    index::landmarks::{COUNT, Distances, Landmarks},
};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    sizes: Vec<SavedSize>,
}

#[derive(Serialize, Deserialize)]
struct SavedSize {
    ground: SavedGround,
    links: Vec<SavedLink>,
    /// For each corner, how many lines it has on each side if it has them, and whether it is plain.
    corners: Vec<(Option<[u16; 2]>, bool)>,
    lines: Vec<u32>,
    landmark_unit: f64,
    landmark_distances: Vec<[i16; COUNT]>,
}

#[derive(Serialize, Deserialize)]
struct SavedGround {
    /// Radius, height and step.
    agent: [f32; 3],
    /// The number of edges of each, its kind and its heights.
    polygons: Vec<(u32, Kind, Relief)>,
    /// The start of each, and one more than the index of its twin, or 0 at a wall.
    edges: Vec<(Point, u32)>,
    detail: Vec<Block>,
}

/// The fields of a [`Link`], in 3D with Y up.
type SavedLink = ([[[f32; 3]; 2]; 2], Option<f32>, bool, Option<Kind>, u64);

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(fault)) }
}

impl<const D: usize> NavMesh<D> {
    pub(crate) fn to_saved(&self) -> Saved {
        let sizes = self.walkables.iter().map(|walkable| SavedSize::new(walkable)).collect();
        Saved { costs: self.terrain.special_costs(), sizes }
    }

    pub(crate) fn from_saved(saved: Saved) -> Result<Self> {
        require(!saved.sizes.is_empty(), "the navmesh has no size of agent")?;
        let walkables = saved.sizes.into_iter().map(SavedSize::load).collect::<Result<_>>()?;
        let mut mesh = Self::from_walkables(walkables);
        saved.costs.into_iter().try_for_each(|(kind, cost)| mesh.set_cost(kind, cost))?;
        Ok(mesh)
    }
}

impl SavedSize {
    fn new(Walkable { ground, links, graph, landmarks, .. }: &Walkable) -> Self {
        let link = |&Link { from, to, cost, one_way, kind, tag }: &Link<3>| {
            ([from.map(outward), to.map(outward)], cost, one_way, kind, tag)
        };
        let corners = graph.corners.iter();
        let lines = corners.clone().flat_map(|corner| graph.lines_of(corner));
        Self {
            ground: SavedGround::new(ground),
            links: links.given.iter().map(link).collect(),
            corners: corners.map(|c| ((c.lines != NONE).then_some(c.counts), c.is_plain)).collect(),
            lines: lines.map(|line| line.0).collect(),
            landmark_unit: landmarks.unit,
            landmark_distances: landmarks.distances.iter().map(|row| row.0).collect(),
        }
    }

    fn load(self) -> Result<Walkable> {
        let link = |([from, to], cost, one_way, kind, tag): SavedLink| Link {
            from,
            to,
            cost,
            one_way,
            kind,
            tag,
        };
        let links: Vec<Link<3>> = self.links.into_iter().map(link).collect();
        let mut walkable = Walkable::without_lines(self.ground.load()?, stored_links(&links)?);
        load_lines(&mut walkable.graph, &self.corners, self.lines)?;
        let (unit, distances) = (self.landmark_unit, self.landmark_distances);
        let is_sound = (0.0..1e30).contains(&unit) && distances.len() == self.corners.len();
        require(is_sound, "the navmesh's landmarks do not fit its corners")?;
        walkable.landmarks =
            Landmarks { unit, distances: distances.into_iter().map(Distances).collect() };
        Ok(walkable)
    }
}

fn load_lines(
    graph: &mut Graph,
    corners: &[(Option<[u16; 2]>, bool)],
    lines: Vec<u32>,
) -> Result<()> {
    let fault = "the navmesh's sight lines do not fit its corners";
    require(corners.len() == graph.corners.len() && lines.len() < NONE as usize, fault)?;
    let mut first = 0;
    for (corner, &(counts, is_plain)) in graph.corners.iter_mut().zip(corners) {
        if let Some(counts) = counts {
            (corner.lines, corner.counts, corner.is_plain) = (first as u32, counts, is_plain);
            first += u64::from(counts[0]) + u64::from(counts[1]);
        }
    }
    graph.is_whole = corners.iter().all(|corner| corner.0.is_some());
    graph.lines = lines.into_iter().map(Line).collect();
    let ends_well = |line: &Line| {
        graph.corners.get(line.corner() as usize).is_some_and(|end| end.role != Role::Flat)
    };
    require(first == graph.lines.len() as u64 && graph.lines.iter().all(ends_well), fault)
}

impl SavedGround {
    fn new(ground: &Ground) -> Self {
        let polygon = |index| {
            let Polygon { kind, relief, .. } = *ground.polygon(index);
            (ground.ring(index).count() as u32, kind, relief)
        };
        Self {
            agent: [ground.size.radius, ground.size.height, ground.size.step],
            polygons: ground.numbers().map(polygon).collect(),
            edges: ground
                .edges
                .iter()
                .map(|edge| (edge.start, edge.twin.wrapping_add(1)))
                .collect(),
            detail: ground.detail.blocks.clone(),
        }
    }

    fn load(self) -> Result<Ground> {
        let [radius, height, step] = self.agent;
        let size = AgentSize { radius, height, step }.checked()?;
        let detail = Detail { blocks: self.detail };
        let is_sound = is_in_range(detail.blocks.as_flattened().as_flattened().as_flattened());
        require(is_sound, "the navmesh's height detail is out of range")?;
        require(self.edges.len() <= MOST_EDGES, "the navmesh has too many edges")?;
        let mut edges = Vec::with_capacity(self.edges.len());
        let (mut polygons, mut outline) = (Vec::with_capacity(self.polygons.len()), Vec::new());
        for (&(count, kind, relief), number) in self.polygons.iter().zip(0..) {
            let ring = self.edges[edges.len()..].get(..count as usize).unwrap_or(&[]);
            outline.clear();
            outline.extend(ring.iter().map(|edge| plan(edge.0)));
            let has_heights = match relief {
                Relief::Plane(slope) => slope.iter().all(|rise| rise.is_finite()),
                Relief::Detailed([start, end]) => {
                    start <= end && end as usize <= detail.blocks.len()
                }
            };
            if !(ring.iter().all(|edge| is_in_range(&edge.0)) && is_convex(&outline) && has_heights)
            {
                return Err(Error::invalid(format!(
                    "polygon {number} of the navmesh is malformed"
                )));
            }
            let edge = add_ring(&mut edges, ring.iter().map(|edge| edge.0), number);
            polygons.push(Polygon { edge, island: NONE, first_stop: NONE, relief, kind });
        }
        edges
            .iter_mut()
            .zip(&self.edges)
            .for_each(|(edge, saved)| edge.twin = saved.1.wrapping_sub(1));
        require(
            edges.len() == self.edges.len() && twins_match(&edges),
            "the navmesh's edges do not match up",
        )?;
        Ok(Ground::new(size, edges, polygons, detail))
    }
}

fn twins_match(edges: &[Edge]) -> bool {
    edges.iter().zip(0..).filter(|(edge, _)| edge.twin != NONE).all(|(edge, index)| {
        let end = edges[edge.next as usize].at();
        edges.get(edge.twin as usize).is_some_and(|twin| twin.twin == index && twin.at() == end)
    })
}
