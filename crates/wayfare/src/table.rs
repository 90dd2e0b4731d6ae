//! Things by handle, as in a slot map, but with clones that share their memory.

use crate::pages::Pages;
use slotmap::{Key, KeyData};
use std::{
    cmp::Reverse,
    collections::BinaryHeap,
    marker::PhantomData,
    ops::{Index, IndexMut},
};

#[derive(Clone, Debug)]
struct Slot<T> {
    /// How many things it has held before.
    generation: u32,
    value: Option<T>,
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self { generation: 0, value: None }
    }
}

/// Its slots lie in pages of `N`.
#[derive(Clone, Debug)]
pub(crate) struct Table<K, T, const N: usize> {
    slots: Pages<Slot<T>, N>,
    /// The lowest is taken first, so that a loaded table hands out the same handles.
    vacant: BinaryHeap<Reverse<u32>>,
    key: PhantomData<K>,
}

impl<K, T, const N: usize> Default for Table<K, T, N> {
    fn default() -> Self {
        Self { slots: Pages::default(), vacant: BinaryHeap::new(), key: PhantomData }
    }
}

impl<K: Key, T: Clone, const N: usize> Table<K, T, N> {
    /// As in a slot map, a handle's version is odd and its index is not 0.
    #[inline(always)]
    fn key(index: u32, generation: u32) -> K {
        KeyData::from_ffi(u64::from(generation << 1 | 1) << 32 | u64::from(index + 1)).into()
    }

    #[inline(always)]
    fn place(key: K) -> u32 {
        (key.data().as_ffi() as u32).wrapping_sub(1)
    }

    pub(crate) fn insert(&mut self, value: T) -> K {
        let index = self.vacant.pop().map_or(self.slots.len(), |index| index.0);
        self.slots.grow_to(index + 1);
        let slot = &mut self.slots[index];
        slot.value = Some(value);
        Self::key(index, slot.generation)
    }

    #[inline(always)]
    pub(crate) fn get(&self, key: K) -> Option<&T> {
        let slot = self.slots.get(Self::place(key))?;
        slot.value.as_ref().filter(|_| Self::key(Self::place(key), slot.generation) == key)
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, key: K) -> Option<&mut T> {
        self.get(key)?;
        self.slots[Self::place(key)].value.as_mut()
    }

    pub(crate) fn remove(&mut self, key: K) -> Option<T> {
        self.get(key)?;
        let slot = &mut self.slots[Self::place(key)];
        slot.generation = slot.generation.wrapping_add(1);
        self.vacant.push(Reverse(Self::place(key)));
        slot.value.take()
    }

    pub(crate) fn len(&self) -> usize {
        self.slots.len() as usize - self.vacant.len()
    }

    pub(crate) fn iter(&self) -> impl ExactSizeIterator<Item = (K, &T)> {
        let held = (0..self.slots.len()).filter_map(|index| {
            let slot = &self.slots[index];
            Some((Self::key(index, slot.generation), slot.value.as_ref()?))
        });
        counted(held, self.len())
    }

    pub(crate) fn keys(&self) -> impl Iterator<Item = K> {
        self.iter().map(|(key, _)| key)
    }

    pub(crate) fn bytes(&self) -> usize {
        self.slots.bytes()
    }

    /// Each slot's generation and value. Collecting them makes the same table.
    pub(crate) fn slots(&self) -> impl Iterator<Item = (u32, Option<&T>)> {
        self.slots.iter().map(|slot| (slot.generation, slot.value.as_ref()))
    }
}

impl<K, T: Clone, const N: usize> FromIterator<(u32, Option<T>)> for Table<K, T, N> {
    fn from_iter<I: IntoIterator<Item = (u32, Option<T>)>>(slots: I) -> Self {
        let mut table = Self::default();
        for ((generation, value), index) in slots.into_iter().zip(0..) {
            table.vacant.extend(value.is_none().then_some(Reverse(index)));
            table.slots.put(index, Slot { generation, value });
        }
        table
    }
}

impl<K: Key, T: Clone, const N: usize> Index<K> for Table<K, T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, key: K) -> &T {
        self.get(key).expect("a handle that has a value")
    }
}

impl<K: Key, T: Clone, const N: usize> IndexMut<K> for Table<K, T, N> {
    #[inline]
    fn index_mut(&mut self, key: K) -> &mut T {
        self.get_mut(key).expect("a handle that has a value")
    }
}

/// An iterator that is known to have `count` items.
#[derive(Clone)]
pub(crate) struct Counted<I>(I, usize);

pub(crate) fn counted<I: Iterator>(items: I, count: usize) -> Counted<I> {
    Counted(items, count)
}

impl<I: Iterator> Iterator for Counted<I> {
    type Item = I::Item;

    fn next(&mut self) -> Option<I::Item> {
        self.1 = self.1.checked_sub(1)?;
        self.0.next()
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.1, Some(self.1))
    }
}

impl<I: Iterator> ExactSizeIterator for Counted<I> {}
