//! A level, from a file in any format.

use std::collections::BTreeMap;
use std::sync::Arc;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::model::map::Map;

use super::ask::choice;
use super::key::Key;
use super::map::Legend;
use super::source::Source;
use super::{bare_map, foreign, level_file};

#[derive(Clone, Debug)]
pub struct Level {
    pub title: Option<String>,
    /// Query keys, the map aside.
    pub keys: BTreeMap<Key, String>,
    pub map: Option<Arc<Map>>,
    pub legend: Legend,
    pub round_trip: bool,
    pub par: Option<u128>,
    pub unique: Option<bool>,
    pub solution: Option<String>,
    /// The text of the level file that it came from.
    pub toml: Option<String>,
    /// What a user should know about how the file was read.
    pub notes: Vec<String>,
}

impl Level {
    pub fn new(map: Option<Map>, piece: Option<&str>) -> Self {
        Self {
            title: None,
            keys: piece
                .map(|piece| (Key::Piece, piece.to_string()))
                .into_iter()
                .collect(),
            map: map.map(Arc::new),
            legend: Legend::bare(),
            round_trip: false,
            par: None,
            unique: None,
            solution: None,
            toml: None,
            notes: Vec::new(),
        }
    }
}

type Reader = fn(&Source) -> Result<Vec<Level>>;

const FORMATS: [(&str, Reader); 7] = [
    ("level", level_files),
    ("map", bare),
    ("poj3322", foreign::poj3322),
    ("uva810", foreign::uva810),
    ("coursera", foreign::coursera),
    ("codewars", foreign::codewars),
    ("movingai", foreign::movingai),
];

/// The line above each of several level files that share one stream.
pub fn heading(number: usize) -> String {
    format!("# level {number}\n")
}

fn level_files(source: &Source) -> Result<Vec<Level>> {
    let mut rest = match source.text.trim_start().strip_prefix(&heading(1)) {
        Some(rest) => rest,
        None => return Ok(vec![level_file::read(source)?]),
    };
    let mut levels = Vec::new();
    while !rest.is_empty() {
        let above = &source.text[..source.text.len() - rest.len()];
        let (text, below) = rest
            .split_once(&format!("\n{}", heading(levels.len() + 2)))
            .unwrap_or((rest, ""));
        let read_below =
            |lines: usize| level_file::read(&Source::new(&source.name, "\n".repeat(lines) + text));
        // A faulty level is read again where it stood, so that the error names the right line.
        levels.push(read_below(0).or_else(|_| read_below(above.matches('\n').count()))?);
        rest = below;
    }
    Ok(levels)
}

fn bare(source: &Source) -> Result<Vec<Level>> {
    let (map, title) = bare_map::read(source, &Legend::bare())?;
    Ok(vec![Level {
        title,
        ..Level::new(Some(map), None)
    }])
}

/// Every level of a file: at least one.
pub fn levels(source: &Source, format: Option<&str>) -> Result<Vec<Level>> {
    if source.text.trim().is_empty() {
        bad_input!("{}: the file is empty; draw a map in it", source.name);
    }
    let name = format.unwrap_or_else(|| recognised(source));
    let reader = choice(name, &FORMATS).map_err(|error| error.at("input_format"))?;
    let levels = reader(source).map_err(|error| match (format, name) {
        (Some(_), _) | (_, "level" | "map") => error,
        _ => error.below(format!(
            "the file was read as {name}; if it is something else, give `input_format`"
        )),
    })?;
    if levels.is_empty() {
        bad_input!("{}: the file holds no level", source.name);
    }
    Ok(levels)
}

fn recognised(source: &Source) -> &'static str {
    let lines = source.lines();
    let head: Vec<&str> = lines
        .iter()
        .map(|line| line.trim())
        .filter(|line| !line.is_empty())
        .take(200)
        .collect();
    let numbers = |line: usize, count: usize| {
        let words = head
            .get(line)
            .map_or(Vec::new(), |line| line.split_whitespace().take(7).collect());
        words.len() == count && words.iter().all(|word| word.parse::<u32>().is_ok())
    };
    let is_key = |word: &str| {
        !word.is_empty()
            && word
                .chars()
                .all(|c| c.is_ascii_lowercase() || "_-\"".contains(c))
    };
    let is_setting = |(key, value): (&str, &str)| {
        is_key(key.trim()) || value.contains('"') && is_key(&key.trim().to_lowercase())
    };
    let sets_key = |line: &&str| {
        !bare_map::names_separator(line) && line.split_once('=').is_some_and(is_setting)
    };
    // The commonest family of symbols decides, so that a typo is reported as one.
    let body = &head[usize::from(head.len() > 1)..];
    let tally = |symbols: &str| {
        body.iter()
            .flat_map(|line| line.chars().take(200))
            .filter(|&c| symbols.contains(c))
            .count()
    };
    if head.iter().any(sets_key) || source.name.ends_with(".toml") {
        "level"
    } else if head.first().is_some_and(|line| line.starts_with("type ")) && head.contains(&"map") {
        "movingai"
    } else if numbers(0, 2) && tally("#.XOE") >= tally("01B") - tally("0").min(2) {
        "poj3322"
    } else if numbers(1, 6) && !numbers(0, 6) && tally("B") == 0
        || numbers(1, 6) && lines.last() == Some(&"END")
    {
        "uva810"
    } else {
        let families = [
            ("codewars", tally("10BX")),
            ("coursera", tally("o-T")),
            ("map", tally(".#*!Gg")),
        ];
        families
            .into_iter()
            .max_by_key(|&(_, count)| count)
            .map_or("map", |(name, _)| name)
    }
}
