//! Conjectures in one variable: a law that fits the exact terms with many to spare, and passes a
//! few far tests.
//!
//! Nothing here tries to foresee where a law might change, since no finite test can. A conjecture
//! may be false at any `n` that was not tested, so every form of it says what it is.

mod far;
mod quasi;
mod recurrence;

use piecewalk_core::error::{Error, Result};

use self::far::FarTest;
use crate::sequence::family::ProblemFamily;
use crate::sequence::formula::{Evidence, Formula, Law};
use crate::sequence::terms::{KnownTerms, MAX_TERMS};

const FEWEST_TERMS: usize = 64;
/// The most terms that are computed of counts that grow exponentially.
const MOST_LONG_TERMS: usize = 1200;
/// The first terms may be irregular, so one in so many is left out of the fit. A law must thus hold
/// for seven times as long as it failed, which keeps a rare residue from passing for an exception.
const SKIPPED_SHARE: usize = 8;
/// The effort allowed for each further batch of terms.
const BATCH_EFFORT: u64 = 10_000_000_000;

pub fn conjecture(family: &ProblemFamily, terms: &mut KnownTerms) -> Result<Formula> {
    let mut refutation = None;
    let mut count = FEWEST_TERMS;
    while terms.try_extend_to(count, BATCH_EFFORT)? {
        let is_exponential = family.counts_routes() && grow_exponentially(terms);
        let most = if is_exponential {
            MOST_LONG_TERMS
        } else {
            MAX_TERMS
        };
        count = most.min(terms.len() * 3 / 2);
        if let Some(law) = fit(terms, is_exponential)? {
            match far::test(&law, family, terms)? {
                FarTest::Holds(tested) => {
                    return Formula::new(law, Evidence::Conjectured(tested), terms, family.last);
                }
                FarTest::Fails { index, story } if index >= most as i128 => return Err(story),
                FarTest::Fails { index, story } => {
                    count = count.max(index as usize + 1);
                    refutation = Some(story);
                }
            }
        }
        if count <= terms.len() {
            break;
        }
    }
    Err(refutation.unwrap_or_else(|| no_fit(terms)))
}

fn grow_exponentially(terms: &KnownTerms) -> bool {
    quasi::is_exponential(terms.known(), |term| term.as_ref().map_or(0, quasi::bits))
}

/// A law that gives all but the first few of the known terms.
fn fit(terms: &KnownTerms, is_exponential: bool) -> Result<Option<Law>> {
    let budget = terms.budget;
    let from = terms.len() / SKIPPED_SHARE;
    if terms.past_invalid() > from {
        return Ok(None);
    }
    if !is_exponential {
        let found = quasi::fitted(terms.values_from(from)?, terms.n(from), budget)?;
        return Ok(found.map(Law::Quasi));
    }
    let Some(found) = recurrence::fitted(&terms.counts_from(from)?, terms.n(from), budget)? else {
        return Ok(None);
    };
    let last_known = terms.n(terms.len() - 1);
    let gives_later_terms = found.order() > 0 && found.is_regular_from(last_known, budget)?;
    Ok(gives_later_terms.then_some(Law::Recurrence(found)))
}

fn no_fit(terms: &KnownTerms) -> Error {
    let none = Error::limit(format!("no formula fits the first {} terms", terms.len()));
    match terms.past_invalid() {
        0 => none,
        past => none.and(format!("the query is invalid at n = {}", terms.n(past - 1))),
    }
}
