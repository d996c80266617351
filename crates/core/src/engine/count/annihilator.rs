//! Monic polynomials of an operator that send a vector to 0. Coefficients rise from the constant.

use num_traits::Zero;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::operator::Operator;
use super::polynomial::product;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::recurrence::Shortest;
use crate::math::ring::Ring;

/// A recurrence that has held for so many terms is worth trying, since the result is tested.
const SPARE_TERMS: usize = 16;

/// A polynomial of the operator, applied to a vector.
pub fn applied<R: Ring>(
    ring: &R,
    operator: &Operator,
    polynomial: &[R::Value],
    mut vector: Vec<R::Value>,
    budget: &Budget,
) -> Result<Vec<R::Value>> {
    let mut sums = vec![R::Value::zero(); vector.len()];
    for coefficient in polynomial {
        for (sum, value) in sums.iter_mut().zip(&vector) {
            ring.add(sum, &ring.times(coefficient, value));
            budget.spend((4 + ring.bits(coefficient) / 64) * (1 + ring.bits(value) / 64))?;
        }
        vector = operator.step(ring, &vector, budget)?;
    }
    Ok(sums)
}

/// Wiedemann's method, for a field. A random view of the vector's steps gives a factor of its least polynomial, and
/// what that factor leaves of the vector is treated likewise. So chance decides the time taken, never the result.
pub fn of_vector<R: Ring>(
    ring: &R,
    operator: &Operator,
    vector: &[R::Value],
    budget: &Budget,
) -> Result<Vec<R::Value>> {
    let mut polynomial = vec![ring.one()];
    let mut left = vector.to_vec();
    let mut random = ChaCha8Rng::seed_from_u64(0);
    while !left.iter().all(Zero::is_zero) {
        let view: Vec<R::Value> = left.iter().map(|_| ring.word(random.next_u64())).collect();
        let mut recurrence = Shortest::new(ring);
        let mut stepped = left.clone();
        while recurrence.spare_terms() < SPARE_TERMS {
            recurrence.push(ring.dot(view.iter().zip(&stepped)), budget)?;
            stepped = operator.step(ring, &stepped, budget)?;
        }
        let factor = recurrence.polynomial();
        left = applied(ring, operator, &factor, left, budget)?;
        polynomial = product(ring, &polynomial, &factor, budget)?;
    }
    Ok(polynomial)
}

/// Berkowitz's method, which never divides. Adding a state multiplies the polynomial of the states before it, written
/// from the top, by 1 - w1 x - w2 x^2 - ..., where wk counts the walks that first come back to it in k steps.
pub fn characteristic<R: Ring>(
    ring: &R,
    operator: &Operator,
    budget: &Budget,
) -> Result<Vec<R::Value>> {
    let mut falling = vec![ring.one()];
    for state in 0..operator.states() {
        budget.report(
            "finding a recurrence",
            state as u128,
            Some(operator.states() as u128),
        );
        let mut factor = vec![ring.one()];
        let mut walks = vec![R::Value::zero(); state + 1];
        walks[state] = ring.one();
        while factor.len() <= state + 1 && !walks.iter().all(Zero::is_zero) {
            walks = operator.step(ring, &walks, budget)?;
            factor.push(ring.negated(std::mem::take(&mut walks[state])));
        }
        falling = product(ring, &falling, &factor, budget)?;
        falling.truncate(state + 2);
    }
    falling.reverse();
    Ok(falling)
}
