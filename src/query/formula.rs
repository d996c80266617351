//! The question `formula`.

use super::Answer;
use super::job::Job;
use crate::error::{Result, over_limit};
use crate::plan::Planner;

pub fn answer(_job: &Job, _planner: &mut Planner) -> Result<Answer> {
    over_limit!("`formula` is not built yet")
}
