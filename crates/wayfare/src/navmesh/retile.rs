//! Replaces the cells of one tile, and joins them to those round it.
//!
//! Joining can add vertices to the neighbours, so they are replaced too. Taking a tile away takes
//! those vertices out again.

use super::{
    Link, Tile,
    assemble::{Draft, Source},
    ground::{Edge, Ground, NONE, Point, Polygon, plan, ring_edges},
    heal::Tools,
    links::{Owner, all_stored},
    stitch::{Walls, key, tolerance},
    walkable::{Base, Cell, Walkable},
};
use crate::{
    Result, fingerprint::Fingerprint, geometry::Bounds, index::landmarks::Landmarks, sort::Sort,
};
use std::sync::Arc;

/// A replacement that has been checked, and cannot fail any more.
pub(super) struct Graft {
    key: [i32; 2],
    /// The number that the tile has, and the one that it gets, if any.
    tiles: [Option<u32>; 2],
    /// The tile's cells and their neighbours, in order.
    doomed: Vec<u32>,
    /// What takes their place.
    ground: Ground,
    links: Vec<Link<3>>,
}

impl Graft {
    pub(super) fn new<const D: usize>(
        walkable: &Walkable,
        key: [i32; 2],
        tile: Option<&Tile<D>>,
    ) -> Result<Self> {
        let (Base { ground: base, keys, .. }, size) = (&*walkable.base, walkable.ground.size);
        let (mut draft, mut links) =
            (Draft::new(walkable.ground.tiles.clone(), Source::Sectors), Vec::new());
        let (old, mut reach) =
            keys.get(&key).map_or((None, Bounds::EMPTY), |&(old, bounds)| (Some(old), bounds));
        let new = tile.map(|tile| draft.add_tile(key, tile, size)).transpose()?;
        if let Some(tile) = tile {
            links = all_stored(&tile.links)?;
            reach = reach.join(Bounds::around(draft.edges.iter().map(|edge| edge.start)));
        }
        let (mut doomed, mut ring) = (Vec::new(), Vec::new());
        if !reach.is_empty() {
            let reach = reach.grown(2.0 * tolerance(reach.magnitude()) as f32, size.step);
            walkable.ground.cells_touching(reach, |cell| {
                doomed.push(cell);
                true
            });
        }
        doomed.order();
        let neighbours =
            || doomed.iter().copied().filter(|&cell| Some(base.polygon(cell).tile) != old);
        neighbours().for_each(|cell| draft.heed_walls(base.polygon(cell).tile));
        let walls = draft.walls();
        for cell in neighbours() {
            ring.clear();
            let kept = base.ring(cell).filter(|&edge| !was_added(base, edge, old, &walls));
            ring.extend(kept.map(|edge| base.edge(edge).start));
            draft.add_neighbour(&mut ring, base.polygon(cell))?;
        }
        let ground = draft
            .finish(size, if tile.is_some() { Source::Sectors } else { Source::Conforming })?;
        Ok(Self { key, tiles: [old, new], doomed, ground, links })
    }

    pub(super) fn note_in(&self, detail: &mut Fingerprint) {
        detail.note_point(self.key.map(|number| f32::from_bits(number as u32)));
        for edge in self.ground.edges.iter().filter(|edge| edge.polygon != NONE) {
            detail.note(key(edge.start));
            detail.note_point([edge.start[2], self.ground.polygon(edge.polygon).kind.into()]);
        }
        self.links.iter().for_each(|link| link.note_in(detail));
    }

    pub(super) fn commit(&self, walkable: &mut Walkable, Tools { carver, wound, .. }: &mut Tools) {
        let [old, new] = self.tiles;
        walkable.unsettle();
        old.into_iter().for_each(|old| walkable.relink(wound, Owner::Tile(old), &[]));
        carver.lift(walkable, wound, &self.doomed);
        let rim = self.uproot(walkable);
        walkable.ground.tiles = self.ground.tiles.clone();
        old.into_iter().for_each(|old| walkable.ground.tiles.release(old, 1));
        let cells = self.plant(walkable, rim);
        let [before, after] = self.rekey(walkable, &cells);
        carver.lay(walkable, wound, &cells);
        if let Some(new) = new {
            walkable.relink(wound, Owner::Tile(new), &self.links);
        }
        if !after.is_empty() && walkable.landmarks.unit > 0.0 {
            // New ground may be a short cut between any two places.
            walkable.landmarks = Arc::new(Landmarks::none(walkable.landmarks.distances.len()));
        }
        wound.windows.extend([before, after].into_iter().filter(|bounds| !bounds.is_empty()));
        wound.report(before, true, false);
        wound.report(after, false, true);
    }

    /// Takes away the doomed cells. Gives the edges that were their twins, by their ends.
    fn uproot(&self, walkable: &mut Walkable) -> Vec<([u64; 2], u32)> {
        let stamp = walkable.polygon_stamp();
        let (Walkable { ground, base, cells, graph, zone_stamps, .. }, mut rim) =
            (walkable, Vec::new());
        let Base { ground: base, areas, .. } = Arc::make_mut(base);
        for &cell in &self.doomed {
            let Polygon { edge, sides, kind, zone, .. } = *base.polygon(cell);
            graph.disturbances.set(cell, zone, true);
            zone_stamps.set(zone, stamp);
            for edge in base.ring(cell) {
                if base.across(edge).is_some_and(|beyond| {
                    beyond != NONE && self.doomed.binary_search(&beyond).is_err()
                }) {
                    let twin = base.edge(edge).twin;
                    rim.push((ends(base, edge), twin));
                    base.edges[twin].twin = NONE;
                }
            }
            ground.cells = ground.trees.remove(ground.cells, cell, base.bounds_of(cell));
            areas.add(cell, -base.area(cell));
            base.edges.run_mut(edge, sides.into()).fill(Edge::default());
            (base.polygons[cell], cells[cell]) = Default::default();
            base.tally(kind, -1);
            ground.edges.release(edge, sides.into());
            ground.polygons.release(cell, 1);
        }
        rim.order();
        rim
    }

