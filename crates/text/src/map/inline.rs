//! A map that is the value of a key.

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::model::map::Map;

use super::cells::paint;
use super::guess::level_layout;
use super::json;
use super::legend::Legend;
use crate::room;
use crate::source::Source;

/// Reads rows on separate lines or between slashes, or a JSON list of rows.
pub fn inline(text: &str, legend: &Legend, skip_lines: usize) -> Result<Map> {
    if json::is_meant(text, legend) {
        if skip_lines > 0 {
            bad_input!(
                "skip_lines: this map is a list, which has no lines to skip; drop those rows"
            );
        }

        return Ok(json::read(&Source::new("map", text), legend)?.0);
    }
    let has_slash_symbol = legend.iter().any(|(symbol, _)| symbol.contains('/'));
    let source = if text.contains('\n') || has_slash_symbol {
        Source::new("map", text)
    } else {
        Source::new("map", text.replace('/', "\n"))
    };
    let source = source.without_first_lines(skip_lines)?;
    room::check_lines(&source.text)?;
    let rows = legend.rows(&source.text);
    paint(
        &rows,
        level_layout(&rows, legend, &source)?,
        legend,
        &source,
    )
}
