//! Symbols to a map.
//!
//! A *cell* is the text that draws one square, and its *symbol* is that text without padding. A
//! *legend* gives each symbol its *meaning*, and a *painter* lays the meanings on a map.

mod legend;
mod links;
mod literal;
mod meaning;
mod painter;

pub use legend::Legend;
pub use literal::literal;
pub use meaning::{Definer, Line, Meaning, Place, Wiring};
pub use painter::Painter;
