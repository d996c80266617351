//! The folded field on endless boards.

use crate::plan::planner::Family;

pub const FAMILY: Family = Family::EMPTY;
