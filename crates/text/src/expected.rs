//! The file that a table is compared with: lines of the variables and a value, as in an OEIS b-file, or bare values.

use num_bigint::BigInt;
use piecewalk_core::error::{Error, Result};

use super::source::Source;
use super::{number, room};
use crate::words::{counted, quoted};

/// What a field takes, until the file's entries are indexed.
const FIELD_BYTES: usize = 256;

#[derive(Debug, PartialEq, Eq)]
pub struct Entry {
    /// From 1.
    pub line: usize,
    /// The variables' values; empty in a file of bare values.
    pub at: Vec<i128>,
    /// `None` for no route, written `-1` or `null`.
    pub value: Option<BigInt>,
}

/// The entries of a file for a table in `variables` variables, with `size` entries in rows of `width`.
pub fn entries(source: &Source, variables: usize, size: u128, width: u128) -> Result<Vec<Entry>> {
    room::check(source.text.lines().flat_map(fields).count(), FIELD_BYTES)?;
    let numbered = source
        .text
        .lines()
        .map(|line| Vec::from_iter(fields(line)))
        .zip(1..);
    let mut lines: Vec<(Vec<&str>, usize)> =
        numbered.filter(|(fields, _)| !fields.is_empty()).collect();
    let is_row = |fields: &[&str]| fields.len() == variables + 1;
    let begins_with_number = |fields: &[&str]| value(fields[0]).is_ok();
    let headings = lines
        .iter()
        .take_while(|(fields, _)| !begins_with_number(fields))
        .count();
    // What follows the columns' names is data, even if it is damaged.
    let names_columns =
        |fields: &[&str]| is_row(fields) && fields.iter().all(|field| value(field).is_err());
    let headings = lines[..headings]
        .iter()
        .rposition(|(fields, _)| names_columns(fields))
        .map_or(headings, |at| at + 1);
    // Values alone can have the shape of rows, but then there are exactly as many as the table has entries.
    let is_grid = |rows: &[(Vec<&str>, usize)]| {
        rows.iter().all(|(fields, _)| fields.len() as u128 == width)
            && rows.len() as u128 * width == size
    };
    let rows = &lines[headings..];
    let has_variables = rows.first().is_some_and(|(fields, _)| is_row(fields)) && !is_grid(rows);
    // Above bare values a word is more likely a wrong answer than a heading.
    if has_variables {
        lines.drain(..headings);
    }

    let mut entries = Vec::new();
    for (fields, line) in lines {
        let read = |field: &str| value(field).map_err(|error| source.point_at(field, error));
        if !has_variables {
            for field in fields {
                entries.push(Entry {
                    line,
                    at: Vec::new(),
                    value: read(field)?,
                });
            }
        } else if is_row(&fields) {
            let variable = |field: &&str| {
                number::unbounded(field, &[]).map_err(|error| source.point_at(field, error))
            };
            let at = fields[..variables]
                .iter()
                .map(variable)
                .collect::<Result<_>>()?;
            entries.push(Entry {
                line,
                at,
                value: read(fields[variables])?,
            });
        } else {
            let message = format!(
                "this line has {}, but the first has {} and a value; write numbers without separators",
                counted(fields.len(), "field"),
                counted(variables, "variable")
            );
            return Err(source.point_at(fields[0], Error::input(message)));
        }
    }
    Ok(entries)
}

/// The first line on which a spreadsheet's error, such as `#DIV/0!`, reads as a comment.
pub fn spreadsheet_error(source: &Source) -> Option<(usize, &'static str)> {
    const ERRORS: [&str; 8] = [
        "#DIV/0!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!", "#ERROR!",
    ];
    (1..).zip(source.text.lines()).find_map(|(number, line)| {
        let comment = &line[line.find('#')?..];
        Some((
            number,
            ERRORS
                .into_iter()
                .find(|error| comment.starts_with(error))?,
        ))
    })
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    let data = line.split('#').next().unwrap_or("");
    data.split(|c: char| c.is_whitespace() || ",;[]\"'".contains(c))
        .filter(|field| !field.is_empty())
}

fn value(field: &str) -> Result<Option<BigInt>> {
    if ["null", "none"]
        .iter()
        .any(|word| field.eq_ignore_ascii_case(word))
    {
        return Ok(None);
    }
    match field
        .parse()
        .ok()
        .or_else(|| number::unbounded(field, &[]).ok().map(BigInt::from))
    {
        Some(number) => Ok(Some(number).filter(|number| *number != BigInt::from(-1))),
        None => Err(Error::input(format!(
            "{} is not a whole number; write -1 for no route, and begin a comment with #",
            quoted(field)
        ))),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each entry of a file for three values of one variable, as `variable:value`.
    fn read(text: &str) -> Result<String> {
        let show = |entry: &Entry| format!("{:?}:{:?}", entry.at, entry.value);
        Ok(entries(&Source::new("file", text), 1, 3, 3)?
            .iter()
            .map(show)
            .collect::<Vec<_>>()
            .join(" "))
    }

    #[test]
    fn reads_rows_however_they_are_saved() {
        for text in [
            "0 1\n1 -1\n2 9",
            "# A1\r\n0\t1\r\n\r\n1 null # odd\r\n2 9\r\n",
            "Moves\nn;a\n\"0\";1\n1;-1\n2;9.0",
        ] {
            assert_eq!(
                read(text).unwrap(),
                "[0]:Some(1) [1]:None [2]:Some(9)",
                "{text}"
            );
        }
    }

    #[test]
    fn reads_bare_values_in_any_layout() {
        for text in ["1\n-1\n9\n", "1, -1, 9", "[\"1\", null, \"9\"]"] {
            assert_eq!(
                read(text).unwrap(),
                "[]:Some(1) []:None []:Some(9)",
                "{text}"
            );
        }
        let grid = entries(&Source::new("file", "1 2 3\n4 5 6"), 2, 6, 3).unwrap();
        assert_eq!(
            grid[5],
            Entry {
                line: 2,
                at: Vec::new(),
                value: Some(6.into())
            }
        );
    }

    #[test]
    fn points_at_what_it_cannot_read() {
        for (text, place) in [
            ("0 1\n1 1,000", "file:2:1"),
            ("n,a\nNaN,1\n1,2", "file:2:1"),
            ("Impossible\n1\n2", "file:1:1"),
            ("0 1\n1 2.5", "file:2:3"),
        ] {
            assert!(
                read(text).unwrap_err().to_string().starts_with(place),
                "{text}"
            );
        }
    }
}
