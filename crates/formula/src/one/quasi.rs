//! Quasi-polynomials, and the one of least period that fits some terms.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Zero};
use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::error::Result;

use super::Value;

pub const MAX_DEGREE: usize = 32;

/// Terms of each class that must agree beyond those that fix its polynomial.
const SPARE: usize = 3;

/// Whole coefficients, rising from the constant, over one positive denominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Polynomial {
    pub numerator: Vec<BigInt>,
    pub denominator: BigInt,
}

impl Polynomial {
    /// Newton's form: the sum of `differences[j] * binomial((n - origin) / step, j)`.
    fn from_differences(differences: &[BigInt], origin: i128, step: usize) -> Self {
        let (mut numerator, mut denominator) = (Vec::<BigInt>::new(), BigInt::one());
        for (order, difference) in differences.iter().enumerate().rev() {
            if !numerator.is_empty() {
                let root = origin + (order * step) as i128;
                numerator.insert(0, BigInt::ZERO);
                for power in 1..numerator.len() {
                    let product = &numerator[power] * root;
                    numerator[power - 1] -= product;
                }
                denominator *= (order + 1) * step;
            }
            numerator.resize(numerator.len().max(1), BigInt::ZERO);
            numerator[0] += difference * &denominator;
        }
        let common = numerator
            .iter()
            .fold(denominator.clone(), |common, coefficient| {
                common.gcd(coefficient)
            });
        Self {
            numerator: numerator.iter().map(|c| c / &common).collect(),
            denominator: denominator / common,
        }
    }

    /// The polynomial of least degree through values at `origin`, `origin + step`, …, if enough of them are spare.
    fn through(mut values: Vec<BigInt>, origin: i128, step: usize) -> Option<Self> {
        let mut differences = Vec::new();
        while values.len() > SPARE && differences.len() <= MAX_DEGREE {
            differences.push(values[0].clone());
            values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
            if values.iter().all(Zero::is_zero) {
                return Some(Self::from_differences(&differences, origin, step));
            }
        }
        None
    }

    /// Whole throughout its class, as it is whole at more points in a row than its degree.
    fn at(&self, n: i128) -> BigInt {
        self.numerator
            .iter()
            .rev()
            .fold(BigInt::ZERO, |sum, coefficient| sum * n + coefficient)
            / &self.denominator
    }

    pub fn coefficients(&self) -> impl Iterator<Item = BigRational> {
        self.numerator
            .iter()
            .map(|coefficient| BigRational::new(coefficient.clone(), self.denominator.clone()))
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct QuasiPolynomial {
    /// One for each `n` modulo the period; `None` for a class with no route.
    pub classes: Vec<Option<Polynomial>>,
}

impl QuasiPolynomial {
    /// The one of least period that gives all of `values`, which begin at `origin`.
    pub(super) fn fit(values: &[Value], origin: i128, budget: &Budget) -> Result<Option<Self>> {
        for period in 1..=values.len() / (SPARE + 1) {
            budget.spend((values.len() / period * MAX_DEGREE) as u64 * work::QUEUE_STEP)?;
            let class = |offset: usize| {
                let members = || values[offset..].iter().step_by(period);
                if members().all(Option::is_none) {
                    return Some(None);
                }
                Polynomial::through(
                    members().cloned().collect::<Option<_>>()?,
                    origin + offset as i128,
                    period,
                )
                .map(Some)
            };
            if let Some(mut classes) = (0..period).map(class).collect::<Option<Vec<_>>>() {
                classes.rotate_right((origin % period as i128) as usize);
                return Ok(Some(Self { classes }));
            }
        }
        Ok(None)
    }

    pub fn period(&self) -> usize {
        self.classes.len()
    }

    /// The most coefficients that a class has.
    pub(super) fn width(&self) -> usize {
        self.classes
            .iter()
            .flatten()
            .map(|polynomial| polynomial.numerator.len())
            .max()
            .unwrap_or(1)
    }

    pub(super) fn at(&self, n: i128) -> Value {
        self.classes[(n % self.period() as i128) as usize]
            .as_ref()
            .map(|polynomial| polynomial.at(n))
    }

    pub(super) fn gives(&self, n: i128, value: &Value) -> bool {
        self.at(n) == *value
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit(
        origin: i128,
        count: i128,
        term: impl Fn(i128) -> Option<i128>,
    ) -> Option<QuasiPolynomial> {
        let values: Vec<Value> = (origin..origin + count)
            .map(|n| term(n).map(BigInt::from))
            .collect();
        QuasiPolynomial::fit(&values, origin, &Budget::default()).unwrap()
    }

    #[test]
    fn finds_the_least_period_from_any_origin() {
        let term = |n: i128| (n % 3 != 1).then_some(n * n * n / 2 - 7 * n);
        for origin in [0, 1, 5, 1_000_003] {
            let quasi = fit(origin, 60, term).unwrap();
            assert_eq!(quasi.period(), 6);
            assert!(
                (0..30)
                    .chain([1 << 40])
                    .all(|n| quasi.gives(n, &term(n).map(BigInt::from)))
            );
        }
    }

    #[test]
    fn needs_terms_to_spare() {
        assert_eq!(fit(0, 5, |n| Some(n * n)), None);
        assert_eq!(fit(0, 6, |n| Some(n * n)).unwrap().width(), 3);
        assert_eq!(fit(0, 100, |n| Some(1 << n)), None);
    }
}
