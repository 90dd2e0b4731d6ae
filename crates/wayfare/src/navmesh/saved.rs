//! A navmesh as plain data. The order and types of these fields are part of the save format.
//!
//! The uncarved ground is stored, and carved again on loading. What is slow to work out is stored
//! if no edit has outdated it. The checks are those that queries rely on to stay in bounds and to end.

use super::{
    AgentSize, Link, NavMesh, Sector, Tile,
    assemble::{MOST_EDGES, keys_of},
    carve::{Effect, Parts, Rounding, Shapes},
    detail::{Block, Detail},
    edits::{Patch, Way, area_owner},
    ground::{Edge, Ground, MOST_SIDES, Point, Polygon, Relief, TileFacts, plan, ring_edges},
    index::{Cause, SavedIndex},
    links::{Owner, stored},
    table::{SavedTable, Table},
    walkable::Walkable,
};
use crate::{
    Error, Footprint, Kind, LinkId, Result,
    geometry::{
        coordinates::{inward, is_in_range, outward},
        is_convex,
    },
    index::landmarks::{COUNT, Distances, Landmarks},
    journal::Journal,
    sort::Sort,
};
use serde::{Deserialize, Serialize};
use std::sync::Arc;

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved<const D: usize>(SavedMesh<D>, Option<SavedIndex<D>>);

#[derive(Serialize, Deserialize)]
pub(super) struct SavedMesh<const D: usize> {
    /// The kinds that do not cost 1.
    costs: Vec<(Kind, f32)>,
    rounding: Rounding,
    obstacles: SavedTable<Footprint<D>>,
    areas: SavedTable<Patch<D>>,
    /// Each with whether it is enabled, and the only size that has it.
    links: SavedTable<(SavedLink, bool, Option<u32>)>,
    journal: Journal<([f32; 2], Cause)>,
    sizes: Vec<SavedSize>,
}

#[derive(Serialize, Deserialize)]
struct SavedSize {
    /// Radius, height and step.
    agent: [f32; 3],
    tiles: Vec<SavedTile>,
    /// The number of edges of each, its kind, its heights and its tile.
    polygons: Vec<(u8, Kind, Relief, u32)>,
    /// The start of each, and one more than the index of its twin, or 0 at a wall.
    edges: Vec<(Point, u32)>,
    measures: Option<Measures>,
}

#[derive(Serialize, Deserialize)]
struct SavedTile {
    key: [i32; 2],
    detail: Vec<Block>,
    walls: Vec<[Point; 2]>,
    links: Vec<SavedLink>,
}

#[derive(Serialize, Deserialize)]
struct Measures {
    /// For each corner, how many lines it has on each side if it has them, and whether it is plain.
    corners: Vec<(Option<[u16; 2]>, bool)>,
    lines: Vec<u32>,
    landmark_unit: f64,
    landmark_distances: Vec<[i16; COUNT]>,
}

/// The fields of a [`Link`], in 3D with Y up.
type SavedLink = ([[[f32; 3]; 2]; 2], Option<f32>, bool, Option<Kind>, u64);

/// From stored points.
fn save_link(link: &Link<3>) -> SavedLink {
    let Link { from, to, cost, one_way, kind, tag } = link.outward::<3>();
    ([from, to], cost, one_way, kind, tag)
}

/// To stored points.
fn load_link(([from, to], cost, one_way, kind, tag): SavedLink) -> Result<Link<3>> {
    stored(&Link { from, to, cost, one_way, kind, tag })
}

fn require(holds: bool, fault: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(fault)) }
}

impl<const D: usize> NavMesh<D> {
    pub(crate) fn to_saved(&self) -> Saved<D> {
        Saved(self.saved_mesh(), self.saved_index())
    }

    pub(crate) fn from_saved(Saved(mesh, index): Saved<D>) -> Result<Self> {
        let mut mesh = Self::load_mesh(mesh)?;
        index.map(|index| mesh.restore_index(index)).transpose()?;
        Ok(mesh)
    }

    pub(super) fn saved_mesh(&self) -> SavedMesh<D> {
        SavedMesh {
            costs: self.terrain.special_costs(),
            rounding: self.rounding,
            obstacles: self.obstacles.to_saved(Clone::clone),
            areas: self.areas.to_saved(Clone::clone),
            links: self.links.to_saved(|way| (save_link(&way.link), way.is_enabled, way.size)),
            journal: self.journal.to_saved(),
            sizes: self.walkables.iter().map(|walkable| SavedSize::new(walkable)).collect(),
        }
    }

