//! From the user's tiles to polygons that are checked, exactly convex and joined.

use super::{
    AgentSize, Link, Tile,
    detail::{Block, Detail, add_triangles},
    ground::{Edge, Ground, MOST_SIDES, NONE, Point, Polygon, Relief, TileFacts, plan, ring_edges},
    links::{Owner, all_stored},
    stitch::{self, Walls},
    walkable::Keys,
};
use crate::{
    Error, ErrorKind, Result,
    geometry::{
        Bounds, Dissolver, Vec2, clip, coordinates::checked, doubled_area, is_convex, merge_convex,
        sides, triangulate,
    },
    pages::Slab,
};
use std::collections::BTreeSet;

/// The most polygon sides for one size of agent.
pub(super) const MOST_EDGES: usize = 1 << 26;

/// How much is known about some tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// Nothing.
    User,
    /// Those of one tile do not overlap, and are to stay unmerged.
    Sectors,
    /// Nor do those of different tiles.
    Baked,
    /// And neighbours share whole edges.
    Conforming,
}

/// What one size of a mesh is made of.
pub(super) struct Assembly {
    pub(super) ground: Ground,
    pub(super) keys: Keys,
    pub(super) links: Vec<(Owner, Link<3>)>,
}

/// The key of the tile that a polygon came from and its number there, unless it is in the mesh.
type Origin = Option<([i32; 2], usize)>;

/// Polygons while their outlines can still change.
pub(super) struct Draft {
    pub(super) edges: Vec<Edge>,
    polygons: Vec<Polygon>,
    origins: Vec<Origin>,
    tiles: Slab<TileFacts, 16>,
    /// The tiles whose walls count.
    heeded: BTreeSet<u32>,
    source: Source,
    flat: Vec<Vec2>,
}

pub(super) fn assemble<const D: usize>(
    size: AgentSize,
    tiles: &[([i32; 2], &Tile<D>)],
    source: Source,
) -> Result<Assembly> {
    let (size, mut draft, mut links) =
        (size.checked()?, Draft::new(Slab::default(), source), Vec::new());
    for &(key, tile) in tiles {
        let owner = Owner::Tile(draft.add_tile(key, tile, size)?);
        links.extend(all_stored(&tile.links)?.into_iter().map(|link| (owner, link)));
    }
    let ground = draft.finish(size, source)?;
    let ground = if source == Source::User { merged(&ground) } else { ground };
    Ok(Assembly { keys: keys_of(&ground, tiles.iter().map(|tile| tile.0)), ground, links })
}

/// From the key of each tile, in order.
pub(super) fn keys_of(ground: &Ground, keys: impl Iterator<Item = [i32; 2]>) -> Keys {
    let mut boxes = vec![Bounds::EMPTY; ground.tiles.len() as usize];
    for cell in ground.numbers() {
        let bounds = &mut boxes[ground.polygon(cell).tile as usize];
        *bounds = bounds.join(ground.bounds_of(cell));
    }
    keys.zip((0..).zip(boxes)).collect()
}

