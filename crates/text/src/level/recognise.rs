//! Tells a file's format from its content.

use super::reading::Reading;
use crate::bare_map;
use crate::level_file;
use crate::map::{Legend, json};
use crate::source::Source;

/// How many lines, and how many characters of each, are looked at.
const SAMPLE: usize = 200;

fn head(source: &Source) -> Vec<&str> {
    let lines = source.text.lines().map(str::trim);
    lines.filter(|line| !line.is_empty()).take(SAMPLE).collect()
}

pub fn is_level_file(source: &Source, reading: &Reading) -> bool {
    if source.name.ends_with(".toml") || level_file::is_json(source) {
        return true;
    }
    let is_key = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || "_-\"".contains(c))
    };
    let head = head(source);
    let lines = head.iter().filter(|line| !bare_map::names_separator(line));
    let mut settings = lines.filter_map(|line| line.split_once('='));
    if reading.describes_cells() || reading.skip_lines > Some(0) {
        // Here `=` may be a symbol, or stand in a header.
        let is_text = |value: &str| value.trim_start().starts_with(['"', '\'', '[']);
        return settings.any(|(key, value)| {
            ["map", "piece"].contains(&key.trim().trim_matches('"')) && is_text(value)
        });
    }
    settings.any(|(key, value)| {
        is_key(key.trim()) || value.contains('"') && is_key(&key.trim().to_lowercase())
    })
}

/// The format of a file that is no level file.
pub fn map_format(source: &Source) -> &'static str {
    if json::is_meant(&source.text, &Legend::default()) {
        return "map";
    }
    let head = head(source);
    let has_numbers = |line: usize, count: usize| {
        let words = head
            .get(line)
            .into_iter()
            .flat_map(|line| line.split_whitespace());
        let words: Vec<&str> = words.take(count + 1).collect();
        words.len() == count && words.iter().all(|word| word.parse::<u32>().is_ok())
    };
    // The commonest family of symbols decides, so that a typo is reported as one.
    let body = &head[usize::from(head.len() > 1)..];
    let tally = |symbols: &str| {
        let sample = body.iter().flat_map(|line| line.chars().take(SAMPLE));
        sample.filter(|&c| symbols.contains(c)).count()
    };
    if head.first().is_some_and(|line| line.starts_with("type ")) && head.contains(&"map") {
        return "movingai";
    }
    if has_numbers(0, 2) && tally("#.XOE") >= tally("01B") - tally("0").min(2) {
        return "poj3322";
    }
    let ends_as_uva = source.text.trim_end().ends_with("\nEND");
    if has_numbers(1, 6) && (ends_as_uva || !has_numbers(0, 6) && tally("B") == 0) {
        return "uva810";
    }
    let codewars = tally("10BX");
    let coursera = tally("o-T");
    let usual = tally(".#*!Gg");
    if codewars > coursera.max(usual) && is_drawn_in(source, "10", ['B', 'X']) {
        "codewars"
    } else if coursera > usual && coursera >= codewars && is_drawn_in(source, "o-", ['S', 'T']) {
        "coursera"
    } else {
        "map"
    }
}

/// Whether a file has both marks of a format, or one of them and nothing else that is foreign to it.
fn is_drawn_in(source: &Source, ground: &str, marks: [char; 2]) -> bool {
    let is_native = |c: char| ground.contains(c) || marks.contains(&c) || c.is_whitespace();
    match marks.map(|mark| source.text.contains(mark)) {
        [true, true] => true,
        [false, false] => false,
        _ => source.text.chars().all(is_native),
    }
}
