//! The folded field on open rectangles.

use crate::plan::planner::Family;

pub const FAMILY: Family = Family::EMPTY;
