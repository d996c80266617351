//! Formulas in one variable, which is called `n` whatever its letter.
//!
//! A *term* is the exact answer at one `n`, and a *law* is a rule that gives the terms from some
//! *threshold* on. A formula is *proved* where the shape of its law is known beforehand, so that a
//! known number of terms fix it. Otherwise a law is fitted to the terms, and then *checked*
//! wherever it could break.

mod checked;
pub mod emit;
mod family;
mod find;
mod formula;
mod guess;
mod polynomial;
mod proved;
mod quasi;
mod recurrence;
mod terms;
mod text;
mod validity;

pub use self::find::find;
pub use self::formula::{Evidence, Formula, Law};
pub use self::terms::{Instance, Sequence, Term};
