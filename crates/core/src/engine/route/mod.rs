//! Routes that are given: playing them, folding them into repeats, and tracing them through squares.

pub mod repeats;
pub mod squares;
pub mod verify;
