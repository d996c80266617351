//! Maps as people save them: under a title, from a spreadsheet, spaced out, or as JSON.

mod header;
mod reader;
mod title;

pub use reader::{names_separator, read};
