//! Holds the planner to the reference: every question, on every engine, with every pair of features.

mod every_pair;
mod extremes;
mod lanes;
mod questions;
mod score;
