//! A spatial index that takes edits, made of fixed trees of shrinking size (Bentley and Saxe, 1980).

use crate::{
    geometry::{Bounds, BoxTree, Quartet, coordinates::inward},
    pages::Pages,
};
use slotmap::Key;
use std::{array::from_fn, hint::black_box, sync::Arc};
use wide::f32x4;

/// Shapes to a leaf, all measured at once in vector lanes.
const LANES: usize = 16;
/// A tree with more leaves than this is seldom in the cache.
const CACHED_LEAVES: u32 = 16_384;
/// Where an empty lane's shape is: too far to be found, but not so far that squares overflow.
const NOWHERE: f32 = 1e18;
/// Further, squared, than any two positions are apart.
const EVERYWHERE: f32 = 1e30;

/// No distance at all, but with a square above zero.
const TOUCHING: f32 = 1e-18;

/// Points if `E` is 1, segments if it is 2.
pub(super) type Shape<const D: usize, const E: usize> = [[f32; D]; E];

#[derive(Clone, Debug, Default)]
pub(super) struct Forest<K: Key, const D: usize, const E: usize> {
    trees: Vec<Tree<K, D, E>>,
    /// The newest shapes, until there are enough for a tree.
    loose: (Leaf<D, E>, Keys<K>),
    removals: usize,
}

/// Keys lie apart from shapes, so that twice as many of those stay in the cache.
#[derive(Clone, Debug)]
struct Tree<K, const D: usize, const E: usize> {
    boxes: Arc<BoxTree>,
    leaves: Pages<Leaf<D, E>, 64>,
    keys: Pages<Keys<K>, 64>,
}

/// Null in an empty lane.
type Keys<K> = [K; LANES];

#[derive(Clone, Debug)]
#[repr(C, align(64))]
struct Leaf<const D: usize, const E: usize> {
    /// By end, then axis.
    lanes: [[[f32; LANES]; D]; E],
}

impl<const D: usize, const E: usize> Default for Leaf<D, E> {
    fn default() -> Self {
        Self { lanes: [[[NOWHERE; LANES]; D]; E] }
    }
}

impl<K: Key, const D: usize, const E: usize> Tree<K, D, E> {
    fn capacity(&self) -> usize {
        self.leaves.len() as usize * LANES
    }

    fn entries(&self) -> impl Iterator<Item = (K, Shape<D, E>)> {
        self.leaves.iter().zip(self.keys.iter()).flat_map(|(leaf, keys)| leaf.entries(keys))
    }

    /// Reads a leaf's keys and its siblings, so that they wait for memory together with it.
    #[inline(always)]
    fn fetch(&self, leaf: u32) {
        let keys = &self.keys[leaf];
        black_box([keys[0], keys[LANES / 2], keys[LANES - 1]]);
        for sibling in self.leaves.run(leaf & !3, 4) {
            black_box(sibling.lanes[0].map(|axis| axis[0]));
        }
    }

    fn remove(&mut self, key: K, shape: Shape<D, E>) {
        self.boxes.touching(bounds(&shape[..1]), |leaf| {
            let Some(lane) = lane_of(&self.keys[leaf], key) else { return true };
            self.keys[leaf][lane] = K::null();
            self.leaves[leaf].set(lane, [[NOWHERE; D]; E]);
            false
        });
    }
}

fn lane_of<K: Key>(keys: &Keys<K>, key: K) -> Option<usize> {
    keys.iter().position(|&own| own == key)
}

impl<const D: usize, const E: usize> Leaf<D, E> {
    fn set(&mut self, lane: usize, shape: Shape<D, E>) {
        for (lanes, &value) in self.lanes.as_flattened_mut().iter_mut().zip(shape.as_flattened()) {
            lanes[lane] = value;
        }
    }

    fn entries<K: Key>(&self, keys: &Keys<K>) -> impl Iterator<Item = (K, Shape<D, E>)> {
        (0..LANES).filter(|&lane| !keys[lane].is_null()).map(|lane| (keys[lane], self.shape(lane)))
    }

    #[inline(always)]
    fn shape(&self, lane: usize) -> Shape<D, E> {
        from_fn(|end| from_fn(|axis| self.lanes[end][axis][lane]))
    }

    /// Each lane's squared distance.
    #[inline(always)]
    fn measure(&self, point: [f32; D]) -> [f32; LANES] {
        let mut distances = [0.0; LANES];
        for (lane, distance) in distances.iter_mut().enumerate() {
            let offset = |axis: usize| point[axis] - self.lanes[0][axis][lane];
            let span = |axis: usize| self.lanes[E - 1][axis][lane] - self.lanes[0][axis][lane];
            let dot = |a: &dyn Fn(usize) -> f32, b: &dyn Fn(usize) -> f32| {
                (1..D).fold(a(0) * b(0), |sum, axis| sum + a(axis) * b(axis))
            };
            let share =
                (dot(&offset, &span) / (dot(&span, &span) + f32::MIN_POSITIVE)).clamp(0.0, 1.0);
            let gap =
                |axis: usize| if E == 1 { offset(axis) } else { offset(axis) - share * span(axis) };
            *distance = dot(&gap, &gap);
        }
        distances
    }

