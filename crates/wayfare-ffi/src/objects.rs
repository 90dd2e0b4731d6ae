//! The table of all objects. A handle looks like a pointer to C, but holds a slot's number and its
//! generation, so that a stale or wrong one is an error.

use crate::{
    error::{Failure, Result, WfResult, guard, invalid},
    pointers::Out,
};
use atomic_refcell::{AtomicRef, AtomicRefCell, AtomicRefMut};
use std::{
    any::Any,
    ffi::c_void,
    ops::{Deref, DerefMut},
    ptr::{null_mut, without_provenance_mut},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, AtomicUsize, Ordering},
    },
    thread,
};

/// The low half of a handle is its slot, and the high half counts that slot's objects from 1.
const GENERATION: usize = 1 << (usize::BITS / 2);

type Content = Option<Box<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Slot {
    /// The one handle that may use it, or 0.
    handle: AtomicUsize,
    /// No call waits for another, so this needs fewer atomic operations than a lock would.
    content: AtomicRefCell<Content>,
    /// A panic has interrupted a change.
    is_spoilt: AtomicBool,
}

struct Ledger {
    /// The next handle of each empty slot.
    vacant: Vec<usize>,
    /// Handles that have been destroyed, but whose objects a call was still using.
    doomed: Vec<usize>,
    live: usize,
}

static SLOTS: boxcar::Vec<Slot> = boxcar::Vec::new();
static LEDGER: Mutex<Ledger> = Mutex::new(Ledger { vacant: vec![], doomed: vec![], live: 0 });

fn ledger() -> MutexGuard<'static, Ledger> {
    LEDGER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What C can hold a handle to.
pub trait Object: Any + Send + Sync {
    /// What messages call it.
    const NAME: &'static str;
}

/// An object that this call may read.
pub type Shared<T> = AtomicRef<'static, T>;

/// An object that this call may change.
pub struct Exclusive<T: 'static> {
    object: AtomicRefMut<'static, T>,
    slot: &'static Slot,
}

impl<T> Deref for Exclusive<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.object
    }
}

impl<T> DerefMut for Exclusive<T> {
    fn deref_mut(&mut self) -> &mut T {
        &mut self.object
    }
}

impl<T> Drop for Exclusive<T> {
    #[inline]
    fn drop(&mut self) {
        if thread::panicking() {
            self.slot.is_spoilt.store(true, Ordering::Relaxed);
        }
    }
}

#[inline(always)]
pub fn read<T: Object>(handle: *const T) -> Result<Shared<T>> {
    let (content, _) = borrow(handle.addr(), T::NAME, |cell| cell.try_borrow().ok())?;
    AtomicRef::filter_map(content, |content| content.as_deref()?.downcast_ref())
        .ok_or_else(|| wrong_type(T::NAME))
}

#[inline]
pub fn read_optional<T: Object>(handle: *const T) -> Result<Option<Shared<T>>> {
    (!handle.is_null()).then(|| read(handle)).transpose()
}

#[inline(always)]
pub fn write<T: Object>(handle: *mut T) -> Result<Exclusive<T>> {
    let (content, slot) = borrow(handle.addr(), T::NAME, |cell| cell.try_borrow_mut().ok())?;
    let object =
        AtomicRefMut::filter_map(content, |content| content.as_deref_mut()?.downcast_mut());
    Ok(Exclusive { object: object.ok_or_else(|| wrong_type(T::NAME))?, slot })
}

