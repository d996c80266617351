//! Cells that are numbers.

use super::layout::SEPARATORS;
use crate::damage::is_missing;

pub fn is_number(cell: &str) -> bool {
    let digits = cell.strip_prefix(['-', '+', '−']).unwrap_or(cell);
    digits.starts_with(|c: char| c.is_ascii_digit()) && digits.parse::<f64>().is_ok()
}

/// Whether a cell stands for a number that was lost, as `NaN` does, or typed in wide digits.
pub fn is_damaged_number(cell: &str) -> bool {
    let is_error = |name: &str| name == "N/A" || name.len() > 1 && name.ends_with(['!', '?']);
    let is_wide = cell.contains(|c| ('０'..='９').contains(&c));
    is_missing(cell) || cell.strip_prefix('#').is_some_and(is_error) || is_wide
}

/// Whether a row holds nothing but numbers and what separates them.
pub fn is_row_of_numbers(row: &str) -> bool {
    let cells = row.split(|c: char| c.is_whitespace() || c == '"' || SEPARATORS.contains(&c));
    cells.filter(|cell| !cell.is_empty()).all(is_number)
}

/// The plain spelling of a whole number that a program saved as `1.0`, `-1.200e+01` or `−1`.
pub fn plain_spelling(cell: &str) -> Option<String> {
    const MOST_DIGITS: usize = 18;
    if !is_number(cell) {
        return None;
    }
    let sign = if cell.starts_with(['-', '−']) {
        "-"
    } else {
        ""
    };
    let unsigned = cell.trim_start_matches(['-', '+', '−']);
    let (mantissa, exponent) = unsigned.split_once(['e', 'E']).unwrap_or((unsigned, "0"));
    let exponent = exponent
        .parse()
        .ok()
        .filter(|&exponent| exponent <= MOST_DIGITS)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let fraction = fraction.trim_end_matches('0');
    // A leading zero may be part of a code, as in `01`.
    let is_code = whole.len() > 1 && whole.starts_with('0');
    if is_code || fraction.len() > exponent {
        return None;
    }
    let number: i128 = format!("{sign}{whole}{fraction:0<exponent$}")
        .parse()
        .ok()?;
    Some(number.to_string())
}
