//! Formulas with a proof.
//!
//! Each source proves only the *shape* of a law: a bound on its period and degree, or on its
//! order, and an index from which it holds. A known number of exact terms then fix the law, and
//! the terms before them give its exact threshold.

mod cycles;
mod field;
mod finite;
mod graph;
mod shape;
mod strip;

use piecewalk_core::error::Result;

use self::shape::Proof;
use super::family::Family;
use super::formula::{Evidence, Formula, InField, Law};
use super::terms::Terms;
use crate::template::Asked;

/// The effort allowed for a proof and its terms, where a check can take its place.
const EFFORT: u64 = 4_000_000_000;
/// A recurrence is taken to grow exponentially if doubling its terms adds so many bits to them.
const GROWTH_BITS: u64 = 200;
/// It is followed for about so many terms.
const GROWTH_TERMS: usize = 4096;

/// Gives `None` for a question of another sort.
type Source = fn(&Family, &mut Terms) -> Result<Option<Proof>>;

const SOURCES: [Source; 4] = [finite::proof, field::proof, cycles::proof, strip::proof];

pub fn find(family: &Family, terms: &mut Terms) -> Result<Option<Formula>> {
    if terms.past_invalid() == terms.len() {
        return Ok(None);
    }
    let is_finite = family.problem.board().area().is_finite() && family.is_fixed();
    if family.has_small_board() || is_finite && matches!(family.asked, Asked::RoutesOfLength(_)) {
        // No check can stand in, so a limit is the answer.
        return formula(finite::proof, family, terms);
    }
    let budget = terms.budget;
    for source in SOURCES {
        let found = budget.attempt(EFFORT, || formula(source, family, terms))?;
        if let Some(formula) = found.flatten()
            && !may_be_quasi(&formula, terms)?
        {
            return Ok(Some(formula));
        }
    }
    Ok(None)
}

fn formula(source: Source, family: &Family, terms: &mut Terms) -> Result<Option<Formula>> {
    let Some(proof) = source(family, terms)? else {
        return Ok(None);
    };
    let law = proof.law(terms)?;
    let evidence = format!("{}, so {} terms fix it", proof.reason, terms.len());
    let mut formula = Formula::new(law, Evidence::Proved(evidence), terms, family.last)?;
    formula.in_field = proof.is_from_field.then(|| InField {
        template: family.template.clone(),
        fixed_by: terms.n(terms.len() - 1),
    });
    Ok(Some(formula))
}

/// Whether a recurrence grows so slowly that it may hide a quasi-polynomial with a long period,
/// which would be the better answer.
fn may_be_quasi(formula: &Formula, terms: &Terms) -> Result<bool> {
    if matches!(formula.law, Law::Quasi(_)) {
        return Ok(false);
    }
    let mut count = terms.len();
    loop {
        let series = formula.series(2 * count, terms.budget)?;
        let (earlier, later) = series.split_at(count);
        let [before, after] = [earlier, later].map(|half| half.iter().map(|a| a.bits()).max());
        if after > before.map(|bits| bits + GROWTH_BITS) {
            return Ok(false);
        }
        if count > GROWTH_TERMS {
            return Ok(true);
        }
        count *= 2;
    }
}
