//! The line that names the columns of a table.

use std::io::BufRead;

use piecewalk_core::error::{Error, Result};

use super::cells::{Cut, SEPARATORS};
use super::numerals::is_numeral;
use super::rows::{Row, Rows};
use super::subject::{Naming, Subject};

pub struct Heading {
    /// The column of each wanted cell.
    pub columns: Vec<usize>,
    /// No row has more cells.
    pub width: usize,
    pub cut: Cut,
}

impl Heading {
    /// The heading that a row is, with its cells. The `#` of `Row #` is no comment.
    pub fn of<R: BufRead>(row: &Row, subject: Subject, rows: &mut Rows<R>) -> Option<(Self, Row)> {
        Self::as_cut(row, subject, rows).or_else(|| Self::with_comment(row, subject, rows))
    }

    /// The heading that a row would be if `#` began no comment.
    pub fn with_comment<R: BufRead>(
        row: &Row,
        subject: Subject,
        rows: &mut Rows<R>,
    ) -> Option<(Self, Row)> {
        let whole = Row {
            text: row.text.replace('#', " "),
            ..row.clone()
        };
        Self::as_cut(&rows.recut(&whole, Cut::ANY_COLUMNS)?, subject, rows)
    }

    /// Whether the wanted columns are the first, in the order that they have with no heading.
    pub fn is_usual(&self) -> bool {
        self.columns.iter().copied().eq(0..self.columns.len())
    }

    /// Any of the cells may hold another separator.
    fn as_cut<R: BufRead>(row: &Row, subject: Subject, rows: &mut Rows<R>) -> Option<(Self, Row)> {
        if row.begins_as_data() {
            return None;
        }
        let is_used = |separator: &u8| match *separator {
            b' ' => row.cells.is_spaced(),
            _ => row.data().as_bytes().contains(separator),
        };
        SEPARATORS
            .into_iter()
            .filter(is_used)
            .find_map(|separator| {
                let cut = |comments_from| Cut::Columns {
                    preferred: Some(separator).filter(|&separator| separator != b' '),
                    comments_from,
                };
                let row = rows.recut(row, cut(0))?;
                let Naming::Whole(columns) = subject.naming(&row.cells) else {
                    return None;
                };
                let last = *columns.iter().max()?;
                let heading = Self {
                    width: row.cells.all().count().max(last + 1),
                    cut: cut(if separator == b' ' { 0 } else { last }),
                    columns,
                };
                Some((heading, row))
            })
    }

    /// A first column that is not wanted may hold `#3` or `#ff0000`, which looks like a comment.
    pub fn check_comment<R: BufRead>(&self, row: &Row, rows: &mut Rows<R>) -> Result<()> {
        let glued = row
            .text
            .strip_prefix('#')
            .filter(|rest| !rest.starts_with(' '));
        let Some(rest) = glued.filter(|_| row.is_empty() && !self.columns.contains(&0)) else {
            return Ok(());
        };
        let uncommented = Row {
            text: rest.into(),
            ..Row::default()
        };
        let has_data = |row: Row| self.columns.iter().all(|&at| is_numeral(row.cells.get(at)));
        if rows.recut(&uncommented, self.cut).is_some_and(has_data) {
            let message = "this line may be a comment or a row; \
                           put a space after its `#`, or its first cell in quotes";
            return Err(rows.blame(row.line, Error::input(message)));
        }
        Ok(())
    }
}
