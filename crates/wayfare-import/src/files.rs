//! Where readers get their files from.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};

use crate::{Error, Result};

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
        std::fs::read(file).map(Cow::Owned).map_err(|error| Error::new(error).in_file(file))
    }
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
