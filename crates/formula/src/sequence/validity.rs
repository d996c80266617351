//! The values of `n` for which a question is valid.

use std::ops::RangeInclusive;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::{Error, Result, over_limit};
use piecewalk_core::math::square::MAX_TYPED;

use super::terms::Sequence;
use crate::algebra::bisect;

/// Each `n` up to here is tried as the first valid one. Later ones are found by doubling.
const TRIED_IN_TURN: i128 = 64;
/// The smallest boards fail for reasons of their own, so a fault is quoted from this `n`.
const TELLING: i128 = 10;
/// A formula needs at least so many valid `n`.
const FEWEST_VALID: i128 = 1 << 16;

/// From the first valid `n` to the last at which no number is too large.
pub fn valid_range(sequence: &dyn Sequence, budget: &Budget) -> Result<RangeInclusive<i128>> {
    let fault = |n: i128| budget.poll().map(|()| sequence.instance(n, budget).err());
    let first = first_valid(fault)?;
    let is_too_large = |n: i128| Ok(fault(n)?.is_some_and(|error| error.is_limit()));
    let last = match is_too_large(MAX_TYPED)? {
        true => bisect(first, MAX_TYPED, is_too_large)? - 1,
        false => MAX_TYPED,
    };
    if fault(last)?.is_some() {
        let n = bisect(first, last, |n| Ok(fault(n)?.is_some()))?;
        if let Some(error) = fault(n)? {
            over_limit!(
                "a formula needs a query that stays valid as n grows, but at n = {n}: {error}; \
                 use an infinite board, or `table`"
            );
        }
    }
    if last - first < FEWEST_VALID {
        over_limit!(
            "this query is within the limits only up to n = {last}, too few for a formula; \
             use `table`"
        );
    }
    Ok(first..=last)
}

fn first_valid(fault: impl Fn(i128) -> Result<Option<Error>>) -> Result<i128> {
    let mut invalid = -1;
    let mut next = 0;
    let mut telling = None;
    while let Some(error) = fault(next)? {
        if next <= TELLING {
            telling = Some(error.at(format!("at n = {next}")));
        }
        if let Some(error) = telling.take_if(|_| next == MAX_TYPED) {
            return Err(error);
        }
        invalid = next;
        next = match next {
            ..TRIED_IN_TURN => next + 1,
            _ => MAX_TYPED.min(2 * next),
        };
    }
    bisect(invalid, next, |n| Ok(fault(n)?.is_none()))
}