/// Joins level neighbours of one kind, as far as they stay convex. Ready-made meshes are often all
/// triangles, and every query is faster on half as many polygons.
fn merged(ground: &Ground) -> Ground {
    let (old, _) = ground.packed();
    let level = |edge: &Edge| {
        let Polygon { relief, kind, tile, .. } = *ground.polygon(edge.polygon);
        matches!(relief, Relief::Plane([0.0, 0.0])).then_some((kind, tile, edge.start[2]))
    };
    let shared = old.iter().enumerate().filter_map(|(index, edge)| {
        let twin = old.get(edge.twin as usize).filter(|_| index < edge.twin as usize)?;
        (level(edge)? == level(twin)?).then_some([index, edge.twin as usize])
    });
    let next = old.iter().map(|edge| edge.next as usize);
    let (mut edges, mut polygons, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    Dissolver::default().dissolve(
        next,
        |edge| old[edge].at(),
        shared,
        |ring| {
            let (edge, sides) = (edges.len() as u32, ring.len() as u8);
            edges.extend(ring_edges(
                edge,
                ring.iter().map(|&edge| old[edge].start),
                polygons.len() as u32,
            ));
            polygons.push(Polygon { edge, sides, ..*ground.polygon(old[ring[0]].polygon) });
            kept.extend_from_slice(ring);
        },
    );
    let mut numbers = vec![NONE; old.len()];
    kept.iter().zip(0..).for_each(|(&old, new)| numbers[old] = new);
    for (edge, index) in edges.iter_mut().zip(kept) {
        edge.twin = numbers.get(old[index].twin as usize).copied().unwrap_or(NONE);
    }
    Ground::new(ground.size, &edges, &polygons, ground.tiles.clone())
}

fn vertex<const D: usize>(tile: &Tile<D>, index: u32) -> std::result::Result<Point, String> {
    let count = tile.vertices.len();
    let missing = || format!("uses vertex {index}, but there are only {count}");
    let point = *tile.vertices.get(index as usize).ok_or_else(missing)?;
    checked("its vertex", point).map_err(|error| format!("is out of range: {error}"))
}

impl Draft {
    pub(super) fn new(tiles: Slab<TileFacts, 16>, source: Source) -> Self {
        let (edges, polygons, origins, heeded, flat) = Default::default();
        Self { edges, polygons, origins, tiles, heeded, source, flat }
    }

    fn name(&self, origin: Origin) -> String {
        match (origin, self.source) {
            (None, _) => "the ground of another sector".into(),
            (Some((key, polygon)), Source::Sectors | Source::Baked) => {
                format!("polygon {polygon} of sector {key:?}")
            }
            (Some(([0, _], polygon)), _) if self.tiles.len() <= 1 => format!("polygon {polygon}"),
            (Some(([tile, _], polygon)), _) => format!("polygon {polygon} of tile {tile}"),
        }
    }

    fn fault(&self, origin: Origin, why: &str) -> Error {
        Error::invalid(format!("{} {why}", self.name(origin)))
    }

    /// Gives the tile's number.
    pub(super) fn add_tile<const D: usize>(
        &mut self,
        key: [i32; 2],
        tile: &Tile<D>,
        size: AgentSize,
    ) -> Result<u32> {
        let (own, mut ring, mut blocks) = (self.tiles.take(1), Vec::new(), Vec::new());
        for (number, (outline, kind, triangles)) in tile.polygons().enumerate() {
            let origin = Some((key, number));
            if outline.len() < 3 {
                return Err(self.fault(origin, "has fewer than 3 vertices"));
            }
            ring.clear();
            for &index in outline.iter().chain(triangles.as_flattened()) {
                ring.push(vertex(tile, index).map_err(|why| self.fault(origin, &why))?);
            }
            let (rim, triangles) = ring.split_at(outline.len());
            let relief = relief_of(rim, triangles.as_chunks().0, size, &mut blocks);
            ring.truncate(outline.len());
            self.add_polygon(
                &mut ring,
                &Polygon { kind, relief, tile: own, ..Polygon::default() },
                origin,
            )?;
        }
        let end =
            |index| vertex(tile, index).map_err(|why| Error::invalid(format!("a wall {why}")));
        let walls = tile
            .walls
            .iter()
            .map(|&[from, to]| Ok([end(from)?, end(to)?]))
            .collect::<Result<_>>()?;
        self.tiles[own] = TileFacts { detail: Detail { blocks: blocks.into() }, walls };
        self.heed_walls(own);
        Ok(own)
    }

    /// Adds a polygon that is in the mesh, for the new ones to be joined to.
    pub(super) fn add_neighbour(&mut self, ring: &mut Vec<Point>, like: &Polygon) -> Result<()> {
        self.add_polygon(ring, like, None)
    }

    pub(super) fn heed_walls(&mut self, tile: u32) {
        self.heeded.insert(tile);
    }

    pub(super) fn walls(&self) -> Walls {
        Walls::new(
            self.heeded.iter().flat_map(|&tile| self.tiles[tile].walls.iter().copied()).collect(),
        )
    }

    /// Joins the polygons, and checks what `source` leaves in doubt.
    pub(super) fn finish(mut self, size: AgentSize, source: Source) -> Result<Ground> {
        let walls = self.walls();
        stitch::pair_twins(&mut self.edges, size.step, &walls);
        if source != Source::Conforming
            && let Some(mending) = stitch::find_mending(&self.edges, size.step, &walls)
        {
            self.mend(&mending)?;
            stitch::pair_twins(&mut self.edges, size.step, &walls);
        }
        let ground = Ground::new(size, &self.edges, &self.polygons, self.tiles.clone());
        let new = self.origins.partition_point(Option::is_some) as u32;
        if matches!(source, Source::User | Source::Sectors)
            && let Some(pair) = find_overlap(&ground, new, source == Source::Sectors)
        {
            let [one, other] = pair.map(|polygon| self.name(self.origins[polygon as usize]));
            return Err(Error::invalid(format!("{one} overlaps {other}")));
        }
        Ok(ground)
    }

    /// Adds a polygon as one or more exactly convex ones, or as none if it has no area.
    fn add_polygon(&mut self, ring: &mut Vec<Point>, like: &Polygon, origin: Origin) -> Result<()> {
        ring.dedup_by_key(|point| plan(*point));
        if ring.len() > 1 && plan(ring[0]) == plan(ring[ring.len() - 1]) {
            ring.pop();
        }
        self.flat.clear();
        self.flat.extend(ring.iter().map(|&point| plan(point)));
        if doubled_area(&self.flat) < 0.0 {
            ring.reverse();
            self.flat.reverse();
        }
        if self.edges.len() + 3 * ring.len() > MOST_EDGES {
            let message = format!("the polygons have more than {MOST_EDGES} sides in all");
            return Err(Error::new(ErrorKind::TooLarge, message));
        }
        if is_convex(&self.flat) {
            self.push(ring, like, origin);
            return Ok(());
        }
        let flat = std::mem::take(&mut self.flat);
        let triangles = cut_at_dents(&flat).ok_or_else(|| self.fault(origin, "is not convex"))?;
        merge_convex(&flat, &triangles, |piece, _| {
            self.push(
                &piece.iter().map(|&index| ring[index as usize]).collect::<Vec<_>>(),
                like,
                origin,
            );
        });
        Ok(())
    }

    /// A convex ring with too many sides is halved, along a chord that leaves area on both sides.
    fn push(&mut self, ring: &[Point], like: &Polygon, origin: Origin) {
        let count = ring.len();
        if count > MOST_SIDES {
            let at = |index: usize| plan(ring[index % count]);
            let is_bend = |a: usize, b: usize, c: usize| (at(b) - at(a)).cross(at(c) - at(a)) > 0.0;
            let half = count / 2;
            let parts =
                |&a: &usize| is_bend(a, a + 1, a + half) && is_bend(a + half, a + count - 1, a);
            let first = (0..count).find(parts).unwrap_or(0);
            for indices in [first..=first + half, first + half..=first + count] {
                self.push(
                    &indices.map(|index| ring[index % count]).collect::<Vec<_>>(),
                    like,
                    origin,
                );
            }
            return;
        }
        let edge = self.edges.len() as u32;
        self.edges.extend(ring_edges(edge, ring.iter().copied(), self.polygons.len() as u32));
        self.polygons.push(Polygon { edge, sides: count as u8, ..*like });
        self.origins.push(origin);
    }

    fn mend(&mut self, mending: &stitch::Mending) -> Result<()> {
        use std::mem::take;
        let (edges, polygons, origins) =
            (take(&mut self.edges), take(&mut self.polygons), take(&mut self.origins));
        let mut ring = Vec::new();
        for (polygon, origin) in polygons.iter().zip(origins) {
            ring.clear();
            for edge in (polygon.edge..).take(polygon.sides.into()) {
                ring.extend(mending.points_of(edge, edges[edge as usize].start));
            }
            self.add_polygon(&mut ring, polygon, origin)?;
        }
        Ok(())
    }
}

fn relief_of(
    ring: &[Point],
    triangles: &[[Point; 3]],
    size: AgentSize,
    blocks: &mut Vec<Block>,
) -> Relief {
    if !triangles.is_empty() {
        return Relief::Detailed(add_triangles(blocks, triangles));
    }
    plane_of(ring, size.step / 100.0).map(Relief::Plane).unwrap_or_else(|| {
        let fan: Vec<_> = ring[1..].windows(2).map(|side| [ring[0], side[0], side[1]]).collect();
        Relief::Detailed(add_triangles(blocks, &fan))
    })
}

/// The slope of a ring whose heights all lie within `tolerance` of a plane.
fn plane_of(ring: &[Point], tolerance: f32) -> Option<[f32; 2]> {
    let offset = |point: Point| (plan(point) - plan(ring[0]), f64::from(point[2] - ring[0][2]));
    if ring.iter().all(|point| point[2] == ring[0][2]) {
        return Some([0.0; 2]);
    }
    let (mut area, mut rise) = (0.0, Vec2::ZERO);
    for ((a, rise_a), (b, rise_b)) in sides(ring).map(|(a, b)| (offset(a), offset(b))) {
        area += a.cross(b);
        rise = rise + a.left() * rise_b - b.left() * rise_a;
    }
    let slope = (rise * (1.0 / area)).to_f32();
    let fits = |(at, rise): (Vec2, f64)| (at.dot(slope.into()) - rise).abs() <= tolerance.into();
    ring.iter().map(|&point| offset(point)).all(fits).then_some(slope)
}

/// Triangles for a ring that rounding has dented or flattened, or `None` if it is plainly concave.
fn cut_at_dents(ring: &[Vec2]) -> Option<Vec<([u32; 3], u32)>> {
    let extent = ring.iter().map(|&point| point.distance(ring[0])).fold(0.0, f64::max);
    let rounding = 4.0 * stitch::tolerance(ring[0].magnitude() + extent);
    let tolerance = extent / 1000.0 + rounding;
    let is_dent = |index: usize| {
        let [before, at, after] = [0, 1, 2].map(|step| ring[(index + step) % ring.len()]);
        (after - before).cross(at - before) > tolerance * before.distance(after)
    };
    if (0..ring.len()).any(is_dent) {
        return None;
    }
    let count = ring.len() as u32;
    let edges: Vec<[u32; 2]> = (0..count).map(|index| [index, (index + 1) % count]).collect();
    let is_sliver = doubled_area(ring) <= 4.0 * rounding * extent;
    let triangles = if count < 3 { None } else { triangulate(ring, &edges) };
    triangles.or_else(|| is_sliver.then(Vec::new))
}

/// Two polygons that cover the same ground at about the same height, of which one is among the
/// first `count`.
fn find_overlap(ground: &Ground, count: u32, only_between_tiles: bool) -> Option<[u32; 2]> {
    let (mut outline, mut common) = (Vec::new(), Vec::new());
    let apart = ground.size.step / 4.0;
    (0..count).find_map(|one| {
        outline.clear();
        outline.extend(ground.outline(one));
        let bounds = ground.bounds_of(one).grown(0.0, apart);
        let mut found = None;
        ground.cells_touching(bounds, |other| {
            let is_trusted =
                only_between_tiles && ground.polygon(one).tile == ground.polygon(other).tile;
            if other > one && !is_trusted {
                common.clear();
                common.extend(ground.outline(other));
                clip(&mut common, &outline);
                let gap = |at| (ground.height(one, at) - ground.height(other, at)).abs();
                if has_width(&common) && common.iter().all(|&at| gap(at) <= apart) {
                    found = Some([one, other]);
                }
            }
            found.is_none()
        });
        found
    })
}

fn has_width(ring: &[Vec2]) -> bool {
    let perimeter: f64 = sides(ring).map(|(from, to)| from.distance(to)).sum();
    ring.len() > 2
        && doubled_area(ring) > 4.0 * perimeter * stitch::tolerance(ring[0].magnitude() + perimeter)
}