    pub(super) fn load_mesh(saved: SavedMesh<D>) -> Result<Self> {
        require(!saved.sizes.is_empty(), "the navmesh has no size of agent")?;
        require(saved.rounding.is_sound(), "the navmesh's rounding is malformed")?;
        let links = Table::from_saved(saved.links, |(link, is_enabled, size)| {
            Ok(Way { link: load_link(link)?, is_enabled, size })
        })?;
        let sizes = saved.sizes.into_iter().enumerate();
        let walkables =
            sizes.map(|(size, saved)| saved.load(&links, size)).collect::<Result<_>>()?;
        let mut mesh = Self::from_walkables(walkables);
        let has_same_keys =
            |walkable: &Arc<Walkable>| walkable.base.keys.keys().copied().eq(mesh.sector_keys());
        require(
            mesh.walkables.iter().all(has_same_keys),
            "the navmesh's sizes have different tiles",
        )?;
        saved.costs.into_iter().try_for_each(|(kind, cost)| mesh.set_cost(kind, cost))?;
        (mesh.links, mesh.rounding, mesh.journal) = (links, saved.rounding, saved.journal);
        mesh.obstacles = Table::from_saved(saved.obstacles, Footprint::checked)?;
        mesh.areas = Table::from_saved(saved.areas, |mut patch: Patch<D>| {
            patch.footprint = patch.footprint.checked()?;
            Ok(patch)
        })?;
        mesh.carve_loaded()?;
        Ok(mesh)
    }

    fn carve_loaded(&mut self) -> Result<()> {
        let mut all = vec![Shapes::default(); self.walkables.len()];
        let obstacles = self
            .obstacles
            .iter()
            .map(|(id, footprint)| (id.to_bits(), (footprint, Effect::Blocks)));
        let areas =
            self.areas.iter().filter_map(|(id, patch)| Some((area_owner(id), patch.shape()?)));
        for (owner, (footprint, effect)) in obstacles.chain(areas) {
            let parts = Parts::new(footprint, self.rounding)?;
            for (shapes, size) in all.iter_mut().zip(self.sizes()) {
                shapes.add_parts(&parts, owner, effect, size);
            }
        }
        let detail = self.journal.version().bits();
        for (walkable, shapes) in self.walkables.iter_mut().zip(all) {
            Arc::make_mut(walkable).carve_all(shapes, detail);
        }
        Ok(())
    }
}

impl SavedSize {
    fn new(walkable: &Walkable) -> Self {
        let (Walkable { base, links, graph, landmarks, .. }, size) =
            (walkable, walkable.ground.size);
        let mut keys: Vec<(u32, [i32; 2])> =
            base.keys.iter().map(|(&key, entry)| (entry.0, key)).collect();
        keys.order();
        let tile = |&(number, key): &(u32, [i32; 2])| SavedTile {
            key,
            detail: base.ground.tiles[number].detail.blocks.to_vec(),
            walls: base.ground.tiles[number].walls.to_vec(),
            links: links
                .of(Owner::Tile(number))
                .map(|link| save_link(&links.given[link].link))
                .collect(),
        };
        let (edges, polygons) = base.ground.packed();
        let polygon = |Polygon { sides, kind, relief, tile, .. }| {
            (sides, kind, relief, keys.partition_point(|entry| entry.0 < tile) as u32)
        };
        let is_as_made =
            walkable.is_measured && walkable.shapes.is_empty() && graph.is_as_measured();
        let measures = is_as_made.then(|| {
            let (corners, lines) = graph.to_saved();
            let landmark_distances = landmarks.distances.iter().map(|row| row.0).collect();
            Measures { corners, lines, landmark_unit: landmarks.unit, landmark_distances }
        });
        Self {
            agent: [size.radius, size.height, size.step],
            tiles: keys.iter().map(tile).collect(),
            polygons: polygons.into_iter().map(polygon).collect(),
            edges: edges.iter().map(|edge| (edge.start, edge.twin.wrapping_add(1))).collect(),
            measures,
        }
    }

    fn load(self, ways: &Table<LinkId, Way>, size: usize) -> Result<Walkable> {
        let ground = self.ground()?;
        let keys = keys_of(&ground, self.tiles.iter().map(|tile| tile.key));
        require(keys.len() == self.tiles.len(), "two of the navmesh's tiles have one key")?;
        let mut links: Vec<_> = ways
            .iter()
            .filter_map(|(id, way)| Some((Owner::Handle(id), way.for_size(size)?)))
            .collect();
        for (tile, number) in self.tiles.into_iter().zip(0..) {
            for link in tile.links {
                links.push((Owner::Tile(number), load_link(link)?));
            }
        }
        let Some(Measures { corners, lines, landmark_unit: unit, landmark_distances: distances }) =
            self.measures
        else {
            return Ok(Walkable::new(ground, keys, links));
        };
        let mut walkable = Walkable::without_lines(ground, keys, links);
        require(
            walkable.graph.load(&corners, lines),
            "the navmesh's sight lines do not fit its corners",
        )?;
        let is_sound = (0.0..1e30).contains(&unit) && distances.len() == corners.len();
        require(is_sound, "the navmesh's landmarks do not fit its corners")?;
        walkable.landmarks =
            Arc::new(Landmarks { unit, distances: distances.into_iter().map(Distances).collect() });
        Ok(walkable)
    }

