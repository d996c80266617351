//! The question `count`.

use super::Answer;
use super::job::Job;
use crate::error::{Result, over_limit};
use crate::plan::Planner;

pub fn answer(_job: &Job, _planner: &mut Planner) -> Result<Answer> {
    over_limit!("`count` is not built yet")
}

/// The count for each of some instances that share a board and a start.
pub fn values(_job: &Job, _planner: &mut Planner, _group: &[super::job::Instance]) -> Result<Vec<num_bigint::BigUint>> {
    over_limit!("`count` is not built yet")
}
