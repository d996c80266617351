//! A file's text, and errors that show the line at fault.

use piecewalk_core::error::{Error, Result, bad_input};

use crate::words::printable;

#[derive(Clone, Debug)]
pub struct Source {
    pub name: String,
    /// Without a byte-order mark, and with every line ended by `\n` alone.
    pub text: String,
}

impl Source {
    pub fn new(name: impl Into<String>, text: impl Into<String>) -> Self {
        let mut text: String = text.into();
        if text.starts_with('\u{feff}') {
            text = text.trim_start_matches('\u{feff}').into();
        }
        if text.contains('\r') {
            text = text
                .replace("\r\r\n", "\n")
                .replace("\r\n", "\n")
                .replace('\r', "\n");
        }
        // DOS marks the end of a file.
        text.truncate(text.trim_end_matches('\u{1a}').len());
        Self {
            name: name.into(),
            text,
        }
    }

    /// Reads UTF-8, or UTF-16 with or without its mark.
    pub fn decode(name: &str, bytes: Vec<u8>) -> Result<Self> {
        let unit: Option<fn([u8; 2]) -> u16> = match bytes[..] {
            [0xff, 0xfe, ..] | [1..=255, 0, ..] => Some(u16::from_le_bytes),
            [0xfe, 0xff, ..] | [0, 1..=255, ..] => Some(u16::from_be_bytes),
            _ => None,
        };
        let text = match unit {
            Some(unit) => {
                let (pairs, odd) = bytes.as_chunks();
                let units = char::decode_utf16(pairs.iter().copied().map(unit));
                units
                    .collect::<std::result::Result<String, _>>()
                    .ok()
                    .filter(|_| odd.is_empty())
            }
            None => match String::from_utf8(bytes) {
                Ok(text) => Some(text),
                Err(error) => {
                    let before = &error.as_bytes()[..error.utf8_error().valid_up_to()];
                    let line = before.iter().filter(|&&byte| byte == b'\n').count() + 1;
                    bad_input!(
                        "{name}:{line}: this is not UTF-8 or UTF-16 text; save the file as UTF-8"
                    )
                }
            },
        };
        match text {
            Some(text) if !text.contains('\0') => Ok(Self::new(name, text)),
            _ => bad_input!("{name}: this is not UTF-8 or UTF-16 text; save the file as UTF-8"),
        }
    }

    /// The lines without trailing spaces, and without the blank ones at either end.
    pub fn lines(&self) -> Vec<&str> {
        trimmed_lines(&self.text)
    }

    /// Shows the line of `part`, a slice of the text. A slice of other text gets the file's name alone.
    pub fn point_at(&self, part: &str, error: Error) -> Error {
        match part.as_ptr().addr().checked_sub(self.text.as_ptr().addr()) {
            Some(offset) if offset <= self.text.len() => self.locate(offset, error),
            _ => error.at(&self.name),
        }
    }

    /// Puts the file, line and column in front of the message, and the line itself after it.
    pub fn locate(&self, offset: usize, error: Error) -> Error {
        const CONTEXT: usize = 50;
        let Some((before, after)) = self.text.split_at_checked(offset) else {
            return error.at(&self.name);
        };
        let line = before.matches('\n').count() + 1;
        let before = before.rsplit('\n').next().unwrap_or("");
        let column = before.chars().count();
        let spaced = |c: char| if c == '\t' { ' ' } else { c };
        let left = printable(
            before
                .chars()
                .skip(column.saturating_sub(CONTEXT))
                .map(spaced),
        );
        let right = printable(
            after
                .chars()
                .take_while(|&c| c != '\n')
                .take(CONTEXT)
                .map(spaced),
        );
        let caret = " ".repeat(left.chars().count());
        error
            .at(format!("{}:{line}:{}", self.name, column + 1))
            .below(format!("  {left}{right}\n  {caret}^"))
    }

    pub fn toml_error(&self, error: &toml::de::Error) -> Error {
        let message = Error::input(printable(
            error.message().trim().replace('\n', "; ").chars(),
        ));
        self.locate(error.span().map_or(0, |span| span.start), message)
    }
}

pub fn trimmed_lines(text: &str) -> Vec<&str> {
    let mut lines: Vec<&str> = text
        .lines()
        .map(str::trim_end)
        .skip_while(|line| line.is_empty())
        .collect();
    while lines.pop_if(|line| line.is_empty()).is_some() {}
    lines
}
