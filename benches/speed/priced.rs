//! Rows for the priced group.

pub fn run() {}
