//! Pictures.

pub mod moves;
