//! The question `table`.

use num_bigint::{BigInt, BigUint};
use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_text::key::Key;
use piecewalk_text::ranges::{Ranges, place};

use super::answer::Value;
use super::expectation::Expectation;
use super::job::{Instance, Job};
use super::{Answer, Number, values};
use crate::files;

/// Entries share work within a batch. Batches grow eightfold, so the first lines come soon and the last costs most.
const FIRST_BATCH: u128 = 16;
const LARGEST_BATCH: u128 = 1 << 16;

/// A wider or larger table is written as lines even on a terminal.
const GRID_COLUMNS: u128 = 100;
const GRID_ENTRIES: u128 = 100_000;

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let (keys, budget) = (&job.keys, planner.budget);
    if keys.is_given(Key::List) {
        bad_input!(
            "{}: a table holds only numbers; ask `count` for the routes",
            keys.label(Key::List)
        );
    }
    let ranges = keys.required(
        Key::Over,
        "give the ranges, such as n=0..15 or x=1..6,y=1..8",
        Ranges::parse,
    )?;
    let read =
        |path| Expectation::new(&files::read(&keys.folder(Key::Expect).join(path))?, &ranges);
    let mut expectation = keys.read(Key::Expect, read)?;
    let (size, lengths) = (ranges.size(), ranges.lengths().collect::<Vec<_>>());
    let is_grid = keys.query.caller.is_terminal
        && matches!(lengths[..], [_, ..=GRID_COLUMNS])
        && size <= GRID_ENTRIES;
    let stream = keys.query.caller.stream.as_ref().filter(|_| !is_grid);
    let mut held = if stream.is_none() {
        size.saturating_mul(96 + 24 * lengths.len() as u128)
    } else {
        0
    };
    budget
        .hold(held, "the whole table")
        .map_err(|error| error.and("as plain text it is streamed instead"))?;

    let (mut entries, mut text, mut done, mut most) = (Vec::new(), String::new(), 0, FIRST_BATCH);
    while done < size && (stream.is_none() || expectation.as_ref().is_none_or(Expectation::holds)) {
        budget.report("filling the table", done, Some(size));
        let end = if size - done <= 2 * most {
            size
        } else {
            done + most
        };
        let batch = batch(job, &ranges, done..end, budget)?;
        let found = budget
            .quietly(|| values::values(job, planner, &batch))
            .map_err(|error| {
                let [from, to] =
                    [done, done + batch.len() as u128 - 1].map(|index| place(&ranges.scope(index)));
                error.at(if from == to {
                    format!("at {from}")
                } else {
                    format!("from {from} to {to}")
                })
            })?;
        for value in found {
            budget.spend(
                work::ALLOCATION
                    + value
                        .as_ref()
                        .map_or(0, |value| work::ARITHMETIC * value.bits()),
            )?;
            match &mut expectation {
                Some(expectation) => expectation.compare(done, value.clone().map(BigInt::from)),
                None if is_grid => {}
                None => text += &line(&ranges, done, &value),
            }
            if stream.is_none() {
                held += u128::from(value.as_ref().map_or(0, BigUint::bits));
                budget.hold(held, "the whole table")?;
                entries.push(value.map(Number));
            }
            done += 1;
        }
        if stream
            .is_some_and(|stream| !text.is_empty() && stream(&std::mem::take(&mut text)).is_break())
        {
            over_limit!("the query was cancelled");
        }
        most = most.max(8 * batch.len() as u128).min(LARGEST_BATCH);
    }

    text.pop();
    if is_grid {
        text = grid(&ranges, &entries);
    }
    let value = Value::Table(
        lengths.iter().map(|&length| length as usize).collect(),
        entries,
    );
    let answer = Answer::new(
        Found::new(value, "table", "entries on one board share their searches"),
        text,
    );
    Ok(expectation
        .into_iter()
        .fold(answer, |answer, expectation| expectation.judge(answer)))
}

/// The first instances among `indices` that have one board and one start, and so can share work.
fn batch(
    job: &Job,
    ranges: &Ranges,
    indices: std::ops::Range<u128>,
    budget: &Budget,
) -> Result<Vec<Instance>> {
    let mut batch: Vec<Instance> = Vec::new();
    for index in indices {
        let scope = ranges.scope(index);
        match (job.instance(&scope), batch.first()) {
            (Ok(instance), None) => batch.push(instance),
            (Ok(instance), Some(first)) if instance.problem == first.problem => {
                batch.push(Instance {
                    problem: first.problem.clone(),
                    ..instance
                });
            }
            (Err(error), None) => return Err(error.at(format!("at {}", place(&scope)))),
            _ => break,
        }
        budget.spend(work::SET_UP + batch[0].problem.board().blocked.len() as u64)?;
    }
    Ok(batch)
}

fn line(ranges: &Ranges, index: u128, value: &Option<BigUint>) -> String {
    let variables: String = ranges
        .scope(index)
        .iter()
        .map(|(_, value)| format!("{value} "))
        .collect();
    format!(
        "{variables}{}\n",
        value.as_ref().map_or("-1".into(), BigUint::to_string)
    )
}

/// The first variable runs down and the second across.
fn grid(ranges: &Ranges, entries: &[Option<Number>]) -> String {
    let [(down, rows), (across, cols)] = &ranges.0[..] else {
        return String::new();
    };
    let heading =
        std::iter::once(format!("{down}\\{across}")).chain(cols.clone().map(|col| col.to_string()));
    let mut cells: Vec<Vec<String>> = vec![heading.collect()];
    for (row, entries) in rows.clone().zip(entries.chunks(cols.clone().count())) {
        let values = entries
            .iter()
            .map(|entry| entry.as_ref().map_or("-1".into(), Number::to_string));
        cells.push(std::iter::once(row.to_string()).chain(values).collect());
    }
    let widths: Vec<usize> = (0..cells[0].len())
        .map(|col| cells.iter().map(|row| row[col].len()).max().unwrap_or(0))
        .collect();
    let padded = |(cell, width): (&String, &usize)| " ".repeat(width - cell.len()) + cell;
    let line = |row: &Vec<String>| {
        row.iter()
            .zip(&widths)
            .map(padded)
            .collect::<Vec<_>>()
            .join("  ")
    };
    cells.iter().map(line).collect::<Vec<_>>().join("\n")
}
