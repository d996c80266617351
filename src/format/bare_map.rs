//! Maps as people save them: under a title, from a spreadsheet, or spaced out.

use super::map::{Legend, Painter, literal};
use super::source::Source;
use crate::error::{Error, Result, quoted};
use crate::model::map::Map;

const SEPARATORS: [char; 3] = ['\t', ',', ';'];

/// The map, and its title if it has one.
pub fn read(source: &Source) -> Result<(Map, Option<String>)> {
    let legend = Legend::bare();
    let lines = source.lines();
    let (title, rows) = without_title(&lines, |symbol| legend.0.contains_key(&symbol));
    let separator = SEPARATORS.into_iter().find(|&separator| rows.iter().any(|row| row.contains(separator)));
    let map = if let Some(separator) = separator {
        from_cells(rows, |row| row.split(separator), &legend, source)?
    } else if let Some(first) = spacing(rows) {
        let cells = |row| every_second(row, first);
        from_cells(rows, cells, &legend, source)?
    } else {
        literal(rows, &legend, source)?
    };
    Ok((map, title))
}

/// Splits off a first line that reads as words. One that could be a mistyped row stays, and is refused.
pub fn without_title<'a>(lines: &'a [&'a str], is_symbol: impl Fn(char) -> bool) -> (Option<String>, &'a [&'a str]) {
    let [first, rest @ ..] = lines else { return (None, lines) };
    let title = first.trim_matches(|c: char| c.is_whitespace() || "#/=-*\"".contains(c) || SEPARATORS.contains(&c));
    let marks = || title.chars().filter(|c| !c.is_whitespace() && !SEPARATORS.contains(c));
    let foreign = marks().filter(|&c| !is_symbol(c)).count();
    let drawn = marks().filter(|&c| is_symbol(c) && !c.is_alphanumeric()).count();
    let is_row_sized = rest.first().is_some_and(|next| next.chars().count() == first.chars().count());
    let has_word = title.split(|c: char| !c.is_alphabetic()).any(|word| word.chars().count() >= 3);
    let reads_as_words = foreign >= 2 && 2 * foreign > marks().count() && has_word && !(is_row_sized && drawn > 0);
    if rest.is_empty() || !reads_as_words {
        return (None, lines);
    }
    (Some(title.into()), &rest[rest.iter().take_while(|line| line.is_empty()).count()..])
}

/// The column of the first cell, if every second column is blank throughout.
fn spacing(rows: &[&str]) -> Option<usize> {
    let blank = |first: usize| rows.iter().all(|row| row.chars().skip(1 - first).step_by(2).all(char::is_whitespace));
    (0..2).find(|&first| blank(first)).filter(|_| rows.iter().any(|row| row.trim_start().chars().nth(1).is_some()))
}

fn every_second(row: &str, first: usize) -> impl Iterator<Item = &str> {
    row.char_indices().skip(first).step_by(2).map(|(at, symbol)| &row[at..at + symbol.len_utf8()])
}

fn from_cells<'a, Cells: Iterator<Item = &'a str>>(
    rows: &[&'a str],
    cells: impl Fn(&'a str) -> Cells,
    legend: &Legend,
    source: &Source,
) -> Result<Map> {
    let bare = |cell: &'a str| cell.trim().trim_matches('"').trim();
    let width =
        |row: &'a str| cells(row).enumerate().filter(|(_, cell)| !bare(cell).is_empty()).last().map(|last| last.0);
    // A spreadsheet saves a blank row as separators alone.
    let (first, last) =
        (rows.iter().position(|row| width(row).is_some()), rows.iter().rposition(|row| width(row).is_some()));
    let rows = first.zip(last).map_or(&[][..], |(first, last)| &rows[first..=last]);
    let cols = rows.iter().filter_map(|row| width(row)).max().map_or(0, |last| last + 1);
    let mut painter = Painter::new(rows.len(), cols, legend, source)?;
    for (row, text) in rows.iter().enumerate() {
        for (col, cell) in cells(text).map(bare).enumerate() {
            let mut symbols = cell.chars();
            match (symbols.next(), symbols.next()) {
                (None, _) => {}
                (Some(symbol), None) => painter.paint(row, col, symbol, cell)?,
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
    Ok(painter.finish())
}
