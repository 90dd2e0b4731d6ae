//! The sight lines that one search's memory has found, for corners whose stored ones do not hold.
//!
//! Edits find no lines, and queries cannot change the mesh. So each search keeps what it sweeps for
//! the next path, with the polygons that the sweep crossed. While their stamps are the same, so is
//! what it saw. Where zones are large beside polygons, their stamps stand in, being fewer.
//!
//! No path, and no count of steps, depends on what happens to be remembered.

use super::{
    corners::Corner,
    graph::{Ray, put_in_order},
    sweep::{Sweep, Window, retain},
    walkable::Walkable,
    zones::View,
};
use std::{
    collections::HashMap,
    hash::{BuildHasherDefault, Hasher},
};

/// A side that sees more polygons than this is better swept each time, towards the goal alone.
const MOST_POLYGONS: usize = 400;
/// Past this many words, or as many outdated ones as current ones, all is forgotten.
const MOST_WORDS: usize = 1 << 22;
const FEW_WORDS: usize = 1 << 16;

#[derive(Clone, Copy, Debug)]
struct Entry {
    /// Where its words start: the polygons, and then the lines.
    first: u32,
    /// With none, the zones in view stand for them.
    polygons: u16,
    view: View,
    /// `None` if it sees too much.
    lines: Option<u16>,
    /// The sum of the polygons' stamps, and the stamp of the whole mesh when that was last checked.
    stamps: u32,
    checked: u64,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Memo {
    /// By twice the corner, plus the side.
    entries: HashMap<u32, Entry, BuildHasherDefault<Spread>>,
    words: Vec<u32>,
    outdated: usize,
    sweep: Sweep,
    rays: Vec<Ray>,
}

#[derive(Default)]
struct Spread(u64);

impl Hasher for Spread {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    #[inline(always)]
    fn write_u32(&mut self, key: u32) {
        self.0 = (self.0 ^ u64::from(key)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }

    #[inline(always)]
    fn finish(&self) -> u64 {
        self.0
    }
}

fn stamps(walkable: &Walkable, polygons: &[u32], view: View) -> u32 {
    if polygons.is_empty() {
        return walkable.zone_stamps.sum(view);
    }
    let stamp =
        |&polygon: &u32| walkable.ground.polygons.get(polygon).map_or(0, |polygon| polygon.stamp);
    polygons.iter().map(stamp).fold(0, u32::wrapping_add)
}

impl Memo {
    /// The lines on one side of a reflex corner, from the wall outward, unless it sees too much.
    #[inline]
    pub(super) fn lines(
        &mut self,
        walkable: &Walkable,
        number: u32,
        side: usize,
    ) -> Option<&[u32]> {
        let (key, now) = (number << 1 | side as u32, walkable.history.bits());
        let known = self.entries.get_mut(&key).and_then(|entry| {
            let polygons = &self.words[entry.first as usize..][..entry.polygons.into()];
            if entry.checked != now && stamps(walkable, polygons, entry.view) != entry.stamps {
                self.outdated += polygons.len() + usize::from(entry.lines.unwrap_or(0));
                return None;
            }
            entry.checked = now;
            Some(*entry)
        });
        let entry = known.unwrap_or_else(|| self.survey(walkable, key));
        Some(
            &self.words[entry.first as usize + usize::from(entry.polygons)..]
                [..entry.lines?.into()],
        )
    }

    #[inline(never)]
    fn survey(&mut self, walkable: &Walkable, key: u32) -> Entry {
        if self.words.len() > MOST_WORDS || self.outdated > FEW_WORDS.max(self.words.len() / 2) {
            self.entries.clear();
            self.words.clear();
            self.outdated = 0;
        }
        let (Walkable { ground, links, graph, .. }, Self { words, sweep, rays, .. }) =
            (walkable, &mut *self);
        let (corner, first): (&Corner, _) = (graph.corner(key >> 1), words.len());
        words.extend(corner.homes(ground, links));
        let (eye, mut is_open) = (walkable.eye(corner.at, corner.window(key as usize & 1)), false);
        let most = first + MOST_POLYGONS;
        let seen = sweep.look(eye, corner.homes(ground, links), &mut |edge, _: Window| {
            is_open |= words.len() >= most;
            words.extend(ground.across(edge).filter(|_| !is_open));
            !is_open
        });
        let mut view = View::EMPTY;
        words[first..].iter().for_each(|&polygon| view.widen(ground.polygon(polygon).zone));
        if view.area() < words.len() - first {
            words.truncate(first);
        }
        let polygons = words.len() - first;
        let seen =
            retain(seen, |seen| !is_open && graph.corner(seen.corner).is_tangent(seen.offset));
        let wall = corner.wall(key as usize & 1);
        rays.extend(
            seen.iter()
                .map(|seen| Ray::new(wall, seen.offset, seen.corner, graph.corner(seen.corner))),
        );
        put_in_order(rays, corner, graph);
        let lines = u16::try_from(rays.len()).ok().filter(|_| !is_open);
        let stamps = stamps(walkable, &words[first..], view);
        words.extend(rays.drain(..).map(|ray| ray.line.0));
        let entry = Entry {
            first: first as u32,
            polygons: polygons as u16,
            view,
            lines,
            stamps,
            checked: walkable.history.bits(),
        };
        self.entries.insert(key, entry);
        entry
    }
}
