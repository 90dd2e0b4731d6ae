//! From the user's tiles to polygons that are checked, exactly convex and joined.

use super::{
    AgentSize, Tile,
    detail::Detail,
    ground::{Edge, Ground, NONE, Point, Polygon, Relief, plan},
    stitch::{self, Walls},
};
use crate::{
    Error, ErrorKind, Kind, Result,
    geometry::{
        Vec2, clip, coordinates::checked, dissolve, doubled_area, is_convex, merge_convex, sides,
        triangulate,
    },
};

/// The most polygon sides for one size of agent.
pub(super) const MOST_EDGES: usize = 1 << 26;

/// How much is known about some tiles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Source {
    /// Nothing.
    User,
    /// Polygons do not overlap.
    Baked,
    /// And neighbours share whole edges.
    Conforming,
}

/// Polygons while their outlines can still change.
#[derive(Default)]
pub(super) struct Draft {
    pub(super) edges: Vec<Edge>,
    pub(super) polygons: Vec<Polygon>,
    /// The tile that each polygon came from, and its number there.
    origins: Vec<[usize; 2]>,
    several_tiles: bool,
    flat: Vec<Vec2>,
}

pub(super) fn assemble<const D: usize>(
    size: AgentSize,
    tiles: &[Tile<D>],
    source: Source,
) -> Result<Ground> {
    let mut draft = Draft { several_tiles: tiles.len() > 1, ..Draft::default() };
    let (mut detail, mut walls) = (Detail::default(), Vec::new());
    for (number, tile) in tiles.iter().enumerate() {
        draft.add_tile(tile, number, size, &mut detail)?;
        for &[from, to] in &tile.walls {
            let end = |index| vertex(tile, index).map_err(|why| format!("a wall {why}"));
            walls.push([end(from).map_err(Error::invalid)?, end(to).map_err(Error::invalid)?]);
        }
    }
    let walls = Walls::new(walls);
    stitch::pair_twins(&mut draft.edges, size.step, &walls);
    if source != Source::Conforming
        && let Some(mending) = stitch::find_mending(&draft.edges, size.step, &walls)
    {
        draft = draft.mended(&mending)?;
        stitch::pair_twins(&mut draft.edges, size.step, &walls);
    }
    let (edges, polygons) = (std::mem::take(&mut draft.edges), std::mem::take(&mut draft.polygons));
    let ground = Ground::new(size, edges, polygons, detail);
    if source == Source::User
        && let Some(pair) = find_overlap(&ground)
    {
        let [one, other] = pair.map(|polygon| draft.name(draft.origins[polygon as usize]));
        return Err(Error::invalid(format!("{one} overlaps {other}")));
    }
    Ok(if source == Source::User { merged(ground) } else { ground })
}

/// Joins level neighbours of one kind, as far as they stay convex. Ready-made meshes are often all
/// triangles, and every query is faster on half as many polygons.
fn merged(ground: Ground) -> Ground {
    let level = |edge: &Edge| {
        let polygon = ground.polygon(edge.polygon);
        matches!(polygon.relief, Relief::Plane([0.0, 0.0])).then_some((polygon.kind, edge.start[2]))
    };
    let shared = ground.edges.iter().enumerate().filter_map(|(index, edge)| {
        let twin = ground.edges.get(edge.twin as usize).filter(|_| index < edge.twin as usize)?;
        (level(edge)? == level(twin)?).then_some([index, edge.twin as usize])
    });
    let next = ground.edges.iter().map(|edge| edge.next as usize).collect();
    let (mut edges, mut polygons, mut kept) = (Vec::new(), Vec::new(), Vec::new());
    dissolve(
        next,
        |edge| ground.edges[edge].at(),
        shared,
        |ring| {
            let starts = ring.iter().map(|&edge| ground.edges[edge].start);
            let edge = add_ring(&mut edges, starts, polygons.len() as u32);
            polygons.push(Polygon { edge, ..*ground.polygon(ground.edges[ring[0]].polygon) });
            kept.extend_from_slice(ring);
        },
    );
    let mut numbers = vec![NONE; ground.edges.len()];
    kept.iter().zip(0..).for_each(|(&old, new)| numbers[old] = new);
    for (edge, old) in edges.iter_mut().zip(kept) {
        edge.twin = numbers.get(ground.edges[old].twin as usize).copied().unwrap_or(NONE);
    }
    Ground::new(ground.size, edges, polygons, ground.detail)
}

fn vertex<const D: usize>(tile: &Tile<D>, index: u32) -> std::result::Result<Point, String> {
    let count = tile.vertices.len();
    let missing = || format!("uses vertex {index}, but there are only {count}");
    let point = *tile.vertices.get(index as usize).ok_or_else(missing)?;
    checked("its vertex", point).map_err(|error| format!("is out of range: {error}"))
}

