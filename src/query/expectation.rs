//! Compares a table with the file that `expect` names.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use piecewalk_core::error::Result;
use piecewalk_formula::signed;
use piecewalk_text::expected::{self, Entry};
use piecewalk_text::ranges::{Ranges, place};
use piecewalk_text::source::Source;

use super::Answer;

pub struct Expectation<'a> {
    ranges: &'a Ranges,
    file: String,
    /// By the table's entry. A file may give one twice.
    entries: BTreeMap<u128, Vec<Entry>>,
    /// Lines for other values of the variables. A b-file usually runs on past the range of interest.
    outside: usize,
    fault: Option<String>,
}

impl<'a> Expectation<'a> {
    pub fn new(source: &Source, ranges: &'a Ranges) -> Result<Self> {
        let width = ranges.lengths().next_back().unwrap_or(1);
        let (mut entries, mut outside) = (BTreeMap::<_, Vec<_>>::new(), 0);
        for (entry, number) in expected::entries(source, ranges.0.len(), ranges.size(), width)?
            .into_iter()
            .zip(0..)
        {
            match if entry.at.is_empty() {
                Some(number)
            } else {
                ranges.index(&entry.at)
            } {
                Some(index) => entries.entry(index).or_default().push(entry),
                None => outside += 1,
            }
        }
        Ok(Self {
            ranges,
            file: source.name.clone(),
            entries,
            outside,
            fault: None,
        })
    }

    /// Whether every entry so far has matched.
    pub fn holds(&self) -> bool {
        self.fault.is_none()
    }

    pub fn compare(&mut self, index: u128, value: Option<BigInt>) {
        let given = self.entries.remove(&index).unwrap_or_default();
        let wrong = given.iter().find(|entry| entry.value != value);
        if self.holds() && (given.is_empty() || wrong.is_some()) {
            let found = match wrong {
                Some(entry) => format!("{}:{} has {}", self.file, entry.line, signed(&entry.value)),
                None => format!("{} has no entry for it", self.file),
            };
            let place = place(&self.ranges.scope(index));
            self.fault = Some(format!(
                "first mismatch at {place}: the answer is {}, but {found}",
                signed(&value)
            ));
        }
    }

    /// Puts the verdict in place of the table's text.
    pub fn judge(self, mut answer: Answer) -> Answer {
        let size = self.ranges.size();
        let surplus = self.entries.values().flatten().next().map(|entry| {
            let count = size.saturating_add(self.entries.len() as u128);
            format!(
                "{}:{}: the file has {count} values, but the table ends after {size}",
                self.file, entry.line
            )
        });
        let fault = self.fault.or(surplus);
        answer.holds = fault.is_none();
        answer.text = fault
            .clone()
            .unwrap_or_else(|| format!("{size} of {size} values match {}", self.file));
        let note = || {
            format!(
                "lines outside the ranges were not compared: {} in {}",
                self.outside, self.file
            )
        };
        answer.notes.extend((self.outside > 0).then(note));
        let answer = answer.with("matches", fault.is_none());
        fault
            .into_iter()
            .fold(answer, |answer, fault| answer.with("reason", fault))
    }
}
