//! Linear recurrences whose coefficients are polynomials in `n`.

use num_bigint::BigInt;
use num_traits::Zero;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::recurrence::residue;
use piecewalk_core::math::ring::{Modular, Ring};

use super::bisect;
use super::polynomial::Polynomial;

/// The roots of a divisor are sought among at most so many `n`.
const ROOT_SEARCH: i128 = 1 << 16;

/// `divisor(n) * a(n) = weights[0](n) * a(n - 1) + weights[1](n) * a(n - 2) + …`
///
/// All the coefficients are whole, and the divisor's highest is positive.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub divisor: Polynomial,
    pub weights: Vec<Polynomial>,
}

impl Recurrence {
    /// Drops the weights at the end that are 0.
    pub fn new(divisor: Polynomial, mut weights: Vec<Polynomial>) -> Self {
        while weights.pop_if(|weight| weight.is_zero()).is_some() {}
        Self { divisor, weights }
    }

    pub fn with_constants(weights: Vec<BigInt>) -> Self {
        let weights = weights.into_iter().map(Polynomial::constant);
        Self::new(Polynomial::constant(1), weights.collect())
    }

    /// The weights, if they are whole numbers and nothing is divided.
    pub fn constants(&self) -> Option<Vec<BigInt>> {
        let is_constant = self.divisor == Polynomial::constant(1)
            && self.weights.iter().all(|weight| weight.degree() == 0);
        is_constant.then(|| self.weights.iter().map(|weight| weight.at(0)).collect())
    }

    pub fn order(&self) -> usize {
        self.weights.len()
    }

    /// The products that add up to `divisor(n) * a(n)`. The terms end with `a(n - 1)`.
    fn products(&self, n: i128, before: &[BigInt]) -> impl Iterator<Item = BigInt> {
        let pairs = self.weights.iter().zip(before.iter().rev());
        pairs.map(move |(weight, term)| weight.at(n) * term)
    }

    /// `a(n)`, at an `n` past every root of the divisor.
    pub fn next(&self, n: i128, before: &[BigInt]) -> BigInt {
        self.products(n, before).sum::<BigInt>() / self.divisor.at(n)
    }

    /// Whether the last of the terms, which is `a(n)`, stands in this relation to those before it.
    pub fn relates(&self, n: i128, terms: &[BigInt]) -> bool {
        terms.split_last().is_some_and(|(last, before)| {
            before.len() >= self.order()
                && self.products(n, before).sum::<BigInt>() == self.divisor.at(n) * last
        })
    }

    pub fn divides_by_zero(&self, n: i128) -> bool {
        self.divisor.at(n).is_zero()
    }

    /// Whether the divisor is sure to be 0 at no whole number from `from` on.
    pub fn is_regular_from(&self, from: i128, budget: &Budget) -> Result<bool> {
        // A polynomial whose coefficients round `n` are all positive has no root beyond `n`. If
        // they are so round one `n`, they are round each later one.
        let last = from + ROOT_SEARCH - 1;
        if !self.divisor.is_plainly_positive_from(last) {
            return Ok(false);
        }
        let is_plain = |n| Ok(self.divisor.is_plainly_positive_from(n));
        for n in from..bisect(from - 1, last, is_plain)? {
            budget.spend(work::BIG_NUMBER_STEP * (1 + self.divisor.degree() as u64))?;
            if self.divides_by_zero(n) {
                return Ok(false);
            }
        }
        Ok(true)
    }

    pub fn modulo(&self, ring: Modular) -> Residues {
        let reduced = |polynomial: &Polynomial| {
            let parts = polynomial.numerator();
            parts.iter().map(|part| residue(part, &ring)).collect()
        };
        Residues {
            ring,
            divisor: reduced(&self.divisor),
            weights: self.weights.iter().map(reduced).collect(),
        }
    }
}

/// A recurrence with its coefficients reduced, for loops of millions of turns. They rise from the
/// constant.
pub struct Residues {
    pub ring: Modular,
    pub divisor: Vec<u64>,
    pub weights: Vec<Vec<u64>>,
}

impl Residues {
    /// `n` is not negative.
    pub fn value_at(&self, polynomial: &[u64], n: i128) -> u64 {
        let n = u128::from(self.ring.reduced(n.unsigned_abs()));
        let horner = |sum: u64, &part: &u64| self.ring.reduced(u128::from(sum) * n + part as u128);
        polynomial.iter().rev().fold(0, horner)
    }

    /// `a(n)` modulo a prime. The terms end with `a(n - 1)`.
    pub fn next(&self, n: i128, before: &[u64], budget: &Budget) -> Result<u64> {
        let products = self.weights.len() * (1 + self.divisor.len());
        budget.spend(work::BIG_NUMBER_STEP + work::MODULAR_PRODUCT * products as u64)?;
        let divisor = self.value_at(&self.divisor, n);
        if divisor == 0 {
            over_limit!("the recurrence cannot be tested past n = {n}");
        }
        let mut sum = 0;
        for (weight, &term) in self.weights.iter().zip(before.iter().rev()) {
            let product = self.ring.product(self.value_at(weight, n), term);
            self.ring.add(&mut sum, &product);
        }
        Ok(self.ring.product(sum, self.ring.inverse(divisor)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_the_last_whole_root_of_the_divisor() {
        // (n - 40)(2n - 1001)
        let divisor = [40_040, -1081, 2].map(BigInt::from);
        let recurrence = Recurrence::new(Polynomial::rising(divisor), Vec::new());
        let is_regular = |from| recurrence.is_regular_from(from, &Budget::default());
        assert_eq!([0, 40, 41].map(is_regular), [false, false, true].map(Ok));
    }
}
