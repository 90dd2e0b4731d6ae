//! Trees of boxes that items can join and leave, as in an R-tree (Guttman, 1984). Many trees share
//! one store of nodes, whose clones are cheap.

use super::{
    Bounds, BoxTree, Quartet, Vec2,
    boxes::{ITEM, UNUSED, descend, lowest},
};
use crate::{
    pages::Slab,
    sort::{Sort, float_key},
};

/// A taller tree is built anew, since the searches' stacks are no deeper.
const TALLEST: u32 = 15;

type Child = (u32, Bounds);

/// A tree: its top node, and in the lowest four bits a bound on its height.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Root(u32);

impl Root {
    fn new(node: u32, height: u32) -> Self {
        Self(node << 4 | height)
    }

    #[inline(always)]
    fn node(self) -> u32 {
        self.0 >> 4
    }

    fn height(self) -> u32 {
        self.0 & 15
    }

    #[inline(always)]
    pub(crate) fn is_empty(self) -> bool {
        self.0 == 0
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Trees {
    nodes: Slab<Quartet, 64>,
}

impl Trees {
    /// A balanced tree of boxes. `item` gives the number of each from its index.
    pub(crate) fn plant(&mut self, boxes: &[Bounds], item: impl Fn(u32) -> u32) -> Root {
        if boxes.is_empty() {
            return Root::default();
        }
        let mut numbers = Vec::new();
        for mut node in BoxTree::grouped(boxes, 1, |group| item(group[0].item)).nodes {
            let inner = node.children.iter_mut().filter(|child| **child & ITEM == 0);
            inner.for_each(|child| *child = numbers[*child as usize]);
            numbers.push(self.nodes.add(node));
        }
        Root::new(numbers[numbers.len() - 1], boxes.len().ilog(4) + 1)
    }

    /// The box round all the items of a tree.
    pub(crate) fn bounds(&self, root: Root) -> Bounds {
        if root.is_empty() { Bounds::EMPTY } else { self.nodes[root.node()].bounds() }
    }

    /// Calls `visit` with each item whose box touches `bounds`, until it returns false. Tells
    /// whether it never did.
    #[inline(always)]
    pub(crate) fn touching(
        &self,
        root: Root,
        bounds: Bounds,
        visit: impl FnMut(u32) -> bool,
    ) -> bool {
        root.is_empty()
            || descend(|node| &self.nodes[node], root.node(), |node| node.touching(&bounds), visit)
    }

    /// [`touching`](Self::touching) for boxes that a line also passes through, on the ground plane.
    pub(crate) fn along(
        &self,
        root: Root,
        bounds: Bounds,
        [from, to]: [Vec2; 2],
        visit: impl FnMut(u32) -> bool,
    ) -> bool {
        let crossed = |node: &Quartet| {
            let mut mask = node.touching(&bounds);
            for child in 0..4 {
                if mask >> child & 1 == 1 && !node.child(child).1.meets_line(from, to) {
                    mask ^= 1 << child;
                }
            }
            mask
        };
        root.is_empty() || descend(|node| &self.nodes[node], root.node(), crossed, visit)
    }

    /// See [`BoxTree::lowest`].
    #[inline(always)]
    pub(crate) fn lowest(
        &self,
        root: Root,
        limit: f32,
        least: impl Fn(&Quartet) -> [f32; 4],
        visit: impl FnMut(u32) -> f32,
    ) {
        if !root.is_empty() {
            lowest(|node| &self.nodes[node], root.node(), limit, least, visit);
        }
    }

    #[must_use]
    pub(crate) fn insert(&mut self, root: Root, item: u32, bounds: Bounds) -> Root {
        let child = (item | ITEM, bounds);
        if root.is_empty() {
            return Root::new(self.nodes.add(Quartet::of(&[child])), 1);
        }
        let Some(sibling) = self.insert_below(root.node(), child) else { return root };
        let top = self.nodes.add(Quartet::of(&[(root.node(), self.bounds(root)), sibling]));
        if root.height() < TALLEST {
            return Root::new(top, root.height() + 1);
        }
        let (mut items, mut boxes) = (Vec::new(), Vec::new());
        self.fell(top, &mut items, &mut boxes);
        self.plant(&boxes, |index| items[index as usize])
    }

    /// Gives a new sibling if the node had to be split.
    fn insert_below(&mut self, index: u32, mut child: Child) -> Option<Child> {
        let best = self.nodes[index].best_for(&child.1);
        let (below, bounds) = self.nodes[index].child(best);
        if below & ITEM == 0 {
            let Some(sibling) = self.insert_below(below, child) else {
                self.nodes[index].set(best, (below, bounds.join(child.1)));
                return None;
            };
            let shrunk = self.nodes[below].bounds();
            self.nodes[index].set(best, (below, shrunk));
            child = sibling;
        }
        let node = &mut self.nodes[index];
        if let Some(vacant) = node.children.iter().position(|&child| child == UNUSED) {
            node.set(vacant, child);
            return None;
        }
        let sibling = split(node, child);
        Some((self.nodes.add(sibling), sibling.bounds()))
    }

    /// Takes out an item that was inserted with these bounds.
    #[must_use]
    pub(crate) fn remove(&mut self, root: Root, item: u32, bounds: Bounds) -> Root {
        let was_there = self.remove_below(root.node(), item | ITEM, &bounds);
        debug_assert!(was_there);
        let smaller = match self.nodes[root.node()].only_child() {
            Some((UNUSED, _)) => Root::default(),
            Some((only, _)) if only & ITEM == 0 => Root::new(only, root.height() - 1),
            _ => return root,
        };
        self.nodes.release(root.node(), 1);
        smaller
    }

    fn remove_below(&mut self, index: u32, item: u32, bounds: &Bounds) -> bool {
        let children = self.nodes[index].children;
        if let Some(slot) = children.iter().position(|&child| child == item) {
            self.nodes[index].set(slot, (UNUSED, Bounds::EMPTY));
            return true;
        }
        let holders = self.nodes[index].holding(bounds);
        for (slot, below) in children.into_iter().enumerate() {
            if holders >> slot & 1 == 1
                && below & ITEM == 0
                && self.remove_below(below, item, bounds)
            {
                let only = self.nodes[below].only_child();
                let child = only.unwrap_or_else(|| (below, self.nodes[below].bounds()));
                if only.is_some() {
                    self.nodes.release(below, 1);
                }
                self.nodes[index].set(slot, child);
                return true;
            }
        }
        false
    }

    /// Releases a node and all below it, and lists their items.
    fn fell(&mut self, index: u32, items: &mut Vec<u32>, boxes: &mut Vec<Bounds>) {
        let node = self.nodes[index];
        self.nodes.release(index, 1);
        for (child, bounds) in (0..4).map(|slot| node.child(slot)) {
            if child & ITEM == 0 {
                self.fell(child, items, boxes);
            } else if child != UNUSED {
                items.push(child & !ITEM);
                boxes.push(bounds);
            }
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.nodes.bytes()
    }
}

/// Shares a full node's children and one more between it and a new node, along their longest axis.
fn split(node: &mut Quartet, extra: Child) -> Quartet {
    let mut all = [node.child(0), node.child(1), node.child(2), node.child(3), extra];
    let centre = |(_, bounds): &Child| [0, 1, 2].map(|axis| bounds.min[axis] + bounds.max[axis]);
    let axis = Bounds::around(all.iter().map(centre)).longest_axis();
    let along = |(_, bounds): &Child| bounds.min[axis] + bounds.max[axis];
    all.order_stably_by_key(|child| float_key(along(child)));
    let is_nearer_first = along(&all[2]) - along(&all[1]) < along(&all[3]) - along(&all[2]);
    let (first, second) = all.split_at(2 + usize::from(is_nearer_first));
    *node = Quartet::of(first);
    Quartet::of(second)
}

impl Quartet {
    /// The child that would grow least to take in `bounds`, or of several the smallest.
    #[inline]
    fn best_for(&self, bounds: &Bounds) -> usize {
        let positive = |value: f32| if value > 0.0 { value } else { 0.0 };
        let costs: [f32; 4] = std::array::from_fn(|child| {
            let growth = |axis: usize| {
                positive(self.min[axis][child] - bounds.min[axis])
                    + positive(bounds.max[axis] - self.max[axis][child])
            };
            let extent = |axis: usize| positive(self.max[axis][child] - self.min[axis][child]);
            growth(0) + growth(1) + growth(2) + (extent(0) + extent(1)) / 16.0
        });
        let ranks = [0, 1, 2, 3].map(|child| costs[child].to_bits() & !3 | child as u32);
        ranks[0].min(ranks[1]).min(ranks[2].min(ranks[3])) as usize % 4
    }

    /// A bit for each child whose box holds all of `bounds`.
    #[inline]
    fn holding(&self, bounds: &Bounds) -> u32 {
        self.touching(&Bounds { min: bounds.max, max: bounds.min })
    }

    /// `None` if it has several. With none, the child is unused.
    #[inline]
    fn only_child(&self) -> Option<Child> {
        let used = self.children.iter().filter(|&&child| child != UNUSED).count();
        let first = || self.children.iter().position(|&child| child != UNUSED).unwrap_or(0);
        (used <= 1).then(|| self.child(first()))
    }
}
