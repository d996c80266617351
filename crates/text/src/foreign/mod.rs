//! Other people's level formats.

mod block_maps;
mod cursor;
mod movingai;
mod poj3322;
mod uva810;

pub use block_maps::{codewars, coursera};
pub use movingai::movingai;
pub use poj3322::poj3322;
pub use uva810::uva810;
