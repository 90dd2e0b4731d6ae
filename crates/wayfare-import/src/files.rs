//! Where readers get their files from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

const MOST_BYTES: u64 = 2 << 30;
const MOST_PIPED: u64 = 128 << 20;

/// A place that holds a map's file and those that it refers to.
pub trait Files {
    /// Whether there is an ordinary file of this name.
    fn has(&self, file: &Path) -> bool;

    /// A whole file. An error names it.
    fn read(&self, file: &Path) -> Result<Cow<'_, [u8]>>;
}

/// The file system.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disk;

impl Files for Disk {
    fn has(&self, file: &Path) -> bool {
        file.is_file()
    }

    fn read(&self, file: &Path) -> Result<Cow<'_, [u8]>> {
        read_within_limits(file).map(Cow::Owned).map_err(|error| Error::new(error).in_file(file))
    }
}

fn read_within_limits(file: &Path) -> io::Result<Vec<u8>> {
    let source = File::open(file)?;
    let facts = source.metadata()?;
    // A pipe tells no length, so all that it may give is read before it can be refused.
    let most = if facts.is_file() { MOST_BYTES } else { MOST_PIPED };
    let too_large = || io::Error::other(format!("it holds over {} MiB", most >> 20));
    if facts.len() > most {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(facts.len() as usize);
    let length = source.take(most + 1).read_to_end(&mut bytes)?;
    (length as u64 <= most).then_some(bytes).ok_or_else(too_large)
}

/// Files in memory, by their relative paths: an archive's, or those dropped on a web page.
///
/// Files that are picked one by one lose their folders. So one that was given by its bare name
/// also answers for that name in any folder.
#[derive(Clone, Debug, Default)]
pub struct Memory(BTreeMap<PathBuf, Vec<u8>>);

impl Memory {
    /// Adds a file, or replaces it.
    pub fn insert(&mut self, file: impl AsRef<Path>, bytes: impl Into<Vec<u8>>) {
        self.0.insert(resolved(file.as_ref()), bytes.into());
    }

    fn find(&self, file: &Path) -> Option<&[u8]> {
        let bare = || self.0.get(Path::new(file.file_name()?));
        self.0.get(&resolved(file)).or_else(bare).map(Vec::as_slice)
    }
}

impl Files for Memory {
    fn has(&self, file: &Path) -> bool {
        self.find(file).is_some()
    }

    fn read(&self, file: &Path) -> Result<Cow<'_, [u8]>> {
        let missing = || Error::new("it is not among the files that were given").in_file(file);
        self.find(file).map(Cow::Borrowed).ok_or_else(missing)
    }
}

/// A path without `.`, and with `..` only in front.
fn resolved(file: &Path) -> PathBuf {
    let mut path = PathBuf::new();
    for part in file.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if path.file_name().is_some() => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}
