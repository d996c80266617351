//! Proved formulas in several variables.

pub mod counts;
mod emit;
mod language;
mod piecewise;
mod points;
pub mod program;
mod riders;
mod sources;

pub use self::emit::Emit;
pub use self::language::Language;
pub use self::piecewise::Piecewise;
pub use self::sources::formula;
