//! The cheapest mixture of whole counts, by branch and bound.
//!
//! A *measure* gives each step a whole weight, so its value on any mixture of whole counts is
//! whole. If its value is 7.4 on the cheapest fractional mixture, then every true mixture has at
//! most 7 or at least 8, and each of those cases has a cheapest fractional mixture of its own. The
//! cheapest case is always split first, so the first whole mixture to come up is the cheapest of
//! all. That holds for any measures; well chosen ones leave only a few cases.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;

use super::measures::thinnest_first;
use super::relaxation::Relaxation;
use crate::budget::Budget;
use crate::error::{Result, over_limit};
use crate::math::square::Square;
use crate::rules::move_table::MoveTable;

/// A dearer mixture is refused, which leaves room in 128 bits to add to its cost.
const COST_BITS: u64 = 126;

#[derive(Clone)]
pub struct Mixture {
    /// How often to make each move of the table.
    pub counts: Vec<u128>,
    pub cost: u128,
}

/// Finds the cheapest mixtures of one piece.
pub struct Mixer<'a> {
    table: &'a MoveTable,
    measures: Vec<Vec<BigInt>>,
    known: FxHashMap<Square, Option<Mixture>>,
}

impl<'a> Mixer<'a> {
    pub fn new(table: &'a MoveTable, budget: &Budget) -> Result<Self> {
        Ok(Self {
            table,
            measures: thinnest_first(&table.steps(), budget)?,
            known: FxHashMap::default(),
        })
    }

    /// `None` if no mixture sums to `way`.
    pub fn cheapest(&mut self, way: Square, budget: &Budget) -> Result<Option<Mixture>> {
        if let Some(known) = self.known.get(&way) {
            return Ok(known.clone());
        }
        let mixture = self.whole_case(way, budget)?.map(mixture_of).transpose()?;
        self.known.insert(way, mixture.clone());
        Ok(mixture)
    }

    /// The cheapest case whose counts are whole.
    fn whole_case(&self, way: Square, budget: &Budget) -> Result<Option<Relaxation>> {
        let Some(first) = summing_to(self.table, way, budget)? else {
            return Ok(None);
        };
        // Among equally cheap cases the newest goes first, since it is the nearest to whole counts.
        let mut cases = BTreeMap::from([((BigInt::ZERO, Reverse(0)), first)]);
        let mut number = 0u64;
        let mut held = budget.holder("the mixtures of leaps");
        while let Some((_, case)) = cases.pop_first() {
            held.resize(cases.len() as u128 * case.bytes())?;
            let mut measures = self.measures.iter().map(Vec::as_slice);
            let fraction = |measure| Some((measure, case.floor_if_fractional(measure)?));
            // The measures span all whole weights, so if none is fractional, no count is.
            let Some((measure, floor)) = measures.find_map(fraction) else {
                return Ok(Some(case));
            };
            let above = case.clone().at_least(measure, &(&floor + 1), budget)?;
            let below = case.at_most(measure, &floor, budget)?;
            for part in [above, below].into_iter().flatten() {
                number += 1;
                cases.insert((part.least_whole_cost(), Reverse(number)), part);
            }
        }
        Ok(None)
    }
}

fn mixture_of(case: Relaxation) -> Result<Mixture> {
    // Every price is at least 1, so no count is greater than the cost.
    let narrow = |number: BigInt| match number.to_u128() {
        Some(narrow) if number.bits() <= COST_BITS => Ok(narrow),
        _ => over_limit!("the cheapest route costs over 10^37"),
    };
    Ok(Mixture {
        cost: narrow(case.least_whole_cost())?,
        counts: case.counts().map(narrow).collect::<Result<_>>()?,
    })
}

fn summing_to(table: &MoveTable, way: Square, budget: &Budget) -> Result<Option<Relaxation>> {
    let mut relaxation = Relaxation::new(table.moves.iter().map(|m| m.cost()));
    for axis in [Square::new(1, 0), Square::new(0, 1)] {
        let advance = Vec::from_iter(table.moves.iter().map(|m| axis.dot(m.step).into()));
        let Some(narrower) = relaxation.exactly(&advance, &axis.dot(way).into(), budget)? else {
            return Ok(None);
        };
        relaxation = narrower;
    }
    Ok(Some(relaxation))
}
