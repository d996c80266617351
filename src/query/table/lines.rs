//! Reads `at`: one entry a line, as judges and spreadsheets write them.

use std::io::{self, BufRead, BufReader, Read};

use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_text::key::Key;
use piecewalk_text::number;
use piecewalk_text::words::{counted, quoted};

use crate::decode::{Decoded, decoded};
use crate::files;
use crate::query::keys::Keys;

/// In bytes, without its end.
const LONGEST_LINE: usize = 1 << 16;

/// What may still come besides entries.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// A count of cases, or a heading.
    Top,
    /// More headings, until one names the variables.
    Headings,
    Entries,
}

pub struct Lines<'a> {
    reader: BufReader<Decoded<Box<dyn Read + 'a>>>,
    name: String,
    line: Vec<u8>,
    line_number: u64,
    entries: u128,
    /// The count of cases on the first line.
    promised: Option<u128>,
    stage: Stage,
}

impl<'a> Lines<'a> {
    pub fn open(keys: &Keys, at: &'a str) -> Result<Self> {
        let is_list = at.contains('\n');
        let (reader, name): (Box<dyn Read>, String) = match at {
            _ if is_list => (Box::new(at.as_bytes()), keys.label(Key::At)),
            "-" if keys.query.caller.owns_console => {
                (Box::new(io::stdin()), "standard input".into())
            }
            "-" => bad_input!(
                "`-` is standard input, which only a single command can use; give a list"
            ),
            path => {
                let path = keys.access(Key::At).locate(path)?;
                (Box::new(files::open(&path)?), files::shown(&path))
            }
        };
        Ok(Self {
            reader: decoded(reader),
            name,
            line: Vec::new(),
            line_number: 0,
            entries: 0,
            promised: None,
            // A list in JSON has no heading and no count.
            stage: if is_list { Stage::Entries } else { Stage::Top },
        })
    }

    pub fn would_wait(&self) -> bool {
        self.reader.buffer().is_empty()
    }

    /// `false` at the end of the input.
    pub fn append_next(
        &mut self,
        names: &[char],
        values: &mut Vec<(char, i128)>,
        budget: &Budget,
    ) -> Result<bool> {
        loop {
            budget.spend(work::SCAN)?;
            self.line.clear();
            let read = (&mut self.reader)
                .take((LONGEST_LINE + "\r\n".len()) as u64)
                .read_until(b'\n', &mut self.line);
            if read.map_err(|error| files::unreadable(&self.name, &error))? == 0 {
                return match self.promised {
                    Some(promised) if promised > self.entries => {
                        bad_input!(
                            "{} ends after {} of {promised} cases; mend its first line",
                            self.name,
                            self.entries
                        )
                    }
                    _ => Ok(false),
                };
            }
            self.line_number += 1;
            let parsed = self.parse_line(names, values);
            if parsed.map_err(|error| error.at(format!("{}:{}", self.name, self.line_number)))? {
                return Ok(true);
            }
        }
    }

    /// `false` for a line that holds no entry.
    fn parse_line(&mut self, names: &[char], values: &mut Vec<(char, i128)>) -> Result<bool> {
        let line = self.line.strip_suffix(b"\n").unwrap_or(&self.line);
        if line.trim_ascii().contains(&b'\r') {
            bad_input!(
                "lines end with CR alone here; save the file with Unix or Windows line ends"
            );
        }
        if line.strip_suffix(b"\r").unwrap_or(line).len() > LONGEST_LINE {
            over_limit!("this line is longer than 64 KiB; write one entry a line");
        }
        let before = values.len();
        let mut count = 0;
        for field in fields(line) {
            match whole(field) {
                Ok(value) => values.push((names.get(count).copied().unwrap_or_default(), value)),
                Err(_) if self.stage != Stage::Entries && is_heading(line) => {
                    self.stage = match names_variables(line, names)? {
                        true => Stage::Entries,
                        false => Stage::Headings,
                    };
                    return Ok(false);
                }
                Err(error) => return Err(error),
            }
            count += 1;
        }
        if count == 0 {
            return Ok(false);
        }
        let stage = std::mem::replace(&mut self.stage, Stage::Entries);
        if stage == Stage::Top && count == 1 && names.len() > 1 {
            self.promised = Some(number::bounded_from(0, values[before].1)?);
            values.truncate(before);
            return Ok(false);
        } else if count != names.len() {
            bad_input!(
                "this entry has {}; give one for each of {}",
                counted(count, "number"),
                listed(names)
            );
        } else if self.promised == Some(self.entries) {
            bad_input!(
                "there are more than {} cases; mend the first line",
                self.entries
            );
        }
        self.entries += 1;
        Ok(true)
    }
}

fn fields(line: &[u8]) -> impl Iterator<Item = &[u8]> {
    let is_gap = |byte: &u8| *byte <= b' ' || matches!(byte, b',' | b';' | b'"');
    // A comment's `#` stands alone, unlike a spreadsheet's `#N/A`.
    line.split(is_gap)
        .filter(|field| !field.is_empty())
        .take_while(|field| *field != b"#")
}

/// A heading has no number, sound or damaged.
fn is_heading(line: &[u8]) -> bool {
    let is_damaged = |field| number::is_damaged(&String::from_utf8_lossy(field));
    fields(line).all(|field| whole(field).is_err() && !is_damaged(field))
}

/// Whether a heading names the variables, as `X,Y` and `row,col` do x, y and r, c. It must then
/// have them in their order.
fn names_variables(heading: &[u8], names: &[char]) -> Result<bool> {
    if fields(heading).any(|field| field.starts_with(b"#")) {
        bad_input!("this is no entry; begin a comment with `# `");
    }
    let variable = |field: &[u8]| {
        let initial = char::from(field[0]);
        let exact = names.iter().find(|&&name| name == initial);
        exact
            .or(names
                .iter()
                .find(|name| name.eq_ignore_ascii_case(&initial)))
            .copied()
    };
    let headed: Vec<char> = fields(heading).filter_map(variable).collect();
    let has_only_letters = fields(heading).all(|field| field.len() == 1);
    let has_each =
        fields(heading).count() == names.len() && names.iter().all(|name| headed.contains(name));
    if has_each && headed != names {
        bad_input!(
            "these columns are in another order than the variables; give `variables` as {}",
            listed(&headed)
        );
    } else if !has_each && has_only_letters && !headed.is_empty() {
        bad_input!(
            "these columns are not the variables; give one for each of {}",
            listed(names)
        );
    }
    Ok(has_each && has_only_letters)
}

fn listed(names: &[char]) -> String {
    let names: Vec<String> = names.iter().map(char::to_string).collect();
    names.join(",")
}

#[inline]
fn whole(field: &[u8]) -> Result<i128> {
    let digits = field.strip_prefix(b"-").unwrap_or(field);
    // Nineteen digits fit 64 bits.
    if (1..=19).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) {
        let size = digits
            .iter()
            .fold(0, |size: u64, digit| 10 * size + u64::from(digit - b'0'));
        return Ok(if digits.len() < field.len() {
            -i128::from(size)
        } else {
            size.into()
        });
    }
    let text = String::from_utf8_lossy(field);
    if digits.len() <= "999.000".len() && text.ends_with(".000") {
        bad_input!(
            "{} may have a point between thousands; write it with none",
            quoted(&text)
        );
    }
    number::unbounded(&text, &[])
}
