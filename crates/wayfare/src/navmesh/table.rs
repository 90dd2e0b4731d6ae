//! Things by handle, as in a slot map, but with clones that share their memory.

use crate::{Error, Result, pages::Pages};
use serde::{Deserialize, Serialize};
use slotmap::{Key, KeyData};
use std::{cmp::Reverse, collections::BinaryHeap, marker::PhantomData, sync::Arc};

#[derive(Debug)]
struct Slot<T> {
    /// How many things it has held before.
    generation: u32,
    value: Option<Arc<T>>,
}

impl<T> Clone for Slot<T> {
    fn clone(&self) -> Self {
        Self { generation: self.generation, value: self.value.clone() }
    }
}

impl<T> Default for Slot<T> {
    fn default() -> Self {
        Self { generation: 0, value: None }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Table<K, T> {
    slots: Pages<Slot<T>, 32>,
    /// The lowest is taken first, so that a loaded table hands out the same handles.
    vacant: BinaryHeap<Reverse<u32>>,
    key: PhantomData<K>,
}

/// Each slot's generation and value.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedTable<T>(Vec<(u32, Option<T>)>);

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self { slots: Pages::default(), vacant: BinaryHeap::new(), key: PhantomData }
    }
}

impl<K: Key, T> Table<K, T> {
    /// As in a slot map, a handle's version is odd and its index is not 0.
    fn key(index: u32, generation: u32) -> K {
        KeyData::from_ffi(u64::from(generation << 1 | 1) << 32 | u64::from(index + 1)).into()
    }

    fn index(key: K) -> u32 {
        (key.data().as_ffi() as u32).wrapping_sub(1)
    }

    pub(super) fn insert(&mut self, value: T) -> K {
        let index = self.vacant.pop().map_or(self.slots.len(), |index| index.0);
        self.slots.grow_to(index + 1);
        self.slots[index].value = Some(Arc::new(value));
        Self::key(index, self.slots[index].generation)
    }

    pub(super) fn get(&self, key: K) -> Option<&T> {
        let slot = self.slots.get(Self::index(key))?;
        slot.value.as_deref().filter(|_| Self::key(Self::index(key), slot.generation) == key)
    }

    /// Replaces or removes the value of a handle that has one, and gives the old value.
    pub(super) fn replace(&mut self, key: K, value: Option<T>) -> Option<Arc<T>> {
        self.get(key)?;
        let slot = &mut self.slots[Self::index(key)];
        if value.is_none() {
            slot.generation = slot.generation.wrapping_add(1);
            self.vacant.push(Reverse(Self::index(key)));
        }
        std::mem::replace(&mut slot.value, value.map(Arc::new))
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (K, &T)> {
        let slots = self.slots.iter().zip(0..);
        let held = slots.filter_map(|(slot, index)| {
            Some((Self::key(index, slot.generation), slot.value.as_deref()?))
        });
        counted(held, self.slots.len() as usize - self.vacant.len())
    }

    pub(super) fn bytes(&self) -> usize {
        self.slots.bytes() + self.iter().len() * size_of::<T>()
    }

    pub(super) fn to_saved<S>(&self, save: impl Fn(&T) -> S) -> SavedTable<S> {
        SavedTable(
            self.slots
                .iter()
                .map(|slot| (slot.generation, slot.value.as_deref().map(&save)))
                .collect(),
        )
    }

    pub(super) fn from_saved<S>(
        saved: SavedTable<S>,
        load: impl Fn(S) -> Result<T>,
    ) -> Result<Self> {
        let mut table = Self::default();
        for ((generation, value), index) in saved.0.into_iter().zip(0..) {
            let value = value.map(&load).transpose();
            let value =
                value.map_err(|error: Error| error.within("slot", index as usize))?.map(Arc::new);
            table.vacant.extend(value.is_none().then_some(Reverse(index)));
            table.slots.put(index, Slot { generation, value });
        }
        Ok(table)
    }
}

/// An iterator that is known to have `count` items.
#[derive(Clone)]
pub(super) struct Counted<I>(I, usize);

pub(super) fn counted<I: Iterator>(items: I, count: usize) -> Counted<I> {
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
