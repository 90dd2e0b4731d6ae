//! The table of all objects. A handle looks like a pointer to C, but holds a slot's number and its
//! generation, so that a stale or wrong one is an error.

use crate::{
    error::{Failure, Result, WfResult, guard, invalid},
    pointers::Out,
};
use std::{
    any::Any,
    ffi::c_void,
    ops::{Deref, DerefMut},
    ptr::{NonNull, null_mut, without_provenance_mut},
    sync::{
        Mutex, MutexGuard, PoisonError, RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError,
        TryLockResult,
        atomic::{AtomicUsize, Ordering},
    },
};

/// The low half of a handle is its slot, and the high half counts that slot's objects from 1.
const GENERATION: usize = 1 << (usize::BITS / 2);

type Content = Option<Box<dyn Any + Send + Sync>>;

#[derive(Default)]
struct Slot {
    /// The one handle that may use it, or 0.
    handle: AtomicUsize,
    /// Only ever tried, so that no call waits for another.
    content: RwLock<Content>,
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

/// An object, with the lock that lets this call use it.
pub struct Held<T, Lock> {
    object: NonNull<T>,
    _lock: Lock,
}

pub type Shared<T> = Held<T, RwLockReadGuard<'static, Content>>;
pub type Exclusive<T> = Held<T, RwLockWriteGuard<'static, Content>>;

impl<T, Lock> Deref for Held<T, Lock> {
    type Target = T;

    fn deref(&self) -> &T {
        // SAFETY: the object is boxed in a slot whose lock is held.
        unsafe { self.object.as_ref() }
    }
}

impl<T> DerefMut for Exclusive<T> {
    fn deref_mut(&mut self) -> &mut T {
        // SAFETY: the pointer came from a mutable borrow, under the write lock that is still held.
        unsafe { self.object.as_mut() }
    }
}

#[inline]
pub fn read<T: Object>(handle: *const T) -> Result<Shared<T>> {
    let lock = lock(handle.addr(), T::NAME, RwLock::try_read)?;
    let object = lock.as_deref().and_then(|object| object.downcast_ref::<T>());
    Ok(Held { object: object.ok_or_else(|| wrong_type(T::NAME))?.into(), _lock: lock })
}

#[inline]
pub fn read_optional<T: Object>(handle: *const T) -> Result<Option<Shared<T>>> {
    (!handle.is_null()).then(|| read(handle)).transpose()
}

#[inline]
pub fn write<T: Object>(handle: *mut T) -> Result<Exclusive<T>> {
    let mut lock = lock(handle.addr(), T::NAME, RwLock::try_write)?;
    let object = lock.as_deref_mut().and_then(|object| object.downcast_mut::<T>());
    Ok(Held { object: object.ok_or_else(|| wrong_type(T::NAME))?.into(), _lock: lock })
}

#[inline(always)]
fn lock<Lock>(
    handle: usize,
    name: &str,
    attempt: impl FnOnce(&'static RwLock<Content>) -> TryLockResult<Lock>,
) -> Result<Lock> {
    let is_named = |slot: &&Slot| handle != 0 && slot.handle.load(Ordering::Acquire) == handle;
    let slot = SLOTS.get(handle % GENERATION).filter(is_named).ok_or_else(|| gone(handle, name))?;
    let lock = attempt(&slot.content);
    // Another thread may have destroyed the object, and refilled its slot, since the first look.
    if !is_named(&slot) {
        return Err(gone(handle, name));
    }
    lock.map_err(|cause| refused(name, matches!(cause, TryLockError::WouldBlock)))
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
    *slot.content.write().unwrap_or_else(PoisonError::into_inner) = Some(object);
    slot.content.clear_poison();
    slot.handle.store(handle, Ordering::Release);
    ledger.live += 1;
    Ok(handle)
}

impl Ledger {
    /// Takes out the doomed objects that no call is using any more.
    fn sweep(&mut self) -> Vec<Content> {
        let mut taken = Vec::new();
        self.doomed.retain(|&handle| {
            taken.push(match SLOTS[handle % GENERATION].content.try_write() {
                Ok(mut content) => content.take(),
                Err(TryLockError::Poisoned(spoilt)) => spoilt.into_inner().take(),
                Err(TryLockError::WouldBlock) => return true,
            });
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
