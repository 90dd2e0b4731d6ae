//! A mesh's things by handle. Each is shared too, since a page of footprints is dear to copy.

use crate::{Error, Result};
use serde::{Deserialize, Serialize};
use slotmap::Key;
use std::sync::Arc;

pub(super) use crate::table::counted;

#[derive(Clone, Debug)]
pub(super) struct Table<K, T>(crate::table::Table<K, Arc<T>, 32>);

/// Each slot's generation and value.
#[derive(Serialize, Deserialize)]
pub(super) struct SavedTable<T>(Vec<(u32, Option<T>)>);

impl<K, T> Default for Table<K, T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<K: Key, T> Table<K, T> {
    pub(super) fn insert(&mut self, value: T) -> K {
        self.0.insert(Arc::new(value))
    }

    pub(super) fn get(&self, key: K) -> Option<&T> {
        self.0.get(key).map(Arc::as_ref)
    }

    /// Replaces or removes the value of a handle that has one, and gives the old value.
    pub(super) fn replace(&mut self, key: K, value: Option<T>) -> Option<Arc<T>> {
        match value {
            Some(value) => Some(std::mem::replace(self.0.get_mut(key)?, Arc::new(value))),
            None => self.0.remove(key),
        }
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = (K, &T)> {
        self.0.iter().map(|(key, value)| (key, &**value))
    }

    pub(super) fn bytes(&self) -> usize {
        self.0.bytes() + self.0.len() * size_of::<T>()
    }

    pub(super) fn to_saved<S>(&self, save: impl Fn(&T) -> S) -> SavedTable<S> {
        let slots = self.0.slots();
        SavedTable(
            slots.map(|(generation, value)| (generation, value.map(|it| save(it)))).collect(),
        )
    }

    pub(super) fn from_saved<S>(
        saved: SavedTable<S>,
        load: impl Fn(S) -> Result<T>,
    ) -> Result<Self> {
        let slot = |(index, (generation, value)): (usize, (u32, Option<S>))| {
            let value = value.map(&load).transpose();
            Ok((
                generation,
                value.map_err(|error: Error| error.within("slot", index))?.map(Arc::new),
            ))
        };
        saved.0.into_iter().enumerate().map(slot).collect::<Result<_>>().map(Self)
    }
}
