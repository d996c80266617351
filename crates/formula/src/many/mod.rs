//! Proved formulas in several variables.

mod language;
mod piecewise;
pub mod program;
mod sources;

pub use self::language::Language;
pub use self::piecewise::Piecewise;
pub use self::sources::formula;
