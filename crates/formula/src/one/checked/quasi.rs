//! Computes terms until a quasi-polynomial fits them and passes its check, or says why none does.

use num_bigint::BigInt;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_core::math::recurrence::next_term;

use super::check::{Check, Claim, Verdict};
use super::events::{Events, NEAR};
use crate::one::family::Family;
use crate::one::formula::{Evidence, Formula, Law};
use crate::one::guess;
use crate::one::quasi::{MAX_DEGREE, QuasiPolynomial};
use crate::one::terms::{MAX_TERMS, Terms, Value};

/// The fewest terms that a fit is made from.
const MIN_TAIL: i128 = 32;
/// The effort allowed for doubling the terms once more.
const DOUBLING_EFFORT: u64 = 10_000_000_000;

struct Fit<'a> {
    quasi: &'a QuasiPolynomial,
    family: &'a Family,
}

impl Claim for Fit<'_> {
    fn modulus(&self) -> Option<u64> {
        None
    }

    fn period(&self) -> i128 {
        self.quasi.period() as i128
    }

    fn last(&self) -> i128 {
        self.family.last - self.family.first
    }

    fn at(&mut self, index: i128) -> Result<Value> {
        Ok(self.quasi.at(self.family.first + index))
    }
}

/// `None` if the terms are counts of routes that grow faster than any polynomial here.
pub fn find(family: &Family, events: &Events, terms: &mut Terms) -> Result<Option<Formula>> {
    let capped = |count: i128| count.min(MAX_TERMS as i128) as usize;
    // The terms that are computed are those before `settled`, and twice the tail. The last tail is
    // fitted.
    let mut settled = capped(events.near);
    let period = events.bound.period.min(NEAR);
    let tail = MIN_TAIL.max(events.near / 8).max(2 * period);
    let mut tail = capped(tail.max(events.bound.width.min(2 * NEAR) / 2));
    let mut last_break = None;
    while settled + 2 * tail <= MAX_TERMS {
        if !grow_to(terms, settled + 2 * tail)? {
            if family.counts_routes() {
                return Ok(None);
            }
            break;
        }
        let from = settled + tail;
        tail *= 2;
        let values = terms.values_from(from)?;
        let Some(quasi) = fitted(values, terms.n(from), terms.budget)? else {
            continue;
        };
        let law = Law::Quasi(quasi.clone());
        let threshold = law.threshold(terms)?;
        let quasi = &quasi;
        match Check::run(terms, &mut Fit { quasi, family }, events, threshold)? {
            Verdict::Holds(evidence) => {
                return Formula::new(law, Evidence::Checked(evidence), terms, family.last)
                    .map(Some);
            }
            Verdict::Breaks(index, story) if index > 2 * NEAR => {
                return Err(story.and("shift n past it to get the later formula"));
            }
            Verdict::Breaks(index, story) => {
                settled = settled.max(capped(index));
                last_break = Some(story);
            }
        }
    }
    let none = format!(
        "no quasi-polynomial of degree up to {MAX_DEGREE} fits the first {} terms",
        terms.len()
    );
    Err(match last_break {
        Some(story) => story.and(none),
        None => Error::limit(none),
    })
}

/// A quasi-polynomial that gives the values, which begin at `origin`.
///
/// Cycles of 9, 10 and 11 moves make a period of 990, which takes thousands of terms to see. But
/// the recurrence of those terms has an order of only about 30, so far fewer fix it, and it can
/// supply the rest. They serve only this guess, which the check then holds to the engines.
fn fitted(
    mut values: Vec<Value>,
    origin: i128,
    budget: &Budget,
) -> Result<Option<QuasiPolynomial>> {
    if let Some(quasi) = QuasiPolynomial::fit(&values, origin, budget)? {
        return Ok(Some(quasi));
    }
    let Some(mut numbers) = values.iter().cloned().collect::<Option<Vec<BigInt>>>() else {
        return Ok(None);
    };
    let recurrence = guess::with_constants(&numbers, budget)?;
    let Some(weights) = recurrence.and_then(|recurrence| recurrence.constants()) else {
        return Ok(None);
    };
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

/// Doubles the terms up to `count`, unless they grow faster than any polynomial here.
fn grow_to(terms: &mut Terms, count: usize) -> Result<bool> {
    while !is_exponential(terms.known(), |term| term.as_ref().map_or(0, bits)) {
        if terms.len() >= count {
            return Ok(true);
        }
        let is_far_short = 3 * terms.len() < count;
        let next = if is_far_short { 2 * terms.len() } else { count };
        if !terms.try_extend_to(next, DOUBLING_EFFORT)? {
            let from = terms.n(terms.len());
            let to = terms.n(next - 1);
            over_limit!(
                "no formula is sure below n = {from}, and the terms from there to n = {to} are \
                 too large to compute"
            );
        }
    }
    Ok(false)
}

/// Doubling `n` adds about as many bits to a polynomial as its degree.
fn is_exponential<T>(terms: &[T], bits: impl Fn(&T) -> u64) -> bool {
    let longest = |terms: &[T]| terms.iter().map(&bits).max().unwrap_or(0);
    let half_way = longest(&terms[..terms.len() / 2]);
    half_way > 0 && longest(terms) > half_way + 2 * MAX_DEGREE as u64
}

fn bits(value: &Value) -> u64 {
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
