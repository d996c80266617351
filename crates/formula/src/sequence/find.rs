//! Seeks a proof, and makes a conjecture in its place only on request.

use piecewalk_core::error::Result;
use piecewalk_core::plan::Planner;

use super::family::ProblemFamily;
use super::formula::Formula;
use super::terms::{KnownTerms, SHOWN, Sequence};
use crate::derive::shape;
use crate::guess;

/// What to give where nothing is proved.
#[derive(Clone, Copy)]
pub enum Fallback<'a> {
    Conjecture,
    /// It names the key that asks for a conjecture, as the user would type it.
    Refusal {
        guess_key: &'a str,
    },
}

pub fn find(sequence: &dyn Sequence, fallback: Fallback, planner: &mut Planner) -> Result<Formula> {
    let family = ProblemFamily::of(sequence, planner.budget)?;
    let mut terms = KnownTerms::new(sequence, family.first, planner);
    terms.extend_to(SHOWN)?;
    let found = match shape::formula(&family, &mut terms) {
        Err(error) if error.is_survivable() => match fallback {
            Fallback::Conjecture => guess::conjecture(&family, &mut terms),
            Fallback::Refusal { guess_key } => {
                Err(error.and(format!("add `{guess_key}` to ask for a conjecture")))
            }
        },
        outcome => outcome,
    };
    found.map_err(|error| match error.is_limit() {
        true => error.and(terms.preview()),
        false => error,
    })
}
