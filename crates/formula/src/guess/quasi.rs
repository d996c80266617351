//! Guesses a quasi-polynomial from exact terms.

use num_bigint::BigInt;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::recurrence::next_term;

use super::recurrence::with_constants;
use crate::algebra::quasi::{MAX_DEGREE, QuasiPolynomial};
use crate::sequence::terms::{MAX_TERMS, TermValue};

/// A quasi-polynomial that gives the values, which begin at `origin`.
///
/// Cycles of 9, 10 and 11 moves make a period of 990, which takes thousands of terms to see. But
/// the recurrence of those terms has an order of only about 30, so far fewer fix it, and it can
/// supply the rest. They serve only this guess, which the far tests then hold to the engines.
pub fn fitted(
    mut values: Vec<TermValue>,
    origin: i128,
    budget: &Budget,
) -> Result<Option<QuasiPolynomial>> {
    if let Some(quasi) = QuasiPolynomial::fit(&values, origin, budget)? {
        return Ok(Some(quasi));
    }
    let Some(mut numbers) = values.iter().cloned().collect::<Option<Vec<BigInt>>>() else {
        return Ok(None);
    };
    let recurrence = with_constants(&numbers, budget)?;
    let Some(weights) = recurrence.and_then(|recurrence| recurrence.constants()) else {
        return Ok(None);
    };
    // The shortest recurrence may hold only after some irregular terms, which no fit can give.
    let follows = |at: usize| next_term(&weights, &numbers[..at]) == numbers[at];
    if !(weights.len()..numbers.len()).all(follows) {
        return Ok(None);
    }
    while !is_exponential(&values, bits) {
        if values.len() >= MAX_TERMS {
            over_limit!(
                "the terms from n = {origin} obey a linear recurrence of order {}, but its period \
                 is too long to list",
                weights.len()
            );
        }
        for _ in values.len()..MAX_TERMS.min(2 * values.len()) {
            budget.spend(work::GEOMETRY * weights.len() as u64)?;
            let next = next_term(&weights, &numbers);
            values.push(Some(next.clone()));
            numbers.push(next);
        }
        if let Some(quasi) = QuasiPolynomial::fit(&values, origin, budget)? {
            return Ok(Some(quasi));
        }
    }
    Ok(None)
}

/// Doubling `n` adds about as many bits to a polynomial as its degree.
pub fn is_exponential<T>(terms: &[T], bits: impl Fn(&T) -> u64) -> bool {
    let longest = |terms: &[T]| terms.iter().map(&bits).max().unwrap_or(0);
    let half_way = longest(&terms[..terms.len() / 2]);
    half_way > 0 && longest(terms) > half_way + 2 * MAX_DEGREE as u64
}

pub fn bits(value: &TermValue) -> u64 {
    value.as_ref().map_or(0, BigInt::bits)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fit_of(term: impl Fn(i128) -> BigInt) -> Result<Option<QuasiPolynomial>> {
        let values = (0..200).map(|n| Some(term(n))).collect();
        fitted(values, 0, &Budget::default())
    }

    #[test]
    fn finds_a_period_longer_than_the_terms() {
        let term = |n: i128| BigInt::from(n / 5 + n / 7 + n / 9);
        let quasi = fit_of(term).unwrap().unwrap();
        assert_eq!(quasi.period(), 315);
        assert!(
            (1 << 50..)
                .take(315)
                .all(|n| quasi.gives(n, &Some(term(n))))
        );
    }

    #[test]
    fn a_recurrence_that_grows_exponentially_gives_nothing() {
        assert_eq!(fit_of(|n| BigInt::from(1) << (n / 8)), Ok(None));
    }
}
