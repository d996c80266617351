//! A level as the text of a level file.

mod drawing;
mod symbols;
mod toml_text;

pub use drawing::{Drawing, TileRules};
pub use toml_text::text;
