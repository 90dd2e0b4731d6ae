//! The error that every reader returns.

use std::fmt;
use std::path::{Path, PathBuf};

use serde_json::error::Category;

pub(crate) const EMPTY: &str = "the file is empty";

/// The result of reading a file.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a file cannot be read. It prints as `FILE, line N: cause`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    file: Option<PathBuf>,
    line: Option<usize>,
    cause: String,
}

impl Error {
    /// An error with no place yet.
    pub fn new(cause: impl fmt::Display) -> Self {
        Self { file: None, line: None, cause: cause.to_string() }
    }

    /// An error on a line, counted from 1.
    pub fn at_line(line: usize, cause: impl fmt::Display) -> Self {
        Self { line: Some(line), ..Self::new(cause) }
    }

    /// Names the file, unless the error already names one that this file refers to.
    #[must_use]
    pub fn in_file(mut self, file: &Path) -> Self {
        self.file.get_or_insert_with(|| file.to_owned());
        self
    }

    /// The file at fault, if known.
    pub fn file(&self) -> Option<&Path> {
        self.file.as_deref()
    }

    /// The line at fault, counted from 1, if known.
    pub fn line(&self) -> Option<usize> {
        self.line
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(f, "{}, line {line}: ", file.display())?,
            (Some(file), None) => write!(f, "{}: ", file.display())?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)
    }
}

impl std::error::Error for Error {}

impl From<wayfare::Error> for Error {
    fn from(error: wayfare::Error) -> Self {
        Self::new(error)
    }
}

/// Its message already holds the line and the column.
impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        match error.classify() {
            Category::Eof if (error.line(), error.column()) == (1, 0) => Self::new(EMPTY),
            Category::Eof => Self::new(format!("the JSON is cut short: {error}")),
            Category::Syntax => Self::new(format!("the JSON is malformed: {error}")),
            Category::Data | Category::Io => Self::new(error),
        }
    }
}
