//! Tools for level designers: reports on a level, and new levels made to order.

pub mod generate;
pub mod hints;
pub mod report;
