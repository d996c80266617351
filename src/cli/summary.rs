//! The one table that `check` prints for a folder.

use piecewalk_text::words::printable;
use serde_json::Value as Json;

use crate::query::Answer;

const COLUMNS: [&str; 5] = ["par", "routes", "choices", "states", "traps"];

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
