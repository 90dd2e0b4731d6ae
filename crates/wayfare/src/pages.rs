//! Lists whose clones share their memory, page by page, until one of them writes to a page.

use std::{
    array::from_fn,
    ops::{Index, IndexMut},
};
// Unlike the standard one, it learns that it is not shared from a plain load.
use triomphe::Arc;

/// A list in pages of `N` items.
#[derive(Clone, Debug)]
pub(crate) struct Pages<T, const N: usize> {
    pages: Vec<Arc<[T; N]>>,
    len: u32,
}

impl<T, const N: usize> Default for Pages<T, N> {
    fn default() -> Self {
        Self { pages: Vec::new(), len: 0 }
    }
}

impl<T: Clone + Default, const N: usize> Pages<T, N> {
    #[inline(always)]
    pub(crate) fn len(&self) -> u32 {
        self.len
    }

    #[inline(always)]
    pub(crate) fn get(&self, index: u32) -> Option<&T> {
        (index < self.len).then(|| &self[index])
    }

    /// The page that holds an item.
    #[inline(always)]
    pub(crate) fn page(&self, index: u32) -> &[T; N] {
        &self.pages[index as usize / N]
    }

    /// Items that lie on one page.
    #[inline(always)]
    pub(crate) fn run(&self, first: u32, count: usize) -> &[T] {
        &self.page(first)[first as usize % N..][..count]
    }

    #[inline(always)]
    pub(crate) fn run_mut(&mut self, first: u32, count: usize) -> &mut [T] {
        &mut Arc::make_mut(&mut self.pages[first as usize / N])[first as usize % N..][..count]
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &T> + Clone {
        self.pages.iter().flat_map(|page| page.iter()).take(self.len as usize)
    }

    /// Adds default items until there are at least `len`.
    #[inline]
    pub(crate) fn grow_to(&mut self, len: u32) {
        self.len = self.len.max(len);
        while self.pages.len() * N < len as usize {
            self.add_page();
        }
    }

    #[cold]
    fn add_page(&mut self) {
        self.pages.push(Arc::new(from_fn(|_| T::default())));
    }

    /// Sets an item, also past the end.
    #[inline]
    pub(crate) fn put(&mut self, index: u32, item: T) {
        self.grow_to(index + 1);
        self[index] = item;
    }

    /// The memory of the items, as on a 64-bit machine, so that a mesh keeps the same sight lines
    /// everywhere.
    pub(crate) fn bytes(&self) -> usize {
        self.len as usize * size_of::<T>() + self.pages.len() * size_of::<u64>()
    }

    /// The memory of the pages that it does not share with `other`.
    pub(crate) fn bytes_beside(&self, other: &Self) -> usize {
        let shared = self.pages.iter().zip(&other.pages).filter(|(a, b)| Arc::ptr_eq(a, b));
        (self.pages.len() - shared.count()) * size_of::<[T; N]>()
    }
}

impl<T, const N: usize> Index<u32> for Pages<T, N> {
    type Output = T;

    #[inline(always)]
    fn index(&self, index: u32) -> &T {
        &self.pages[index as usize / N][index as usize % N]
    }
}

impl<T: Clone, const N: usize> IndexMut<u32> for Pages<T, N> {
    #[inline(always)]
    fn index_mut(&mut self, index: u32) -> &mut T {
        &mut Arc::make_mut(&mut self.pages[index as usize / N])[index as usize % N]
    }
}

impl<T: Clone + Default, const N: usize> FromIterator<T> for Pages<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut pages = Self::default();
        items.into_iter().for_each(|item| pages.put(pages.len, item));
        pages
    }
}

/// Hands out runs of items, each on one page, and takes them back. Vacant items are the default.
#[derive(Clone, Debug, Default)]
pub(crate) struct Slab<T, const N: usize> {
    items: Pages<T, N>,
    /// The starts of the vacant runs of each length.
    vacant: Vec<Vec<u32>>,
}

impl<T: Clone + Default, const N: usize> Slab<T, N> {
    /// The start of a vacant run.
    #[inline]
    pub(crate) fn take(&mut self, count: usize) -> u32 {
        self.vacant.get_mut(count).and_then(Vec::pop).unwrap_or_else(|| {
            let end = self.items.len as usize;
            let first = if end % N + count > N { end.next_multiple_of(N) } else { end };
            self.items.grow_to((first + count) as u32);
            first as u32
        })
    }

    #[inline]
    pub(crate) fn add(&mut self, item: T) -> u32 {
        let index = self.take(1);
        self.items[index] = item;
        index
    }

    #[inline]
    pub(crate) fn release(&mut self, first: u32, count: usize) {
        self.items.run_mut(first, count).fill(T::default());
        if self.vacant.len() <= count {
            self.vacant.resize(count + 1, Vec::new());
        }
        self.vacant[count].push(first);
    }
}

impl<T, const N: usize> std::ops::Deref for Slab<T, N> {
    type Target = Pages<T, N>;

    #[inline(always)]
    fn deref(&self) -> &Pages<T, N> {
        &self.items
    }
}

impl<T, const N: usize> std::ops::DerefMut for Slab<T, N> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut Pages<T, N> {
        &mut self.items
    }
}

impl<T: Clone + Default, const N: usize> FromIterator<T> for Slab<T, N> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self { items: items.into_iter().collect(), vacant: Vec::new() }
    }
}
