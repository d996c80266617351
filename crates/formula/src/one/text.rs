//! A formula and its generating function, as people write them.

use std::fmt;

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::error::Result;

use super::quasi::Polynomial;
use super::{Formula, Law, signed};

/// `3a - b + 2` from coefficients with their symbols. `times` stands between the two.
pub fn sum<'a>(terms: impl Iterator<Item = (&'a BigInt, String)>, times: &str) -> String {
    let mut text = String::new();
    for (coefficient, symbol) in terms.filter(|(coefficient, _)| !coefficient.is_zero()) {
        text += match (text.is_empty(), coefficient.is_negative()) {
            (true, false) => "",
            (true, true) => "-",
            (false, false) => " + ",
            (false, true) => " - ",
        };
        text += &match coefficient.abs() {
            size if symbol.is_empty() => size.to_string(),
            size if size.is_one() => symbol,
            size => format!("{size}{times}{symbol}"),
        };
    }
    if text.is_empty() { "0".into() } else { text }
}

fn power(variable: char, exponent: i128) -> String {
    match exponent {
        0 => String::new(),
        1 => variable.into(),
        _ => format!("{variable}^{exponent}"),
    }
}

pub fn bracketed(sum: String) -> String {
    if sum.contains(' ') {
        format!("({sum})")
    } else {
        sum
    }
}

impl fmt::Display for Polynomial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let top = sum(
            self.numerator
                .iter()
                .enumerate()
                .rev()
                .map(|(at, c)| (c, power('n', at as i128))),
            "",
        );
        if self.denominator.is_one() {
            f.write_str(&top)
        } else {
            write!(f, "{}/{}", bracketed(top), self.denominator)
        }
    }
}

/// One line for each residue class with a route, or the recurrence and then its first terms.
impl fmt::Display for Formula {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let from = self.valid_from();
        let lines: Vec<String> = match &self.law {
            Law::Quasi(quasi) => {
                let line = |(residue, class): (usize, &Option<Polynomial>)| match quasi.period() {
                    1 => Some(format!("{} for n >= {from}", class.as_ref()?)),
                    period => Some(format!(
                        "{} for n >= {from}, n mod {period} = {residue}",
                        class.as_ref()?
                    )),
                };
                let mut lines: Vec<String> =
                    quasi.classes.iter().enumerate().filter_map(line).collect();
                let other = if lines.is_empty() { "" } else { "all other " };
                lines.extend(
                    quasi
                        .classes
                        .contains(&None)
                        .then(|| format!("no route for {other}n >= {from}")),
                );
                lines
            }
            Law::Recurrence(weights) => {
                let law = sum(
                    weights
                        .iter()
                        .zip(1..)
                        .map(|(weight, back)| (weight, format!("a(n-{back})"))),
                    "",
                );
                let first: Vec<String> = self
                    .exceptions()
                    .map(|(n, value)| format!("a({n}) = {}", signed(value)))
                    .collect();
                vec![format!("a(n) = {law} for n >= {from}"), first.join(", ")]
            }
        };
        f.write_str(&lines.join("\n"))
    }
}

impl Formula {
    /// The sum of `a(n) x^n` over the valid `n`, with -1 for no route.
    pub fn generating_function(&self, budget: &Budget) -> Result<String> {
        let in_x = |coefficients: &[BigInt], lowest: i128| {
            bracketed(sum(
                coefficients
                    .iter()
                    .zip(lowest..)
                    .map(|(c, exponent)| (c, power('x', exponent))),
                "*",
            ))
        };
        let (factor, repeats): (Vec<BigInt>, usize) = match &self.law {
            Law::Quasi(quasi) => {
                let gap = vec![BigInt::ZERO; quasi.period() - 1];
                (
                    [vec![BigInt::one()], gap, vec![-BigInt::one()]].concat(),
                    quasi.width(),
                )
            }
            Law::Recurrence(weights) => (
                [BigInt::one()]
                    .into_iter()
                    .chain(weights.iter().map(|w| -w))
                    .collect(),
                1,
            ),
        };
        // The denominator cancels every term from here on.
        let count = match self.law {
            Law::Quasi(_) => self.early.len() + (factor.len() - 1) * repeats,
            Law::Recurrence(_) => self.early.len(),
        };
        let mut numerator = self.series(count);
        let lags: Vec<(usize, &BigInt)> = factor
            .iter()
            .enumerate()
            .filter(|(_, c)| !c.is_zero())
            .collect();
        for _ in 0..repeats {
            for index in (0..count).rev() {
                budget.spend(work::HASHED_MOVE * lags.len() as u64)?;
                numerator[index] = lags
                    .iter()
                    .filter_map(|&(lag, c)| Some(c * &numerator[index.checked_sub(lag)?]))
                    .sum();
            }
        }
        let exponent = if repeats > 1 {
            format!("^{repeats}")
        } else {
            String::new()
        };
        Ok(format!(
            "{}/{}{exponent}",
            in_x(&numerator, self.first),
            in_x(&factor, 0)
        ))
    }
}
