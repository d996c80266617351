//! The cheapest-first search of a board that fits in memory.

use crate::plan::planner::Family;

pub const FAMILY: Family = Family::EMPTY;
