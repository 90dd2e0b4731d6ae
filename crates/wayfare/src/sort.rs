//! Sorting in little code. The standard library compiles 5 to 10 KB for each call of its sorts,
//! which came to a fifth of this crate, and leaves ties in an order that may differ between machines.

use std::cmp::Ordering;

/// Lists up to this long are sorted by insertion.
const SHORT: usize = 16;

/// Stands in for the `sort` methods of slices.
pub(crate) trait Sort<T> {
    /// Sorts without allocating. Ties end up in any order, but in the same one everywhere.
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering)
    where
        T: Copy;

    /// Keeps ties in their order. It allocates unless the list is short.
    fn order_stably_by_key<K: Copy + Ord>(&mut self, key: impl Fn(&T) -> K);

    /// Sorts plain keys without allocating. It is the fastest of these on long lists.
    fn order(&mut self)
    where
        T: Copy + Ord;

    /// See [`order_by`](Self::order_by).
    fn order_by_key<K: Ord>(&mut self, key: impl Fn(&T) -> K)
    where
        T: Copy,
    {
        self.order_by(|a, b| key(a).cmp(&key(b)));
    }
}

impl<T> Sort<T> for [T] {
    #[inline]
    fn order_by(&mut self, compare: impl Fn(&T, &T) -> Ordering)
    where
        T: Copy,
    {
        if self.len() > 1 {
            quicksort(self, &|a, b| compare(a, b).is_lt(), 2 * self.len().ilog2());
        }
    }

    #[inline]
    fn order(&mut self)
    where
        T: Copy + Ord,
    {
        // Calls with one type share a copy, so only a download has reason to go without it.
        if cfg!(target_family = "wasm") { self.order_by(T::cmp) } else { self.sort_unstable() }
    }

    fn order_stably_by_key<K: Copy + Ord>(&mut self, key: impl Fn(&T) -> K) {
        // Insertion also finishes a long list that is nearly in order.
        let mut swaps_left = if self.len() <= SHORT { usize::MAX } else { self.len() / 2 };
        for mut place in 1..self.len() {
            let own = key(&self[place]);
            while place > 0 && own < key(&self[place - 1]) {
                if swaps_left == 0 {
                    let mut ranked: Vec<(K, usize)> = self.iter().map(key).zip(0..).collect();
                    ranked.order();
                    return permute(&mut ranked, &mut |a, b| self.swap(a, b));
                }
                self.swap(place, place - 1);
                (place, swaps_left) = (place - 1, swaps_left - 1);
            }
        }
    }
}

/// A key that orders numbers as `total_cmp` does.
#[inline]
pub(crate) fn float_key(number: impl Into<f64>) -> u64 {
    let bits = number.into().to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// Brings to each place the item from the place that `sources` has for it.
fn permute<K>(sources: &mut [(K, usize)], swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place].1, place);
            if source == first {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

/// After `depth` splits, the pivots have been bad, and Shell's sort does the rest.
fn quicksort<T: Copy>(mut items: &mut [T], is_less: &impl Fn(&T, &T) -> bool, mut depth: u32) {
    while items.len() > SHORT && depth > 0 {
        depth -= 1;
        let [a, b, c] = samples(items.len(), depth);
        let (a, b, c) = (items[a], items[b], items[c]);
        let (low, high) = if is_less(&b, &a) { (b, a) } else { (a, b) };
        let high = if is_less(&c, &high) { c } else { high };
        let pivot = if is_less(&high, &low) { low } else { high };
        let mut split = partition(items, |item| is_less(item, &pivot));
        if split > 0 {
            quicksort(&mut items[..split], is_less, depth);
        } else {
            split = partition(items, |item| !is_less(&pivot, item)).max(1);
        }
        items = &mut items[split..];
    }
    shell_sort(items, is_less);
}

/// A place in each third of a list, scattered so that no regular pattern gives bad pivots.
fn samples(len: usize, seed: u32) -> [usize; 3] {
    let third = len / 3;
    let luck = (len as u32 ^ seed << 16).wrapping_mul(0x9E37_79B9);
    let offset = ((u64::from(luck) * third as u64) >> 32) as usize;
    [offset, third + third / 2, len - 1 - offset]
}

/// Moves the chosen items to the front, with no branch to mispredict, and counts them.
#[inline]
fn partition<T: Copy>(items: &mut [T], is_chosen: impl Fn(&T) -> bool) -> usize {
    let mut count = 0;
    for place in 0..items.len() {
        let is_chosen = is_chosen(&items[place]);
        items.swap(place, count);
        count += usize::from(is_chosen);
    }
    count
}

/// On a short list this is plain insertion.
#[inline]
fn shell_sort<T: Copy>(items: &mut [T], is_less: &impl Fn(&T, &T) -> bool) {
    let mut gap = 1;
    while gap * SHORT < items.len() {
        gap = 3 * gap + 1;
    }
    while gap > 0 {
        for mut place in gap..items.len() {
            let item = items[place];
            while place >= gap && is_less(&item, &items[place - gap]) {
                items[place] = items[place - gap];
                place -= gap;
            }
            items[place] = item;
        }
        gap /= 3;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::cell::Cell;

    /// Random, with few values, rising, falling, rising and then falling, and a sawtooth.
    fn lists() -> impl Iterator<Item = Vec<usize>> {
        let mut rng = fastrand::Rng::with_seed(1);
        (0..70).chain([500, 4096, 30_000]).flat_map(move |len| {
            let mut value = |shape, at: usize| match shape {
                0 => rng.usize(..),
                1 => rng.usize(..3),
                2 => at,
                3 => len - at,
                4 => at.min(len - at),
                _ => at % 64,
            };
            [0, 1, 2, 3, 4, 5].map(|shape| (0..len).map(|at| value(shape, at)).collect())
        })
    }

    #[test]
    fn sorts_as_the_standard_library_does_in_few_comparisons() {
        for mut list in lists() {
            let (mut expected, comparisons) = (list.clone(), Cell::new(0));
            expected.sort();
            list.order_by(|a, b| {
                comparisons.update(|count| count + 1);
                a.cmp(b)
            });
            assert_eq!(list, expected);
            assert!(comparisons.get() <= 30 * list.len());
        }
    }

    #[test]
    fn sorts_when_the_pivots_have_run_out() {
        for mut list in lists() {
            quicksort(&mut list, &|a, b| a < b, 1);
            assert!(list.is_sorted());
        }
    }

    #[test]
    fn keeps_ties_in_order() {
        for list in lists() {
            let mut numbered: Vec<_> = list.into_iter().zip(0..).collect();
            let mut expected = numbered.clone();
            expected.sort();
            numbered.order_stably_by_key(|item| item.0);
            assert_eq!(numbered, expected);
        }
    }

    #[test]
    fn float_keys_rise_with_their_numbers() {
        let numbers = [f64::NEG_INFINITY, -2.5, -1e-300, -0.0, 0.0, 1e-300, 1.0, f64::INFINITY];
        assert!(numbers.map(float_key).is_sorted_by(|a, b| a < b));
    }
}
