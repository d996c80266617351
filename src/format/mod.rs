//! Text to model and back: numbers, squares, pieces, routes, maps and level files.

pub mod ask;
mod bare_map;
mod betza;
pub mod board;
pub mod expected;
pub mod files;
mod foreign;
pub mod key;
pub mod level;
mod level_file;
#[cfg(feature = "cli")]
pub mod level_writer;
pub mod map;
pub mod number;
pub mod piece;
mod piece_file;
pub mod pose;
pub mod ranges;
pub mod route;
pub mod source;
pub mod square;
