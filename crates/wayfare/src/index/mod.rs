//! Precomputed speed-ups for maps that seldom change.
//!
//! Every kind of map has `precompute`, after which its queries and agents are faster and find paths
//! of the same cost as before. `build_index` and `set_index` do the same in two steps, with limits,
//! progress and cancelling, and on any thread.
//!
//! ```
//! use std::ops::ControlFlow;
//! use wayfare::{grid::{Grid, Moves, WALL}, index::IndexSettings};
//!
//! let mut grid = Grid::new(64, 64, Moves::Eight)?;
//! let snapshot = grid.clone();
//! let builder = std::thread::spawn(move || {
//!     snapshot.build_index(&IndexSettings::default(), |_| ControlFlow::Continue(()))
//! });
//! grid.set_kind([5, 0], WALL)?;
//! grid.set_index(builder.join().unwrap()?)?;
//! assert!(grid.distance([0, 0], [9, 0])? > 9.0);
//! # Ok::<(), wayfare::Error>(())
//! ```

mod contract;
pub(crate) mod fields;
mod hierarchy;
mod hubs;
mod job;
mod labels;
pub(crate) mod landmarks;
mod lists;
mod lookup;
mod potential;
mod sparse;
pub(crate) mod trial;
mod witness;

pub(crate) use hubs::Hubs;
pub(crate) use job::{Job, Stop};
pub(crate) use lookup::{Lookup, Seed};
pub(crate) use potential::Potential;
pub(crate) use sparse::{Sides, Sparse};

use crate::{Error, Result};
use std::{any::Any, fmt, sync::Arc};

/// What an index may take by default, unless its map takes more.
const USUAL_MEMORY: usize = 64_000_000;

/// The limits of an index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct IndexSettings {
    /// The most bytes that the index may hold. By default that is 64 MB, or about as much as the
    /// map itself holds if that is more. With too little, queries run as they do with no index.
    pub memory: Option<usize>,
}

impl IndexSettings {
    /// `map_bytes` must not depend on the machine.
    pub(crate) fn bytes(&self, map_bytes: usize) -> usize {
        self.memory.unwrap_or(USUAL_MEMORY.max(map_bytes))
    }
}

/// What has been precomputed for one map. Clones share their memory.
#[derive(Clone)]
pub struct Index {
    tables: Arc<dyn Any + Send + Sync>,
    bytes: usize,
}

impl Index {
    pub(crate) fn new(tables: impl Any + Send + Sync, bytes: usize) -> Self {
        Self { tables: Arc::new(tables), bytes }
    }

    /// The tables of one kind of `map`.
    pub(crate) fn open<T: Any + Send + Sync>(&self, map: &str) -> Result<Arc<T>> {
        let tables = Arc::clone(&self.tables).downcast();
        tables.map_err(|_| Error::invalid(format!("the index was not built for {map}")))
    }

    /// Tells it from any other index that there is at the time.
    pub(crate) fn address(&self) -> u64 {
        Arc::as_ptr(&self.tables).addr() as u64
    }

    /// The memory that the index holds. It is 0 if nothing within the limits would make the map faster.
    pub fn memory_bytes(&self) -> usize {
        self.bytes
    }
}

impl fmt::Debug for Index {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Index").field("bytes", &self.bytes).finish_non_exhaustive()
    }
}
