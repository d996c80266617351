//! Level files: TOML with query keys, a map, tiles and claims.

mod node;
mod reader;
mod tiles;

pub use reader::read;
pub use tiles::EFFECTS;
