//! Checked reading and writing of the caller's memory.

use crate::error::{Failure, Result, WfResult, invalid};
use std::{
    ffi::{CStr, c_char},
    mem::MaybeUninit,
};

/// Leaves an optional number to Wayfare.
pub const WF_AUTO: f32 = -1.0;

/// A number, or `WF_AUTO`.
pub type WfOptional = f32;

pub fn given(number: WfOptional) -> Option<f32> {
    (number != WF_AUTO).then_some(number)
}

#[inline(always)]
fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    #[cold]
    fn refusal(name: &str, is_null: bool) -> Failure {
        invalid(format!("{name} is {}", if is_null { "null" } else { "not aligned" }))
    }
    if pointer.is_null() || !pointer.is_aligned() {
        return Err(refusal(name, pointer.is_null()));
    }
    Ok(())
}

#[inline]
pub unsafe fn value<T: Copy>(pointer: *const T, name: &str) -> Result<T> {
    check(pointer, name)?;
    Ok(pointer.read())
}

#[inline]
pub unsafe fn optional<T: Copy>(pointer: *const T, name: &str) -> Result<Option<T>> {
    (!pointer.is_null()).then(|| value(pointer, name)).transpose()
}

#[inline]
pub unsafe fn point<const D: usize>(pointer: *const f32, name: &str) -> Result<[f32; D]> {
    let point: [f32; D] = value(pointer.cast(), name)?;
    if point.iter().all(|coordinate| coordinate.is_finite()) {
        return Ok(point);
    }
    Err(invalid(format!("{name} {point:?} must be finite")))
}

pub fn distance(distance: f32, name: &str) -> Result<f32> {
    if distance >= 0.0 {
        return Ok(distance);
    }
    Err(invalid(format!("{name} is {distance}; it must be from 0 up")))
}

pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, name)?;
    if count > isize::MAX as usize / size_of::<T>() {
        return Err(invalid(format!("{name} cannot have {count} items")));
    }
    Ok(std::slice::from_raw_parts(pointer, count))
}

/// A flat array as groups of `N`, such as coordinates as points.
pub unsafe fn groups<'a, T, const N: usize>(
    pointer: *const T,
    count: usize,
    name: &str,
) -> Result<&'a [[T; N]]> {
    match slice(pointer, count, name)?.as_chunks() {
        (groups, []) => Ok(groups),
        _ => Err(invalid(format!("{name} has {count} numbers, which is no multiple of {N}"))),
    }
}

pub unsafe fn text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| CStr::from_ptr(pointer).to_str()).transpose();
    text.map_err(|_| invalid(format!("{name} is not UTF-8")))
}

/// An enum that C passes in, and may therefore hold any number.
///
/// # Safety
///
/// Its values run from 0 to `LAST` with no gap.
pub unsafe trait Choice: Copy {
    const LAST: u32;
}

pub unsafe fn choice<T: Choice>(given: MaybeUninit<T>, name: &str) -> Result<T> {
    const { assert!(size_of::<T>() == size_of::<u32>()) };
    match given.as_ptr().cast::<u32>().read() {
        number if number <= T::LAST => Ok(given.assume_init()),
        number => Err(invalid(format!("{name} is {number}; it must be from 0 to {}", T::LAST))),
    }
}

/// A point in a struct, which has room for three coordinates.
#[inline(always)]
pub fn widen<const D: usize>(point: [f32; D]) -> [f32; 3] {
    std::array::from_fn(|axis| point.get(axis).copied().unwrap_or(0.0))
}

#[inline(always)]
pub fn narrow<const D: usize>(point: [f32; 3]) -> [f32; D] {
    std::array::from_fn(|axis| point[axis])
}

/// A place for a result. It is checked before the work, so that a refused call changes nothing.
pub struct Out<T>(*mut T);

impl<T> Out<T> {
    #[inline]
    pub unsafe fn new(pointer: *mut T, name: &str) -> Result<Self> {
        check(pointer, name).map(|()| Self(pointer))
    }

    #[inline]
    pub fn set(&self, value: T) -> Result<()> {
        // SAFETY: the caller of `new` vouched for the place.
        unsafe { self.0.write(value) };
        Ok(())
    }
}

/// A buffer for a list of results, and a place for their count.
pub struct List<T> {
    buffer: *mut T,
    capacity: usize,
    count: Out<usize>,
}

/// Writes the items of a list that fit, and counts all.
pub struct Writer<T> {
    buffer: *mut T,
    room: usize,
    count: usize,
}

impl<T> Writer<T> {
    #[inline(always)]
    pub fn push(&mut self, item: T) {
        if self.count < self.room {
            // SAFETY: the item ends within the capacity that the caller of `List::new` vouched for.
            unsafe { self.buffer.add(self.count).write(item) };
        }
        self.count += 1;
    }
}

impl<T: Copy> List<T> {
    #[inline]
    pub unsafe fn new(buffer: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        if capacity > 0 {
            check(buffer, "the buffer")?;
        }
        Ok(Self { buffer, capacity, count: Out::new(count, "count")? })
    }

    #[inline]
    pub fn fill(self, items: impl IntoIterator<Item = T>) -> Result<()> {
        self.write(|list| items.into_iter().for_each(|item| list.push(item)))
    }

    #[inline]
    pub fn write(self, work: impl FnOnce(&mut Writer<T>)) -> Result<()> {
        let mut writer = Writer { buffer: self.buffer, room: self.capacity, count: 0 };
        work(&mut writer);
        self.finish(writer.count)
    }

    #[inline]
    pub fn fill_groups<const N: usize>(
        self,
        groups: impl IntoIterator<Item = [T; N]>,
    ) -> Result<()> {
        let mut writer = Writer { buffer: self.buffer.cast(), room: self.capacity / N, count: 0 };
        groups.into_iter().for_each(|group| writer.push(group));
        self.finish(writer.count * N)
    }

    #[inline]
    pub fn copy(self, items: &[T]) -> Result<()> {
        if (1..=self.capacity).contains(&items.len()) {
            // SAFETY: the items fit, and are Wayfare's own memory.
            unsafe { self.buffer.copy_from_nonoverlapping(items.as_ptr(), items.len()) };
        }
        self.finish(items.len())
    }

    #[inline]
    fn finish(self, count: usize) -> Result<()> {
        self.count.set(count)?;
        if count <= self.capacity || self.buffer.is_null() {
            return Ok(());
        }
        let message = format!("the buffer holds {} items, but there are {count}", self.capacity);
        Err(Failure::new(WfResult::WfShortBuffer, message))
    }
}
