//! The question `table`.

mod direct;
mod entries;
mod expectation;
mod filling;
mod lines;
mod output;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_text::key::Key;
use piecewalk_text::ranges::Ranges;

use self::entries::Entries;
use self::expectation::Expectation;
use self::output::Output;
use super::answer::Answer;
use super::job::Job;

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let (keys, budget) = (&job.keys, planner.budget);
    if keys.is_given(Key::List) {
        bad_input!(
            "{}: a table holds only numbers; ask `count` for the routes",
            keys.label(Key::List)
        );
    }
    if keys.is_given(Key::At) && keys.is_given(Key::Over) {
        bad_input!(
            "{} and {} exclude each other; give one",
            keys.label(Key::At),
            keys.label(Key::Over)
        );
    }
    let ranges = keys
        .read(Key::Over, Ranges::parse)?
        .filter(|_| !keys.is_given(Key::At));
    let mut variables = job.ordered_variables(ranges.as_ref().map(Ranges::names))?;
    if let Some(ranges) = &ranges {
        if variables.len() != ranges.names().len()
            || variables.iter().any(|name| !ranges.names().contains(name))
        {
            bad_input!(
                "{}: it must name the variables of {}",
                keys.label(Key::Variables),
                keys.label(Key::Over)
            );
        }
        variables = ranges.names();
    }
    let read = |path| {
        keys.access(Key::Expect).parse(path, |file| {
            Expectation::new(file, variables.len(), ranges.as_ref())
        })
    };
    let expectation = keys.read(Key::Expect, read)?;
    let mut entries = Entries::new(keys, &variables, ranges.as_ref(), expectation.as_ref())?;
    let mut output = Output::new(keys, ranges.as_ref(), expectation, budget)?;
    filling::fill(job, planner, &mut entries, &mut output)?;
    let (table, notes) = output.finish(budget)?;
    let mut answer = Answer::new(Found::new(
        table,
        "table",
        "entries on one board share their searches",
    ));
    answer.notes = notes;
    Ok(answer)
}
