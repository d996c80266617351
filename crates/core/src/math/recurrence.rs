//! The shortest linear recurrence of a sequence, in a field or in the integers.
//!
//! In a field this is Berlekamp and Massey's method. For integers it runs modulo one prime after
//! another, and the Chinese remainder theorem joins the results until they stop changing. The
//! weights are whole (Fatou's lemma), an unlucky prime can only give a shorter recurrence, and the
//! result is tested on the integers themselves.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive, Zero};

use super::ring::{Modular, Ring};
use crate::budget::{Budget, work};
use crate::error::{Result, over_limit};

/// Below this, the product of two residues fits one word, which is the quickest to reduce.
const PRIME_BOUND: u64 = 1 << 32;

/// The shortest linear recurrence of the terms so far. The ring must be a field.
pub struct Shortest<'a, R: Ring> {
    ring: &'a R,
    terms: Vec<R::Value>,
    order: usize,
    /// The weights of the newest term and those before it, whose sum is 0.
    weights: Vec<R::Value>,
    /// The weights before the order last rose, scaled so that they then missed by -1.
    fallback: Vec<R::Value>,
    /// How many terms have come since then.
    fallback_age: usize,
}

impl<'a, R: Ring> Shortest<'a, R> {
    pub fn new(ring: &'a R) -> Self {
        Self {
            ring,
            terms: Vec::new(),
            order: 0,
            weights: vec![ring.one()],
            fallback: vec![ring.negated(ring.one())],
            fallback_age: 0,
        }
    }

    /// How many terms were pushed beyond those that fix a recurrence of this order.
    pub fn spare_terms(&self) -> usize {
        self.terms.len().saturating_sub(2 * self.order)
    }

    /// Takes O(order) products.
    pub fn push(&mut self, term: R::Value, budget: &Budget) -> Result<()> {
        budget.spend(work::MODULAR_PRODUCT * (1 + self.order as u64))?;
        let ring = self.ring;
        self.terms.push(term);
        self.fallback_age += 1;
        let miss = ring.dot(self.weights.iter().zip(self.terms.iter().rev()));
        if miss.is_zero() {
            return Ok(());
        }
        let rises = 2 * self.order < self.terms.len();
        let before = rises.then(|| self.weights.clone());
        let length = self.fallback_age + self.fallback.len();
        self.weights
            .resize(length.max(self.weights.len()), R::Value::zero());
        let mended = &mut self.weights[self.fallback_age..];
        for (weight, old) in mended.iter_mut().zip(&self.fallback) {
            ring.add(weight, &ring.times(&miss, old));
        }
        if let Some(before) = before {
            let scale = ring.negated(ring.inverse(miss));
            self.fallback = before.iter().map(|old| ring.times(old, &scale)).collect();
            self.fallback_age = 0;
            self.order = self.terms.len() - self.order;
        }
        Ok(())
    }

    /// The characteristic polynomial, which is monic. Coefficients rise from the constant.
    pub fn polynomial(mut self) -> Vec<R::Value> {
        self.weights.resize(self.order + 1, R::Value::zero());
        self.weights.reverse();
        self.weights
    }
}

/// About 10^8 fields of residues, each with a prime between 2^31 and 2^32.
pub fn fields() -> impl Iterator<Item = Modular> {
    let candidates = (PRIME_BOUND / 2..PRIME_BOUND).rev();
    let primes = candidates.filter(|&number| primal_check::miller_rabin(number));
    primes.map(Modular::new)
}

/// The residue of a number of either sign.
pub fn residue(number: &BigInt, ring: &Modular) -> u64 {
    let residue = number.mod_floor(&ring.modulus.into());
    residue.to_u64().unwrap_or_default()
}

/// Whole numbers that are rebuilt from their residues. Each is the one nearest to 0.
pub struct Lifted {
    pub numbers: Vec<BigInt>,
    /// The product of the primes so far.
    pub modulus: BigInt,
}

