//! The forms of an answer that only the command line prints.

use std::fmt::{Display, Formatter};

use crate::query::Answer;
use crate::query::answer::{CSV, GridStyle, Shown, Value, rows, write_grid};

/// The value alone, with -1 for no route.
pub fn bare(answer: &Answer) -> impl Display {
    Shown(move |f: &mut Formatter| match answer.reply().value() {
        Value::Number(None) => f.write_str("-1"),
        Value::Number(Some(number)) => number.fmt(f),
        Value::Text(text) => f.write_str(text),
        Value::Table { entries, .. } => write_grid(
            f,
            entries.iter().map(|entry| std::iter::once(entry.as_ref())),
            &CSV,
        ),
        Value::Distances(board, grid) => write_grid(f, rows(board, grid), &CSV),
    })
}

/// The text for a terminal, where distances stand in columns.
pub fn aligned(answer: &Answer) -> impl Display {
    Shown(move |f: &mut Formatter| {
        let Value::Distances(board, grid) = answer.reply().value() else {
            return answer.fmt(f);
        };
        let most = grid.rows().flatten().flatten().max().unwrap_or(0);
        let style = GridStyle {
            missing: ".",
            between_cells: " ",
            width: most.to_string().len(),
            ..CSV
        };
        write_grid(f, rows(board, grid), &style)
    })
}

pub fn choice_of_engine(answer: &Answer) -> String {
    let found = &answer.found;
    let estimate = |(name, work): &(&str, u128)| format!("{name} {}", duration(*work));
    let estimates: Vec<String> = found.estimates.iter().map(estimate).collect();
    let mut text = format!("{}, because {}", found.engine, found.why);
    if !estimates.is_empty() {
        text += &format!(" (estimates: {})", estimates.join(", "));
    }
    text
}

fn duration(nanoseconds: u128) -> String {
    match nanoseconds / 1000 {
        micros @ ..10_000 => format!("{} µs", micros.max(1)),
        micros @ ..10_000_000 => format!("{} ms", micros / 1000),
        micros @ ..10_000_000_000 => format!("{} s", micros / 1_000_000),
        _ => "hours or more".into(),
    }
}
