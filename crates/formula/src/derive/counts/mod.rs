//! Counts of one-way routes that grow like a polynomial, such as those of a rolling die.

mod classes;
mod floor;
mod formula;
mod rules;
#[cfg(test)]
mod tests;
mod unknowns;

pub use self::formula::formula;
