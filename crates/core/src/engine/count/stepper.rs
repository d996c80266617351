//! Many steps of a count at once.
//!
//! If a polynomial P of the map A sends a vector v to 0, then A^k v = R(A) v, where R is x^k modulo P. R takes
//! log k squarings to find, and has fewer terms than there are states.

use std::cell::OnceCell;

use num_traits::Zero;

use super::annihilator;
use super::effort::{self, Weight};
use super::operator::Operator;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::ring::Ring;

/// The work of a jump of any length, at most, on an operator of this many states and this size.
pub fn jump_work(ring: &impl Ring, states: u128, size: u128) -> u128 {
    let pass = states.saturating_mul(size);
    let polynomial = if ring.is_field() {
        pass.saturating_mul(4)
    } else {
        pass.saturating_mul(states / 3 + 2)
    };
    polynomial.saturating_add(states.saturating_mul(states).saturating_mul(100))
}

/// Takes an operator's steps, one by one or at a jump.
pub struct Stepper<'a, R: Ring> {
    ring: &'a R,
    operator: &'a Operator,
    jump_work: u128,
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

    pub fn advance(
        &self,
        mut counts: Vec<R::Value>,
        steps: u128,
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let (ring, size) = (self.ring, self.operator.size());
        let work = steps.saturating_mul(size);
        effort::check_work(work.min(self.jump_work), budget)?;
        if self.jump_work < work {
            return self.jump(counts, steps, budget);
        }
        for done in 0..steps {
            budget.report("counting move by move", done, Some(steps));
            Weight::of(ring, [&counts[..]]).check(2, (steps - done) * size, budget)?;
            counts = self.operator.step(ring, &counts, budget)?;
        }
        Ok(counts)
    }

    fn jump(&self, counts: Vec<R::Value>, steps: u128, budget: &Budget) -> Result<Vec<R::Value>> {
        let (ring, operator) = (self.ring, self.operator);
        let found;
        let polynomial = if ring.is_field() {
            found = annihilator::of_vector(ring, operator, &counts, budget)?;
            &found
        } else if let Some(known) = self.characteristic.get() {
            known
        } else {
            let characteristic = annihilator::characteristic(ring, operator, budget)?;
            self.characteristic.get_or_init(|| characteristic)
        };
        let remainder = power_of_x(ring, steps, polynomial, budget)?;
        annihilator::applied(ring, operator, &remainder, counts, budget)
    }
}

/// x^`exponent` modulo a monic polynomial. Coefficients rise from the constant.
#[expect(
    clippy::cast_possible_truncation,
    reason = "floats only estimate work, and saturate"
)]
fn power_of_x<R: Ring>(
    ring: &R,
    exponent: u128,
    monic: &[R::Value],
    budget: &Budget,
) -> Result<Vec<R::Value>> {
    let degree = monic.len() - 1;
    let mut power = vec![ring.one()];
    for bit in (0..=exponent.ilog2()).rev() {
        budget.report(
            "jumping by a recurrence",
            (exponent.ilog2() - bit).into(),
            Some(exponent.ilog2().into()),
        );
        let bits = power
            .iter()
            .map(|coefficient| ring.bits(coefficient))
            .max()
            .unwrap_or(0);
        // Polynomial growth stays below this size. Past it, each squaring doubles the digits.
        if bits > 4096 + 128 * degree as u64 {
            let at_end = bits as f64 * exponent as f64 / (exponent >> (bit + 1)).max(1) as f64;
            effort::check_size(at_end)?;
            effort::check_exact_work(
                (degree * degree) as u128 * (at_end / 64.0).powf(1.5) as u128 * 5,
                at_end,
                budget,
            )?;
            budget.check_room(degree as u128 * at_end as u128, "counting")?;
        }
        let mut square = annihilator::product(ring, &power, &power, budget)?;
        if exponent >> bit & 1 == 1 {
            square.insert(0, R::Value::zero());
        }
        // From the top down, each coefficient past the degree becomes minus a digit of the quotient.
        for index in (0..square.len()).rev() {
            let first = (index + 1).max(degree).min(square.len());
            let taken = monic[..(index + degree + 1).saturating_sub(first).min(degree)]
                .iter()
                .rev();
            let taken = ring.dot(square[first..].iter().zip(taken));
            ring.add(&mut square[index], &taken);
            if index >= degree {
                square[index] = ring.negated(std::mem::take(&mut square[index]));
            }
            budget.spend(degree as u64 * (1 + bits / 32))?;
        }
        square.truncate(degree);
        power = square;
    }
    Ok(power)
}
