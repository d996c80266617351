//! Cuts the text of one row into cells, and drops its comment.

use std::ops::Range;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};

use super::numerals::begins_with_error;

/// A row with several of these is cut at the earliest in this list.
pub const SEPARATORS: [u8; 4] = [b'\t', b';', b',', b' '];

/// How the rows of a table are cut.
#[derive(Clone, Copy, Debug)]
pub enum Cut {
    /// Any gap parts two cells, so none is empty. A row with quotes is cut as `Columns`.
    Words,
    /// Each row has one separator, and an empty cell keeps its column.
    Columns {
        /// The separator to use in a row that has it.
        preferred: Option<u8>,
        /// In the columns before this one, a `#` is text.
        comments_from: usize,
    },
}

impl Cut {
    pub const ANY_COLUMNS: Self = Self::Columns {
        preferred: None,
        comments_from: 0,
    };
}

/// A quote that is still open at the end of the text.
pub struct OpenQuote;

#[derive(Clone, Debug, Default)]
pub struct Cells {
    /// The cells one after another, without their quotes.
    content: String,
    spans: Vec<Range<usize>>,
    /// A space where the row has no other.
    pub separator: u8,
    /// How much of the row's text comes before its comment.
    pub length: usize,
}

impl Cells {
    /// Empty past the last cell.
    #[inline]
    pub fn get(&self, column: usize) -> &str {
        &self.content[self.spans.get(column).cloned().unwrap_or_default()]
    }

    #[inline]
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.spans.iter().map(|span| &self.content[span.clone()])
    }

    fn trim(&mut self) {
        for span in &mut self.spans {
            let cell = self.content[span.clone()].trim_start();
            span.start = span.end - cell.len();
            span.end = span.start + cell.trim_end().len();
        }
    }

    pub fn filled(&self) -> impl Iterator<Item = &str> {
        self.all().filter(|cell| !cell.is_empty())
    }

    /// The number of columns, up to the last that is filled.
    pub fn width(&self) -> usize {
        let is_filled = |column: &usize| !self.get(*column).is_empty();
        let last = (0..self.spans.len()).rfind(is_filled);
        last.map_or(0, |last| last + 1)
    }

    pub fn is_spaced(&self) -> bool {
        self.separator == b' '
    }
}

/// A CSV parser for each separator, since building one takes longer than reading a row.
pub struct Cutter([Reader; SEPARATORS.len()]);

impl Cutter {
    pub fn new() -> Self {
        Self(SEPARATORS.map(|separator| ReaderBuilder::new().delimiter(separator).build()))
    }

    pub fn cut(&mut self, text: &str, cut: Cut, cells: &mut Cells) -> Result<(), OpenQuote> {
        cells.content.clear();
        cells.spans.clear();
        match cut {
            Cut::Words if is_plain(text) => {
                cut_words(text, cells);
                return Ok(());
            }
            _ if comment_in(text.trim_start()) == Some(0) => cells.length = 0,
            Cut::Words if text.contains('"') => self.cut(text, Cut::ANY_COLUMNS, cells)?,
            Cut::Words => cut_words(&text[..comment_in(text).unwrap_or(text.len())], cells),
            Cut::Columns {
                preferred,
                comments_from,
            } => {
                let is_used = |separator: &u8| text.as_bytes().contains(separator);
                let separator = preferred.filter(is_used);
                cells.separator = separator.unwrap_or_else(|| own_separator(text));
                self.cut_columns(text, comments_from, cells)?;
            }
        }
        cells.trim();
        Ok(())
    }

    fn cut_columns(
        &mut self,
        text: &str,
        comments_from: usize,
        cells: &mut Cells,
    ) -> Result<(), OpenQuote> {
        let index = SEPARATORS.iter().position(|&own| own == cells.separator);
        let parser = &mut self.0[index.unwrap_or_default()];
        let mut unquoted = vec![0; text.len() + 1];
        let mut rest = text;
        cells.length = text.len();
        loop {
            // People type a space after a comma, and JSON has a bracket before its first quote.
            rest = rest.trim_start_matches([' ', '[']);
            let is_quoted = rest.starts_with('"');
            parser.reset();
            let (end, read, written) = parser.read_field(rest.as_bytes(), &mut unquoted);
            let is_last = end != ReadFieldResult::Field { record_end: false };
            if is_last && is_quoted && is_inside_quotes(parser) {
                return Err(OpenQuote);
            }
            let cell = String::from_utf8_lossy(&unquoted[..written]);
            // A stray quote would swallow every row up to the next one.
            if cell.contains('\n')
                && !rest.starts_with(&format!("\"{}\"", cell.replace('"', "\"\"")))
            {
                return Err(OpenQuote);
            }
            let may_comment = !is_quoted && cells.spans.len() >= comments_from;
            let comment = comment_in(&rest[..read]).filter(|_| may_comment);
            let start = cells.content.len();
            cells.content += comment.map_or(&*cell, |at| &rest[..at]);
            cells.spans.push(start..cells.content.len());
            if let Some(at) = comment {
                cells.length = text.len() - rest.len() + at;
            }
            if is_last || comment.is_some() {
                return Ok(());
            }
            rest = &rest[read..];
        }
    }
}

/// Only inside quotes does a line break not end the cell.
fn is_inside_quotes(parser: &mut Reader) -> bool {
    parser.read_field(b"\n", &mut [0]).0 == ReadFieldResult::InputEmpty
}

/// Whether a row has no quote, comment or unusual space. A judge's input has millions of such rows.
fn is_plain(text: &str) -> bool {
    let is_usual = |byte: u8| byte.is_ascii() & (byte != b'"') & (byte != b'#');
    text.bytes().fold(true, |all, byte| all & is_usual(byte))
}

fn cut_words(text: &str, cells: &mut Cells) {
    cells.length = text.len();
    cells.content += text;
    cells.separator = b' ';
    let mut start = 0;
    for word in cells.content.as_bytes().split(|&byte| is_gap(byte)) {
        if !word.is_empty() {
            cells.spans.push(start..start + word.len());
        }
        start += word.len() + 1;
    }
}

#[inline]
pub fn is_gap(byte: u8) -> bool {
    byte <= b' ' || byte == b',' || byte == b';'
}

/// Where a comment begins. The `#` of a spreadsheet's error begins none.
pub fn comment_in(text: &str) -> Option<usize> {
    let first = text.find('#')?;
    (!begins_with_error(&text[first..])).then_some(first)
}

/// The first of `SEPARATORS` that stands outside quotes and before any comment.
fn own_separator(text: &str) -> u8 {
    let mut bare = String::new();
    for part in text.trim().split('"').step_by(2) {
        let comment = comment_in(part);
        bare += &part[..comment.unwrap_or(part.len())];
        if comment.is_some() {
            break;
        }
    }
    let is_used = |separator: &u8| bare.trim_end().as_bytes().contains(separator);
    let used = SEPARATORS.into_iter().find(is_used);
    // A tab at either end of the row was trimmed away, but still parts an empty cell.
    used.unwrap_or(if text.contains('\t') { b'\t' } else { b' ' })
}
