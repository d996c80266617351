//! Tools for level designers: reports on a level, and new levels made to order.

#[cfg(feature = "cli")]
pub mod generate;
pub mod hints;
pub mod report;
