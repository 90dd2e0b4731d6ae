//! The upper level of a grid's connectivity: which parts of its blocks touch, and so form islands.

use super::race::Numbered;
use crate::sort::Sort;
use std::collections::BTreeMap;

/// A connected part of a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Part {
    pub block: u16,
    pub number: u32,
}

/// Holds only the parts that touch another. Any other is an island of its own number.
#[derive(Clone, Debug, Default)]
pub(super) struct Bridges {
    parts: BTreeMap<Part, Bridged>,
}

#[derive(Clone, Debug)]
struct Bridged {
    island: u32,
    neighbours: Vec<Part>,
}

impl Bridges {
    #[inline]
    pub fn island(&self, part: Part) -> u32 {
        self.parts.get(&part).map_or(part.number, |bridged| bridged.island)
    }

    /// Replaces the pairs that touch across a block's rim, each with that block's part first.
    /// `fresh` gives a number that is not in use.
    pub fn set(&mut self, block: u16, mut pairs: Vec<[Part; 2]>, mut fresh: impl FnMut() -> u32) {
        pairs.order();
        pairs.dedup();
        let own = self.parts.range(Part { block, number: 0 }..Part { block: block + 1, number: 0 });
        let mut old: Vec<[Part; 2]> = own
            .flat_map(|(&part, bridged)| bridged.neighbours.iter().map(move |&other| [part, other]))
            .collect();
        old.order();
        let mut sides = Default::default();
        // Joining first keeps a part that has only been renumbered from cutting anything off.
        for &pair in pairs.iter().filter(|pair| old.binary_search(pair).is_err()) {
            self.join(pair, &mut fresh, &mut sides);
        }
        for &pair in old.iter().filter(|pair| pairs.binary_search(pair).is_err()) {
            self.sever(pair, fresh(), &mut sides);
        }
    }

    fn join(
        &mut self,
        [a, b]: [Part; 2],
        mut fresh: impl FnMut() -> u32,
        sides: &mut [Vec<Part>; 2],
    ) {
        let [first, second] = [a, b].map(|part| {
            self.parts
                .entry(part)
                .or_insert_with(|| Bridged { island: fresh(), neighbours: Vec::new() })
                .island
        });
        if first != second {
            self.race([a, b], [second, first], sides);
        }
        self.bridged(a).neighbours.push(b);
        self.bridged(b).neighbours.push(a);
    }

    fn sever(&mut self, [a, b]: [Part; 2], fresh: u32, sides: &mut [Vec<Part>; 2]) {
        for [part, other] in [[a, b], [b, a]] {
            self.bridged(part).neighbours.retain(|&neighbour| neighbour != other);
        }
        self.race([a, b], [fresh; 2], sides);
        for part in [a, b] {
            if self.bridged(part).neighbours.is_empty() {
                self.parts.remove(&part);
            }
        }
    }

    fn bridged(&mut self, part: Part) -> &mut Bridged {
        self.parts.get_mut(&part).expect("a part is held for as long as it has a neighbour")
    }

    /// Roughly: the map's nodes are about two thirds full.
    pub fn memory_bytes(&self) -> usize {
        let each = |bridged: &Bridged| {
            3 * size_of::<(Part, Bridged)>() / 2 + size_of::<Part>() * bridged.neighbours.capacity()
        };
        self.parts.values().map(each).sum()
    }
}

impl Numbered for Bridges {
    type Node = Part;

    fn number(&self, part: Part) -> u32 {
        self.island(part)
    }

    fn set_number(&mut self, part: Part, number: u32) {
        self.bridged(part).island = number;
    }

    fn for_neighbours(&mut self, part: Part, mut visit: impl FnMut(&mut Self, Part)) {
        let neighbours = std::mem::take(&mut self.bridged(part).neighbours);
        neighbours.iter().for_each(|&other| visit(self, other));
        self.bridged(part).neighbours = neighbours;
    }
}
