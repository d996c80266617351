//! The field against the other engines, and the proof against false fields.

mod agreement;
mod samples;
mod soundness;
