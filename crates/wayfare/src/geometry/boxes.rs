//! A tree of bounding boxes with four children a node, laid out so that all four are tested at once.

use super::Vec2;
use crate::sort::Sort;
use std::array::from_fn;

/// Above anything on a map.
const HIGHEST: f32 = 1e10;

/// A box on two ground axes and then height.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bounds {
    pub(crate) min: [f32; 3],
    pub(crate) max: [f32; 3],
}

impl Default for Bounds {
    fn default() -> Self {
        Self::EMPTY
    }
}

impl Bounds {
    pub(crate) const EMPTY: Self = Self { min: [f32::INFINITY; 3], max: [f32::NEG_INFINITY; 3] };

    pub(crate) fn around(points: impl IntoIterator<Item = [f32; 3]>) -> Self {
        points.into_iter().fold(Self::EMPTY, |all, point| all.join(Self { min: point, max: point }))
    }

    /// Round points of the ground plane, rounded outward, at all heights.
    pub(crate) fn flat(points: impl IntoIterator<Item = Vec2>) -> Self {
        let Self { min, max } =
            Self::around(points.into_iter().map(|at| [at.x as f32, at.y as f32, 0.0]));
        let (below, above) = (f32::next_down, f32::next_up);
        Self {
            min: [below(min[0]), below(min[1]), -HIGHEST],
            max: [above(max[0]), above(max[1]), HIGHEST],
        }
    }

    /// The same on the ground plane, from one height to another.
    pub(crate) fn between(mut self, heights: [f32; 2]) -> Self {
        [self.min[2], self.max[2]] = heights;
        self
    }

    pub(crate) fn heights(&self) -> [f32; 2] {
        [self.min[2], self.max[2]]
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.min[0] > self.max[0]
    }

    #[inline]
    pub(crate) fn touches(&self, other: &Self) -> bool {
        let on =
            |axis: usize| (self.min[axis] <= other.max[axis]) & (self.max[axis] >= other.min[axis]);
        on(0) & on(1) & on(2)
    }

    /// What two boxes that touch have in common.
    pub(crate) fn common(self, other: Self) -> Self {
        let turned = |Self { min, max }| Self { min: max, max: min };
        turned(turned(self).join(turned(other)))
    }

    /// The largest coordinate on the ground plane, without its sign.
    pub(crate) fn magnitude(&self) -> f64 {
        let [low, high] = self.corners();
        low.magnitude().max(high.magnitude())
    }

    /// The lowest and the highest corner on the ground plane.
    #[inline(always)]
    pub(crate) fn corners(&self) -> [Vec2; 2] {
        [self.min, self.max].map(|[x, y, _]| [x, y].into())
    }

    /// Whether a segment touches it on the ground plane. The answer is the same both ways round.
    #[inline(always)]
    pub(crate) fn meets_line(&self, from: Vec2, to: Vec2) -> bool {
        let [low, high] = self.corners();
        let (size, along, apart) = (high - low, to - from, (high + low) - (to + from));
        let (wide, tall) = (along.x.abs(), along.y.abs());
        (apart.x.abs() <= size.x + wide)
            & (apart.y.abs() <= size.y + tall)
            & (along.cross(apart).abs() <= size.x * tall + size.y * wide)
    }

    pub(super) fn longest_axis(&self) -> usize {
        let extent = |axis: usize| self.max[axis] - self.min[axis];
        (1..3).fold(0, |best, axis| if extent(axis) > extent(best) { axis } else { best })
    }

    #[inline]
    pub(crate) fn join(self, other: Self) -> Self {
        let lesser = |a: f32, b: f32| if b < a { b } else { a };
        let greater = |a: f32, b: f32| if b > a { b } else { a };
        Self {
            min: from_fn(|axis| lesser(self.min[axis], other.min[axis])),
            max: from_fn(|axis| greater(self.max[axis], other.max[axis])),
        }
    }

    /// Wider by `sideways` on the ground and by `vertically` up and down.
    pub(crate) fn grown(self, sideways: f32, vertically: f32) -> Self {
        let by = [sideways, sideways, vertically];
        Self {
            min: from_fn(|axis| self.min[axis] - by[axis]),
            max: from_fn(|axis| self.max[axis] + by[axis]),
        }
    }
}

/// Four boxes, by axis and then by child. Unused ones are empty.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Quartet {
    pub(crate) min: [[f32; 4]; 3],
    pub(crate) max: [[f32; 4]; 3],
    pub(super) children: [u32; 4],
}

