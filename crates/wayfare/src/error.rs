//! The one error type. Errors are for bad input; a missing way is a [`Status`](crate::Status).

/// The result of a call that checks its input.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Bad input, with a message that names the field, index or point at fault.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{}", .0.message)]
pub struct Error(Box<Fault>);

/// It lies behind a pointer, so that a `Result` is small and passing one on takes little code.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Fault {
    kind: ErrorKind,
    message: String,
}

/// The classes of [`Error`] that a program may want to tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A value is malformed or out of its range.
    Invalid,
    /// A point lies outside the map.
    OffMap,
    /// A point lies where the unit cannot stand.
    Blocked,
    /// The input is past a documented limit.
    TooLarge,
    /// A handle names something that has been removed.
    Stale,
    /// The caller asked for long work to stop.
    Cancelled,
    /// Saved bytes are cut short, damaged or from a newer release.
    Unreadable,
}

impl Error {
    #[cold]
    #[inline(never)]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Fault { kind, message: message.into() }))
    }

    #[cold]
    #[inline(never)]
    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Invalid, message)
    }

    /// Says which item of a list the error is about.
    pub(crate) fn within(self, list: &str, index: usize) -> Self {
        Self::new(self.0.kind, format!("{list} {index}: {}", self.0.message))
    }

    /// The class of this error.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }
}
