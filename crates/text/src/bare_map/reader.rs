//! A file that holds a map and no keys.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::header;
use super::title::{is_doubtful, without_title};
use crate::level::Level;
use crate::map::{self, Layout, Legend, SEPARATORS, is_row_of_numbers, json};
use crate::source::Source;
use crate::words::counted;

/// A level with a map, and no piece.
pub fn read(source: &Source, legend: &Legend) -> Result<Level> {
    if json::is_meant(&source.text, legend) {
        let (map, note) = json::read(source, legend)?;
        return Ok(Level {
            notes: note.into_iter().collect(),
            ..Level::new(Some(map), None)
        });
    }
    let lines = legend.rows(&source.text);
    let has_separator_line = lines.first().is_some_and(|line| names_separator(line));
    let lines = &lines[usize::from(has_separator_line)..];
    let (title, rows) = without_title(lines, legend);
    let (map, layout) = headless_grid(rows, legend, source)?;
    let mut notes = Vec::new();
    if title.is_some() && is_doubtful(lines[0], rows[0], legend) {
        notes.push("the first line is taken as a title, and not as a row".into());
    }
    if legend.is_custom() {
        notes.extend(header::note(rows[0], layout, &map, source));
        notes.extend(short_row_note(rows, layout, &map, source));
    }
    Ok(Level {
        title,
        notes,
        ..Level::new(Some(map), None)
    })
}

/// Excel's `sep=;`.
pub fn names_separator(line: &str) -> bool {
    line.strip_prefix("sep=")
        .is_some_and(|rest| rest.trim_matches(SEPARATORS).trim().is_empty())
}

/// Refuses lines of sizes or coordinates above a grid, which might otherwise be read as rows.
fn headless_grid(rows: &[&str], legend: &Legend, source: &Source) -> Result<(Map, Layout)> {
    let whole = grid(rows, legend, source);
    // In a format's own symbols, whatever can be read is a row.
    if whole.is_ok() && !legend.is_custom() {
        return whole;
    }
    let Some(length) = header::length(rows, legend) else {
        return whole;
    };
    let advice = header::advice(source.line_of(rows[length]) - 1);
    Err(match grid(&rows[length..], legend, source) {
        Ok(_) => source.point_at(rows[0], Error::input(advice)),
        Err(error) => error.below(advice),
    })
}

fn grid(rows: &[&str], legend: &Legend, source: &Source) -> Result<(Map, Layout)> {
    if let Some(row) = stray_blank(rows, legend) {
        let message = "this blank line may or may not be a row; remove it, or draw its squares as having no floor";
        return Err(source.point_at(row, Error::input(message)));
    }
    let layout = map::bare_layout(rows, legend, source)?;
    Ok((map::paint(rows, layout, legend, source)?, layout))
}

/// A blank line inside a map that is double-spaced, is all numbers, or draws its other holes as symbols.
fn stray_blank<'a>(rows: &[&'a str], legend: &Legend) -> Option<&'a str> {
    const THREE_SPACED_ROWS: usize = 5;
    let is_filler = |c: char| {
        let is_gap = c.is_whitespace() || c == '"' || SEPARATORS.contains(&c);
        is_gap
            && legend
                .of_char(c)
                .is_none_or(|meaning| meaning.is_hole && c.is_whitespace())
    };
    let is_blank = |row: &&str| row.chars().all(is_filler);
    let first = rows.iter().position(|row| !is_blank(row))?;
    let last = rows.iter().rposition(|row| !is_blank(row))?;
    let rows = &rows[first..=last];
    let blank = rows.iter().copied().find(is_blank)?;
    let is_double_spaced =
        rows.len() >= THREE_SPACED_ROWS && rows.iter().skip(1).step_by(2).all(is_blank);
    let is_stray = is_double_spaced
        || rows.iter().any(|row| legend.draws_hole(row))
        || rows.iter().all(|row| is_row_of_numbers(row));
    is_stray.then_some(blank)
}

/// Programs save every cell of a grid, so a short row among numbers may be no row at all.
fn short_row_note(rows: &[&str], layout: Layout, map: &Map, source: &Source) -> Option<String> {
    if !layout.has_separator() || !rows.iter().all(|row| is_row_of_numbers(row)) {
        return None;
    }
    let row = rows
        .iter()
        .find(|row| (1..map.cols()).contains(&layout.length(row)))?;
    Some(format!(
        "line {} has {} of {}, and the rest of that row has no floor",
        source.line_of(row),
        counted(layout.length(row), "cell"),
        map.cols()
    ))
}