impl Default for Quartet {
    fn default() -> Self {
        let (min, max) = ([[f32::INFINITY; 4]; 3], [[f32::NEG_INFINITY; 4]; 3]);
        Self { min, max, children: [UNUSED; 4] }
    }
}

impl Quartet {
    #[inline]
    pub(super) fn of(children: &[(u32, Bounds)]) -> Self {
        let mut node = Self::default();
        children.iter().enumerate().for_each(|(slot, &child)| node.set(slot, child));
        node
    }

    #[inline(always)]
    pub(super) fn child(&self, slot: usize) -> (u32, Bounds) {
        let [min, max] = [&self.min, &self.max].map(|side| from_fn(|axis| side[axis][slot]));
        (self.children[slot], Bounds { min, max })
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: usize, (child, bounds): (u32, Bounds)) {
        self.children[slot] = child;
        for axis in 0..3 {
            (self.min[axis][slot], self.max[axis][slot]) = (bounds.min[axis], bounds.max[axis]);
        }
    }

    #[inline]
    pub(super) fn bounds(&self) -> Bounds {
        (1..4).fold(self.child(0).1, |all, slot| all.join(self.child(slot).1))
    }

    /// A bit for each child that touches `bounds`.
    #[inline(always)]
    pub(super) fn touching(&self, bounds: &Bounds) -> u32 {
        let on = |axis: usize, child: usize| {
            (self.min[axis][child] <= bounds.max[axis])
                & (self.max[axis][child] >= bounds.min[axis])
        };
        let hit = |child: usize| on(0, child) & on(1, child) & on(2, child);
        let hits = [hit(0), hit(1), hit(2), hit(3)];
        (0..4).fold(0, |mask, child| mask | u32::from(hits[child]) << child)
    }
}

/// Marks a child that is an item and not another node.
pub(super) const ITEM: u32 = 1 << 31;
pub(super) const UNUSED: u32 = u32::MAX;
/// Each level adds at most three waiting children, and 2³¹ items need 16 levels.
const STACK: usize = 64;

/// Finds items by their boxes. Items are numbered in the order given.
#[derive(Clone, Debug, Default)]
pub(crate) struct BoxTree {
    /// The root is the last.
    pub(super) nodes: Vec<Quartet>,
}

/// One of the boxes that a tree is made from.
#[derive(Clone, Copy)]
pub(crate) struct Centre {
    at: [f32; 3],
    pub(crate) item: u32,
}

impl BoxTree {
    pub(crate) fn new(boxes: &[Bounds]) -> Self {
        Self::grouped(boxes, 1, |group| group[0].item)
    }

    /// A tree whose items are groups of near boxes, of up to `size`. `item` is
    /// given each group and tells its number.
    pub(crate) fn grouped(
        boxes: &[Bounds],
        size: usize,
        mut item: impl FnMut(&[Centre]) -> u32,
    ) -> Self {
        let centre = |(bounds, item): (&Bounds, u32)| Centre {
            at: from_fn(|axis| bounds.min[axis] + bounds.max[axis]),
            item,
        };
        let mut centres: Vec<Centre> = boxes.iter().zip(0..).map(centre).collect();
        let mut tree = Self { nodes: Vec::with_capacity(boxes.len() / size / 3 + 16) };
        tree.add_node(&mut centres, boxes, size, &mut item);
        tree
    }

    /// Fills children to a power of four groups, so that nearly every node is full.
    fn add_node(
        &mut self,
        centres: &mut [Centre],
        boxes: &[Bounds],
        size: usize,
        item: &mut dyn FnMut(&[Centre]) -> u32,
    ) -> (u32, Bounds) {
        let share = size << ((centres.len().div_ceil(size).max(2) - 1).ilog2() & !1);
        if share == 1 {
            centres.order_by_key(|centre| centre.item);
        } else {
            divide(centres, 2 * share);
            centres.chunks_mut(2 * share).for_each(|half| divide(half, share));
        }
        let mut children = [(UNUSED, Bounds::EMPTY); 4];
        for (child, group) in children.iter_mut().zip(centres.chunks_mut(share)) {
            *child = if group.len() <= size {
                group.order_by_key(|centre| centre.item);
                let each = group.iter().map(|centre| boxes[centre.item as usize]);
                (item(group) | ITEM, each.fold(Bounds::EMPTY, Bounds::join))
            } else {
                self.add_node(group, boxes, size, item)
            };
        }
        let node = Quartet::of(&children);
        self.nodes.push(node);
        (self.nodes.len() as u32 - 1, node.bounds())
    }

