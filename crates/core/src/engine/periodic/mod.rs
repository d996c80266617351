//! What repeats far from the start: speeds, and tables of distances that are proved for any size.

pub mod field;
pub(super) mod pace;
pub mod rectangle;
pub mod speeds;
