//! The error that users of the library see. It has none of the methods that build one, and lives
//! here because parsing an `Ask` gives it.

use std::fmt;

use piecewalk_core::error::{self as inner, ErrorKind};

/// A refusal, with a message that names the cause and the cure.
#[derive(Clone, PartialEq, Eq)]
pub struct Error(inner::Error);

impl Error {
    /// Whether the query was wrong or too large.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind()
    }

    /// The cause in one word, such as `timeout`, `memory`, `cancelled`, `size` or `no-method`.
    pub fn cause_word(&self) -> &'static str {
        self.0.cause_word()
    }
}

impl From<inner::Error> for Error {
    fn from(error: inner::Error) -> Self {
        Self(error)
    }
}

pub fn invalid(message: impl Into<String>) -> Error {
    Error(inner::Error::input(message))
}

/// The way back, for the command line.
pub fn into_inner(error: Error) -> inner::Error {
    error.0
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(&self.0, f)
    }
}

impl std::error::Error for Error {}
