//! Result codes, their messages, and the guard that keeps panics in.

use std::{
    any::Any,
    cell::RefCell,
    ffi::{CString, c_char},
    panic::{AssertUnwindSafe, catch_unwind},
};
use wayfare::ErrorKind;

/// How a call went. A path that does not reach its goal is no error.
/// cbindgen:rename-all=ScreamingSnakeCase
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(clippy::enum_variant_names, reason = "C has no namespaces")]
pub enum WfResult {
    /// It worked.
    WfOk,
    /// A value is missing, malformed or out of its range.
    WfInvalid,
    /// A point lies outside the map.
    WfOffMap,
    /// A point lies where the unit cannot stand.
    WfBlocked,
    /// The input is past a documented limit.
    WfTooLarge,
    /// A handle or an id names something that is gone.
    WfStale,
    /// The work was cancelled.
    WfCancelled,
    /// Saved bytes are cut short, damaged or from a newer release.
    WfUnreadable,
    /// A handle, an id or a map is not of the type that the call needs.
    WfWrongType,
    /// The buffer is too short. The count tells how long it must be.
    WfShortBuffer,
    /// Another call is using the object, and one of the two changes it.
    WfBusy,
    /// Wayfare has a bug. An object that the call was changing can only be destroyed.
    WfInternal,
}

pub type Result<T> = std::result::Result<T, Failure>;

/// Boxed, so that results stay small on the path that works.
#[derive(Debug)]
pub struct Failure(Box<(WfResult, String)>);

impl Failure {
    #[cold]
    pub fn new(code: WfResult, message: impl Into<String>) -> Self {
        Self(Box::new((code, message.into())))
    }

    #[cold]
    fn of_panic(panic: &(dyn Any + Send)) -> Self {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let cause = text.or(panic.downcast_ref::<&str>().copied()).unwrap_or("unknown");
        Self::new(WfResult::WfInternal, format!("Wayfare has a bug: {cause}"))
    }

    #[cold]
    fn report(self) -> WfResult {
        let (code, message) = *self.0;
        let message = CString::new(message.replace('\0', " ")).unwrap_or_default();
        // A thread that is ending may have dropped its message already.
        _ = LAST_ERROR.try_with(|last| last.replace(message));
        code
    }
}

impl From<wayfare::Error> for Failure {
    #[cold]
    fn from(error: wayfare::Error) -> Self {
        let code = match error.kind() {
            ErrorKind::OffMap => WfResult::WfOffMap,
            ErrorKind::Blocked => WfResult::WfBlocked,
            ErrorKind::TooLarge => WfResult::WfTooLarge,
            ErrorKind::Stale => WfResult::WfStale,
            ErrorKind::Cancelled => WfResult::WfCancelled,
            ErrorKind::Unreadable => WfResult::WfUnreadable,
            _ => WfResult::WfInvalid,
        };
        Self::new(code, error.to_string())
    }
}

#[cold]
pub fn invalid(message: impl Into<String>) -> Failure {
    Failure::new(WfResult::WfInvalid, message)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// Runs the body of an exported function.
#[inline(always)]
pub fn guard(body: impl FnOnce() -> Result<()>) -> WfResult {
    match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => WfResult::WfOk,
        Ok(Err(failure)) => failure.report(),
        Err(panic) => Failure::of_panic(&*panic).report(),
    }
}

/// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until
/// another call fails on this thread.
#[unsafe(no_mangle)]
pub extern "C" fn wf_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
