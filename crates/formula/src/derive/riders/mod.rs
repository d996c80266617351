//! The rook, bishop and queen on an open board, from the engine's own closed forms.
//!
//! Nothing here is derived from the moves. The forms are typed in, and `docs/riders.md` proves them.

mod formula;
mod reach;
mod recorder;
mod solve;
#[cfg(test)]
mod tests;

pub use self::formula::formula;

/// The evidence for a formula, from the gist of its theorem.
fn theorem(gist: &str) -> String {
    format!("by a theorem from the manual (docs/riders.md), {gist}")
}
