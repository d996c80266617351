//! A file that holds a map and no keys.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::header;
use super::title::{self, FirstLine};
use crate::damage::has_thousands;
use crate::level::Level;
use crate::map::{self, Drawn, Legend, RowLayout, SEPARATORS, is_row_of_numbers, json};
use crate::source::Source;
use crate::words::counted;

/// A level with a map, and no piece. With `skip_lines`, the user has said where the rows begin.
pub fn read(source: &Source, legend: &Legend, skip_lines: Option<usize>) -> Result<Level> {
    if json::is_meant(&source.text, legend) {
        return json::read(source, legend);
    }
    let lines = legend.rows(&source.text);
    let has_separator_line = lines.first().is_some_and(|line| names_separator(line));
    let lines = &lines[usize::from(has_separator_line)..];
    let first_line = match lines {
        [first, rest @ ..] => title::classify(first, rest, legend),
        [] => FirstLine::Row,
    };
    let first_line = match legend.other() {
        Some(_) => beside_other(first_line, lines, skip_lines, source)?,
        None => first_line,
    };
    let (title, rows) = match first_line {
        FirstLine::Title(title) => {
            let blank_lines = lines[1..].iter().take_while(|line| line.trim().is_empty());
            (Some(title.to_string()), &lines[1 + blank_lines.count()..])
        }
        FirstLine::Row | FirstLine::Doubtful => (None, lines),
    };
    let (map, layout) = headless_grid(rows, legend, source).map_err(|error| match first_line {
        FirstLine::Doubtful => error.below(format!(
            "the first line may be a title or a damaged row; if it is a title, give `skip_lines` {}",
            source.line_of(lines[0])
        )),
        FirstLine::Row | FirstLine::Title(_) => error,
    })?;
    if legend.is_custom() {
        if skip_lines.is_none() {
            header::check_first_row(rows, layout, &map, source)?;
        }
        check_full_rows(rows, layout, &map, source)?;
    }
    let first_row = rows
        .first()
        .filter(|_| title.is_some() || has_separator_line);
    let lines_above = first_row.map_or(0, |row| source.line_of(row) - 1);
    let drawn = Drawn::new(map, layout, source.text.lines().skip(lines_above));
    Ok(Level {
        title,
        ..drawn.into()
    })
}

/// With `other` in the legend any title could be read as a row, so the user must say which it is,
/// unless it has the size of the next row.
fn beside_other<'a>(
    first_line: FirstLine,
    lines: &[&str],
    skip_lines: Option<usize>,
    source: &Source,
) -> Result<FirstLine<'a>> {
    let size = |line: &str| match title::words(line).count() {
        1 => (1, line.chars().count()),
        cells => (cells, 0),
    };
    let is_settled = skip_lines.is_some() || matches!(first_line, FirstLine::Row);
    if is_settled || size(lines[0]) == size(lines[1]) {
        return Ok(FirstLine::Row);
    }
    let message = format!(
        "beside `other`, this line may be a title or a row; give `skip_lines` {} if it is a title, and 0 if it is a row",
        source.line_of(lines[0])
    );
    Err(source.point_at(lines[0], Error::input(message)))
}

/// Excel's `sep=;`.
pub fn names_separator(line: &str) -> bool {
    line.strip_prefix("sep=")
        .is_some_and(|rest| rest.trim_matches(SEPARATORS).trim().is_empty())
}

/// Refuses lines of sizes or coordinates above a grid, which might otherwise be read as rows.
fn headless_grid(rows: &[&str], legend: &Legend, source: &Source) -> Result<(Map, RowLayout)> {
    let whole = grid(rows, legend, source);
    // In a format's own symbols, whatever can be read is a row.
    if whole.is_ok() && !legend.is_custom() {
        return whole;
    }
    let Some(length) = header::length(rows, legend) else {
        return whole;
    };
    // A cell such as `"1,200"` only makes its row look longer. To skip that row would lose it.
    let has_cut_number = |row: &&str| row.split('"').skip(1).step_by(2).any(has_thousands);
    if whole.is_err() && rows[..length].iter().any(has_cut_number) {
        return whole;
    }
    let advice = header::advice(source.line_of(rows[length]) - 1);
    Err(match grid(&rows[length..], legend, source) {
        Ok(_) => source.point_at(rows[0], Error::input(advice)),
        Err(error) => error.below(advice),
    })
}

fn grid(rows: &[&str], legend: &Legend, source: &Source) -> Result<(Map, RowLayout)> {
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

/// Programs save every cell of a grid, so a short row among numbers has lost a cell, or is no row.
fn check_full_rows(rows: &[&str], layout: RowLayout, map: &Map, source: &Source) -> Result<()> {
    if !layout.has_separator() || !rows.iter().all(|row| is_row_of_numbers(row)) {
        return Ok(());
    }
    // The tabs or spaces of a row's last empty cells were trimmed from it.
    let cells = |row: &str| {
        let rest = &source.text[source.offset_of(row).unwrap_or(0)..];
        layout.cells(rest.lines().next().unwrap_or(row)).count()
    };
    let is_short = |row: &&&str| layout.length(row) > 0 && cells(row) < map.cols();
    let Some(row) = rows.iter().find(is_short) else {
        return Ok(());
    };
    let message = format!(
        "this row has {}, and others have {}; draw every square, or remove the line",
        counted(cells(row), "cell"),
        map.cols()
    );
    Err(source.point_at(row, Error::input(message)))
}
