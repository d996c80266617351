//! Level files: TOML or JSON with query keys, a map, tiles and claims.

mod board;
mod json;
mod node;
mod reader;
mod symbols;
mod tiles;

pub use json::{FORMAT_NAME, is_json};
pub use reader::read;
pub use symbols::{SYMBOL_KEYS, legend};
pub use tiles::EFFECTS;