impl Lifted {
    pub fn new(count: usize) -> Self {
        Self {
            numbers: vec![BigInt::ZERO; count],
            modulus: BigInt::one(),
        }
    }

    /// Adds the residues modulo a new prime, and tells whether any number changed.
    pub fn join(&mut self, residues: &[u64], field: &Modular) -> bool {
        let prime = field.modulus;
        let scale = field.inverse(residue(&self.modulus, field));
        let mut has_changed = false;
        for (number, &wanted) in self.numbers.iter_mut().zip(residues) {
            let digit = field.product(wanted + prime - residue(number, field), scale);
            if digit > prime / 2 {
                *number -= &self.modulus * (prime - digit);
            } else {
                *number += &self.modulus * digit;
            }
            has_changed |= digit != 0;
        }
        self.modulus *= prime;
        has_changed
    }
}

/// The term that follows `terms`.
pub fn next_term(weights: &[BigInt], terms: &[BigInt]) -> BigInt {
    let pairs = weights.iter().zip(terms.iter().rev());
    pairs.map(|(weight, term)| weight * term).sum()
}

/// The weights of the previous terms in one field, nearest first.
pub fn shortest_in(field: &Modular, terms: &[BigInt], budget: &Budget) -> Result<Vec<u64>> {
    let mut recurrence = Shortest::new(field);
    for term in terms {
        recurrence.push(residue(term, field), budget)?;
    }
    let lower = recurrence.polynomial().into_iter().rev().skip(1);
    Ok(lower.map(|weight| field.negated(weight)).collect())
}

/// The weights of the previous terms, nearest first. The terms must obey a recurrence whose order
/// is at most half their number.
pub fn shortest(terms: &[BigInt], budget: &Budget) -> Result<Vec<BigInt>> {
    // The weights are symmetric functions of the growth rates, so they are not much longer than
    // the last term.
    let longest = terms.iter().map(BigInt::bits).max().unwrap_or(0);
    let enough = usize::try_from(longest).map_or(usize::MAX, |bits| bits + terms.len() + 8);
    let mut weights = Lifted::new(0);
    for field in fields().take(enough) {
        let found = shortest_in(&field, terms, budget)?;
        if found.len() < weights.numbers.len() {
            continue;
        }
        if found.len() > weights.numbers.len() {
            weights = Lifted::new(found.len());
        }
        if !weights.join(&found, &field) && is_obeyed(&weights.numbers, terms, budget)? {
            return Ok(weights.numbers);
        }
    }
    over_limit!("no linear recurrence fits the first {} terms", terms.len())
}

fn is_obeyed(weights: &[BigInt], terms: &[BigInt], budget: &Budget) -> Result<bool> {
    for (index, term) in terms.iter().enumerate().skip(weights.len()) {
        budget.spend(weights.len() as u64 * (work::GEOMETRY + term.bits() / 8))?;
        if next_term(weights, &terms[..index]) != *term {
            return Ok(false);
        }
    }
    Ok(true)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::config;

    proptest! {
        #![proptest_config(config(60))]

        #[test]
        fn recovers_weights_of_any_size(digits in prop::collection::vec(prop_oneof![-2..3i128, any::<i128>()], 0..9)) {
            let weights: Vec<BigInt> = digits.into_iter().map(BigInt::from).collect();
            // These first terms excite every mode, so no shorter recurrence exists.
            let mut terms: Vec<BigInt> = (1..=weights.len()).map(|n| BigInt::from(n / weights.len())).collect();
            while terms.len() < 2 * weights.len() {
                terms.push(next_term(&weights, &terms));
            }
            prop_assert_eq!(shortest(&terms, &Budget::default()).unwrap(), weights);
        }
    }

    #[test]
    fn survives_a_prime_that_divides_every_term() {
        let terms = [1, 1, 2, 3, 5, 8].map(|term| BigInt::from(term) * (PRIME_BOUND - 5));
        assert_eq!(
            shortest(&terms, &Budget::default()).unwrap(),
            [1, 1].map(BigInt::from)
        );
    }
}
