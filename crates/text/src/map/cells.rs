//! Rows in any layout to a map.

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;

use super::layout::{RowLayout, SEPARATORS};
use super::legend::Legend;
use super::literal::literal;
use super::numerals::is_number;
use super::painter::Painter;
use crate::damage::has_thousands;
use crate::source::Source;
use crate::words::{counted, quoted};

/// Each row is a slice of the source, if errors are to show it.
pub fn paint(rows: &[&str], layout: RowLayout, legend: &Legend, source: &Source) -> Result<Map> {
    match layout {
        RowLayout::Literal => return literal(rows, legend, source),
        RowLayout::Width(width) => check_whole_cells(rows, width, source)?,
        RowLayout::Separated(separator) => check_quotes(rows, separator, legend, source)?,
        _ => {}
    }
    // A spreadsheet saves a blank row as separators alone.
    let is_filled = |row: &&str| layout.length(row) > 0;
    let first = rows.iter().position(is_filled).unwrap_or(0);
    let end = rows.iter().rposition(is_filled).map_or(0, |last| last + 1);
    let rows = if layout.has_separator() {
        &rows[first..end]
    } else {
        rows
    };
    let cols = rows.iter().map(|row| layout.length(row)).max().unwrap_or(0);
    let mut painter = Painter::new(rows.len(), cols, legend, source)?;
    for (row, text) in rows.iter().enumerate() {
        for (col, cell) in layout.cells(text).take(cols).enumerate() {
            let symbol = symbol(cell, layout, legend);
            if symbol.len() > 1 && layout.has_separator() && is_run_together(symbol, legend) {
                let message = format!(
                    "the cell {} has several symbols; put the same separator between all cells, or none at all",
                    quoted(symbol)
                );
                return Err(source.point_at(symbol, Error::input(message)));
            }
            painter.paint(row, col, symbol, symbol)?;
        }
    }
    painter.finish()
}

/// A cell without its padding and quotes, unless those are part of a symbol.
#[inline]
fn symbol<'a>(cell: &'a str, layout: RowLayout, legend: &Legend) -> &'a str {
    if matches!(cell.as_bytes(), [byte] if byte.is_ascii_graphic() && *byte != b'"') {
        return cell;
    }
    if legend.get(cell).is_some() {
        return cell;
    }
    let trimmed = cell.trim();
    if !layout.has_separator() || !trimmed.contains('"') || legend.get(trimmed).is_some() {
        return trimmed;
    }
    trimmed.trim_matches('"').trim()
}

/// Whether an unknown cell is better explained as several cells than as one long symbol.
fn is_run_together(cell: &str, legend: &Legend) -> bool {
    if cell.chars().nth(1).is_none() || legend.get(cell).is_some() || is_number(cell) {
        return false;
    }
    cell.contains(|c: char| c.is_whitespace() || SEPARATORS.contains(&c))
        || cell.chars().all(|symbol| legend.of_char(symbol).is_some())
}

fn check_whole_cells(rows: &[&str], width: usize, source: &Source) -> Result<()> {
    for row in rows {
        let Some(last) = RowLayout::Width(width).cells(row).last() else {
            continue;
        };
        if last.chars().count() < width && !last.trim().is_empty() {
            let message = format!(
                "this row has {}, which is no whole number of cells {width} wide; pad it, or mend `cell_width`",
                counted(row.chars().count(), "character")
            );
            return Err(source.point_at(last, Error::input(message)));
        }
    }
    Ok(())
}

/// Refuses a quoted cell such as `"1,200"`, which would be cut in two. A row that is quoted as a whole
/// comes from a sheet that held it in one cell.
fn check_quotes(rows: &[&str], separator: char, legend: &Legend, source: &Source) -> Result<()> {
    let quoted_rows = rows.iter().filter(|row| row.contains('"'));
    for row in quoted_rows.filter(|_| legend.get("\"").is_none()) {
        let whole = row.trim_matches([separator, ' ', '"']);
        let is_cut = |inside: &&str| {
            let may_be_number = legend.numbers().is_some() && has_thousands(inside);
            let text = inside.trim_matches([separator, ' ']);
            text.contains(separator) && (text != whole || may_be_number)
        };
        if let Some(cell) = row.split('"').skip(1).step_by(2).find(is_cut) {
            let message = format!(
                "the cell {} holds the sign that parts the cells; write one symbol, or a whole number with no sign between its thousands",
                quoted(cell)
            );
            return Err(source.point_at(cell, Error::input(message)));
        }
    }
    Ok(())
}
