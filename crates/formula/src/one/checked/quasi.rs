//! Computes terms until a quasi-polynomial fits them and passes its check, or says why none does.

use piecewalk_core::error::{Error, Result, over_limit};

use super::check::{Check, Claim, Verdict};
use super::events::{Events, NEAR};
use crate::one::family::Family;
use crate::one::formula::{Evidence, Formula, Law};
use crate::one::quasi::{MAX_DEGREE, QuasiPolynomial};
use crate::one::terms::{MAX_TERMS, Term, Terms, Value};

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
        let Some(quasi) = QuasiPolynomial::fit(&values, terms.n(from), terms.budget)? else {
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

/// Doubles the terms up to `count`, unless they grow faster than any polynomial here.
fn grow_to(terms: &mut Terms, count: usize) -> Result<bool> {
    while !is_exponential(terms.known()) {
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
fn is_exponential(terms: &[Term]) -> bool {
    let bits = |terms: &[Term]| {
        let values = terms.iter().flatten().flatten();
        values.map(|value| value.bits()).max().unwrap_or(0)
    };
    let half_way = bits(&terms[..terms.len() / 2]);
    half_way > 0 && bits(terms) > half_way + 2 * MAX_DEGREE as u64
}
