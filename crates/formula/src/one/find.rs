//! Seeks a proof first, and settles for a check only where there is none.

use piecewalk_core::error::Result;
use piecewalk_core::plan::Planner;

use super::family::Family;
use super::formula::Formula;
use super::terms::{SHOWN, Sequence, Terms};
use super::{checked, proved};

pub fn find(sequence: &dyn Sequence, planner: &mut Planner) -> Result<Formula> {
    let family = Family::of(sequence, planner.budget)?;
    let mut terms = Terms::new(sequence, family.first, planner);
    terms.extend_to(SHOWN)?;
    let found = match proved::find(&family, &mut terms) {
        Ok(Some(formula)) => Ok(formula),
        Ok(None) => checked::find(&family, &mut terms),
        Err(error) => Err(error),
    };
    found.map_err(|error| match error.is_limit() {
        true => error.and(terms.preview()),
        false => error,
    })
}
