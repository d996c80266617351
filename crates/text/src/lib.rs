//! Text to model and back: numbers, squares, pieces, routes, maps and level files.
//!
//! Nothing here touches a file: callers hand over the text.

pub mod ask;
mod bare_map;
mod betza;
pub mod board;
mod damage;
mod datum;
pub mod decoding;
mod editors;
mod foreign;
pub mod key;
pub mod level;
pub mod level_editor;
mod level_file;
pub mod level_writer;
pub mod map;
pub mod number;
pub mod painting;
pub mod piece;
pub mod piece_file;
pub mod places;
pub mod pose;
pub mod price;
pub mod public_error;
pub mod ranges;
mod room;
pub mod route;
pub mod source;
pub mod square;
pub mod table_file;
pub mod tile_rules;
pub mod words;
