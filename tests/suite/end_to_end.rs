//! Holds every step between a query and its answer to the reference search.
//!
//! A case is drawn both as text and as a model. The text goes through a `Session`, and the model
//! straight to the reference. So the two share no parser, move table, merging, planner or cache.
//! `PIECEWALK_TEST_SCALE` multiplies the number of cases.

mod case;
mod counts;
mod designs;
mod dice;
mod expected;
mod maps;
mod pieces;
mod searches;
mod sequences;
mod trial;
