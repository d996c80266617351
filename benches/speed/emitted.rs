//! Rows for the emitted group.

pub fn run() {}
