//! Where a table's entries come from: ranges, a list that may be endless, or the file of `expect`.

use std::io::{self, BufRead, BufReader, Read};

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_core::math::affine::Scope;
use piecewalk_text::key::Key;
use piecewalk_text::number;
use piecewalk_text::ranges::{self, Ranges};
use piecewalk_text::words::counted;

use super::expectation::Expectation;
use crate::decode::{Decoded, decoded};
use crate::files;
use crate::query::keys::Keys;

const LONGEST_LINE: u64 = 1 << 16;

/// The values of the variables at some entries, one after another.
pub struct Batch {
    variables: usize,
    values: Vec<(char, i128)>,
}

impl Batch {
    pub fn len(&self) -> usize {
        self.values.len() / self.variables
    }

    pub fn scope(&self, entry: usize) -> Scope<'_> {
        &self.values[entry * self.variables..][..self.variables]
    }
}

pub struct Entries<'a> {
    names: Vec<char>,
    source: Source<'a>,
    /// How many there are, where that is known.
    pub total: Option<u128>,
    /// A fault that waits until the entries before it are answered.
    fault: Option<Error>,
}

enum Source<'a> {
    Ranges(ranges::Entries<'a>),
    Lines(Box<Lines<'a>>),
    Listed(std::vec::IntoIter<Vec<i128>>),
}

impl<'a> Entries<'a> {
    pub fn new(
        keys: &Keys<'a>,
        names: &[char],
        ranges: Option<&'a Ranges>,
        expectation: Option<&Expectation>,
    ) -> Result<Self> {
        let source = match (
            ranges,
            keys.text(Key::At),
            expectation.and_then(Expectation::places),
        ) {
            (Some(ranges), ..) => Source::Ranges(ranges.entries()),
            (_, Some(at), _) => Source::Lines(Box::new(
                Lines::open(keys, at).map_err(keys.blame(Key::At))?,
            )),
            (_, _, Some(places)) => Source::Listed(places.into_iter()),
            _ => bad_input!(
                "{} is missing; give the ranges, such as n=0..15 or x=1..6,y=1..8, or list entries with {}",
                keys.label(Key::Over),
                keys.label(Key::At)
            ),
        };
        if names.is_empty() {
            bad_input!(
                "nothing in this query depends on a variable; write one in a number, such as `--goal x,y`"
            );
        }
        Ok(Self {
            names: names.to_vec(),
            source,
            total: ranges.and_then(Ranges::size),
            fault: None,
        })
    }

    /// Whether neighbouring entries are likely to share a search.
    pub fn are_ranges(&self) -> bool {
        matches!(self.source, Source::Ranges(_))
    }

    /// Up to `most` entries, and fewer rather than wait for input. An empty batch is the end.
    pub fn next_batch(&mut self, most: usize, budget: &Budget) -> Result<Batch> {
        let mut batch = Batch {
            variables: self.names.len(),
            values: Vec::new(),
        };
        let mut count = 0;
        while count < most && self.fault.is_none() && (count == 0 || !self.would_wait()) {
            match self.append_next(&mut batch.values, budget) {
                Ok(true) => count += 1,
                Ok(false) => break,
                Err(error) => self.fault = Some(error),
            }
        }
        batch.values.truncate(count * batch.variables);
        self.fault.take_if(|_| count == 0).map_or(Ok(batch), Err)
    }

    fn would_wait(&self) -> bool {
        matches!(&self.source, Source::Lines(lines) if lines.reader.buffer().is_empty())
    }

    fn append_next(&mut self, values: &mut Vec<(char, i128)>, budget: &Budget) -> Result<bool> {
        Ok(match &mut self.source {
            Source::Ranges(entries) => entries
                .next(budget)?
                .map(|scope| values.extend(scope))
                .is_some(),
            Source::Listed(places) => places
                .next()
                .map(|place| values.extend(self.names.iter().copied().zip(place)))
                .is_some(),
            Source::Lines(lines) => lines.append_next(&self.names, values)?,
        })
    }
}

/// One entry a line, as judges and spreadsheets write them.
struct Lines<'a> {
    reader: BufReader<Decoded<Box<dyn Read + 'a>>>,
    name: String,
    line: Vec<u8>,
    line_number: u64,
    entries: u128,
    /// The count of cases on the first line.
    promised: Option<u128>,
    /// Whether a heading or a count may still come. A list in JSON has neither.
    is_at_top: bool,
}

impl<'a> Lines<'a> {
    fn open(keys: &Keys, at: &'a str) -> Result<Self> {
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
            is_at_top: !is_list,
        })
    }

    fn append_next(&mut self, names: &[char], values: &mut Vec<(char, i128)>) -> Result<bool> {
        loop {
            self.line.clear();
            let read = (&mut self.reader)
                .take(LONGEST_LINE)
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
        if self.line.len() as u64 == LONGEST_LINE {
            over_limit!("this line is longer than 64 KiB; write one entry a line");
        }
        let before = values.len();
        let mut count = 0;
        for field in fields(&self.line) {
            match whole(field) {
                Ok(value) => values.push((names.get(count).copied().unwrap_or_default(), value)),
                Err(_)
                    if self.is_at_top && fields(&self.line).all(|field| whole(field).is_err()) =>
                {
                    check_heading(&self.line, names)?;
                    return Ok(false);
                }
                Err(error) => return Err(error),
            }
            count += 1;
        }
        if count == 0 {
            return Ok(false);
        }
        if std::mem::take(&mut self.is_at_top) && count == 1 && names.len() > 1 {
            self.promised = Some(number::bounded_from(0, values[before].1)?);
            values.truncate(before);
            return Ok(false);
        } else if count != names.len() {
            let names: Vec<String> = names.iter().map(char::to_string).collect();
            bad_input!(
                "this entry has {}; give one for each of {}",
                counted(count, "number"),
                names.join(", ")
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

/// Columns that are headed by the variables must be in their order.
fn check_heading(line: &[u8], names: &[char]) -> Result<()> {
    let letters: Option<Vec<char>> = fields(line)
        .map(|field| str::from_utf8(field).ok()?.parse().ok())
        .collect();
    match letters {
        Some(letters)
            if letters != names && letters.iter().any(|letter| names.contains(letter)) =>
        {
            let letters: Vec<String> = letters.iter().map(char::to_string).collect();
            bad_input!(
                "these columns are in another order than the variables; give `variables` as {}",
                letters.join(",")
            )
        }
        _ if fields(line).any(|field| field.starts_with(b"#")) => {
            bad_input!("this is no entry; begin a comment with `# `")
        }
        _ => Ok(()),
    }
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
        bad_input!("`{text}` may have a point between thousands; write it with none");
    }
    number::unbounded(&text, &[])
}
