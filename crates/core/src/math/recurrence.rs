//! The shortest linear recurrence of a sequence of integers.
//!
//! Berlekamp-Massey runs modulo one prime after another, and the Chinese remainder theorem joins the results until
//! they stop changing. The weights are whole (Fatou's lemma), an unlucky prime can only give a shorter recurrence,
//! and the result is tested on the integers themselves.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, ToPrimitive};

use crate::budget::Budget;
use crate::budget::work;
use crate::error::{Result, over_limit};

/// Below this, the product of two residues plus a third fits `u64`.
const PRIME_BOUND: u64 = 1 << 32;

/// The term that follows `terms`.
pub fn next_term(weights: &[BigInt], terms: &[BigInt]) -> BigInt {
    weights
        .iter()
        .zip(terms.iter().rev())
        .map(|(weight, term)| weight * term)
        .sum()
}

/// The weights of the previous terms, nearest first. The terms must obey a recurrence of at most half their number.
pub fn shortest(terms: &[BigInt], budget: &Budget) -> Result<Vec<BigInt>> {
    let (mut weights, mut product) = (Vec::<BigInt>::new(), BigInt::one());
    let largest = terms.iter().map(BigInt::bits).max().unwrap_or(0);
    let primes = (PRIME_BOUND / 2..PRIME_BOUND)
        .rev()
        .filter(|&number| primal_check::miller_rabin(number));
    // The weights are symmetric functions of the growth rates, so they are not much longer than the last term.
    for prime in primes.take(8 + terms.len() + largest as usize) {
        let residue = |number: &BigInt| number.mod_floor(&prime.into()).to_u64().unwrap_or(0);
        let found = berlekamp_massey(
            &terms.iter().map(residue).collect::<Vec<_>>(),
            prime,
            budget,
        )?;
        if found.len() > weights.len() {
            (weights, product) = (vec![BigInt::ZERO; found.len()], BigInt::one());
        } else if found.len() < weights.len() {
            continue;
        }
        let (scale, mut is_stable) = (inverse(residue(&product), prime), true);
        for (weight, wanted) in weights.iter_mut().zip(found) {
            let digit = (wanted + prime - residue(weight)) % prime * scale % prime;
            *weight += &product
                * if digit > prime / 2 {
                    digit as i64 - prime as i64
                } else {
                    digit as i64
                };
            is_stable &= digit == 0;
        }
        product *= prime;
        if is_stable && is_obeyed(&weights, terms, budget)? {
            return Ok(weights);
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

fn inverse(residue: u64, prime: u64) -> u64 {
    (residue as i64)
        .extended_gcd(&(prime as i64))
        .x
        .rem_euclid(prime as i64) as u64
}

fn berlekamp_massey(terms: &[u64], prime: u64, budget: &Budget) -> Result<Vec<u64>> {
    // Both are polynomials with constant 1 that annihilate the terms up to some point.
    let (mut current, mut previous) = (vec![1], vec![1]);
    let (mut previous_miss, mut shift) = (1, 0);
    for index in 0..terms.len() {
        budget.spend(work::MODULAR_PRODUCT * current.len() as u64)?;
        shift += 1;
        let products = current
            .iter()
            .zip(terms[..=index].iter().rev())
            .map(|(a, b)| u128::from(a * b));
        let miss = (products.sum::<u128>() % u128::from(prime)) as u64;
        if miss == 0 {
            continue;
        }
        let before = (shift + previous.len() > current.len()).then(|| current.clone());
        current.resize(current.len().max(shift + previous.len()), 0);
        let scale = (prime - miss) * inverse(previous_miss, prime) % prime;
        current[shift..]
            .iter_mut()
            .zip(&previous)
            .for_each(|(a, b)| *a = (*a + scale * b) % prime);
        if let Some(before) = before {
            (previous, previous_miss, shift) = (before, miss, 0);
        }
    }
    Ok(current[1..]
        .iter()
        .map(|&coefficient| (prime - coefficient) % prime)
        .collect())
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
