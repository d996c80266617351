//! The numbers that counts are kept in: whole numbers of any size, or residues.

use fearless_simd::{Level, Simd, dispatch};
use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};

use crate::math::simd;

pub trait Ring {
    type Value: Clone + Default + Zero;

    fn modulus(&self) -> Option<u64>;

    fn value(&self, number: BigUint) -> Self::Value;

    fn word(&self, number: u64) -> Self::Value;

    /// The count that a value stands for. It must not be negative.
    fn count(&self, value: Self::Value) -> BigUint;

    fn add(&self, sum: &mut Self::Value, term: &Self::Value);

    fn negated(&self, value: Self::Value) -> Self::Value;

    /// The sum of the products of the pairs.
    fn dot<'a>(
        &self,
        pairs: impl Iterator<Item = (&'a Self::Value, &'a Self::Value)>,
    ) -> Self::Value
    where
        Self::Value: 'a;

    /// The size of a value that grows; 0 for a residue.
    #[inline]
    fn bits(&self, _value: &Self::Value) -> u64 {
        0
    }

    /// Whether every value but 0 has an inverse.
    fn is_field(&self) -> bool {
        self.modulus().is_some_and(primal_check::miller_rabin)
    }

    /// The value must have one.
    fn inverse(&self, unit: Self::Value) -> Self::Value;

    /// Adds two slices of one length, cell by cell.
    fn add_all(&self, sums: &mut [Self::Value], terms: &[Self::Value]) {
        sums.iter_mut()
            .zip(terms)
            .for_each(|(sum, term)| self.add(sum, term));
    }

    /// Writes the sums of one slice or more, which are as long as `sums`, cell by cell.
    fn write_sums(&self, sums: &mut [Self::Value], terms: &[&[Self::Value]]) {
        // Longer copies go by `rep movsb`, which on some processors is many times slower.
        const BYTES_AT_ONCE: usize = 1024;
        let at_once = BYTES_AT_ONCE / size_of::<Self::Value>();
        for (part, source) in sums.chunks_mut(at_once).zip(terms[0].chunks(at_once)) {
            part.clone_from_slice(source);
        }
        terms[1..].iter().for_each(|more| self.add_all(sums, more));
    }

    fn counts(&self, values: Vec<Self::Value>) -> Vec<BigUint> {
        values.into_iter().map(|value| self.count(value)).collect()
    }

    fn one(&self) -> Self::Value {
        self.word(1)
    }

    fn times(&self, a: &Self::Value, b: &Self::Value) -> Self::Value {
        self.dot(std::iter::once((a, b)))
    }

    fn sum<'a>(&self, terms: impl IntoIterator<Item = &'a Self::Value>) -> Self::Value
    where
        Self::Value: 'a,
    {
        let mut sum = Self::Value::zero();
        terms.into_iter().for_each(|term| self.add(&mut sum, term));
        sum
    }
}

/// Evaluates an expression in the ring of a modulus, or in whole numbers if there is none.
#[macro_export]
macro_rules! in_ring {
    ($modulus:expr, |$ring:ident| $body:expr) => {
        match $modulus {
            Some(modulus) => {
                let $ring = &$crate::math::ring::Modular::new(modulus);
                $body
            }
            None => {
                let $ring = &$crate::math::ring::Exact;
                $body
            }
        }
    };
}

pub fn reduced(count: BigUint, modulus: Option<u64>) -> BigUint {
    match modulus {
        Some(modulus) => count % modulus,
        None => count,
    }
}

/// Whole numbers. Signed, because recurrences and inclusion-exclusion subtract.
pub struct Exact;

impl Ring for Exact {
    type Value = BigInt;

    fn modulus(&self) -> Option<u64> {
        None
    }

    fn value(&self, number: BigUint) -> BigInt {
        number.into()
    }

    fn word(&self, number: u64) -> BigInt {
        number.into()
    }

    fn count(&self, value: BigInt) -> BigUint {
        value.into_parts().1
    }

    #[inline]
    fn add(&self, sum: &mut BigInt, term: &BigInt) {
        // Adding to 0 would allocate afresh.
        if sum.is_zero() {
            sum.clone_from(term)
        } else {
            *sum += term
        }
    }

    fn negated(&self, value: BigInt) -> BigInt {
        -value
    }

    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a BigInt, &'a BigInt)>) -> BigInt {
        pairs.map(|(a, b)| a * b).sum()
    }

    #[inline]
    fn bits(&self, value: &BigInt) -> u64 {
        value.bits()
    }

    fn inverse(&self, unit: BigInt) -> BigInt {
        unit
    }
}

/// Residues modulo any number from 1 to 2^63.
#[derive(Clone, Copy)]
pub struct Modular {
    pub modulus: u64,
    level: Level,
}

impl Modular {
    pub fn new(modulus: u64) -> Self {
        Self::on_path(modulus, simd::level())
    }

    pub fn on_path(modulus: u64, level: Level) -> Self {
        Self { modulus, level }
    }

    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "a residue is below the modulus"
    )]
    pub fn reduced(&self, number: u128) -> u64 {
        // Dividing one word is several times faster than dividing two.
        u64::try_from(number).map_or_else(
            |_| (number % u128::from(self.modulus)) as u64,
            |word| word % self.modulus,
        )
    }

    #[inline]
    pub fn product(&self, a: u64, b: u64) -> u64 {
        self.reduced(u128::from(a) * u128::from(b))
    }
}

/// With a modulus of at most 2^63, `a + b - modulus` fits `i64`, so its sign tells whether to add the modulus back.
#[inline(always)]
fn residue_sum(a: u64, b: u64, modulus: u64) -> u64 {
    let lowered = a.wrapping_add(b).wrapping_sub(modulus);
    lowered.wrapping_add(modulus & (lowered.cast_signed() >> 63).cast_unsigned())
}

#[inline(always)]
fn add_residues(_: impl Simd, sums: &mut [u64], terms: &[u64], modulus: u64) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = residue_sum(*sum, term, modulus);
    }
}

impl Ring for Modular {
    type Value = u64;

    fn modulus(&self) -> Option<u64> {
        Some(self.modulus)
    }

    fn value(&self, number: BigUint) -> u64 {
        (number % self.modulus).to_u64().unwrap_or_default()
    }

    fn word(&self, number: u64) -> u64 {
        number % self.modulus
    }

    fn count(&self, value: u64) -> BigUint {
        value.into()
    }

    #[inline]
    fn add(&self, sum: &mut u64, term: &u64) {
        *sum = residue_sum(*sum, *term, self.modulus);
    }

    fn negated(&self, value: u64) -> u64 {
        if value == 0 { 0 } else { self.modulus - value }
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u64, &'a u64)>) -> u64 {
        // A product is below 2^126, so a sum kept below 2^127 has room for one more.
        self.reduced(pairs.fold(0, |sum: u128, (&a, &b)| {
            let sum = sum + u128::from(a) * u128::from(b);
            if sum >> 127 == 0 {
                sum
            } else {
                self.reduced(sum).into()
            }
        }))
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "a residue is below the modulus"
    )]
    fn inverse(&self, unit: u64) -> u64 {
        let modulus = i128::from(self.modulus);
        i128::from(unit)
            .extended_gcd(&modulus)
            .x
            .rem_euclid(modulus) as u64
    }

    fn add_all(&self, sums: &mut [u64], terms: &[u64]) {
        dispatch!(self.level, simd => add_residues(simd, sums, terms, self.modulus));
    }
}
