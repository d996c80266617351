//! The question `check`.

use super::Answer;
use super::job::Job;
use crate::error::{Result, over_limit};
use crate::plan::Planner;

pub fn answer(_job: &Job, _planner: &mut Planner) -> Result<Answer> {
    over_limit!("`check` is not built yet")
}
