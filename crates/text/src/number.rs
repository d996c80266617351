//! Whole numbers as people type them: `1_000`, `1.5e3`, `10^6`, `1e9+7`, `2n+1`. Never through a float.

use std::time::Duration;

use piecewalk_core::error::{Error, Result, bad_input, over_limit};
use piecewalk_core::math::affine::Affine;
pub use piecewalk_core::math::affine::Scope;
use piecewalk_core::math::square::MAX_TYPED;

use crate::words::quoted;

/// A sum of whole numbers and of multiples of variables.
pub fn expression(text: &str) -> Result<Affine> {
    if let Ok(plain) = text.parse::<i64>() {
        return Ok(i128::from(plain).into());
    }
    let mut reader = Reader {
        whole: text,
        rest: text.trim(),
    };
    let mut sum = Affine::default();
    let mut sign = reader.sign().unwrap_or(1);
    loop {
        let (times, variable) = reader.term()?;
        let unit = variable.map_or(1.into(), Affine::variable);
        sum = sum
            .plus(sign * times, &unit)
            .ok_or_else(|| too_large(text))?;
        if reader.rest.is_empty() {
            return Ok(sum);
        }
        sign = reader.sign().ok_or_else(|| reader.malformed())?;
    }
}

/// The value of an expression, up to about 10^38.
#[inline]
pub fn value(expression: &Affine, scope: Scope) -> Result<i128> {
    expression.at(scope).ok_or_else(|| {
        let is_unbound = |name: &char| scope.iter().all(|(known, _)| known != name);
        match expression.variables().find(is_unbound) {
            Some(name) => Error::input(format!(
                "the variable `{name}` has no value; give a number, or ask `table` or `formula`"
            )),
            None => Error::limit("this is too large; the limit is 10^18"),
        }
    })
}

/// A side, a coordinate or a number of moves.
#[inline]
pub fn bounded(value: i128) -> Result<i128> {
    if value.unsigned_abs() > MAX_TYPED.unsigned_abs() {
        over_limit!("{value} is too large; the limit is 10^18");
    }
    Ok(value)
}

/// The same, and not below `least`, which is 0 or more.
#[inline]
pub fn bounded_from(least: i128, value: i128) -> Result<u128> {
    if value < least {
        bad_input!("{value} is too small; give {least} or more");
    }
    bounded(value).map(i128::unsigned_abs)
}

pub fn unbounded(text: &str, scope: Scope) -> Result<i128> {
    value(&expression(text)?, scope)
}

pub fn whole(text: &str, scope: Scope) -> Result<i128> {
    bounded(unbounded(text, scope)?)
}

pub fn at_least(least: i128, text: &str, scope: Scope) -> Result<u128> {
    bounded_from(least, unbounded(text, scope)?)
}

pub fn modulus(value: i128) -> Result<u64> {
    match u64::try_from(value) {
        _ if value < 1 => bad_input!("{value} is too small; give 1 or more, such as 1e9+7"),
        Ok(modulus) if modulus <= 1 << 63 => Ok(modulus),
        _ => over_limit!("{value} is too large; a modulus is at most 2^63"),
    }
}

/// Refuses a number without quotes in JSON that has been a float too large to be exact.
pub fn check_json(text: &str) -> Result<()> {
    let is_large = || unbounded(text, &[]).is_ok_and(|value| value.unsigned_abs() >= 1 << 53);
    if text.contains('.') && is_large() {
        bad_input!(
            "{} is a float, and may have been rounded; write every digit with no point, or a string",
            quoted(text)
        );
    }
    Ok(())
}

/// The letters of a text that stand alone, as variables do, in their order.
pub fn lone_letters(text: &str) -> impl Iterator<Item = char> {
    let words = text.split(|c: char| !c.is_alphanumeric());
    let unscaled =
        words.map(|word| word.trim_start_matches(|c: char| c.is_ascii_digit() || c == 'e'));
    unscaled.filter_map(|word| word.parse().ok())
}

