//! Cells that are numbers, or were before a spreadsheet damaged them.

use piecewalk_core::error::{Result, bad_input};

use crate::words::quoted;
use crate::{damage, number};

/// The errors of spreadsheets that do not end in `!` or `?`.
const PLAIN_ERRORS: [&str; 6] = ["N/A", "N/D", "N/B", "N/V", "NV", "GETTING_DATA"];
/// The commonest of the others, which are known in any letter case.
const ENGLISH_ERRORS: [&str; 6] = ["DIV/0!", "NAME?", "NULL!", "NUM!", "REF!", "VALUE!"];

/// Whether a text begins with `#N/A`, `#DIV/0!` or the like in any language, or with the `###` of
/// a column that is too narrow.
pub fn begins_with_error(text: &str) -> bool {
    let Some(rest) = text.strip_prefix('#') else {
        return false;
    };
    let end = rest.find([' ', '\t', ',', ';', '"', ']']);
    let (word, after) = rest.split_at(end.unwrap_or(rest.len()));
    let mut known = PLAIN_ERRORS.iter().chain(&ENGLISH_ERRORS);
    let is_shouted = word.contains(char::is_uppercase) && !word.contains(char::is_lowercase);
    let is_hidden = !word.is_empty() && word.chars().all(|c| c == '#');
    known.any(|error| error.eq_ignore_ascii_case(word))
        || is_shouted && word.ends_with(['!', '?'])
        || is_hidden && after.starts_with(['\t', ',', ';'])
}

/// Whether a cell was meant as a number, be it sound or not.
pub fn is_numeral(cell: &str) -> bool {
    let unsigned = cell.trim_start_matches(['-', '+', '−', '.', '(', '{']);
    let is_digit = |c: char| c.is_ascii_digit();
    unsigned.starts_with(is_digit)
        || cell.contains(is_digit) && !cell.contains(char::is_alphabetic)
        || damage::is_missing(cell)
        || begins_with_error(cell)
}

/// Refuses a number that was rounded or made a date on its way into the file, or that may have a sign
/// between its thousands.
pub fn check(cell: &str) -> Result<()> {
    if damage::is_rounded(cell) {
        bad_input!(
            "{} was rounded when it was saved; format its column as text, and write every digit",
            quoted(cell)
        );
    } else if damage::has_thousands(cell) {
        bad_input!(
            "{} may have a sign between its thousands; write it with none",
            quoted(cell)
        );
    } else if is_date(cell) {
        bad_input!(
            "{} looks like a date; format its column as text, and write the number again",
            quoted(cell)
        );
    }
    Ok(())
}

/// `2024-01-05` and `01-02` would else be read as differences.
fn is_date(cell: &str) -> bool {
    let parts = || cell.split('-');
    let is_short_number = |part: &str| {
        (1..=4).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit())
    };
    let is_padded = |part: &str| part.len() == 2 && part.starts_with('0');
    cell.contains('-')
        && parts().all(is_short_number)
        && (parts().count() == 3 || parts().any(is_padded))
}

#[inline]
pub fn whole(cell: &str) -> Result<i128> {
    if let Ok(plain) = cell.parse::<i64>() {
        return Ok(plain.into());
    }
    check(cell)?;
    number::unbounded(cell, &[])
}
