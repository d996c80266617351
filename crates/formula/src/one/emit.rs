//! A formula as a function `f(n)` in exact integers, with the range in which it cannot overflow.

use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::{One, Signed, ToPrimitive};
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::recurrence;
use piecewalk_core::math::square::MAX_TYPED;
use piecewalk_text::ask::choice;

use super::family::bisect;
use super::quasi::Polynomial;
use super::text::{bracketed, sum};
use super::{Formula, Law, QuasiPolynomial, signed};

/// The most terms of a recurrence that are tried for overflow.
const LONGEST_LOOP: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    Python,
    Cpp,
    Rust,
}

impl FromStr for Language {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        choice(
            text,
            &[
                ("python", Self::Python),
                ("cpp", Self::Cpp),
                ("rust", Self::Rust),
            ],
        )
    }
}

pub fn code(formula: &Formula, language: Language) -> Result<String> {
    let writer = Writer { formula, language };
    let (last, function) = match &formula.law {
        Law::Quasi(quasi) => writer.quasi(quasi)?,
        Law::Recurrence(weights) => writer.recurrence(weights)?,
    };
    let mut notes = vec![match last {
        None => format!("Exact integer arithmetic for every n >= {}.", formula.first),
        Some(MAX_TYPED) => format!("Safe for {} <= n <= 10^18.", formula.first),
        Some(last) => format!("Safe for {} <= n <= {last}.", formula.first),
    }];
    let lacks_class = matches!(&formula.law, Law::Quasi(quasi) if quasi.classes.contains(&None));
    if lacks_class || formula.exceptions().any(|(_, value)| value.is_none()) {
        notes.push("-1 means no route.".into());
    }
    let invalid = (formula.first..)
        .zip(&formula.early)
        .filter(|(_, term)| term.is_err());
    let invalid: Vec<String> = invalid.map(|(n, _)| n.to_string()).collect();
    if !invalid.is_empty() {
        notes.push(format!(
            "The question has no meaning at n = {}.",
            invalid.join(", ")
        ));
    }
    notes.push(format!(
        "{}: {}.",
        if formula.is_proved {
            "Proved"
        } else {
            "Checked"
        },
        formula.evidence
    ));
    let comment = if language == Language::Python {
        "#"
    } else {
        "//"
    };
    Ok(notes
        .iter()
        .map(|note| format!("{comment} {note}\n"))
        .collect::<String>()
        + &function)
}

fn too_wide() -> Error {
    Error::limit("this formula's numbers do not fit in 128 bits; use `--emit python`")
}

struct Writer<'a> {
    formula: &'a Formula,
    language: Language,
}