    fn ground(&self) -> Result<Ground> {
        let [radius, height, step] = self.agent;
        let size = AgentSize { radius, height, step }.checked()?;
        let is_sound = |tile: &SavedTile| {
            is_in_range(tile.detail.as_flattened().as_flattened().as_flattened())
        };
        require(self.tiles.iter().all(is_sound), "the navmesh's height detail is out of range")?;
        require(self.edges.len() <= MOST_EDGES, "the navmesh has too many edges")?;
        let (mut edges, mut polygons, mut outline) =
            (Vec::with_capacity(self.edges.len()), Vec::new(), Vec::new());
        for (&(sides, kind, relief, tile), number) in self.polygons.iter().zip(0..) {
            let ring = self.edges[edges.len()..].get(..sides.into()).unwrap_or(&[]);
            outline.clear();
            outline.extend(ring.iter().map(|edge| plan(edge.0)));
            let has_heights = self.tiles.get(tile as usize).is_some_and(|tile| match relief {
                Relief::Plane(slope) => slope.iter().all(|rise| rise.is_finite()),
                Relief::Detailed([start, end]) => start <= end && end as usize <= tile.detail.len(),
            });
            let is_in_bounds =
                ring.len() <= MOST_SIDES && ring.iter().all(|edge| is_in_range(&edge.0));
            if !(is_in_bounds && is_convex(&outline) && has_heights) {
                return Err(Error::invalid(format!(
                    "polygon {number} of the navmesh is malformed"
                )));
            }
            let edge = edges.len() as u32;
            let new = ring_edges(edge, ring.iter().map(|edge| edge.0), number).zip(ring);
            edges.extend(new.map(|(new, saved)| Edge { twin: saved.1.wrapping_sub(1), ..new }));
            polygons.push(Polygon { edge, sides, relief, tile, kind, ..Polygon::default() });
        }
        require(
            edges.len() == self.edges.len() && twins_match(&edges),
            "the navmesh's edges do not match up",
        )?;
        let facts = |tile: &SavedTile| TileFacts {
            detail: Detail { blocks: tile.detail[..].into() },
            walls: tile.walls[..].into(),
        };
        Ok(Ground::new(size, &edges, &polygons, self.tiles.iter().map(facts).collect()))
    }
}

fn twins_match(edges: &[Edge]) -> bool {
    edges.iter().zip(0..).filter(|(edge, _)| edge.twin != super::ground::NONE).all(
        |(edge, index)| {
            let end = edges[edge.next as usize].at();
            edges.get(edge.twin as usize).is_some_and(|twin| twin.twin == index && twin.at() == end)
        },
    )
}

/// A [`Tile`]: its vertices, polygons, walls and links. A mesh checks it when it is inserted.
type PlainTile = (Vec<Point>, Vec<(Vec<u32>, Kind, Vec<[u32; 3]>)>, Vec<[u32; 2]>, Vec<SavedLink>);

impl<const D: usize> Sector<D> {
    pub(crate) fn to_saved(&self) -> ([i32; 2], Vec<PlainTile>) {
        let tile = |tile: &Tile<D>| {
            let polygons = tile
                .polygons()
                .map(|(outline, kind, detail)| (outline.to_vec(), kind, detail.to_vec()));
            let links = tile.links.iter().map(|link| save_link(&link.with_points(inward)));
            (
                tile.vertices.iter().map(|&at| inward(at)).collect(),
                polygons.collect(),
                tile.walls.clone(),
                links.collect(),
            )
        };
        (self.key, self.tiles.iter().map(tile).collect())
    }

    pub(crate) fn from_saved((key, tiles): ([i32; 2], Vec<PlainTile>)) -> Result<Self> {
        let tile = |(vertices, polygons, walls, links): PlainTile| {
            let mut tile = Tile::new(vertices.into_iter().map(outward).collect());
            polygons
                .iter()
                .for_each(|(outline, kind, detail)| tile.add_polygon_over(outline, *kind, detail));
            tile.links = links
                .into_iter()
                .map(|link| Ok(load_link(link)?.outward()))
                .collect::<Result<_>>()?;
            tile.walls = walls;
            Ok(tile)
        };
        Ok(Self { key, tiles: tiles.into_iter().map(tile).collect::<Result<_>>()? })
    }
}
