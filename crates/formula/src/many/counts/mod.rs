//! Counts of one-way routes that grow like a polynomial, such as those of a rolling die.

mod floor;
mod frame;
mod polynomial;
mod quasi;
mod rules;
mod source;
#[cfg(test)]
mod tests;

pub use self::floor::open_floor;
pub use self::source::formula;
