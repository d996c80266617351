//! Monic polynomials of an operator that send a vector to 0. Coefficients rise from the constant.

use num_traits::Zero;
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::effort::Weight;
use super::operator::Operator;
use crate::budget::Budget;
use crate::budget::work;
use crate::error::Result;
use crate::math::ring::Ring;

pub fn product<R: Ring>(
    ring: &R,
    a: &[R::Value],
    b: &[R::Value],
    budget: &Budget,
) -> Result<Vec<R::Value>> {
    let each = Weight::of(ring, [a, b]).multiplication() * a.len().min(b.len()) as u64;
    let coefficient = |degree: usize| {
        budget.spend(each)?;
        let first = (degree + 1).saturating_sub(b.len());
        Ok(ring.dot(a[first..].iter().zip(b[..=degree - first].iter().rev())))
    };
    (0..if a.is_empty() {
        0
    } else {
        a.len() + b.len() - 1
    })
        .map(coefficient)
        .collect()
}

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
    let (mut polynomial, mut left, mut random) = (
        vec![ring.one()],
        vector.to_vec(),
        ChaCha8Rng::seed_from_u64(0),
    );
    while !left.iter().all(Zero::is_zero) {
        let view: Vec<R::Value> = left.iter().map(|_| ring.word(random.next_u64())).collect();
        let (mut recurrence, mut stepped) = (Recurrence::new(ring), left.clone());
        // A recurrence that has held for a while is worth trying, since the result is tested.
        while recurrence.terms.len() < 2 * recurrence.order + 16 {
            recurrence.push(ring.dot(view.iter().zip(&stepped)));
            stepped = operator.step(ring, &stepped, budget)?;
            budget.spend(work::MODULAR_PRODUCT * recurrence.order as u64)?;
        }
        let factor = recurrence.polynomial();
        left = applied(ring, operator, &factor, left, budget)?;
        polynomial = product(ring, &polynomial, &factor, budget)?;
    }
    Ok(polynomial)
}

/// The shortest linear recurrence of the terms so far, by Berlekamp and Massey's method.
struct Recurrence<'a, R: Ring> {
    ring: &'a R,
    terms: Vec<R::Value>,
    order: usize,
    /// The weights of the newest term and those before it, whose sum is 0.
    weights: Vec<R::Value>,
    /// The weights before the order last rose, scaled so that they then missed by -1, and the terms since.
    fallback: (Vec<R::Value>, usize),
}

impl<'a, R: Ring> Recurrence<'a, R> {
    fn new(ring: &'a R) -> Self {
        let fallback = (vec![ring.negated(ring.one())], 0);
        Self {
            ring,
            terms: Vec::new(),
            order: 0,
            weights: vec![ring.one()],
            fallback,
        }
    }

    fn push(&mut self, term: R::Value) {
        let ring = self.ring;
        self.terms.push(term);
        self.fallback.1 += 1;
        let miss = ring.dot(self.weights.iter().zip(self.terms.iter().rev()));
        if miss.is_zero() {
            return;
        }
        let (before, (fallback, age)) = (self.weights.clone(), &self.fallback);
        self.weights
            .resize(before.len().max(age + fallback.len()), R::Value::zero());
        self.weights[*age..]
            .iter_mut()
            .zip(fallback)
            .for_each(|(weight, old)| ring.add(weight, &ring.times(&miss, old)));
        if 2 * self.order < self.terms.len() {
            let scale = ring.negated(ring.inverse(miss));
            self.fallback = (
                before
                    .iter()
                    .map(|weight| ring.times(weight, &scale))
                    .collect(),
                0,
            );
            self.order = self.terms.len() - self.order;
        }
    }

    fn polynomial(mut self) -> Vec<R::Value> {
        self.weights.resize(self.order + 1, R::Value::zero());
        self.weights.reverse();
        self.weights
    }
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
        let (mut factor, mut walks) = (vec![ring.one()], vec![R::Value::zero(); state + 1]);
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
