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

use piecewalk_core::error::{Cause, Error, Result};

use self::shape::Proof;
use super::family::Family;
use super::formula::{Evidence, Formula, InField};
use super::terms::Terms;
use crate::template::Asked;

/// The effort allowed for a proof and its terms, unless the question is sure to have a proof.
const EFFORT: u64 = 4_000_000_000;

const NONE_APPLIES: &str = "no proof covers this question: there are proofs for `solve` and \
    `reach --within` with short moves on an endless board whose edges and obstacles stay near the \
    start, for n moves on a fixed finite board, and for some counts of walks and of one-way routes";

/// Gives `None` for a question of another sort.
type Source = fn(&Family, &mut Terms) -> Result<Option<Proof>>;

const SOURCES: [Source; 4] = [finite::proof, field::proof, cycles::proof, strip::proof];

/// The error is survivable where the question is sound, but no proof is found.
pub fn find(family: &Family, terms: &mut Terms) -> Result<Formula> {
    if let Some(Err(error)) = terms.known().last()
        && error.caused_by() == Cause::Infinite
    {
        let n = terms.n(terms.len() - 1);
        return Err(error.clone().at(format!("at n = {n}")));
    }
    let budget = terms.budget;
    let effort = effort_for(family);
    let mut first_failure = None;
    for source in SOURCES {
        let attempt = || {
            formula(source, family, terms).inspect_err(|error| {
                first_failure.get_or_insert_with(|| error.clone());
            })
        };
        if let Some(formula) = budget.attempt(effort, attempt)?.flatten() {
            return Ok(formula);
        }
    }
    Err(match first_failure {
        Some(error) => error.at("no proof was found"),
        None => Error::new(Cause::NoMethod, NONE_APPLIES),
    })
}

/// Among few positions a proof is sure to come, so only the query's own limits end the search.
fn effort_for(family: &Family) -> u64 {
    let is_finite = family.problem.board().area().is_finite() && family.is_fixed();
    let counts_walks = matches!(family.asked, Asked::RoutesOfLength(_));
    if family.has_small_board() || is_finite && counts_walks {
        u64::MAX
    } else {
        EFFORT
    }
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
