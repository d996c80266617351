//! The questions `reach` and `distances`.

use num_bigint::BigUint;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::Planner;
use piecewalk_text::key::Key;
use piecewalk_text::words::counted;

use super::Answer;
use super::answer::Value;
use super::job::{Instance, Job};

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let instance = job.instance(&[])?;
    let found = planner
        .reach(&instance.problem, instance.span, job.unit())?
        .map(|count| reduced(count, &instance));
    let noun = if job.unit() == Unit::States {
        "state"
    } else {
        "square"
    };
    let modulo = instance
        .modulus
        .map_or_else(String::new, |modulus| format!(" modulo {modulus}"));
    let text = format!("{}{modulo}{}", counted(&found.value, noun), job.ending());
    Ok(Answer::new(found.map(Some), text))
}

pub fn reduced(count: BigUint, instance: &Instance) -> BigUint {
    instance
        .modulus
        .into_iter()
        .fold(count, |count, modulus| count % modulus)
}

pub fn distances(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let problem = job.instance(&[])?.problem;
    let area = problem.board().area();
    if !area.is_finite() {
        bad_input!(
            "{}: distances need a finite board; give one such as 8x8",
            job.keys.label(Key::Board)
        );
    }
    planner
        .budget
        .hold(DistanceGrid::bytes(area), "a distance for every square")?;
    Ok(Answer::new(
        planner
            .field(&problem, Span::Ever)?
            .map(|field| Value::Distances(area, field)),
        "",
    ))
}