#[inline(always)]
fn borrow<Borrow>(
    handle: usize,
    name: &str,
    attempt: impl FnOnce(&'static AtomicRefCell<Content>) -> Option<Borrow>,
) -> Result<(Borrow, &'static Slot)> {
    let is_named = |slot: &&Slot| handle != 0 && slot.handle.load(Ordering::Acquire) == handle;
    let slot = SLOTS.get(handle % GENERATION).filter(is_named).ok_or_else(|| gone(handle, name))?;
    let borrow = attempt(&slot.content);
    // Another thread may have destroyed the object, and refilled its slot, since the first look.
    if !is_named(&slot) {
        return Err(gone(handle, name));
    }
    match borrow {
        Some(borrow) if !slot.is_spoilt.load(Ordering::Relaxed) => Ok((borrow, slot)),
        _ => Err(refused(name, borrow.is_none())),
    }
}

#[cold]
fn gone(handle: usize, name: &str) -> Failure {
    if handle == 0 {
        return invalid(format!("the {name} is null"));
    }
    Failure::new(WfResult::WfStale, format!("there is no such {name}; it may have been destroyed"))
}

#[cold]
fn wrong_type(name: &str) -> Failure {
    Failure::new(
        WfResult::WfWrongType,
        format!("the handle given as the {name} is of another type"),
    )
}

#[cold]
fn refused(name: &str, is_busy: bool) -> Failure {
    if is_busy {
        return Failure::new(WfResult::WfBusy, format!("another call is using the {name}"));
    }
    Failure::new(WfResult::WfInternal, format!("a bug in an earlier call has spoilt the {name}"))
}

/// The body of a function that makes an object. On failure the handle is null.
pub unsafe fn create<T: Object>(out: *mut *mut T, make: impl FnOnce() -> Result<T>) -> WfResult {
    guard(|| {
        let out = Out::new(out, "the place for the handle")?;
        out.set(null_mut())?;
        out.set(without_provenance_mut(insert(Box::new(make()?))?))
    })
}

fn insert(object: Box<dyn Any + Send + Sync>) -> Result<usize> {
    let mut ledger = ledger();
    if ledger.vacant.is_empty() && SLOTS.count() == GENERATION {
        return Err(Failure::new(WfResult::WfTooLarge, format!("there are {GENERATION} objects")));
    }
    let handle = ledger.vacant.pop().unwrap_or_else(|| GENERATION + SLOTS.push(Slot::default()));
    let slot = &SLOTS[handle % GENERATION];
    let mut content = loop {
        // A call with the slot's last handle may hold it for an instant, before it sees that it is stale.
        match slot.content.try_borrow_mut() {
            Ok(content) => break content,
            Err(_) => thread::yield_now(),
        }
    };
    *content = Some(object);
    drop(content);
    slot.is_spoilt.store(false, Ordering::Relaxed);
    slot.handle.store(handle, Ordering::Release);
    ledger.live += 1;
    Ok(handle)
}

impl Ledger {
    /// Takes out the doomed objects that no call is using any more.
    fn sweep(&mut self) -> Vec<Content> {
        let mut taken = Vec::new();
        self.doomed.retain(|&handle| {
            let Ok(mut content) = SLOTS[handle % GENERATION].content.try_borrow_mut() else {
                return true;
            };
            taken.push(content.take());
            // A slot that has run out of generations is never used again.
            self.vacant.extend(handle.checked_add(GENERATION));
            false
        });
        self.live -= taken.len();
        taken
    }
}

/// Destroys an object of any type; null is allowed. A call that is using it on another thread ends
/// normally, and the memory is then freed along with the next object that is destroyed.
#[unsafe(no_mangle)]
pub extern "C" fn wf_destroy(object: *mut c_void) -> WfResult {
    guard(|| {
        let handle = object.addr();
        let revoke = |slot: &Slot| {
            slot.handle.compare_exchange(handle, 0, Ordering::AcqRel, Ordering::Acquire).is_ok()
        };
        if handle != 0 && !SLOTS.get(handle % GENERATION).is_some_and(revoke) {
            return Err(gone(handle, "object"));
        }
        let mut ledger = ledger();
        ledger.doomed.extend((handle != 0).then_some(handle));
        let objects = ledger.sweep();
        // Freeing a large map takes a while, and need hold up no other thread.
        drop(ledger);
        drop(objects);
        Ok(())
    })
}

/// How many objects exist. Leak checkers count a forgotten object as reachable, so check this.
#[unsafe(no_mangle)]
pub extern "C" fn wf_object_count() -> usize {
    ledger().live
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::{ffi::CStr, sync::Arc};

    impl Object for Arc<()> {
        const NAME: &'static str = "token";
    }

    fn handle_to(token: &Arc<()>) -> *mut Arc<()> {
        let mut handle = null_mut();
        // SAFETY: the place is a local.
        assert_eq!(unsafe { create(&raw mut handle, || Ok(Arc::clone(token))) }, WfResult::WfOk);
        handle
    }

    #[test]
    fn a_panic_becomes_an_error_and_spoils_only_what_was_being_changed() {
        let [changed, only_read] = [(); 2].map(|()| handle_to(&Arc::new(())));
        let result = guard(|| {
            let _held = (write(changed)?, read(only_read)?);
            panic!("on purpose")
        });
        assert_eq!(result, WfResult::WfInternal);
        // SAFETY: the message lasts until the next failure.
        let message = unsafe { CStr::from_ptr(crate::error::wf_last_error()) };
        assert_eq!(message, c"Wayfare has a bug: on purpose");
        assert_eq!(guard(|| read(changed).map(drop)), WfResult::WfInternal);
        assert_eq!(guard(|| write(only_read).map(drop)), WfResult::WfOk);
        assert_eq!(wf_destroy(changed.cast()), WfResult::WfOk);
        assert_eq!(guard(|| write(handle_to(&Arc::new(()))).map(drop)), WfResult::WfOk);
    }

    #[test]
    fn an_object_in_use_is_shared_by_readers_and_outlives_its_handle() {
        let token = Arc::new(());
        let handle = handle_to(&token);
        let held = read(handle).unwrap();
        assert_eq!(guard(|| read(handle).map(drop)), WfResult::WfOk);
        assert_eq!(guard(|| write(handle).map(drop)), WfResult::WfBusy);
        assert_eq!(wf_destroy(handle.cast()), WfResult::WfOk);
        assert_eq!(guard(|| read(handle).map(drop)), WfResult::WfStale);
        assert_eq!(Arc::strong_count(&held), 2);
        drop(held);
        wf_destroy(null_mut());
        assert!(!ledger().doomed.contains(&handle.addr()));
    }
}
