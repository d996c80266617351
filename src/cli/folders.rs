//! Folders of levels, and the one table that `check` prints for them.

use std::path::Path;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_text::words::printable;
use serde_json::Value as Json;

use crate::files::{shown, unreadable};
use crate::query::Answer;

const COLUMNS: [&str; 5] = ["par", "routes", "choices", "states", "traps"];

/// The level files of a folder, with `2.toml` before `10.toml`.
pub fn levels_in(folder: &Path) -> Result<Vec<String>> {
    let failed = |error| unreadable(&shown(folder), &error);
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(failed)? {
        let path = entry.map_err(failed)?.path();
        if path.is_file()
            && path
                .extension()
                .is_some_and(|extension| extension == "toml")
        {
            files.push(path.to_string_lossy().into_owned());
        }
    }
    if files.is_empty() {
        bad_input!(
            "{} has no .toml file; name the levels themselves",
            shown(folder)
        );
    }
    files.sort_by_cached_key(|file| natural_key(file));
    Ok(files)
}

/// A run of digits sorts by its length first, and so by its value.
fn natural_key(name: &str) -> (Vec<(usize, Vec<u8>)>, String) {
    let runs = name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    let key = |run: &[u8]| match run[0].is_ascii_digit() {
        true => {
            let digits: Vec<u8> = run
                .iter()
                .copied()
                .skip_while(|&digit| digit == b'0')
                .collect();
            (digits.len(), digits)
        }
        false => (usize::MAX, run.to_ascii_lowercase()),
    };
    (runs.map(key).collect(), name.into())
}

#[derive(Default)]
pub struct Summary {
    rows: Vec<Vec<String>>,
    remarks: Vec<String>,
}

impl Summary {
    pub fn add(&mut self, name: &str, answer: &Answer) {
        let cell = |member: &str| match answer.member(member) {
            None | Some(Json::Null) => "-".into(),
            Some(Json::String(text)) => text.clone(),
            Some(other) => other.to_string(),
        };
        let verdict = if answer.holds() { "ok" } else { "fault" };
        self.rows.push(
            [name.into(), verdict.into()]
                .into_iter()
                .chain(COLUMNS.map(cell))
                .collect(),
        );
        for (label, member) in [("fault", "faults"), ("note", "notes")] {
            let sentences = answer
                .member(member)
                .and_then(Json::as_array)
                .into_iter()
                .flatten();
            let remark =
                |sentence: &str| format!("{name}: {label}: {}", printable(sentence.chars()));
            self.remarks
                .extend(sentences.filter_map(Json::as_str).map(remark));
        }
    }

    pub fn text(&self) -> String {
        let heading: Vec<String> = ["level", "verdict"]
            .into_iter()
            .chain(COLUMNS)
            .map(String::from)
            .collect();
        let rows = || std::iter::once(&heading).chain(&self.rows);
        let width = |column: usize| {
            rows()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
        };
        let widths: Vec<usize> = (0..heading.len()).map(width).collect();
        let padded = |(column, cell): (usize, &String)| {
            let padding = " ".repeat(widths[column] - cell.chars().count());
            if column < 2 {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        };
        let line = |row: &Vec<String>| {
            row.iter()
                .enumerate()
                .map(padded)
                .collect::<Vec<_>>()
                .join("  ")
        };
        rows()
            .map(line)
            .chain(self.remarks.iter().cloned())
            .collect::<Vec<_>>()
            .join("\n")
    }
}
