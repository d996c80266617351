//! The readers and writers of levels, from text to text.

mod editing;
mod grids;
mod mutations;
mod support;
mod tiles;
