//! The whole formula as data, from which its text, code and tests are all written.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::periodic::field::Table;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::Rect;

use super::domain::Domain;
use super::exceptions::{self, Exceptions};
use super::sectors::{self, SectorCase};

/// A square is taken to its image in the domain. That has an exception's cost, or else its law's.
pub struct PlaneRule {
    pub domain: Domain,
    pub exceptions: Exceptions,
    pub cases: Vec<SectorCase>,
}

impl PlaneRule {
    /// The table has one pose, and `area` is its board.
    pub fn of(table: &Table, area: Rect, budget: &Budget) -> Result<Self> {
        let domain = Domain::of(table, area, budget)?;
        let cases = sectors::cases(table, &domain, budget)?;
        Ok(Self {
            exceptions: exceptions::find(table, &domain, &cases, budget)?,
            domain,
            cases,
        })
    }
}