    /// The nearest shape that beats `limit` and is accepted, with its squared distance.
    #[inline(always)]
    fn nearest<'a, K: Key>(
        &self,
        keys: &'a Keys<K>,
        point: [f32; D],
        limit: f32,
        accept: &mut impl FnMut(K, Shape<D, E>) -> bool,
    ) -> Option<(&'a K, f32)> {
        let mut distances = self.measure(point);
        loop {
            let lesser = |a: f32, b: f32| if a < b { a } else { b };
            let four: [f32; 4] = from_fn(|lane| {
                (1..LANES / 4)
                    .fold(distances[lane], |least, row| lesser(least, distances[4 * row + lane]))
            });
            let least = lesser(lesser(four[0], four[2]), lesser(four[1], four[3]));
            if least >= limit {
                return None;
            }
            let ties = (0..LANES)
                .fold(0_u32, |ties, lane| ties | u32::from(distances[lane] == least) << lane);
            let lane = ties.trailing_zeros() as usize % LANES;
            if accept(keys[lane], self.shape(lane)) {
                return Some((&keys[lane], least));
            }
            distances[lane] = f32::INFINITY;
        }
    }
}

impl<K: Key, const D: usize, const E: usize> Forest<K, D, E> {
    pub fn new(entries: impl Iterator<Item = (K, Shape<D, E>)>) -> Self {
        let mut forest = Self::default();
        forest.plant(entries.collect());
        forest
    }

    /// Follows a key whose shape has changed. `None` is for one that is not in the index.
    pub fn update(&mut self, key: K, old: Option<Shape<D, E>>, new: Option<Shape<D, E>>) {
        if old != new {
            old.into_iter().for_each(|shape| self.remove(key, shape));
            new.into_iter().for_each(|shape| self.insert(key, shape));
        }
    }

    /// Puts a shape in the loose lane of the key `old`, and tells whether there was one.
    fn replace_loose(&mut self, old: K, key: K, shape: Shape<D, E>) -> bool {
        let (leaf, keys) = &mut self.loose;
        let Some(lane) = lane_of(keys, old) else { return false };
        keys[lane] = key;
        leaf.set(lane, shape);
        true
    }

    fn insert(&mut self, key: K, shape: Shape<D, E>) {
        if !self.replace_loose(K::null(), key, shape) {
            let (leaf, keys) = std::mem::take(&mut self.loose);
            let mut entries: Vec<_> = leaf.entries(&keys).chain([(key, shape)]).collect();
            while let Some(tree) = self.trees.pop_if(|tree| tree.capacity() <= 2 * entries.len()) {
                entries.extend(tree.entries());
            }
            self.plant(entries);
        }
    }

    fn remove(&mut self, key: K, shape: Shape<D, E>) {
        if self.replace_loose(key, K::null(), [[NOWHERE; D]; E]) {
            return;
        }
        self.trees.iter_mut().for_each(|tree| tree.remove(key, shape));
        self.removals += 1;
        if self.trees.first().is_some_and(|largest| 2 * self.removals > largest.capacity()) {
            let entries = self.entries().collect();
            *self = Self::default();
            self.plant(entries);
        }
    }

    fn plant(&mut self, entries: Vec<(K, Shape<D, E>)>) {
        let boxes: Vec<Bounds> = entries.iter().map(|entry| bounds(&entry.1)).collect();
        let (mut leaves, mut keys) = (Pages::default(), Pages::default());
        let boxes = BoxTree::grouped(&boxes, LANES, |group| {
            let (mut leaf, mut own, number) = (Leaf::default(), [K::null(); LANES], leaves.len());
            for (lane, member) in group.iter().enumerate() {
                let (key, shape) = entries[member.item as usize];
                own[lane] = key;
                leaf.set(lane, shape);
            }
            leaves.put(number, leaf);
            keys.put(number, own);
            number
        });
        self.trees.push(Tree { boxes: Arc::new(boxes), leaves, keys });
    }

    /// Near shapes tend to come together.
    pub fn entries(&self) -> impl Iterator<Item = (K, Shape<D, E>)> {
        self.trees.iter().flat_map(Tree::entries).chain(self.loose.0.entries(&self.loose.1))
    }

    /// Calls `visit` with each shape that is no further than `reach`.
    #[inline(always)]
    pub fn within(&self, point: [f32; D], reach: f64, mut visit: impl FnMut(K, Shape<D, E>)) {
        self.nearest(point, (reach as f32).next_up().max(TOUCHING), |key, shape| {
            visit(key, shape);
            false
        });
    }

    /// The nearest accepted shape, if it is nearer than `limit`.
    #[inline(always)]
    pub fn nearest(
        &self,
        point: [f32; D],
        limit: f32,
        mut accept: impl FnMut(K, Shape<D, E>) -> bool,
    ) -> Option<K> {
        let (mut best, mut limit, stored) = (None, (limit * limit).min(EVERYWHERE), inward(point));
        let least = |boxes: &Quartet| {
            let gap = |axis: usize| {
                let value = f32x4::splat(stored[axis]);
                let beyond = (f32x4::from(boxes.min[axis]) - value)
                    .fast_max(value - f32x4::from(boxes.max[axis]));
                beyond.fast_max(f32x4::ZERO)
            };
            (1..D).fold(gap(0) * gap(0), |sum, axis| sum + gap(axis) * gap(axis)).to_array()
        };
        for tree @ Tree { boxes, leaves, keys } in &self.trees {
            let mut is_cold = leaves.len() > CACHED_LEAVES;
            boxes.lowest(limit, least, |leaf| {
                if std::mem::take(&mut is_cold) {
                    tree.fetch(leaf);
                }
                if let Some((key, distance)) =
                    leaves[leaf].nearest(&keys[leaf], point, limit, &mut accept)
                {
                    (best, limit) = (Some(key), distance);
                }
                limit
            });
        }
        let (leaf, keys) = &self.loose;
        leaf.nearest(keys, point, limit, &mut accept).map(|(key, _)| key).or(best).copied()
    }
}

fn bounds<const D: usize>(points: &[[f32; D]]) -> Bounds {
    Bounds::around(points.iter().copied().map(inward))
}