impl Draft {
    fn name(&self, [tile, polygon]: [usize; 2]) -> String {
        if self.several_tiles {
            format!("polygon {polygon} of tile {tile}")
        } else {
            format!("polygon {polygon}")
        }
    }

    fn fault(&self, origin: [usize; 2], why: &str) -> Error {
        Error::invalid(format!("{} {why}", self.name(origin)))
    }

    fn add_tile<const D: usize>(
        &mut self,
        tile: &Tile<D>,
        tile_number: usize,
        size: AgentSize,
        detail: &mut Detail,
    ) -> Result<()> {
        let mut ring = Vec::new();
        for (number, (outline, kind, triangles)) in tile.polygons().enumerate() {
            let origin = [tile_number, number];
            if outline.len() < 3 {
                return Err(self.fault(origin, "has fewer than 3 vertices"));
            }
            ring.clear();
            for &index in outline.iter().chain(triangles.as_flattened()) {
                ring.push(vertex(tile, index).map_err(|why| self.fault(origin, &why))?);
            }
            let (rim, triangles) = ring.split_at(outline.len());
            let relief = relief_of(rim, triangles.as_chunks().0, size, detail);
            ring.truncate(outline.len());
            self.add_polygon(&mut ring, kind, relief, origin)?;
        }
        Ok(())
    }

    /// Adds a polygon as one or more exactly convex ones, or as none if it has no area.
    fn add_polygon(
        &mut self,
        ring: &mut Vec<Point>,
        kind: Kind,
        relief: Relief,
        origin: [usize; 2],
    ) -> Result<()> {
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
            self.push(ring.iter().copied(), kind, relief, origin);
            return Ok(());
        }
        let flat = std::mem::take(&mut self.flat);
        let triangles = cut_at_dents(&flat).ok_or_else(|| self.fault(origin, "is not convex"))?;
        merge_convex(&flat, &triangles, |piece, _| {
            self.push(piece.iter().map(|&index| ring[index as usize]), kind, relief, origin);
        });
        Ok(())
    }

    fn push(
        &mut self,
        ring: impl ExactSizeIterator<Item = Point>,
        kind: Kind,
        relief: Relief,
        origin: [usize; 2],
    ) {
        let edge = add_ring(&mut self.edges, ring, self.polygons.len() as u32);
        self.polygons.push(Polygon { edge, island: NONE, first_stop: NONE, relief, kind });
        self.origins.push(origin);
    }

    fn mended(&self, mending: &stitch::Mending) -> Result<Self> {
        let mut draft = Self { several_tiles: self.several_tiles, ..Self::default() };
        let mut ring = Vec::new();
        for (polygon, &origin) in self.polygons.iter().zip(&self.origins) {
            ring.clear();
            for edge in polygon.edge..=self.edges[polygon.edge as usize].prev {
                ring.extend(mending.points_of(edge, self.edges[edge as usize].start));
            }
            draft.add_polygon(&mut ring, polygon.kind, polygon.relief, origin)?;
        }
        Ok(draft)
    }
}

/// Appends the edges of a polygon, with no twins yet, and gives the first.
pub(super) fn add_ring(
    edges: &mut Vec<Edge>,
    ring: impl ExactSizeIterator<Item = Point>,
    polygon: u32,
) -> u32 {
    let first = edges.len() as u32;
    let last = first + ring.len() as u32 - 1;
    edges.extend(ring.zip(first..).map(|(start, index)| Edge {
        start,
        next: if index == last { first } else { index + 1 },
        prev: if index == first { last } else { index - 1 },
        twin: NONE,
        polygon,
        corner: NONE,
    }));
    first
}

fn relief_of(
    ring: &[Point],
    triangles: &[[Point; 3]],
    size: AgentSize,
    detail: &mut Detail,
) -> Relief {
    if !triangles.is_empty() {
        return Relief::Detailed(detail.add(triangles));
    }
    plane_of(ring, size.step / 100.0).map(Relief::Plane).unwrap_or_else(|| {
        let fan: Vec<_> = ring[1..].windows(2).map(|side| [ring[0], side[0], side[1]]).collect();
        Relief::Detailed(detail.add(&fan))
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

/// Two polygons that cover the same ground at about the same height.
fn find_overlap(ground: &Ground) -> Option<[u32; 2]> {
    let (mut outline, mut common) = (Vec::new(), Vec::new());
    let apart = ground.size.step / 4.0;
    ground.numbers().find_map(|one| {
        outline.clear();
        outline.extend(ground.outline(one));
        let bounds = ground.bounds_of(one).grown(0.0, apart);
        let mut found = None;
        ground.tree.touching(bounds, |other| {
            if other > one {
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