    /// Adds the new cells to the uncarved ground, and gives their numbers.
    fn plant(&self, walkable: &mut Walkable, rim: Vec<([u64; 2], u32)>) -> Vec<u32> {
        let (Walkable { ground, base, cells, .. }, graft) = (walkable, &self.ground);
        let Base { ground: base, areas, .. } = Arc::make_mut(base);
        base.tiles = ground.tiles.clone();
        let mut numbers = Vec::new();
        for (polygon, sides) in graft.numbers().map(|own| (graft.polygon(own), graft.sides(own))) {
            let (cell, edge) = (ground.polygons.take(1), ground.edges.take(sides.len()));
            base.polygons.put(cell, Polygon { edge, cell, ..*polygon });
            base.tally(polygon.kind, 1);
            let ring = ring_edges(edge, sides.iter().map(|side| side.start), cell);
            ring.zip(edge..).for_each(|(side, edge)| base.edges.put(edge, side));
            let bounds = base.bounds_of(cell);
            ground.cells = ground.trees.insert(ground.cells, cell, bounds);
            cells.put(cell, Cell { heights: bounds.heights(), ..Cell::default() });
            areas.add(cell, base.area(cell));
            numbers.push(cell);
        }
        let firsts: Vec<u32> = numbers.iter().map(|&cell| base.polygon(cell).edge).collect();
        let moved = |edge: u32| {
            let own = graft.edge(edge).polygon;
            edge - graft.polygon(own).edge + firsts[own as usize]
        };
        for own in graft.numbers().flat_map(|own| graft.ring(own)) {
            let (edge, twin) = (moved(own), graft.edge(own).twin);
            let twin = if twin == NONE { twin_on_rim(base, edge, &rim) } else { Some(moved(twin)) };
            if let Some(twin) = twin {
                (base.edges[edge].twin, base.edges[twin].twin) = (twin, edge);
            }
        }
        ground.bounds = ground.trees.bounds(ground.cells);
        numbers
    }

    /// Gives the boxes round the old tile and the new.
    fn rekey(&self, walkable: &mut Walkable, cells: &[u32]) -> [Bounds; 2] {
        let is_own = |&&cell: &&u32| Some(walkable.base.ground.polygon(cell).tile) == self.tiles[1];
        let each = cells.iter().filter(is_own).map(|&cell| walkable.cell_bounds(cell));
        let after = each.fold(Bounds::EMPTY, Bounds::join);
        let keys = &mut Arc::make_mut(&mut walkable.base).keys;
        let before = match self.tiles[1] {
            Some(new) => keys.insert(self.key, (new, after)),
            None => keys.remove(&self.key),
        };
        [before.map_or(Bounds::EMPTY, |entry| entry.1), after]
    }
}

fn ends(ground: &Ground, edge: u32) -> [u64; 2] {
    [edge, ground.edge(edge).next].map(|edge| key(ground.edge(edge).start))
}

/// Of the edges on the rim that had a twin with the same ends, the nearest in height.
fn twin_on_rim(base: &Ground, edge: u32, rim: &[([u64; 2], u32)]) -> Option<u32> {
    let (ends, height) = (ends(base, edge), base.edge(base.edge(edge).next).start[2]);
    let alike = rim[rim.partition_point(|entry| entry.0 < ends)..]
        .iter()
        .take_while(|entry| entry.0 == ends);
    let gaps = alike.map(|&(_, twin)| ((base.edge(twin).start[2] - height).abs(), twin));
    let free = gaps.filter(|&(gap, twin)| gap <= base.size.step && base.edge(twin).twin == NONE);
    free.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, twin)| twin)
}

/// Whether the start of an edge is a vertex only for the sake of the tile that is leaving.
fn was_added(base: &Ground, edge: u32, leaving: Option<u32>, walls: &Walls) -> bool {
    let Edge { start, prev, next, .. } = *base.edge(edge);
    let (before, after): (Point, Point) = (base.edge(prev).start, base.edge(next).start);
    let tiles = [prev, edge].map(|edge| Some(base.polygon(base.across(edge)?).tile));
    let (whole, part) = (plan(after) - plan(before), plan(start) - plan(before));
    let height = before[2] + (after[2] - before[2]) * (part.dot(whole) / whole.dot(whole)) as f32;
    tiles != [None; 2]
        && tiles.iter().all(|&tile| tile.is_none() || tile == leaving)
        && whole.cross(part).abs() <= tolerance(plan(start).magnitude()) * whole.length()
        && base.ring(base.edge(edge).polygon).len() > 3
        && (height - start[2]).abs() <= base.size.step / 100.0
        && !walls.contains([before, start])
        && !walls.contains([start, after])
}
