//! Formulas with no proof: a law is fitted to exact terms, and tested wherever it could break.
//!
//! Two things say where that is. The *bound* is drawn from the size of the question's numbers and
//! the periods of the piece, and knows nothing of why a law might break. The *events* are the
//! places that geometry predicts, which may lie at any distance.

mod bound;
mod check;
mod events;
mod geometry;
mod quasi;
mod recurrence;

use piecewalk_core::error::Result;

use self::events::Events;
use super::family::Family;
use super::formula::Formula;
use super::terms::Terms;

pub fn find(family: &Family, terms: &mut Terms) -> Result<Formula> {
    let events = Events::of(family, terms.budget)?;
    match quasi::find(family, &events, terms)? {
        Some(formula) => Ok(formula),
        None => recurrence::find(family, &events, terms),
    }
}
