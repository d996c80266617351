//! Holds the planner to the reference: every question, on every engine, with every pair of features.

mod both_ends;
pub mod every_method;
mod every_pair;
mod extremes;
mod huge;
mod lanes;
mod lookups;
mod memory;
mod normal_form;
mod questions;
mod score;
