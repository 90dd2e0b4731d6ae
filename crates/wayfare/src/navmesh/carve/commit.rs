//! Puts planned polygons in the place of old ones, and joins their edges.

use super::plan::{Piece, Plan};
use crate::{
    geometry::Bounds,
    navmesh::{
        ground::{Edge, Ground, NONE, Polygon, UNKNOWN, ring_edges},
        heal::Wound,
        stitch::key,
        walkable::Walkable,
    },
};

/// An edge that waits for its twin.
#[derive(Clone, Copy, Debug)]
struct Loose {
    edge: u32,
    ends: [u64; 2],
    cell: u32,
    /// The cell in which the twin should lie, if that is known.
    beyond: u32,
}

/// Reusable memory.
#[derive(Debug, Default)]
pub(super) struct Joiner {
    /// Edges that have lost their twins.
    bereft: Vec<u32>,
    loose: Vec<Loose>,
    /// A hash table of indices into `loose`.
    seats: Vec<u32>,
}

fn flat_bounds(edges: &[Edge]) -> Bounds {
    Bounds::around(edges.iter().map(|edge| edge.start)).between([-1e10, 1e10])
}

impl Joiner {
    pub(super) fn commit(&mut self, walkable: &mut Walkable, wound: &mut Wound, plan: &Plan) {
        self.detach(walkable, wound, &plan.doomed);
        let ground = &walkable.ground;
        self.loose.clear();
        for edge in self.bereft.drain(..) {
            let Edge { start, next, polygon, .. } = *ground.edge(edge);
            let ends = [key(start), key(ground.edge(next).start)];
            self.loose.push(Loose { edge, ends, cell: ground.polygon(polygon).cell, beyond: NONE });
            wound.polygons.push(polygon);
        }
        let old = self.loose.len();
        for piece in &plan.pieces {
            self.attach(walkable, wound, plan, piece);
        }
        self.join(&mut walkable.ground);
        for &Loose { edge, .. } in &self.loose[..old] {
            let Edge { twin, next, polygon, .. } = *walkable.ground.edge(edge);
            if twin == NONE {
                wound.vertices.extend([edge, next]);
                walkable.restamp(polygon, wound);
            }
        }
    }

    pub(super) fn detach(&mut self, walkable: &mut Walkable, wound: &mut Wound, doomed: &[u32]) {
        for &number in doomed {
            let (polygon, ground) = (*walkable.ground.polygon(number), &mut walkable.ground);
            let (first, bounds) = (self.bereft.len(), flat_bounds(ground.sides(number)));
            for edge in ground.sides(number) {
                self.bereft.extend(Some(edge.twin).filter(|&twin| twin != NONE));
                wound.corners.extend(Some(edge.corner).filter(|&corner| corner < UNKNOWN));
            }
            self.bereft[first..].iter().for_each(|&twin| ground.edges[twin].twin = NONE);
            wound.lanes.extend(walkable.links.stops_in(ground, number).map(|stop| stop / 2));
            wound.cells.push(polygon.cell);
            walkable.islands.leave(polygon.island);
            ground.tally(polygon.kind, -1);
            if number == polygon.cell {
                ground.edges.run_mut(polygon.edge, polygon.sides.into()).fill(Edge::default());
                ground.polygons[number] = Polygon::default();
            } else {
                ground.edges.release(polygon.edge, polygon.sides.into());
                ground.polygons.release(number, 1);
                let root = &mut ground.polygons[polygon.cell].pieces;
                *root = ground.trees.remove(*root, number, bounds);
            }
        }
        self.bereft.retain(|&edge| walkable.ground.edge(edge).polygon != NONE);
    }

    fn attach(&mut self, walkable: &mut Walkable, wound: &mut Wound, plan: &Plan, piece: &Piece) {
        let (stamp, cell, kind) = (walkable.polygon_stamp(), piece.cell, piece.kind);
        let (ground, sides) = (&mut walkable.ground, &plan.sides[piece.sides.clone()]);
        let whole = *walkable.base.ground.polygon(cell);
        let (number, edge) = match piece.is_whole {
            true => (cell, whole.edge),
            false => (ground.polygons.take(1), ground.edges.take(sides.len())),
        };
        ground.polygons[number] = Polygon {
            edge,
            sides: sides.len() as u8,
            kind,
            stamp,
            island: NONE,
            first_stop: NONE,
            ..whole
        };
        let edges = ground.edges.run_mut(edge, sides.len());
        for (slot, new) in
            edges.iter_mut().zip(ring_edges(edge, sides.iter().map(|side| side.start), number))
        {
            *slot = Edge { corner: UNKNOWN, ..new };
        }
        for (index, side) in sides.iter().enumerate().filter(|(_, side)| side.beyond != NONE) {
            let ends = [side, sides.get(index + 1).unwrap_or(&sides[0])].map(|end| key(end.start));
            self.loose.push(Loose { edge: edge + index as u32, ends, cell, beyond: side.beyond });
        }
        if !piece.is_whole {
            let (bounds, root) = (flat_bounds(edges), &mut ground.polygons[cell].pieces);
            *root = ground.trees.insert(*root, number, bounds);
        }
        ground.tally(kind, 1);
        wound.polygons.push(number);
        wound.cells.push(cell);
    }

    /// Makes twins of the loose edges that run opposite ways between the same points. Where rounding
    /// has left nothing of a thin cell, the cells on its two sides are joined.
    fn join(&mut self, ground: &mut Ground) {
        let mask = (4 * self.loose.len()).next_power_of_two() - 1;
        self.seats.clear();
        self.seats.resize(mask + 1, NONE);
        for (new, index) in self.loose.iter().zip(0..) {
            let hash = new.ends[0].wrapping_add(new.ends[1]);
            let mut seat =
                ((hash ^ hash >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 36) as usize & mask;
            loop {
                let Some(old) = self.loose.get(self.seats[seat] as usize) else {
                    self.seats[seat] = index;
                    break;
                };
                if old.ends == [new.ends[1], new.ends[0]]
                    && ground.edge(old.edge).twin == NONE
                    && (new.beyond == old.cell || are_level(ground, old.edge, new.edge))
                {
                    ground.edges[old.edge].twin = new.edge;
                    ground.edges[new.edge].twin = old.edge;
                    break;
                }
                seat = (seat + 1) & mask;
            }
        }
    }
}

fn are_level(ground: &Ground, one: u32, other: u32) -> bool {
    let end = ground.edge(ground.edge(other).next);
    (ground.edge(one).start[2] - end.start[2]).abs() <= ground.size.step
}
