//! Proved formulas in several variables.

mod emit;
mod language;
mod piecewise;
mod points;
pub mod program;
mod sources;

pub use self::emit::Emit;
pub use self::language::Language;
pub use self::piecewise::Piecewise;
pub use self::sources::formula;
