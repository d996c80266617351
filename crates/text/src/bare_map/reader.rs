//! A file that holds a map and no keys.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::title::without_title;
use crate::level::Level;
use crate::map::{self, Layout, Legend, SEPARATORS, is_row_of_numbers, json};
use crate::source::Source;
use crate::words::counted;

/// The most lines of sizes and coordinates that are looked for above a grid of numbers.
const MOST_HEADER_LINES: usize = 8;
/// The most numbers on such a line.
const MOST_HEADER_NUMBERS: usize = 6;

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
    let (title, rows) = without_title(&lines[usize::from(has_separator_line)..], legend);
    if let Some(header) = header_length(rows, legend) {
        return Err(unskipped_header(rows, header, legend, source));
    }
    let (map, layout) = grid(rows, legend, source)?;
    let mut notes = Vec::new();
    if legend.is_custom() {
        notes.extend(
            title
                .as_ref()
                .map(|_| "the first line is taken as a title, and not as a row".into()),
        );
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

fn words(row: &str) -> impl Iterator<Item = &str> {
    let words = row.split(|c: char| c.is_whitespace() || SEPARATORS.contains(&c));
    words.filter(|word| !word.is_empty())
}

/// How many lines of a few numbers stand above rows that are alike in shape, and unlike them.
fn header_length(rows: &[&str], legend: &Legend) -> Option<usize> {
    let shape = |row: &str| match words(row).count() {
        1 => (1, row.trim().chars().count()),
        count => (count, 0),
    };
    let is_few_numbers =
        |row: &str| words(row).nth(MOST_HEADER_NUMBERS).is_none() && is_row_of_numbers(row);
    if !is_few_numbers(rows.first()?) || legend.cell_width().is_some() {
        return None;
    }
    let row_shape = shape(rows.last()?);
    // A short run of the map's own symbols is a short row.
    let is_short_row = |row: &str| {
        row_shape.0 == 1
            && words(row).count() == 1
            && row.chars().all(|c| legend.of_char(c).is_some())
    };
    let is_header =
        |row: &&&str| is_few_numbers(row) && shape(row) != row_shape && !is_short_row(row);
    let length = rows
        .iter()
        .take(MOST_HEADER_LINES)
        .take_while(is_header)
        .count();
    let body = &rows[length..];
    let has_number = rows[..length].iter().any(|row| words(row).next().is_some());
    (has_number && body.len() >= 2 && body.iter().all(|row| shape(row) == row_shape))
        .then_some(length)
}

/// The advice to skip a header, after whatever else is wrong with the rows below it.
fn unskipped_header(rows: &[&str], header: usize, legend: &Legend, source: &Source) -> Error {
    let lines = source.line_of(rows[header]) - 1;
    let advice = format!(
        "the first {} look{} like a header; give `skip_lines` {lines}, or make all rows as long as each other",
        if lines == 1 {
            "line".into()
        } else {
            counted(lines, "line")
        },
        if lines == 1 { "s" } else { "" },
    );
    match grid(&rows[header..], legend, source) {
        Ok(_) => source.point_at(rows[0], Error::input(advice)),
        Err(error) => error.below(advice),
    }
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
