//! A map as JSON: a list of rows, or an object with one such member.

use std::borrow::Cow;

use piecewalk_core::error::{Error, Result};
use piecewalk_core::model::map::Map;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

use super::cells::paint;
use super::guess::level_layout;
use super::legend::Legend;
use super::painter::Painter;
use crate::key::Key;
use crate::level::Level;
use crate::room::{self, SLICE_BYTES};
use crate::source::Source;
use crate::words::quoted;

/// Whether a text is meant as JSON. A map that is drawn with brackets is not.
pub fn is_meant(text: &str, legend: &Legend) -> bool {
    let text = text.trim_start();
    let Some(rest) = text.strip_prefix(['[', '{']) else {
        return false;
    };
    if legend
        .iter()
        .any(|(symbol, _)| symbol.starts_with(&text[..1]))
    {
        return serde_json::from_str::<IgnoredAny>(text).is_ok();
    }
    rest.trim_start().starts_with(['[', ']', '}', '"'])
        || serde_json::from_str::<IgnoredAny>(text).is_ok()
}

/// A level with a map, and no piece.
pub fn read(source: &Source, legend: &Legend) -> Result<Level> {
    let text = source.text.trim();
    if text.starts_with('[') {
        return Ok(Level::new(Some(grid(text, legend, source)?), None));
    }
    let members = source.json_members(text)?;
    let with_rows = |opener: char| -> Vec<&(String, &str)> {
        members
            .iter()
            .filter(|(name, value)| is_list_of(value, opener) && key_named(name).is_none())
            .collect()
    };
    let mut grids = with_rows('[');
    if grids.is_empty() {
        grids = with_rows('"');
    }
    let message = match grids[..] {
        [(_, value)] => {
            let map = grid(value, legend, source)?;
            let given = members.iter().filter(|(_, value)| *value != "null");
            let mark = |(name, _): &(String, &str)| Some((mark_named(name, &map)?, name.clone()));
            return Ok(Level {
                unread_marks: given.filter_map(mark).collect(),
                ..Level::new(Some(map), None)
            });
        }
        [] => "this is JSON, but no member of it is a grid; give a list of rows, each a list of symbols".into(),
        [(first, _), (second, _), ..] => format!(
            "this is JSON in which both {} and {} may be the grid; keep one",
            quoted(first),
            quoted(second)
        ),
    };
    let place = grids.get(1).map_or(text, |(_, value)| value);
    Err(source.point_at(place, Error::input(message)))
}

fn key_named(member: &str) -> Option<Key> {
    let singular = member.trim_end_matches(['s', 'S']);
    let mut keys = [Key::Start, Key::Goal].into_iter();
    keys.find(|key| key.name().eq_ignore_ascii_case(singular))
}

/// The mark that a member gives. With no start drawn, the piece would silently begin on the first
/// square, so there any likely name counts.
fn mark_named(member: &str, map: &Map) -> Option<Key> {
    let name = member.to_lowercase();
    let is_like_start = ["start", "spawn", "player"]
        .iter()
        .any(|word| name.contains(word));
    key_named(member).or((is_like_start && map.starts.is_empty()).then_some(Key::Start))
}

/// Whether a value is a list whose first item begins with `opener`.
fn is_list_of(value: &str, opener: char) -> bool {
    let items = value.strip_prefix('[');
    items.is_some_and(|items| items.trim_start().starts_with(opener))
}

/// `text` is a slice of the source: a list of rows, which are all strings or all lists of symbols.
pub fn grid(text: &str, legend: &Legend, source: &Source) -> Result<Map> {
    room::check(length(text, source)?, SLICE_BYTES)?;
    let rows: Vec<&RawValue> = source.json(text)?;
    let opener = if is_list_of(text, '"') { '"' } else { '[' };
    if let Some(row) = rows.iter().find(|row| !row.get().starts_with(opener)) {
        let message = "this JSON is not a grid; give a list of rows, each a list of symbols";
        return Err(source.point_at(row.get(), Error::input(message)));
    }
    if opener == '"' {
        room::check(rows.len(), 2 * SLICE_BYTES)?;
        let rows: Vec<Cow<str>> = rows
            .iter()
            .map(|row| symbol(row, source))
            .collect::<Result<_>>()?;
        let rows: Vec<&str> = rows.iter().map(|row| &**row).collect();
        return paint(&rows, level_layout(&rows, legend, source)?, legend, source);
    }
    let mut cols = 0;
    for row in &rows {
        cols = cols.max(length(row.get(), source)?);
    }
    room::check(cols, SLICE_BYTES)?;
    let mut painter = Painter::new(rows.len(), cols, legend, source)?;
    for (row, text) in rows.iter().enumerate() {
        let cells: Vec<&RawValue> = source.json(text.get())?;
        for (col, cell) in cells.into_iter().enumerate() {
            painter.paint(row, col, &symbol(cell, source)?, cell.get())?;
        }
    }
    painter.finish()
}

/// Counts a list's items, and holds none.
fn length(list: &str, source: &Source) -> Result<usize> {
    Ok(source.json::<Vec<IgnoredAny>>(list)?.len())
}

/// `null` is a blank cell, and a number, `true` or `false` is the symbol that it spells.
fn symbol<'a>(cell: &'a RawValue, source: &Source) -> Result<Cow<'a, str>> {
    let text = cell.get();
    if text.starts_with(['[', '{']) {
        let message = "this cell of the JSON grid is not a symbol; give a number or a string";
        return Err(source.point_at(text, Error::input(message)));
    }
    match text
        .strip_prefix('"')
        .and_then(|text| text.strip_suffix('"'))
    {
        Some(inner) if inner.contains('\\') => source.json(text).map(Cow::Owned),
        Some(inner) => Ok(inner.into()),
        None if text == "null" => Ok("".into()),
        None => Ok(text.into()),
    }
}
