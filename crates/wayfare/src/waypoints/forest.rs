//! A spatial index that takes edits, made of fixed trees of shrinking size (Bentley and Saxe, 1980).
//!
//! A key is never taken out: one that has moved is added again, and the caller judges each key by
//! where it is now. Repeats and dead keys go when trees are merged.

use crate::geometry::{Bounds, BoxTree, Quartet};

const MOST_LOOSE: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Forest<K> {
    trees: Vec<(BoxTree, Vec<K>)>,
    loose: Vec<K>,
    removals: usize,
}

impl<K> Default for Forest<K> {
    fn default() -> Self {
        Self { trees: Vec::new(), loose: Vec::new(), removals: 0 }
    }
}

impl<K: Copy + Ord> Forest<K> {
    /// Here and below, `bounds` gives where a key is now, or `None` if it is gone.
    pub fn new(keys: impl Iterator<Item = K>, bounds: impl Fn(K) -> Option<Bounds>) -> Self {
        let mut forest = Self { loose: keys.collect(), ..Self::default() };
        forest.plant(bounds);
        forest
    }

    /// Follows a key that is new, or has moved.
    pub fn note_placed(&mut self, key: K, bounds: impl Fn(K) -> Option<Bounds>) {
        if !self.loose.contains(&key) {
            self.loose.push(key);
        }
        if self.loose.len() > MOST_LOOSE {
            while let Some((_, keys)) =
                self.trees.pop_if(|tree| tree.1.len() <= 2 * self.loose.len())
            {
                self.loose.extend(keys);
            }
            self.plant(bounds);
        }
    }

    pub fn note_removed(&mut self, bounds: impl Fn(K) -> Option<Bounds>) {
        self.removals += 1;
        if self.trees.first().is_some_and(|largest| 2 * self.removals > largest.1.len()) {
            self.loose.extend(self.trees.drain(..).flat_map(|tree| tree.1));
            self.removals = 0;
            self.plant(bounds);
        }
    }

    fn plant(&mut self, bounds: impl Fn(K) -> Option<Bounds>) {
        let mut keys = std::mem::take(&mut self.loose);
        keys.sort_unstable();
        keys.dedup();
        let (keys, boxes): (Vec<K>, Vec<Bounds>) =
            keys.into_iter().filter_map(|key| Some((key, bounds(key)?))).unzip();
        self.trees.push((BoxTree::new(&boxes), keys));
    }

    /// The keys of a new forest, with near ones together.
    pub fn in_spatial_order(&self) -> Vec<K> {
        let (mut order, all) = (Vec::new(), Bounds::around([[f32::MIN; 3], [f32::MAX; 3]]));
        for (tree, keys) in &self.trees {
            tree.touching(all, |item| {
                order.push(keys[item as usize]);
                true
            });
        }
        order
    }

    /// Calls `visit` with each key that may lie within the squared distance that it last returned,
    /// which is at first `limit`. Near keys tend to come first.
    #[inline(always)]
    pub fn nearest<const D: usize>(
        &self,
        point: [f32; 3],
        mut limit: f32,
        mut visit: impl FnMut(K) -> f32,
    ) {
        let least = |boxes: &Quartet| {
            let mut sums = [0.0; 4];
            for (axis, value) in point.into_iter().enumerate().take(D) {
                for (child, sum) in sums.iter_mut().enumerate() {
                    let (below, above) =
                        (boxes.min[axis][child] - value, value - boxes.max[axis][child]);
                    let gap = if below > above { below } else { above };
                    *sum += if gap > 0.0 { gap * gap } else { 0.0 };
                }
            }
            sums
        };
        for (tree, keys) in &self.trees {
            tree.lowest(limit, least, |item| {
                limit = visit(keys[item as usize]);
                limit
            });
        }
        for &key in &self.loose {
            visit(key);
        }
    }
}
