//! Tables in files, as people, judges and spreadsheets save them. One reader serves `blocked`,
//! `floor`, `start`, `goal`, `at` and `expect`.
//!
//! ```text
//! Holes of level 3,,      a title           ┐
//! ,,                      an empty row      ├ the *top*, which `top` reads
//! note,ROW,Col            the heading       ┘
//! "a pit, deep",0,2       a row of data
//! ```
//!
//! `rows` finds the lines and `cells` cuts them. A `Subject` says which columns are wanted, and a
//! `Table` hands out those cells. `squares`, `entries` and `expected` make values of them.

mod cells;
pub mod entries;
pub mod expected;
mod heading;
mod numerals;
mod rows;
pub mod squares;
mod subject;
mod table;
#[cfg(test)]
mod tests;
mod top;
