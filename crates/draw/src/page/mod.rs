//! The playable page.
//!
//! Rust lists every state of a level with its moves, and the player in `player/` only follows that
//! graph. So the page plays by exactly the solver's rules.

mod attempts;
mod data;
mod document;
mod graph;
mod hints;
mod level;
mod reasons;
mod scenery;
mod script;
#[cfg(test)]
mod tests;

pub(crate) use document::html;
pub use level::level_json;
pub use script::{MODULES, STYLE, linked};
