//! Computes counts until a recurrence fits them and passes its check, or says why none does.

use num_bigint::BigInt;
use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::recurrence::residue;
use piecewalk_core::math::ring::Modular;

use super::check::{Check, Claim, Verdict};
use super::events::Events;
use crate::one::family::Family;
use crate::one::formula::{Evidence, Formula, Law};
use crate::one::guess;
use crate::one::quasi::QuasiPolynomial;
use crate::one::recurrence::{Recurrence, Residues};
use crate::one::terms::{Terms, Value};
use crate::one::validity::FEWEST_VALID;

/// The prime of the far tests. The guess never uses it.
const PRIME: u64 = (1 << 61) - 1;
/// The most exact terms that are computed.
const MAX_EXACT: usize = 1200;
/// The effort allowed for half as many terms again.
const GROWTH_EFFORT: u64 = 4_000_000_000;
/// The first terms may be irregular, so one in so many is left out of the guess.
const SKIPPED_SHARE: usize = 8;

/// A recurrence that is run forward modulo the prime.
struct Run<'a> {
    residues: Residues,
    first: i128,
    values: Vec<u64>,
    budget: &'a Budget,
}

impl Claim for Run<'_> {
    fn modulus(&self) -> Option<u64> {
        Some(PRIME)
    }

    /// The terms may be 0 in all residue classes but one.
    fn period(&self) -> i128 {
        let lags = (1..).zip(&self.residues.weights);
        let used = lags.filter(|(_, weight)| !weight.is_empty());
        used.fold(0, |stride, (lag, _)| num_integer::gcd(stride, lag))
            .max(1)
    }

    fn last(&self) -> i128 {
        FEWEST_VALID
    }

    fn at(&mut self, index: i128) -> Result<Value> {
        while self.values.len() as i128 <= index {
            let n = self.first + self.values.len() as i128;
            let next = self.residues.next(n, &self.values, self.budget)?;
            self.values.push(next);
        }
        Ok(Some(self.values[index as usize].into()))
    }
}

pub fn find(family: &Family, events: &Events, terms: &mut Terms) -> Result<Formula> {
    let mut settled = 0;
    let mut last_break = None;
    loop {
        let from = settled + (terms.len() - settled) / SKIPPED_SHARE;
        if let Some(recurrence) = guessed(terms, from.max(terms.past_invalid()))? {
            let mut run = run_of(&recurrence, terms);
            let law = match recurrence.order() {
                0 => Law::Quasi(QuasiPolynomial::zero()),
                _ => Law::Recurrence(recurrence),
            };
            let threshold = law.threshold(terms)?;
            match Check::run(terms, &mut run, events, threshold)? {
                Verdict::Holds(evidence) => {
                    return Formula::new(law, Evidence::Checked(evidence), terms, family.last);
                }
                Verdict::Breaks(index, story) if index > MAX_EXACT as i128 / 2 => {
                    return Err(story.and("shift n past it to get the later formula"));
                }
                Verdict::Breaks(index, story) => {
                    settled = index as usize;
                    last_break = Some(story);
                }
            }
        }
        let count = MAX_EXACT.min(terms.len().max(settled) * 3 / 2);
        if count <= terms.len() || !terms.try_extend_to(count, GROWTH_EFFORT)? {
            break;
        }
    }
    let none = format!(
        "the counts grow exponentially, and no recurrence fits the first {} of them",
        terms.len()
    );
    Err(match last_break {
        Some(story) => story.and(none),
        None => Error::limit(none),
    })
}

/// A recurrence for the terms from an index on, which can give every later term.
fn guessed(terms: &Terms, from: usize) -> Result<Option<Recurrence>> {
    let budget = terms.budget;
    let Some(found) = guess::recurrence(&terms.counts_from(from)?, terms.n(from), budget)? else {
        return Ok(None);
    };
    let is_regular = found.is_regular_from(terms.n(terms.len() - 1), budget)?;
    Ok(is_regular.then_some(found))
}

fn run_of<'p>(recurrence: &Recurrence, terms: &Terms<'_, 'p>) -> Run<'p> {
    let ring = Modular::new(PRIME);
    let reduced = |count: Option<&BigInt>| count.map_or(0, |count| residue(count, &ring));
    let counts = terms
        .known()
        .iter()
        .map(|term| term.iter().flatten().next());
    Run {
        residues: recurrence.modulo(ring),
        first: terms.n(0),
        values: counts.map(reduced).collect(),
        budget: terms.budget,
    }
}
