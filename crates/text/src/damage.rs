//! What spreadsheets and other programs make of a whole number in a cell.

/// Whether a cell reads as `1,200` or `12.000` does, with a sign between its thousands.
pub fn has_thousands(cell: &str) -> bool {
    let is_digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    let is_full = |group: &str| group.len() == 3 && is_digits(group);
    [',', '.'].into_iter().any(|sign| {
        let Some((first, rest)) = cell.trim_start_matches('-').split_once(sign) else {
            return false;
        };
        let leads = (1..=3).contains(&first.len()) && is_digits(first) && !first.starts_with('0');
        leads && rest.split(sign).all(is_full)
    })
}

/// Whether the digits stop short of the units, as in `1.23457E+11`.
pub fn is_rounded(cell: &str) -> bool {
    let parts = || {
        let (_, rest) = cell.split_once('.')?;
        let (fraction, exponent) = rest.split_once(['e', 'E'])?;
        let exponent: usize = exponent.strip_prefix('+')?.parse().ok()?;
        Some(fraction.len() < exponent)
    };
    parts() == Some(true)
}

/// Whether a cell is what a program writes in place of a number that it lacks.
pub fn is_missing(cell: &str) -> bool {
    const WORDS: [&str; 8] = [
        "nan", "na", "<na>", "n/a", "null", "none", "inf", "infinity",
    ];
    let word = cell.trim_start_matches(['-', '+']);
    // LibreOffice numbers its errors.
    word.starts_with("Err:") || WORDS.iter().any(|known| word.eq_ignore_ascii_case(known))
}
