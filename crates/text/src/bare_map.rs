//! Maps as people save them: under a title, from a spreadsheet, or spaced out.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::map::{Legend, Meaning, Painter, literal};
use super::source::Source;
use crate::words::quoted;

const SEPARATORS: [char; 3] = ['\t', ',', ';'];

/// The map, and its title if it has one.
pub fn read(source: &Source, legend: &Legend) -> Result<(Map, Option<String>)> {
    let lines = source.lines();
    let lines = &lines[usize::from(lines.first().is_some_and(|line| names_separator(line)))..];
    let (title, rows) = without_title(lines, legend);
    if let Some(row) = stray_blank(rows, legend) {
        let message = "this blank line may or may not be a row; remove it, or draw its squares as having no floor";
        return Err(source.point_at(row, Error::input(message)));
    }
    let separator = SEPARATORS
        .into_iter()
        .find(|&separator| rows.iter().any(|row| row.contains(separator)));
    let map = if let Some(separator) = separator {
        from_cells(rows, |row| row.split(separator), legend, source)?
    } else if let Some(first) = spacing(rows) {
        from_cells(rows, |row| every_second(row, first), legend, source)?
    } else if let Some(row) = out_of_step(rows, legend) {
        let message = "the other rows have a space between cells, and this one is out of step; line it up with them";
        return Err(source.point_at(row, Error::input(message)));
    } else {
        literal(rows, legend, source)?
    };
    Ok((map, title))
}

/// Excel's `sep=;`.
pub fn names_separator(line: &str) -> bool {
    line.strip_prefix("sep=")
        .is_some_and(|rest| rest.trim_matches(SEPARATORS).is_empty())
}

/// Splits off a first line that reads as words. One that could be a mistyped row stays, and is refused.
fn without_title<'a>(lines: &'a [&'a str], legend: &Legend) -> (Option<String>, &'a [&'a str]) {
    let [first, rest @ ..] = lines else {
        return (None, lines);
    };
    let is_symbol = |symbol: char| legend.of_char(symbol).is_some();
    let title = first.trim_matches(|c: char| {
        c.is_whitespace() || "#/=-*\"".contains(c) || SEPARATORS.contains(&c)
    });
    let marks = || {
        title
            .chars()
            .filter(|c| !c.is_whitespace() && !SEPARATORS.contains(c))
    };
    let foreign = marks().filter(|&c| !is_symbol(c)).count();
    let drawn = marks()
        .filter(|&c| is_symbol(c) && !c.is_alphanumeric())
        .count();
    let is_row_sized = rest
        .first()
        .is_some_and(|next| next.chars().count() == first.chars().count());
    let is_word = |word: &str| {
        word.chars().count() >= 3 && !word.chars().all(|letter| word.starts_with(letter))
    };
    let has_word = title.split(|c: char| !c.is_alphabetic()).any(is_word);
    let has = |row: &str, mark: fn(&Meaning) -> bool| {
        row.chars().any(|c| legend.of_char(c).is_some_and(mark))
    };
    let has_only =
        |mark: fn(&Meaning) -> bool| has(first, mark) && !rest.iter().any(|row| has(row, mark));
    let may_be_row =
        is_row_sized && (drawn > 0 || has_only(|m| m.is_start) || has_only(|m| m.is_goal));
    let is_mostly_foreign =
        foreign >= 2 && 2 * foreign > marks().count() || foreign >= 3 && drawn == 0;
    if rest.is_empty() || may_be_row || !(is_mostly_foreign && has_word) {
        return (None, lines);
    }
    (
        Some(title.into()),
        &rest[rest.iter().take_while(|line| line.is_empty()).count()..],
    )
}

fn draws_hole(row: &str, legend: &Legend) -> bool {
    row.chars()
        .any(|c| !c.is_whitespace() && legend.of_char(c).is_some_and(|meaning| meaning.is_hole))
}

/// A blank line inside a map that is double-spaced, or that draws its other holes as symbols.
fn stray_blank<'a>(rows: &[&'a str], legend: &Legend) -> Option<&'a str> {
    let is_blank = |row: &&str| {
        row.chars()
            .all(|c| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c))
    };
    let rows = &rows[rows.iter().position(|row| !is_blank(row))?
        ..=rows.iter().rposition(|row| !is_blank(row))?];
    let blank = rows.iter().copied().find(is_blank)?;
    let is_double_spaced = rows.len() >= 5 && rows.iter().skip(1).step_by(2).all(is_blank);
    (is_double_spaced || rows.iter().any(|row| draws_hole(row, legend))).then_some(blank)
}

fn is_spaced(row: &str, first: usize) -> bool {
    row.chars()
        .skip(1 - first)
        .step_by(2)
        .all(char::is_whitespace)
}

/// The column of the first cell, if every second column is blank throughout.
fn spacing(rows: &[&str]) -> Option<usize> {
    let is_wide = rows
        .iter()
        .any(|row| row.trim_start().chars().nth(1).is_some());
    (0..2).find(|&first| is_wide && rows.iter().all(|row| is_spaced(row, first)))
}

/// A row that slips in a map that is mostly spaced out. Holes drawn as symbols show that its spaces are not holes.
fn out_of_step<'a>(rows: &[&'a str], legend: &Legend) -> Option<&'a str> {
    (0..2).find_map(|first| {
        let is_full = |row: &&&str| row.len() >= 5 && is_spaced(row, first) && !row.contains("  ");
        let is_mostly_spaced = 2 * rows.iter().filter(is_full).count() > rows.len();
        let slip = rows.iter().find(|row| !is_spaced(row, first));
        slip.filter(|_| {
            is_mostly_spaced
                && rows
                    .iter()
                    .filter(is_full)
                    .any(|row| draws_hole(row, legend))
        })
        .copied()
    })
}

fn every_second(row: &str, first: usize) -> impl Iterator<Item = &str> {
    row.char_indices()
        .skip(first)
        .step_by(2)
        .map(|(at, symbol)| &row[at..at + symbol.len_utf8()])
}

fn from_cells<'a, Cells: Iterator<Item = &'a str>>(
    rows: &[&'a str],
    cells: impl Fn(&'a str) -> Cells,
    legend: &Legend,
    source: &Source,
) -> Result<Map> {
    let bare = |cell: &'a str| cell.trim().trim_matches('"').trim();
    let width = |row: &'a str| {
        cells(row)
            .enumerate()
            .filter(|(_, cell)| !bare(cell).is_empty())
            .last()
            .map(|last| last.0)
    };
    // A spreadsheet saves a blank row as separators alone.
    let (first, last) = (
        rows.iter().position(|row| width(row).is_some()),
        rows.iter().rposition(|row| width(row).is_some()),
    );
    let rows = first
        .zip(last)
        .map_or(&[][..], |(first, last)| &rows[first..=last]);
    let cols = rows
        .iter()
        .filter_map(|row| width(row))
        .max()
        .map_or(0, |last| last + 1);
    let mut painter = Painter::new(rows.len(), cols, legend, source)?;
    for (row, text) in rows.iter().enumerate() {
        for (col, cell) in cells(text).map(bare).enumerate() {
            let mut symbols = cell.chars();
            match (symbols.next(), symbols.next()) {
                (None, _) => {}
                (Some(_), None) => painter.paint(row, col, cell, cell)?,
                _ => {
                    let message = format!(
                        "the cell {} has several symbols; put the same separator between all cells, or none at all",
                        quoted(cell)
                    );
                    return Err(source.point_at(cell, Error::input(message)));
                }
            }
        }
    }
    painter.finish()
}
