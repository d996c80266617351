//! The rook, bishop and queen on an open board, from the engine's own closed forms.

mod reach;
mod solve;
mod source;
mod symbol;
#[cfg(test)]
mod tests;

pub use self::source::formula;
