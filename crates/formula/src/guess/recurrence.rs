//! Guesses a recurrence from exact terms.
//!
//! A recurrence of order r, with coefficients of degree d, is a linear relation among the
//! (r + 1)(d + 1) sequences n^j a(n - i). Elimination modulo a prime finds the least order, and for
//! it the least degree. More primes then lift the relation to fractions, and it must hold exactly
//! for all the terms. There are always at least twice as many equations as unknowns.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::Result;
use piecewalk_core::math::recurrence::{self, Lifted, fields, residue};
use piecewalk_core::math::ring::{Modular, Ring};

use crate::algebra::polynomial::Polynomial;
use crate::algebra::recurrence::Recurrence;

/// Equations beyond twice the unknowns, which matter for the shortest recurrences.
const SPARE_EQUATIONS: usize = 8;
/// Elimination takes the cube of this.
const MAX_UNKNOWNS: usize = 256;
/// A longer recurrence is found only if its coefficients are constant.
const MAX_ORDER: usize = 24;
/// These lift coefficients of up to 300 digits.
const MAX_PRIMES: usize = 64;

/// The terms begin with `a(origin)`.
pub fn fitted(terms: &[BigInt], origin: i128, budget: &Budget) -> Result<Option<Recurrence>> {
    if let Some(constant) = with_constants(terms, budget)? {
        return Ok(Some(constant));
    }
    let samples = StridedTerms::of(terms, origin);
    for order in 1..=MAX_ORDER {
        let equations = samples.terms.len().saturating_sub(order + SPARE_EQUATIONS);
        let powers = MAX_UNKNOWNS.min(equations / 2) / (order + 1);
        if let Some(found) = samples.relation(order, powers * (order + 1), budget)? {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// The shortest one whose coefficients are constant, if the terms are thrice as many as its order.
pub fn with_constants(terms: &[BigInt], budget: &Budget) -> Result<Option<Recurrence>> {
    // An unlucky prime makes the order look lower than it is.
    for field in fields().take(2) {
        let order = recurrence::shortest_in(&field, terms, budget)?.len();
        if 3 * order + SPARE_EQUATIONS > terms.len() {
            return Ok(None);
        }
    }
    let weights = budget.attempt(u64::MAX, || recurrence::shortest(terms, budget))?;
    Ok(weights.map(Recurrence::with_constants))
}

/// The terms at `origin`, `origin + stride`, and so on. All the others are 0, and an equation
/// among zeros would be no evidence.
struct StridedTerms<'a> {
    all: &'a [BigInt],
    /// The place in `all` of the first sample.
    skipped: usize,
    origin: i128,
    stride: usize,
    terms: Vec<&'a BigInt>,
}

impl<'a> StridedTerms<'a> {
    fn of(all: &'a [BigInt], origin: i128) -> Self {
        let mut places = (0..all.len()).filter(|&place| !all[place].is_zero());
        let skipped = places.next().unwrap_or(0);
        let stride = places.fold(0, |stride, place| stride.gcd(&(place - skipped)));
        let stride = stride.max(1);
        Self {
            all,
            skipped,
            origin: origin + skipped as i128,
            stride,
            terms: all[skipped..].iter().step_by(stride).collect(),
        }
    }

    /// A relation among the first `unknowns` columns, which is true of every term.
    fn relation(
        &self,
        order: usize,
        mut unknowns: usize,
        budget: &Budget,
    ) -> Result<Option<Recurrence>> {
        let mut lifted: Option<Lifted> = None;
        for field in fields().take(MAX_PRIMES) {
            let columns = self.columns(order, &field).take(unknowns);
            let Some(residues) = first_dependence(columns, &field, budget)? else {
                return Ok(None);
            };
            let lifted = lifted.get_or_insert_with(|| Lifted::new(residues.len()));
            unknowns = lifted.numbers.len();
            if residues.len() < unknowns {
                continue;
            }
            lifted.join(&residues, &field);
            budget.spend(work::BIG_NUMBER_STEP * unknowns as u64 * lifted.modulus.bits())?;
            let candidate = whole_multiple(lifted).and_then(|all| self.arranged(order, &all));
            if let Some(candidate) = candidate.filter(|candidate| self.obey(candidate)) {
                return Ok(Some(candidate));
            }
        }
        Ok(None)
    }

    /// The sequences n^j a(n - i), in order of j and then of i.
    fn columns(&self, order: usize, field: &Modular) -> impl Iterator<Item = Vec<u64>> {
        let residues: Vec<u64> = self.terms.iter().map(|term| residue(term, field)).collect();
        let n = |place: usize| self.origin + (place * self.stride) as i128;
        let reduced = |place| field.reduced(n(place).unsigned_abs());
        let ns: Vec<u64> = (order..residues.len()).map(reduced).collect();
        let lagged = |lag: usize| residues.iter().skip(order - lag).take(ns.len()).copied();
        let mut latest: Vec<Vec<u64>> = (0..=order).map(|lag| lagged(lag).collect()).collect();
        (0..=order).cycle().map(move |lag| {
            let column = latest[lag].clone();
            for (entry, &n) in latest[lag].iter_mut().zip(&ns) {
                *entry = field.product(*entry, n);
            }
            column
        })
    }

    /// The recurrence that a factor for each column stands for. `None` if it leaves out `a(n)`.
    fn arranged(&self, order: usize, factors: &[BigInt]) -> Option<Recurrence> {
        let of_lag = |lag: usize| factors.iter().skip(lag).step_by(order + 1);
        let sign = of_lag(0).rfind(|factor| !factor.is_zero())?.signum();
        let mut weights = vec![Polynomial::constant(0); order * self.stride];
        for lag in 1..=order {
            let weight = of_lag(lag).map(|factor| -factor * &sign);
            weights[lag * self.stride - 1] = Polynomial::rising(weight);
        }
        let divisor = Polynomial::rising(of_lag(0).map(|factor| factor * &sign));
        Some(Recurrence::new(divisor, weights))
    }

    fn obey(&self, recurrence: &Recurrence) -> bool {
        let terms = &self.all[self.skipped..];
        let holds = |last: usize| recurrence.relates(self.origin + last as i128, &terms[..=last]);
        (recurrence.order()..terms.len()).all(holds)
    }
}

/// A column that is 1 at its pivot, and 0 at the pivots of those before it.
struct Reduced {
    pivot: usize,
    entries: Vec<u64>,
    /// The multiples of the given columns that add up to it.
    recipe: Vec<u64>,
}

/// The factors of the fewest first columns that add up to 0. The last factor is 1.
fn first_dependence(
    columns: impl Iterator<Item = Vec<u64>>,
    field: &Modular,
    budget: &Budget,
) -> Result<Option<Vec<u64>>> {
    let add_multiple = |sums: &mut [u64], terms: &[u64], times: u64| {
        for (sum, &term) in sums.iter_mut().zip(terms) {
            field.add(sum, &field.product(term, times));
        }
    };
    let mut basis: Vec<Reduced> = Vec::new();
    for mut entries in columns {
        budget.spend(work::MODULAR_PRODUCT * (basis.len() * entries.len()) as u64)?;
        let mut recipe = vec![0; basis.len()];
        recipe.push(1);
        for earlier in &basis {
            let times = field.negated(entries[earlier.pivot]);
            add_multiple(&mut entries, &earlier.entries, times);
            add_multiple(&mut recipe, &earlier.recipe, times);
        }
        let Some(pivot) = entries.iter().position(|&entry| entry != 0) else {
            return Ok(Some(recipe));
        };
        let scale = field.inverse(entries[pivot]);
        for entry in entries.iter_mut().chain(&mut recipe) {
            *entry = field.product(*entry, scale);
        }
        basis.push(Reduced {
            pivot,
            entries,
            recipe,
        });
    }
    Ok(None)
}

/// Reads each residue as a small fraction, and clears the denominators.
fn whole_multiple(lifted: &Lifted) -> Option<Vec<BigInt>> {
    let fraction = |number| small_fraction(number, &lifted.modulus);
    let fractions: Vec<_> = lifted.numbers.iter().map(fraction).collect::<Option<_>>()?;
    let denominators = fractions.iter().map(|(_, denominator)| denominator);
    let common = denominators.fold(BigInt::one(), |common, one| common.lcm(one));
    let cleared = |(numerator, denominator): &(BigInt, BigInt)| numerator * &common / denominator;
    Some(fractions.iter().map(cleared).collect())
}

/// Wang's method: Euclid's algorithm, stopped half way, gives the one fraction with this residue
/// whose parts are both below the root of half the modulus.
fn small_fraction(number: &BigInt, modulus: &BigInt) -> Option<(BigInt, BigInt)> {
    let bound = (modulus >> 1u8).sqrt();
    let mut remainders = [modulus.clone(), number.mod_floor(modulus)];
    let mut factors = [BigInt::ZERO, BigInt::one()];
    while remainders[1] > bound {
        let quotient = &remainders[0] / &remainders[1];
        for pair in [&mut remainders, &mut factors] {
            pair[0] = &pair[0] - &quotient * &pair[1];
            pair.swap(0, 1);
        }
    }
    let [_, numerator] = remainders;
    let [_, denominator] = factors;
    (denominator.abs() <= bound).then_some((numerator, denominator))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn numbers(list: &[i128]) -> Vec<BigInt> {
        list.iter().map(|&number| number.into()).collect()
    }

    fn rising(list: &[i128]) -> Polynomial {
        Polynomial::rising(numbers(list))
    }

    fn terms_of(law: &Recurrence, first: &[i128], count: usize) -> Vec<BigInt> {
        let mut terms = numbers(first);
        while terms.len() < count {
            terms.push(law.next(terms.len() as i128, &terms));
        }
        terms
    }

    fn guessed(terms: &[BigInt]) -> Option<Recurrence> {
        fitted(&terms[3..], 3, &Budget::default()).unwrap()
    }

    #[test]
    fn recovers_aperys_recurrence_only_with_terms_to_spare() {
        let weights = vec![rising(&[-5, 27, -51, 34]), rising(&[1, -3, 3, -1])];
        let apery = Recurrence::new(rising(&[0, 0, 0, 1]), weights);
        // There are 12 unknowns.
        let enough = 3 + 2 + 2 * 12 + SPARE_EQUATIONS;
        let terms = terms_of(&apery, &[1, 5], enough);
        assert_eq!(guessed(&terms), Some(apery));
        assert_eq!(guessed(&terms[..enough - 1]), None);
    }

    #[test]
    fn lifts_long_coefficients_and_steps_over_zeros() {
        let weight = rising(&[10i128.pow(30) + 1, -(10i128.pow(25))]);
        let sparse = Recurrence::new(rising(&[1]), vec![rising(&[]), rising(&[]), weight]);
        assert_eq!(guessed(&terms_of(&sparse, &[0, 1, 0], 70)), Some(sparse));
    }

    #[test]
    fn one_wrong_term_spoils_the_guess() {
        let catalan = Recurrence::new(rising(&[1, 1]), vec![rising(&[-2, 4])]);
        let mut terms = terms_of(&catalan, &[1], 22);
        assert_eq!(guessed(&terms), Some(catalan));
        // The first prime cannot see this change.
        terms[12] += fields().next().unwrap().modulus;
        assert_eq!(guessed(&terms), None);
    }
}
