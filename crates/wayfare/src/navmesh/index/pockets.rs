//! The parts of a mesh that only one edge leads into. A shortest path enters such a pocket only to
//! end there, so looking round from one end can pass most of them by.
//!
//! Polygons are numbered depth first, so that each pocket is a range of numbers (Tarjan, 1974).

use crate::navmesh::{
    fence::Fence,
    ground::NONE,
    sweep::{Cone, Eye, Gate, Window},
    walkable::Walkable,
};

/// A first number and a count, which may wrap round to stand for all but a range.
type Range = [u32; 2];
const ALL: Range = [0, u32::MAX];

#[derive(Clone, Debug, Default)]
pub(in crate::navmesh) struct Pockets {
    /// By polygon.
    numbers: Vec<u32>,
    /// By edge: the polygons that it is worth crossing for.
    beyond: Vec<Range>,
}

/// A polygon on the way down.
struct Visit {
    polygon: u32,
    /// The edge by which it was entered, or `NONE` by a link.
    entry: u32,
    /// The lowest number that it or those below it lead to, other than back through that edge.
    lowest: u32,
    /// How many ways were waiting before its own were added.
    waiting: usize,
}

impl Pockets {
    pub(super) fn new(walkable: &Walkable) -> Self {
        let ground = &walkable.ground;
        let numbers = vec![NONE; ground.polygons.len() as usize];
        let (mut pockets, mut count) =
            (Self { numbers, beyond: vec![ALL; ground.edges.len() as usize] }, 0);
        for first in ground.numbers() {
            if pockets.numbers[first as usize] == NONE {
                pockets.explore(walkable, first, &mut count);
            }
        }
        pockets
    }

    fn explore(&mut self, Walkable { ground, links, .. }: &Walkable, first: u32, count: &mut u32) {
        let (mut visits, mut ways) = (Vec::<Visit>::new(), vec![(first, NONE)]);
        while let Some((polygon, entry)) = ways.pop() {
            let mut lowest = self.numbers[polygon as usize];
            if lowest == NONE {
                (self.numbers[polygon as usize], lowest) = (*count, *count);
                visits.push(Visit { polygon, entry, lowest, waiting: ways.len() });
                *count += 1;
                let onward = ground.ring(polygon).filter(|&edge| edge != entry);
                ways.extend(
                    onward.filter_map(|edge| Some((ground.across(edge)?, ground.edge(edge).twin))),
                );
                let landings = links.stops_in(ground, polygon).map(|stop| links.place(stop ^ 1));
                ways.extend(landings.map(|place| (place.polygon, NONE)));
            }
            while let Some(visit) = visits.last_mut() {
                visit.lowest = visit.lowest.min(lowest);
                if visit.waiting < ways.len() {
                    break;
                }
                let number = self.numbers[visit.polygon as usize];
                if visit.lowest == number && visit.entry != NONE {
                    let size = *count - number;
                    self.beyond[ground.edge(visit.entry).twin as usize] = [number, size];
                    self.beyond[visit.entry as usize] = [*count, size.wrapping_neg()];
                }
                lowest = visit.lowest;
                visits.pop();
            }
        }
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&self.numbers[..]) + size_of_val(&self.beyond[..])
    }

    /// A fence that also keeps sight out of the pockets that do not hold the other end. An end on
    /// several polygons may be where walls touch, with a pocket to each side; then none is shut.
    #[inline(always)]
    pub fn toward<'a>(&'a self, homes: &[u32], fence: &'a mut Fence) -> impl Gate {
        let (beyond, number) = match *homes {
            [home] => (&self.beyond[..], self.numbers[home as usize]),
            _ => (&[][..], 0),
        };
        Toward { beyond, number, fence }
    }
}

struct Toward<'a> {
    beyond: &'a [Range],
    number: u32,
    fence: &'a mut Fence,
}

impl Gate for Toward<'_> {
    #[inline(always)]
    fn passes(&mut self, eye: &Eye, edge: u32, window: Window) -> bool {
        let [first, count] = self.beyond.get(edge as usize).copied().unwrap_or(ALL);
        self.number.wrapping_sub(first) < count && self.fence.passes(eye, edge, window)
    }

    #[inline(always)]
    fn release(&mut self, cones: &mut Vec<Cone>) {
        self.fence.release(cones);
    }
}
