//! Work on all threads of the current rayon pool. Jobs reach rayon as trait objects, so that its
//! machinery is compiled once, and not at all for a target without threads.

use std::ops::Range;

pub(crate) const HAS_THREADS: bool =
    cfg!(any(not(target_family = "wasm"), target_feature = "atomics"));

type Job<'a> = &'a mut (dyn FnMut() + Send);

pub(crate) fn threads() -> usize {
    if HAS_THREADS { rayon::current_num_threads() } else { 1 }
}

/// Calls each job once, side by side if a thread is free.
pub(crate) fn both(first: Job, second: Job) {
    if HAS_THREADS {
        rayon::join(first, second);
    } else {
        first();
        second();
    }
}

/// The results of [`both`] jobs.
pub(crate) fn pair<A: Send, B: Send>(
    first: impl Fn() -> A + Sync,
    second: impl Fn() -> B + Sync,
) -> (A, B) {
    let (mut a, mut b) = (None, None);
    both(&mut || a = Some(first()), &mut || b = Some(second()));
    a.zip(b).expect("both jobs have run")
}

/// Calls `work` with each item and its index. An item should be some microseconds of work.
pub(crate) fn each<T: Send>(items: &mut [T], work: &(dyn Fn(usize, &mut T) + Sync)) {
    each_chunk(items, 1, true, &|index, item| work(index, &mut item[0]));
}

/// The results of `make` for the numbers below `count`, in order.
pub(crate) fn map<T: Send>(count: usize, make: &(dyn Fn(usize) -> T + Sync)) -> Vec<T> {
    if !HAS_THREADS {
        return (0..count).map(make).collect();
    }
    let mut made: Vec<Option<T>> = (0..count).map(|_| None).collect();
    each(&mut made, &|index, place| *place = Some(make(index)));
    made.into_iter().flatten().collect()
}

/// Joins the lists that `make` gives for runs of up to `size` items, in order.
pub(crate) fn gather<T: Sync, Made: Send>(
    items: &[T],
    size: usize,
    make: &(dyn Fn(&[T]) -> Vec<Made> + Sync),
) -> Vec<Made> {
    if !HAS_THREADS || items.len() <= size {
        return make(items);
    }
    let runs = map(items.len().div_ceil(size), &|run| make(&items[span(items.len(), size, run)]));
    let mut all = Vec::with_capacity(runs.iter().map(Vec::len).sum());
    runs.into_iter().for_each(|mut run| all.append(&mut run));
    all
}

/// The indexes in one run, when `len` items are cut into runs of `size`. It may be empty.
pub(crate) fn span(len: usize, size: usize, run: usize) -> Range<usize> {
    (run * size).min(len)..((run + 1) * size).min(len)
}

/// Lists that can be cut in two for different threads.
pub(crate) trait Divisible: Send + Sized {
    fn len(&self) -> usize;
    fn divide(self, at: usize) -> [Self; 2];
}

impl<T: Send> Divisible for &mut [T] {
    fn len(&self) -> usize {
        <[T]>::len(self)
    }

    fn divide(self, at: usize) -> [Self; 2] {
        self.split_at_mut(at).into()
    }
}

/// Two lists of one length, side by side.
impl<A: Divisible, B: Divisible> Divisible for (A, B) {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn divide(self, at: usize) -> [Self; 2] {
        let ([a, later_a], [b, later_b]) = (self.0.divide(at), self.1.divide(at));
        [(a, b), (later_a, later_b)]
    }
}

/// Calls `work` with each chunk of a list and the index at which it starts. It allocates nothing.
pub(crate) fn each_chunk<List: Divisible>(
    mut list: List,
    size: usize,
    is_parallel: bool,
    work: &(dyn Fn(usize, List) + Sync),
) {
    if HAS_THREADS && is_parallel && list.len() > size {
        return halve(0, list, size, work);
    }
    for first in (0..list.len()).step_by(size) {
        let end = size.min(list.len());
        let [chunk, rest] = list.divide(end);
        work(first, chunk);
        list = rest;
    }
}

fn halve<List: Divisible>(
    first: usize,
    list: List,
    size: usize,
    work: &(dyn Fn(usize, List) + Sync),
) {
    if list.len() <= size {
        return work(first, list);
    }
    let middle = list.len().div_ceil(size) / 2 * size;
    let job = |first, half| {
        let mut half = Some(half);
        move || half.take().into_iter().for_each(|half| halve(first, half, size, work))
    };
    let [early, late] = list.divide(middle);
    both(&mut job(first, early), &mut job(first + middle, late));
}
