//! The public surface of release 0.1.0, which every later version keeps.
//!
//! Only answers are held fixed. Text for people, engine names and the choice among equally short
//! routes may change, and a JSON object may gain members.

#[cfg(feature = "cli")]
mod commands;
mod library;
mod pattern;
mod signatures;

/// The folder of levels, pieces and lists that the tests read.
const FILES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released/files");