    /// Calls `visit` with each item whose box touches `bounds`, which must be finite, until it
    /// returns false.
    #[inline(always)]
    pub(crate) fn touching(&self, bounds: Bounds, visit: impl FnMut(u32) -> bool) {
        if let Some(root) = self.root() {
            descend(|node| &self.nodes[node as usize], root, |node| node.touching(&bounds), visit);
        }
    }

    #[inline(always)]
    fn root(&self) -> Option<u32> {
        (self.nodes.len() as u32).checked_sub(1)
    }

    /// Branch and bound. `least` gives a lower bound on the score of anything in each box, and
    /// `visit` looks at an item and returns the score that is now to be beaten.
    #[inline(always)]
    pub(crate) fn lowest(
        &self,
        limit: f32,
        least: impl Fn(&Quartet) -> [f32; 4],
        visit: impl FnMut(u32) -> f32,
    ) {
        if let Some(root) = self.root() {
            lowest(|node| &self.nodes[node as usize], root, limit, least, visit);
        }
    }
}

/// Visits the items below the children that `chosen` has a bit for, until `visit` returns false.
/// Tells whether it never did.
#[inline(always)]
pub(super) fn descend<'a>(
    nodes: impl Fn(u32) -> &'a Quartet,
    root: u32,
    chosen: impl Fn(&Quartet) -> u32,
    mut visit: impl FnMut(u32) -> bool,
) -> bool {
    let (mut stack, mut waiting) = ([0; STACK], 1);
    stack[0] = root;
    while waiting > 0 {
        waiting -= 1;
        let next = stack[waiting % STACK];
        if next & ITEM != 0 {
            if visit(next & !ITEM) {
                continue;
            }
            return false;
        }
        let node = nodes(next);
        let mask = chosen(node);
        for child in 0..4 {
            stack[waiting % STACK] = node.children[child];
            waiting += (mask >> child & 1) as usize;
        }
    }
    true
}

/// See [`BoxTree::lowest`].
#[inline(always)]
pub(super) fn lowest<'a>(
    nodes: impl Fn(u32) -> &'a Quartet,
    root: u32,
    mut limit: f32,
    least: impl Fn(&Quartet) -> [f32; 4],
    mut visit: impl FnMut(u32) -> f32,
) {
    // Bounds are never negative, so their bits sort as they do. The lowest two name the child.
    let ranked = |node: &Quartet| {
        let bounds = least(node);
        from_fn(|child| (bounds[child].to_bits() & !3 | child as u32) as i32)
    };
    let mut node = nodes(root);
    let mut ranks: [i32; 4] = ranked(node);
    let lowest = |ranks: [i32; 4]| ranks[0].min(ranks[1]).min(ranks[2].min(ranks[3]));
    // The lowest rank that waits on the stack, so that the way back up can often be skipped.
    let mut waiting = i32::MAX;
    let (mut stack, mut depth) = ([(node, ranks, waiting); STACK / 4], 0);
    loop {
        let best = lowest(ranks);
        let child = node.children[best as usize % 4];
        if best & !3 > limit.to_bits() as i32 || child == UNUSED {
            if waiting & !3 > limit.to_bits() as i32 {
                return;
            }
            depth -= 1;
            (node, ranks, waiting) = stack[depth % (STACK / 4)];
            continue;
        }
        ranks = from_fn(|child| if ranks[child] == best { i32::MAX } else { ranks[child] });
        if child & ITEM != 0 {
            limit = visit(child & !ITEM);
        } else {
            stack[depth % (STACK / 4)] = (node, ranks, waiting);
            (depth, waiting) = (depth + 1, waiting.min(lowest(ranks)));
            node = nodes(child);
            ranks = ranked(node);
        }
    }
}

/// Puts the first `count` centres along their longest axis before the rest.
fn divide(centres: &mut [Centre], count: usize) {
    if count < centres.len() {
        let spread = Bounds::around(centres.iter().map(|centre| centre.at));
        let axis = spread.longest_axis();
        // The bits of a number that is not negative sort as it does.
        let offset = |centre: &Centre| (centre.at[axis] - spread.min[axis]).to_bits();
        centres.select_nth_unstable_by_key(count, |centre| {
            u64::from(offset(centre)) << 32 | u64::from(centre.item)
        });
    }
}
