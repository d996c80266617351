//! Numbers, polynomials and lists in the four languages.

use num_bigint::BigInt;
use piecewalk_core::error::Error;

use crate::many::Language;
use crate::one::text::sum;

/// Lists are wrapped at about this many characters.
const WIDTH: usize = 80;

pub struct Function {
    pub source: String,
    /// The largest `n` at which it is right, if there is one.
    pub last: Option<i128>,
}

pub fn has_big_integers(language: Language) -> bool {
    matches!(language, Language::Python | Language::Pari)
}

pub fn too_wide() -> Error {
    Error::limit(
        "this formula's numbers do not fit in 128 bits; give a `modulus`, or use `--emit python`",
    )
}

pub fn number(value: &BigInt, language: Language) -> String {
    with_wide_literals(&value.to_string(), language)
}

/// Whole coefficients as a polynomial in a variable, from the top.
pub fn polynomial(coefficients: &[BigInt], variable: &str, language: Language) -> String {
    let power = |exponent: usize| match language {
        Language::Pari if exponent > 1 => format!("{variable}^{exponent}"),
        Language::Python if exponent > 2 => format!("{variable}**{exponent}"),
        Language::Rust if exponent > 2 => format!("{variable}.pow({exponent})"),
        _ => vec![variable; exponent].join(" * "),
    };
    let terms = coefficients.iter().enumerate().rev();
    let text = sum(terms.map(|(exponent, c)| (c, power(exponent))), " * ");
    with_wide_literals(&text, language)
}

/// The sign for a division that is exact, so that it does not matter how a language rounds.
pub fn division(language: Language) -> &'static str {
    match language {
        Language::Python => "//",
        _ => "/",
    }
}

/// C++ has no literals past 64 bits, so longer ones are built from two halves.
fn with_wide_literals(expression: &str, language: Language) -> String {
    let widened = |piece: &str| {
        let digits = piece.trim_end_matches(|c: char| !c.is_ascii_digit());
        let rest = &piece[digits.len()..];
        match digits.parse::<u128>() {
            Ok(value) if language == Language::Cpp && value > i64::MAX as u128 => {
                let high = value >> 64;
                let low = value & u128::from(u64::MAX);
                format!("((__int128){high}ULL << 64 | {low}ULL){rest}")
            }
            _ => piece.into(),
        }
    };
    let pieces = expression.split_inclusive(|c: char| !c.is_ascii_digit());
    pieces.map(widened).collect()
}

/// Items between brackets: on one line, or wrapped inside a function's body.
pub fn list(items: impl IntoIterator<Item = String>, [open, close]: [char; 2]) -> String {
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item),
        }
    }
    match &lines[..] {
        [line] => format!("{open}{line}{close}"),
        _ => format!("{open}\n        {}\n    {close}", lines.join(",\n        ")),
    }
}
