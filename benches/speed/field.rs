//! Rows for the field group.

pub fn run() {}
