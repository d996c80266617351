//! What the readers of contest formats share.

use piecewalk_core::error::{Error, Result};

use crate::source::Source;
use crate::words::quoted;

/// The piece of the Bloxorz formats.
pub const BLOCK: Option<&str> = Some("block:1x1x2");

/// Reads a file a line or a word at a time, and reports at the place reached.
pub struct Cursor<'a, Items> {
    source: &'a Source,
    items: Items,
    pub last: &'a str,
}

impl<'a, Items: Iterator<Item = &'a str>> Cursor<'a, Items> {
    pub fn new(source: &'a Source, items: Items) -> Self {
        Self {
            source,
            items,
            last: &source.text,
        }
    }

    pub fn fault(&self, message: String) -> Error {
        self.source.point_at(self.last, Error::input(message))
    }

    pub fn next(&mut self) -> Option<&'a str> {
        self.items.next().inspect(|item| self.last = item)
    }

    pub fn expect(&mut self, what: &str) -> Result<&'a str> {
        self.next().ok_or_else(|| {
            self.fault(format!(
                "the file ends here, before {what}; is it cut short?"
            ))
        })
    }

    pub fn number(&mut self, what: &str, range: std::ops::RangeInclusive<i64>) -> Result<i64> {
        let word = self.expect(what)?;
        word.parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| {
                self.fault(format!(
                    "{} is not {what}; give {} to {}",
                    quoted(word),
                    range.start(),
                    range.end()
                ))
            })
    }

    pub fn grid(&mut self, rows: usize, cols: usize) -> Result<Vec<&'a str>> {
        let mut grid = Vec::new();
        while grid.len() < rows {
            grid.push(self.expect(&format!("row {} of {rows}", grid.len() + 1))?);
            let width = self.last.chars().count();
            if width != cols {
                return Err(self.fault(format!(
                    "this row has {width} squares, and the header says {cols}; mend one"
                )));
            }
        }
        Ok(grid)
    }

    pub fn finish<T>(mut self, levels: T) -> Result<T> {
        match self.next() {
            Some(_) => Err(self.fault(
                "this comes after the end of the levels; remove it, or mend the header".into(),
            )),
            None => Ok(levels),
        }
    }
}

pub fn filled_lines(source: &Source) -> Cursor<'_, impl Iterator<Item = &str>> {
    Cursor::new(
        source,
        source
            .text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty()),
    )
}

pub fn lacks(source: &Source, row: &str, what: &str) -> Error {
    source.point_at(
        row,
        Error::input(format!("the level that begins here has no {what}; add one")),
    )
}
