//! Pieces whose rides are too long to follow square by square.

pub mod long_rides;
pub mod open;
pub mod two_moves;
