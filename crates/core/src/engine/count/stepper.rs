//! Many steps of a count at once.
//!
//! One step is a linear map A of the vector v of counts. With n states, the vectors v, Av, ..., Aⁿv
//! cannot be independent, so some monic polynomial P of degree at most n has P(A)v = 0. Divide x^k
//! by P, and call the remainder R. The multiple of P adds nothing, so k steps come to R(A)v, which
//! takes fewer than n. R itself takes only log k squarings.
//!
//! ```text
//! Fibonacci:  P = x² - x - 1,   x^10 = 55x + 34 (mod P),   so A^10 v = 55 Av + 34 v
//! ```

use std::cell::OnceCell;

use super::annihilator;
use super::effort::{self, Weight};
use super::operator::Operator;
use super::polynomial::power_of_x;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::ring::Ring;

/// The work of a jump of any length, at most, on an operator of this many states and this size.
pub fn jump_work(ring: &impl Ring, states: u128, size: u128) -> u128 {
    let step_for_each_state = states.saturating_mul(size);
    // Without division, the polynomial takes that many steps again for each state.
    let passes = if ring.is_field() { 4 } else { states / 3 + 2 };
    let squarings = states.saturating_mul(states).saturating_mul(100);
    step_for_each_state
        .saturating_mul(passes)
        .saturating_add(squarings)
}

/// Takes an operator's steps, one by one or at a jump.
pub struct Stepper<'a, R: Ring> {
    ring: &'a R,
    operator: &'a Operator,
    jump_work: u128,
    /// It serves every vector, so it is found once.
    characteristic: OnceCell<Vec<R::Value>>,
}

impl<'a, R: Ring> Stepper<'a, R> {
    pub fn new(ring: &'a R, operator: &'a Operator) -> Self {
        let jump_work = jump_work(ring, operator.states() as u128, operator.size());
        Self {
            ring,
            operator,
            jump_work,
            characteristic: OnceCell::new(),
        }
    }

    /// The counts after so many more steps, by whichever way is less work.
    pub fn advance(
        &self,
        counts: Vec<R::Value>,
        steps: u128,
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let stepping_work = steps.saturating_mul(self.operator.size());
        effort::check_work(stepping_work.min(self.jump_work), budget)?;
        match self.jump_work < stepping_work {
            true => self.jump(counts, steps, budget),
            false => self.one_by_one(counts, steps, budget),
        }
    }

    fn one_by_one(
        &self,
        mut counts: Vec<R::Value>,
        steps: u128,
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        for done in 0..steps {
            budget.report("counting move by move", done, Some(steps));
            let additions_left = (steps - done) * self.operator.size();
            Weight::of(self.ring, [&counts[..]]).check(2, additions_left, budget)?;
            counts = self.operator.step(self.ring, &counts, budget)?;
        }
        Ok(counts)
    }

    fn jump(&self, counts: Vec<R::Value>, steps: u128, budget: &Budget) -> Result<Vec<R::Value>> {
        let polynomial = self.sending_to_zero(&counts, budget)?;
        let remainder = power_of_x(self.ring, steps, &polynomial, budget)?;
        annihilator::applied(self.ring, self.operator, &remainder, counts, budget)
    }

    /// P. The quick way to it divides, and so needs a prime modulus.
    fn sending_to_zero(&self, counts: &[R::Value], budget: &Budget) -> Result<Vec<R::Value>> {
        if self.ring.is_field() {
            return annihilator::of_vector(self.ring, self.operator, counts, budget);
        }
        if let Some(known) = self.characteristic.get() {
            return Ok(known.clone());
        }
        let found = annihilator::characteristic(self.ring, self.operator, budget)?;
        Ok(self.characteristic.get_or_init(|| found).clone())
    }
}