/// Seconds, which may have a fraction. 0 is no limit.
pub fn seconds(text: &str) -> Result<Option<Duration>> {
    let Some(nanos) = scaled(text.trim().trim_end_matches('s'), 1_000_000_000) else {
        bad_input!(
            "{} is not a time; give seconds, such as 10 or 0.5",
            quoted(text)
        )
    };
    Ok(u64::try_from(nanos)
        .ok()
        .filter(|&nanos| nanos > 0)
        .map(Duration::from_nanos))
}

/// A size such as `512MiB`, `2GB` or `1e9`.
pub fn bytes(text: &str) -> Result<u64> {
    let size = match text.trim().ends_with(char::is_alphabetic) {
        true => parse_size::parse_size(text.trim()).ok(),
        false => scaled(text.trim(), 1).map(|size| u64::try_from(size).unwrap_or(u64::MAX)),
    };
    match size {
        Some(size @ 1..) => Ok(size),
        _ => bad_input!(
            "{} is not a size; give one above 0, such as 512MiB or 2GiB",
            quoted(text)
        ),
    }
}

/// A decimal that is not negative, times `unit`, rounded up.
fn scaled(text: &str, unit: u128) -> Option<u128> {
    let mut reader = Reader {
        whole: text,
        rest: text,
    };
    match reader.decimal() {
        Ok(Some((digits, exponent))) if reader.rest.is_empty() => {
            let (value, power) = (
                unit.saturating_mul(digits as u128),
                10u128.saturating_pow(exponent.unsigned_abs()),
            );
            Some(if exponent < 0 {
                value.div_ceil(power)
            } else {
                value.saturating_mul(power)
            })
        }
        _ => u128::try_from(unbounded(text, &[]).ok()?)
            .ok()
            .map(|value| value.saturating_mul(unit)),
    }
}

fn too_large(text: &str) -> Error {
    Error::limit(format!("{} is too large; the limit is 10^18", quoted(text)))
}

struct Reader<'a> {
    whole: &'a str,
    rest: &'a str,
}

