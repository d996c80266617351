//! The one error type, and helpers that word its messages.

/// Why a query has no answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The query is wrong, or its answer is infinite.
    Input,
    /// The query is valid but too large: past a limit, out of time or memory, or without an exact method.
    Limit,
}

/// A refusal, with a message that names the cause and the cure.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Error {
    kind: ErrorKind,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Error>;

impl Error {
    /// Whether the query was wrong or too large.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Input, message: message.into() }
    }

    pub(crate) fn limit(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Limit, message: message.into() }
    }

    /// An engine could not retrace a route that it had found. That is its own fault, and a refusal beats a panic.
    pub(crate) fn lost_route() -> Self {
        Self::limit("a route was lost; please report this query")
    }

    pub(crate) fn is_limit(&self) -> bool {
        self.kind == ErrorKind::Limit
    }

    /// Puts the key, file or line at fault in front of the message.
    pub(crate) fn at(self, place: impl std::fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{place}: {}", self.message) }
    }

    /// Adds lines under the message.
    pub(crate) fn below(self, lines: impl std::fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{}\n{lines}", self.message) }
    }

    /// Adds a sentence to the message.
    pub(crate) fn and(self, more: impl std::fmt::Display) -> Self {
        Self { kind: self.kind, message: format!("{}; {more}", self.message) }
    }
}

/// Returns an `input` error.
macro_rules! bad_input {
    ($($message:tt)*) => { return Err($crate::error::Error::input(format!($($message)*))) };
}

/// Returns a `limit` error.
macro_rules! over_limit {
    ($($message:tt)*) => { return Err($crate::error::Error::limit(format!($($message)*))) };
}

pub(crate) use {bad_input, over_limit};

/// The user's text in backticks, cut short and with control characters escaped.
pub(crate) fn quoted(text: &str) -> String {
    const SHOWN: usize = 60;
    let more = if text.chars().nth(SHOWN).is_some() { "…" } else { "" };
    format!("`{}{more}`", printable(text.chars().take(SHOWN)))
}

/// Text that cannot steer a terminal.
pub(crate) fn printable(text: impl Iterator<Item = char>) -> String {
    text.map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// "did you mean `x`? " for the candidate nearest to a mistyped word, or nothing if none is near.
pub(crate) fn suggestion<'a>(word: &str, candidates: impl IntoIterator<Item = &'a str>) -> String {
    let word: String = word.chars().take(40).flat_map(char::to_lowercase).collect();
    candidates
        .into_iter()
        .map(|candidate| (strsim::damerau_levenshtein(&word, candidate), candidate))
        .filter(|&(distance, candidate)| distance <= 2.max(candidate.len() * 2 / 3))
        .min_by_key(|&(distance, _)| distance)
        .map_or_else(String::new, |(_, candidate)| format!("did you mean `{candidate}`? "))
}

/// "1 move", "2 moves".
pub(crate) fn counted(number: impl std::fmt::Display, noun: &str) -> String {
    let number = number.to_string();
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}
