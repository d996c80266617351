//! The one error type.

use std::fmt::{self, Display};

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The query is wrong, or its answer is infinite.
    Input,
    /// The query is valid but too large: past a limit, out of time or memory, or without an exact
    /// method.
    Limit,
}

/// What lies behind a refusal, more finely than its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// A value is malformed, or contradicts another.
    Invalid,
    /// The answer is infinite.
    Infinite,
    /// A file cannot be read or written, or may not be.
    File,
    Timeout,
    Memory,
    Cancelled,
    /// A number or a list is past a stated limit.
    Size,
    NoMethod,
    /// An attempt has used the work allowed for it. Only `Budget::attempt` sees this.
    Effort,
    /// An engine has contradicted itself. A refusal is better than a panic.
    Bug,
}

/// A refusal, with a message that names the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    cause: Cause,
    message: String,
}

pub type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether the query was wrong or too large.
    pub fn kind(&self) -> ErrorKind {
        match self.cause {
            Cause::Invalid | Cause::Infinite | Cause::File => ErrorKind::Input,
            _ => ErrorKind::Limit,
        }
    }

    /// The cause in one word, such as `timeout`, `memory`, `cancelled`, `size` or `no-method`.
    pub fn cause_word(&self) -> &'static str {
        match self.cause {
            Cause::Invalid => "invalid",
            Cause::Infinite => "infinite",
            Cause::File => "file",
            Cause::Timeout => "timeout",
            Cause::Memory => "memory",
            Cause::Cancelled => "cancelled",
            Cause::Size | Cause::Effort => "size",
            Cause::NoMethod => "no-method",
            Cause::Bug => "bug",
        }
    }

    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        let message = message.into();
        Self { cause, message }
    }

    pub fn input(message: impl Into<String>) -> Self {
        Self::new(Cause::Invalid, message)
    }

    pub fn limit(message: impl Into<String>) -> Self {
        Self::new(Cause::Size, message)
    }

    /// `what` tells what went wrong, as in "a route was lost".
    pub fn bug(what: &str) -> Self {
        Self::new(Cause::Bug, format!("{what}; please report this query"))
    }

    /// An engine could not retrace a route that it had found.
    pub fn lost_route() -> Self {
        Self::bug("a route was lost")
    }

    pub fn caused_by(&self) -> Cause {
        self.cause
    }

    pub fn is_limit(&self) -> bool {
        self.kind() == ErrorKind::Limit
    }

    /// Whether another way to the answer may still be tried. A timeout, a cancellation and a bug
    /// end the query.
    pub fn is_survivable(&self) -> bool {
        use Cause::{Effort, Memory, NoMethod, Size};
        matches!(self.cause, Effort | Memory | NoMethod | Size)
    }

    /// Puts the key, file or line at fault in front of the message.
    pub fn at(self, place: impl Display) -> Self {
        Self::new(self.cause, format!("{place}: {}", self.message))
    }

    /// Adds lines under the message.
    pub fn below(self, lines: impl Display) -> Self {
        Self::new(self.cause, format!("{}\n{lines}", self.message))
    }

    /// Adds a sentence to the message.
    pub fn and(self, more: impl Display) -> Self {
        Self::new(self.cause, format!("{}; {more}", self.message))
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Returns an error with a cause, as in `refuse!(Infinite, "…")`.
#[macro_export]
macro_rules! refuse {
    ($cause:ident, $($message:tt)*) => {
        return Err($crate::error::Error::new($crate::error::Cause::$cause, format!($($message)*)))
    };
}

/// Returns the error for a value that is malformed, or contradicts another.
#[macro_export]
macro_rules! bad_input {
    ($($message:tt)*) => { $crate::refuse!(Invalid, $($message)*) };
}

/// Returns the error for a number or a list that is past a stated limit.
#[macro_export]
macro_rules! over_limit {
    ($($message:tt)*) => { $crate::refuse!(Size, $($message)*) };
}

pub use {bad_input, over_limit, refuse};
