//! A map's recent edits, by which paths, searches and agents learn what has changed under them.

use crate::fingerprint::Fingerprint;
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// How many changes a map remembers.
const REMEMBERED: usize = 1024;
/// How many of them are saved: enough for a crowd that is saved between an edit and its next step.
const SAVED: usize = 64;

/// One state of a map. Maps that were made and edited alike have equal versions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    /// How many changes led to it.
    pub(crate) count: u64,
    fingerprint: Fingerprint,
}

impl Version {
    /// The version as numbers, to pass through other languages.
    pub fn to_bits(self) -> [u64; 2] {
        [self.count, self.bits()]
    }

    /// The version that [`to_bits`](Self::to_bits) made these numbers from.
    pub fn from_bits([count, fingerprint]: [u64; 2]) -> Self {
        Self { count, fingerprint: Fingerprint(fingerprint) }
    }

    pub(crate) fn bits(self) -> u64 {
        self.fingerprint.bits()
    }
}

/// Where an edit changed a map, and how.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Change {
    /// The lowest and the highest corner of a box on the ground plane, which every path that gains
    /// or loses by the edit touches. On a grid they are the first and the last cell.
    pub bounds: [[f32; 2]; 2],
    /// Something may have been blocked, or made dearer.
    pub closes: bool,
    /// Something may have been opened, or made cheaper.
    pub opens: bool,
}

impl Change {
    /// The bounds of an edit that can matter anywhere, such as a new price.
    pub(crate) const EVERYWHERE: [[f32; 2]; 2] = [[f32::NEG_INFINITY; 2], [f32::INFINITY; 2]];

    /// The change of a price that holds for the whole map.
    pub(crate) fn repricing(old: f32, new: f32) -> Self {
        Self { bounds: Self::EVERYWHERE, closes: new > old, opens: new < old }
    }

    /// One change that stands for both.
    pub(crate) fn join(self, other: Self) -> Self {
        let ([low, high], [other_low, other_high]) = (self.bounds, other.bounds);
        Self {
            bounds: [
                [0, 1].map(|axis| low[axis].min(other_low[axis])),
                [0, 1].map(|axis| high[axis].max(other_high[axis])),
            ],
            closes: self.closes || other.closes,
            opens: self.opens || other.opens,
        }
    }

    /// Whether a line comes within `margin` of the bounds on both axes.
    pub(crate) fn meets(&self, from: [f32; 2], to: [f32; 2], margin: f32) -> bool {
        let (mut enters, mut leaves) = (0.0, 1.0);
        for axis in 0..2 {
            let start = f64::from(from[axis]);
            let low = f64::from(self.bounds[0][axis]) - f64::from(margin) - start;
            let high = f64::from(self.bounds[1][axis]) + f64::from(margin) - start;
            let run = f64::from(to[axis]) - start;
            if run.max(0.0) < low || run.min(0.0) > high {
                return false;
            }
            if run != 0.0 {
                enters = f64::max(enters, f64::min(low / run, high / run));
                leaves = f64::min(leaves, f64::max(low / run, high / run));
            }
        }
        enters <= leaves
    }
}

/// `T` is what a kind of map wants to remember of each change, besides the [`Change`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Journal<T = ()> {
    version: Version,
    /// Oldest first, each with the fingerprint from before it.
    recent: VecDeque<(Fingerprint, Change, T)>,
}

impl<T: Clone> Journal<T> {
    /// The journal of a new map, whose content has this fingerprint.
    pub(crate) fn new(fingerprint: Fingerprint) -> Self {
        Self { version: Version { count: 0, fingerprint }, recent: VecDeque::new() }
    }

    #[inline(always)]
    pub(crate) fn version(&self) -> Version {
        self.version
    }

    /// Notes an edit. `detail` tells it from other edits within the same bounds.
    #[inline]
    pub(crate) fn record(&mut self, change: Change, detail: u64, extra: T) {
        if self.recent.len() >= REMEMBERED {
            self.recent.pop_front();
        }
        let Version { count, fingerprint } = &mut self.version;
        self.recent.push_back((*fingerprint, change, extra));
        *count = count.wrapping_add(1);
        change.bounds.into_iter().for_each(|corner| fingerprint.note_point(corner));
        fingerprint.note(detail << 2 | u64::from(change.closes) << 1 | u64::from(change.opens));
    }

    /// The changes since a version, oldest first, or `None` if it is too old or not this map's.
    pub(crate) fn since(&self, version: Version) -> Option<impl Iterator<Item = &Change> + Clone> {
        Some(self.entries_since(version)?.map(|(change, _)| change))
    }

    /// [`since`](Self::since), with what was noted beside each change.
    pub(crate) fn entries_since(
        &self,
        version: Version,
    ) -> Option<impl Iterator<Item = (&Change, &T)> + Clone> {
        let age = usize::try_from(self.version.count.checked_sub(version.count)?).ok()?;
        let first = self.recent.len().checked_sub(age)?;
        let then = self.recent.get(first).map_or(self.version.fingerprint, |entry| entry.0);
        let entries = self.recent.range(first..).map(|(_, change, extra)| (change, extra));
        (then == version.fingerprint).then_some(entries)
    }

    /// The part of the journal that a saved map keeps.
    pub(crate) fn to_saved(&self) -> Self {
        let first = self.recent.len().saturating_sub(SAVED);
        Self { version: self.version, recent: self.recent.range(first..).cloned().collect() }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.recent.capacity() * size_of::<(Fingerprint, Change, T)>()
    }
}
