//! Formulas in several variables.

use piecewalk_core::error::{Result, refuse};
use piecewalk_core::plan::Planner;

use super::template::template;
use crate::query::answer::Answer;
use crate::query::job::Job;

pub fn answer(job: &Job, planner: &mut Planner, variables: &[char]) -> Result<Answer> {
    let template = template(job, variables, planner.budget)?;
    refuse!(
        NoMethod,
        "no formula in {} variables is proved for this; use `table`",
        template.variables.len()
    )
}
