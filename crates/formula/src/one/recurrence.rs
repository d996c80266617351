//! Linear recurrences whose coefficients are polynomials in `n`.

use num_bigint::BigInt;
use num_traits::{One, Signed, Zero};
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::recurrence::residue;
use piecewalk_core::math::ring::{Modular, Ring};

use super::polynomial::value_at;

/// The roots of a divisor are sought among at most so many `n`.
const ROOT_SEARCH: i128 = 1 << 16;

/// `divisor(n) * a(n) = weights[0](n) * a(n - 1) + weights[1](n) * a(n - 2) + …`
///
/// Coefficients rise from the constant, and the polynomial 0 has none.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recurrence {
    pub divisor: Vec<BigInt>,
    pub weights: Vec<Vec<BigInt>>,
}

impl Recurrence {
    /// Drops the zeros at the end of each list.
    pub fn new(mut divisor: Vec<BigInt>, mut weights: Vec<Vec<BigInt>>) -> Self {
        for polynomial in weights.iter_mut().chain([&mut divisor]) {
            while polynomial.pop_if(|top| top.is_zero()).is_some() {}
        }
        while weights.pop_if(|weight| weight.is_empty()).is_some() {}
        Self { divisor, weights }
    }

    pub fn with_constants(weights: Vec<BigInt>) -> Self {
        let weights = weights.into_iter().map(|weight| vec![weight]);
        Self::new(vec![BigInt::one()], weights.collect())
    }

    /// The weights, if they are whole numbers and nothing is divided.
    pub fn constants(&self) -> Option<Vec<BigInt>> {
        let is_constant =
            self.divisor == [BigInt::one()] && self.weights.iter().all(|weight| weight.len() <= 1);
        is_constant.then(|| self.weights.iter().map(|w| value_at(w, 0)).collect())
    }

    pub fn order(&self) -> usize {
        self.weights.len()
    }

    /// The products that add up to `divisor(n) * a(n)`. The terms end with `a(n - 1)`.
    pub fn products(&self, n: i128, before: &[BigInt]) -> impl Iterator<Item = BigInt> {
        let pairs = self.weights.iter().zip(before.iter().rev());
        pairs.map(move |(weight, term)| value_at(weight, n) * term)
    }

    /// `a(n)`, at an `n` past every root of the divisor.
    pub fn next(&self, n: i128, before: &[BigInt]) -> BigInt {
        self.products(n, before).sum::<BigInt>() / value_at(&self.divisor, n)
    }

    /// Whether the last of the terms, which is `a(n)`, stands in this relation to those before it.
    pub fn relates(&self, n: i128, terms: &[BigInt]) -> bool {
        terms.split_last().is_some_and(|(last, before)| {
            before.len() >= self.order()
                && self.products(n, before).sum::<BigInt>() == value_at(&self.divisor, n) * last
        })
    }

    pub fn divides_by_zero(&self, n: i128) -> bool {
        value_at(&self.divisor, n).is_zero()
    }

    /// Whether the divisor is sure to be 0 at no whole number from `from` on.
    pub fn is_regular_from(&self, from: i128, budget: &Budget) -> Result<bool> {
        // A polynomial whose coefficients round `n` all have one sign has no root beyond `n`.
        let mut shifted = self.divisor.clone();
        shift(&mut shifted, from);
        for _ in 0..ROOT_SEARCH {
            budget.spend(work::BIG_NUMBER_STEP * shifted.len() as u64)?;
            let Some(constant) = shifted.first().filter(|constant| !constant.is_zero()) else {
                break;
            };
            if !shifted.iter().any(|part| (part * constant).is_negative()) {
                return Ok(true);
            }
            shift(&mut shifted, 1);
        }
        Ok(false)
    }

    pub fn modulo(&self, ring: Modular) -> Residues {
        let reduced = |polynomial: &Vec<BigInt>| {
            let residues = polynomial.iter().map(|part| residue(part, &ring));
            residues.collect()
        };
        Residues {
            ring,
            divisor: reduced(&self.divisor),
            weights: self.weights.iter().map(reduced).collect(),
        }
    }
}

/// Puts `n + by` in place of `n`.
fn shift(coefficients: &mut [BigInt], by: i128) {
    for lowest in 0..coefficients.len() {
        for power in (lowest + 1..coefficients.len()).rev() {
            let carried = &coefficients[power] * by;
            coefficients[power - 1] += carried;
        }
    }
}

/// A recurrence with its coefficients reduced.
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
        let divisor = [40_040, -1081, 2].map(BigInt::from).to_vec();
        let recurrence = Recurrence::new(divisor, Vec::new());
        let is_regular = |from| recurrence.is_regular_from(from, &Budget::default());
        assert_eq!([0, 40, 41].map(is_regular), [false, false, true].map(Ok));
    }
}