impl Reader<'_> {
    fn malformed(&self) -> Error {
        Error::input(format!(
            "{} is not a number; write it like 1000, 1e6, 10^6 or 1e9+7",
            quoted(self.whole)
        ))
    }

    fn take(&mut self, wanted: &[char]) -> bool {
        self.rest
            .strip_prefix(wanted)
            .map(|rest| self.rest = rest)
            .is_some()
    }

    fn sign(&mut self) -> Option<i128> {
        self.rest = self.rest.trim_start();
        let sign = if self.take(&['-', '−']) {
            Some(-1)
        } else {
            self.take(&['+']).then_some(1)
        };
        self.rest = self.rest.trim_start();
        sign
    }

    fn digits(&mut self) -> String {
        if !self.rest.starts_with(|c: char| c.is_ascii_digit()) {
            return String::new();
        }
        let rest = self
            .rest
            .trim_start_matches(|c: char| c.is_ascii_digit() || c == '_');
        let digits = self.rest[..self.rest.len() - rest.len()].replace('_', "");
        self.rest = rest;
        digits
    }

    /// Huge exponents saturate, which keeps them too large.
    fn exponent(&mut self) -> Result<i32> {
        let digits = self.digits();
        if digits.is_empty() {
            Err(self.malformed())
        } else {
            Ok(digits.parse().unwrap_or(i32::MAX).min(1 << 30))
        }
    }

    /// Digits without trailing zeros, and their power of ten.
    fn decimal(&mut self) -> Result<Option<(i128, i32)>> {
        let mut digits = self.digits();
        let fraction = if self.take(&['.']) {
            self.digits()
        } else {
            String::new()
        };
        digits += &fraction;
        if digits.is_empty() {
            return Ok(None);
        }
        let mut exponent = 0;
        if self.take(&['e', 'E']) {
            exponent = if self.take(&['-']) {
                -self.exponent()?
            } else {
                (self.take(&['+']), self.exponent()?).1
            };
        }
        let significant = digits.trim_end_matches('0');
        if significant.is_empty() {
            return Ok(Some((0, 0)));
        }
        let exponent =
            i64::from(exponent) + (digits.len() - significant.len()) as i64 - fraction.len() as i64;
        let exponent = exponent.clamp(-1000, 1000) as i32;
        // More digits than fit are either a fraction or too large, and stay so.
        Ok(Some((significant.parse().unwrap_or(i128::MAX), exponent)))
    }

    fn coefficient(&mut self) -> Result<Option<i128>> {
        let Some((digits, exponent)) = self.decimal()? else {
            return Ok(None);
        };
        let Ok(exponent) = u32::try_from(exponent) else {
            bad_input!("{} has a fraction; give a whole number", quoted(self.whole))
        };
        let mut value = 10i128
            .checked_pow(exponent)
            .and_then(|power| power.checked_mul(digits));
        if self.take(&['^']) {
            let power = self.exponent()? as u32;
            value = value.and_then(|base| base.checked_pow(power));
        }
        value
            .filter(|&value| value < i128::MAX)
            .map(Some)
            .ok_or_else(|| too_large(self.whole))
    }

    /// A coefficient, and the variable that it multiplies.
    fn term(&mut self) -> Result<(i128, Option<char>)> {
        let before = self.rest.len();
        let mut value = self.coefficient()?;
        if value.is_none() && self.rest.len() != before {
            return Err(self.malformed());
        }
        while let Some(product) = value.filter(|_| self.take(&['*'])) {
            match self.coefficient()? {
                Some(factor) => {
                    value = Some(
                        product
                            .checked_mul(factor)
                            .ok_or_else(|| too_large(self.whole))?,
                    )
                }
                None if self.rest.starts_with(char::is_alphabetic) => break,
                None => return Err(self.malformed()),
            }
        }
        let mut ahead = self.rest.chars();
        let letter = ahead
            .next()
            .filter(|&c| c.is_ascii_alphabetic() && c != 'e');
        let Some(letter) = letter.filter(|_| !ahead.as_str().starts_with(char::is_alphanumeric))
        else {
            return Ok((value.ok_or_else(|| self.malformed())?, None));
        };
        self.rest = ahead.as_str();
        Ok((value.unwrap_or(1), Some(letter)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_every_spelling() {
        let million = [
            "1000000",
            "1_000_000",
            "1e6",
            "1E+6",
            "10^6",
            "0.1e7",
            "1000000.0",
            "1e7-9e6",
            "10*10^5",
        ];
        assert!(million.iter().all(|text| whole(text, &[]) == Ok(1_000_000)));
        assert_eq!(whole("1e18-1", &[]), Ok(999_999_999_999_999_999));
        assert_eq!(whole("-2n + 3*m - 1", &[('n', 5), ('m', 2)]), Ok(-5));
        assert_eq!(whole("0e999999999999", &[]), Ok(0));
    }

    #[test]
    fn tells_wrong_from_too_large() {
        for wrong in [
            "", "1.5", "1e-1", "n", "1e", "--1", "1+", "0x10", ".", "2^", "2*", "1 2", "½",
        ] {
            assert!(!whole(wrong, &[]).unwrap_err().is_limit(), "{wrong}");
        }
        for large in [
            "1e18+1",
            "-1e19",
            "1e999999999999",
            "2^999",
            &"9".repeat(50),
        ] {
            assert!(whole(large, &[]).unwrap_err().is_limit(), "{large}");
        }
    }

    #[test]
    fn reads_times_and_sizes() {
        assert_eq!(seconds("0.25"), Ok(Some(Duration::from_millis(250))));
        assert_eq!(seconds("0"), Ok(None));
        assert_eq!(
            [bytes("1.5KiB"), bytes("2 MB"), bytes("2^10")],
            [Ok(1536), Ok(2_000_000), Ok(1024)]
        );
        assert!(seconds("-1").is_err() && bytes("0").is_err() && bytes("2 parsecs").is_err());
    }
}
