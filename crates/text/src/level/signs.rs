//! The sign by which a file shows its format, as `docs/levels.md` lists them.

use super::reading::Reading;
use crate::map::SEPARATORS;
use crate::source::Source;
use crate::{bare_map, level_file};

/// A key is looked for in so many lines, since a map may have millions.
const KEY_LINES: usize = 200;

fn lines(source: &Source) -> impl DoubleEndedIterator<Item = &str> {
    let lines = source.text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty())
}

/// Its extension, the member `format` of JSON, or a line that sets a key.
pub fn level_file(source: &Source, reading: &Reading) -> bool {
    // Here `=` may be a symbol, or stand in a header.
    let is_described = reading.describes_cells() || reading.skip_lines > Some(0);
    let sets_key = |(key, value): (&str, &str)| {
        let key = key.trim().trim_matches('"');
        let is_text = value.trim_start().starts_with(['"', '\'', '[']);
        let is_letter = |c: char| c.is_ascii_lowercase() || "_-".contains(c);
        let is_word = |key: &str| !key.is_empty() && key.chars().all(is_letter);
        match is_described {
            true => is_text && ["map", "piece"].contains(&key),
            false => is_word(key) || is_text && is_word(&key.to_lowercase()),
        }
    };
    let head = lines(source).take(KEY_LINES);
    let head = head.filter(|line| !bare_map::names_separator(line));
    source.name.ends_with(".toml")
        || level_file::is_json(source)
        || head.filter_map(|line| line.split_once('=')).any(sets_key)
}

pub fn movingai(source: &Source) -> bool {
    let first = lines(source).next();
    first.is_some_and(|line| line.starts_with("type "))
}

/// Two numbers, above a row that has none.
pub fn poj3322(source: &Source) -> bool {
    let mut lines = lines(source);
    let has_sides = lines.next().is_some_and(|line| is_numbers(line, 2));
    has_sides
        && lines
            .next()
            .is_some_and(|row| !row.contains(char::is_numeric))
}

/// Six numbers, below a name.
pub fn uva810(source: &Source) -> bool {
    let mut lines = lines(source);
    let has_name = lines.next().is_some_and(|line| !is_numbers(line, 6));
    has_name && lines.next().is_some_and(|line| is_numbers(line, 6))
}

pub fn codewars(source: &Source) -> bool {
    is_drawn_in(source, "01", ['B', 'X'])
}

pub fn coursera(source: &Source) -> bool {
    is_drawn_in(source, "o-", ['S', 'T'])
}

fn is_numbers(line: &str, count: usize) -> bool {
    let words: Vec<&str> = line.split_whitespace().take(count + 1).collect();
    words.len() == count && words.iter().all(|word| word.parse::<u32>().is_ok())
}

/// Whether the last row has only a format's symbols, and the file has one of its marks.
fn is_drawn_in(source: &Source, ground: &str, marks: [char; 2]) -> bool {
    let is_filler = |c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c);
    let is_native = |c: char| ground.contains(c) || marks.contains(&c) || is_filler(c);
    let last_row = lines(source).rfind(|line| !line.chars().all(is_filler));
    last_row.is_some_and(|row| row.chars().all(is_native)) && source.text.contains(marks)
}
