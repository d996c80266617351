//! The one table that `check` prints for a folder.

use piecewalk_text::words::{in_columns, printable};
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
            let remark =
                |sentence: &str| format!("{name}: {label}: {}", printable(sentence.chars()));
            self.remarks.extend(answer.sentences(member).map(remark));
        }
    }

    pub fn text(&self) -> String {
        let heading = ["level", "verdict"].into_iter().chain(COLUMNS);
        let mut rows = vec![heading.map(String::from).collect()];
        rows.extend_from_slice(&self.rows);
        let mut lines = in_columns(&rows, 2);
        lines.extend_from_slice(&self.remarks);
        lines.join("\n")
    }
}