impl Writer<'_> {
    /// The largest safe `n`, if there is one, and the function.
    fn quasi(&self, quasi: &QuasiPolynomial) -> Result<(Option<i128>, String)> {
        let cases: Vec<(i128, BigInt)> = self
            .formula
            .exceptions()
            .map(|(n, value)| (n, signed(value)))
            .collect();
        // No product or partial sum exceeds the polynomial with every coefficient made positive.
        let fits = |n: i128, bits: u64| {
            let bound = |class: &Polynomial| {
                class
                    .numerator
                    .iter()
                    .rev()
                    .fold(BigInt::ZERO, |sum, c| sum * n + c.abs())
                    .max(class.denominator.clone())
            };
            quasi
                .classes
                .iter()
                .flatten()
                .map(bound)
                .chain(cases.iter().map(|case| case.1.clone()))
                .all(|size| size.bits() < bits)
        };
        let least = self.formula.valid_from().max(1);
        let last = match self.language {
            Language::Python => None,
            _ if fits(least, 128) => Some(bisect(least, MAX_TYPED + 1, |n| Ok(!fits(n, 128)))? - 1),
            _ => return Err(too_wide()),
        };
        let (period, values): (_, Vec<String>) = (
            quasi.period(),
            quasi.classes.iter().map(|c| self.expression(c)).collect(),
        );
        let otherwise = &values[quasi
            .classes
            .iter()
            .position(Option::is_none)
            .unwrap_or(period - 1)];
        let classes = values
            .iter()
            .enumerate()
            .filter(|(_, value)| *value != otherwise);
        let mut lines = Vec::new();
        match self.language {
            Language::Python => {
                lines.push("def f(n):".into());
                if !cases.is_empty() {
                    let small: Vec<String> = cases
                        .iter()
                        .map(|(n, value)| format!("{n}: {value}"))
                        .collect();
                    lines.push(format!("    small = {}", list(&small, '{', '}')));
                    lines.push("    if n in small:\n        return small[n]".into());
                }
                lines.extend(classes.map(|(at, value)| {
                    format!("    if n % {period} == {at}:\n        return {value}")
                }));
                lines.push(format!("    return {otherwise}"));
            }
            Language::Cpp => {
                let integer = if fits(MAX_TYPED, 64) {
                    "long long"
                } else {
                    "__int128"
                };
                lines.push(format!("{integer} f({integer} n) {{"));
                lines.extend(
                    cases.iter().map(|(n, value)| {
                        format!("    if (n == {n}) return {};", self.number(value))
                    }),
                );
                lines.extend(
                    classes.map(|(at, value)| {
                        format!("    if (n % {period} == {at}) return {value};")
                    }),
                );
                lines.push(format!("    return {otherwise};\n}}"));
            }
            Language::Rust if cases.is_empty() && period == 1 => {
                let name = if quasi.width() == 1 { "_n" } else { "n" };
                lines.push(format!(
                    "fn f({name}: i128) -> i128 {{\n    {otherwise}\n}}"
                ));
            }
            Language::Rust => {
                lines.push("fn f(n: i128) -> i128 {\n    match n {".into());
                lines.extend(
                    cases
                        .iter()
                        .map(|(n, value)| format!("        {n} => {value},")),
                );
                lines.extend(
                    classes.map(|(at, value)| {
                        format!("        _ if n % {period} == {at} => {value},")
                    }),
                );
                lines.push(format!("        _ => {otherwise},\n    }}\n}}"));
            }
        }
        Ok((last, lines.join("\n")))
    }

    /// The division is exact, so it does not matter which way a language rounds.
    fn expression(&self, class: &Option<Polynomial>) -> String {
        let Some(Polynomial {
            numerator,
            denominator,
        }) = class
        else {
            return "-1".into();
        };
        let power = |exponent: usize| match self.language {
            Language::Python if exponent > 2 => format!("n**{exponent}"),
            Language::Rust if exponent > 2 => format!("n.pow({exponent})"),
            _ => vec!["n"; exponent].join(" * "),
        };
        let terms = numerator
            .iter()
            .enumerate()
            .rev()
            .map(|(exponent, c)| (c, power(exponent)));
        let top = sum(terms, " * ");
        let over = if self.language == Language::Python {
            "//"
        } else {
            "/"
        };
        self.widened(&if denominator.is_one() {
            top
        } else {
            format!("{} {over} {denominator}", bracketed(top))
        })
    }

    fn number(&self, value: &BigInt) -> String {
        self.widened(&value.to_string())
    }

    /// C++ has no literals past 64 bits, so longer ones are built from two halves.
    fn widened(&self, expression: &str) -> String {
        let piece = |piece: &str| {
            let (digits, rest) =
                piece.split_at(piece.trim_end_matches(|c: char| !c.is_ascii_digit()).len());
            match digits.parse::<u128>() {
                Ok(value) if self.language == Language::Cpp && value > i64::MAX as u128 => {
                    format!(
                        "((__int128){}ULL << 64 | {}ULL){rest}",
                        value >> 64,
                        value as u64
                    )
                }
                _ => piece.into(),
            }
        };
        expression
            .split_inclusive(|c: char| !c.is_ascii_digit())
            .map(piece)
            .collect()
    }

    /// Fixed-width sums wrap, which is exact modulo 2^128, so only the terms themselves need to fit.
    fn recurrence(&self, weights: &[BigInt]) -> Result<(Option<i128>, String)> {
        let mut terms = self.formula.series(self.formula.early.len());
        let (first, known) = (self.formula.first, terms.len());
        let index = if first == 0 {
            "n".into()
        } else {
            format!("n - {first}")
        };
        let listed = |numbers: &[BigInt], [open, close]: [char; 2]| {
            list(
                &numbers
                    .iter()
                    .map(|number| self.number(number))
                    .collect::<Vec<_>>(),
                open,
                close,
            )
        };
        if self.language == Language::Python {
            let (terms, weights) = (listed(&terms, ['[', ']']), listed(weights, ['[', ']']));
            let function = format!(
                "def f(n):\n    a = {terms}\n    weights = {weights}\n    for _ in range({index}):\n        \
                 a = a[1:] + [sum(w * x for w, x in zip(weights, reversed(a)))]\n    return a[0]"
            );
            return Ok((None, function));
        }
        let fits = |number: &BigInt| number.bits() < 128;
        while terms.len() < LONGEST_LOOP && terms.last().is_some_and(fits) {
            terms.push(recurrence::next_term(weights, &terms));
        }
        let count = terms.iter().take_while(|term| fits(term)).count();
        if count <= known
            || !weights
                .iter()
                .all(|weight| weight.to_i128().is_some_and(|weight| weight > i128::MIN))
        {
            return Err(too_wide());
        }
        let order = weights.len();
        let function = if self.language == Language::Cpp {
            let (terms, weights) = (
                listed(&terms[..known], ['{', '}']),
                listed(weights, ['{', '}']),
            );
            format!(
                "__int128 f(long long n) {{\n    __int128 a[{count}] = {terms};\n    const __int128 weights[] = {weights};\n    \
                 for (int i = {known}; i <= {index}; i++) {{\n        unsigned __int128 sum = 0;\n        \
                 for (int j = 0; j < {order}; j++) sum += (unsigned __int128)weights[j] * a[i - 1 - j];\n        \
                 a[i] = sum;\n    }}\n    return a[{index}];\n}}"
            )
        } else {
            let (terms, weights) = (
                listed(&terms[..known], ['[', ']']),
                listed(weights, ['[', ']']),
            );
            format!(
                "fn f(n: i128) -> i128 {{\n    let mut a: Vec<i128> = vec!{terms};\n    let weights: [i128; {order}] = {weights};\n    \
                 for _ in 0..{index} {{\n        \
                 let products = weights.iter().zip(a.iter().rev()).map(|(w, x)| w.wrapping_mul(*x));\n        \
                 a.push(products.fold(0, i128::wrapping_add));\n        a.remove(0);\n    }}\n    a[0]\n}}"
            )
        };
        Ok((Some(first + count as i128 - 1), function))
    }
}

/// Items between brackets: on one line, or wrapped inside a function's body.
fn list(items: &[String], open: char, close: char) -> String {
    const WIDTH: usize = 80;
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        match lines.last_mut() {
            Some(line) if line.len() + item.len() < WIDTH => *line += &format!(", {item}"),
            _ => lines.push(item.clone()),
        }
    }
    match &lines[..] {
        [line] => format!("{open}{line}{close}"),
        _ => format!(
            "{open}\n        {},\n    {close}",
            lines.join(",\n        ")
        ),
    }
}
