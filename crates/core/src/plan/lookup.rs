//! Least costs for a caller with a long run of queries, to be read with no problem set up for each.

use std::sync::Arc;

use super::planner::Planner;
use super::questions::LongRun;
use crate::engine::periodic::field::Field;
use crate::engine::periodic::rectangle::RectangleLookup;
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::rules::problem::Problem;

/// What changes from one query of a run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varying {
    Start {
        goal: Square,
    },
    /// The start is the problem's own.
    Goal,
    Both,
    /// The sides of the board, and both ends.
    Board,
}

#[derive(Clone, Debug)]
pub enum Lookup {
    FromStart(Arc<Field>),
    ToGoal(Arc<Field>),
    AnyRectangle(RectangleLookup),
}

impl Lookup {
    /// `None` if there is no route. What does not vary must be as it was when the lookup was made.
    /// The piece must fit on the start, and the ends must lie within 2^64 of each other.
    #[inline]
    pub fn least_cost(&self, area: Rect, start: Square, goal: Square) -> Option<u128> {
        match self {
            Self::FromStart(field) => field.least_cost(goal - start),
            Self::ToGoal(field) => field.least_cost(start - goal),
            Self::AnyRectangle(table) => table.least_cost_on(area, start, goal),
        }
    }
}

impl Planner<'_> {
    /// `None` if no proof serves the whole run, or none is worth its cost after the work `spent` so
    /// far. The problem is one of the run.
    pub fn lookup(
        &mut self,
        problem: &Problem,
        varying: Varying,
        spent: u64,
    ) -> Result<Option<Lookup>> {
        let asked = LongRun {
            problem: problem.clone(),
            varying,
            spent,
        };
        Ok(self.try_answer(&asked)?.map(|found| found.value))
    }
}
