//! Polynomials in two unknowns, with fractions for coefficients.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};
use piecewalk_core::math::square::Square;

pub type Exponents = [usize; 2];

/// No coefficient is 0.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Exponents, BigRational>);

impl Polynomial {
    pub fn constant(value: impl Into<BigInt>) -> Self {
        let mut constant = Self::default();
        constant.add_term([0, 0], BigRational::from(value.into()));
        constant
    }

    /// `(slope * unknown + offset) / divisor`, where the unknown is the first or the second.
    pub fn linear(unknown: usize, slope: i128, offset: i128, divisor: i128) -> Self {
        let mut exponents = [0, 0];
        exponents[unknown] = 1;
        let mut linear = Self::default();
        linear.add_term(exponents, BigRational::new(slope.into(), divisor.into()));
        linear.add_term([0, 0], BigRational::new(offset.into(), divisor.into()));
        linear
    }

    /// The polynomial that is `values[i][j]` where the two `indices` are i and j, by Newton's
    /// forward differences.
    pub fn through(mut values: Vec<Vec<BigInt>>, indices: &[Self; 2]) -> Self {
        for row in &mut values {
            difference(row, |later, earlier| later - earlier);
        }
        difference(&mut values, |later, earlier| {
            later.iter().zip(earlier).map(|(a, b)| a - b).collect()
        });
        let mut sum = Self::default();
        for (i, row) in values.into_iter().enumerate() {
            for (j, weight) in row.into_iter().enumerate().filter(|(_, it)| !it.is_zero()) {
                let basis = indices[0].choose(i).times(&indices[1].choose(j));
                sum.add(basis.times(&Self::constant(weight)));
            }
        }
        sum
    }

    fn add_term(&mut self, exponents: Exponents, coefficient: BigRational) {
        let sum = self.0.remove(&exponents).unwrap_or_default() + coefficient;
        if !sum.is_zero() {
            self.0.insert(exponents, sum);
        }
    }

    fn add(&mut self, other: Self) {
        for (exponents, coefficient) in other.0 {
            self.add_term(exponents, coefficient);
        }
    }

    fn times(&self, other: &Self) -> Self {
        let mut product = Self::default();
        for (own, a) in &self.0 {
            for (others, b) in &other.0 {
                product.add_term([own[0] + others[0], own[1] + others[1]], a * b);
            }
        }
        product
    }

    /// The binomial coefficient.
    fn choose(&self, count: usize) -> Self {
        let mut product = Self::constant(1);
        for taken in 0..count {
            let mut factor = self.clone();
            factor.add(Self::constant(-BigInt::from(taken)));
            product = product.times(&factor);
            for coefficient in product.0.values_mut() {
                *coefficient /= BigInt::from(taken + 1);
            }
        }
        product
    }

    /// Puts a polynomial in the place of each unknown.
    pub fn substituted(&self, unknowns: &[Self; 2]) -> Self {
        let mut sum = Self::default();
        for (exponents, coefficient) in &self.0 {
            let mut term = Self([([0, 0], coefficient.clone())].into());
            for (unknown, &exponent) in unknowns.iter().zip(exponents) {
                term = (0..exponent).fold(term, |term, _| term.times(unknown));
            }
            sum.add(term);
        }
        sum
    }

    /// Whether it has this value where its unknowns are a row and a column.
    pub fn gives(&self, point: Square, value: &BigInt) -> bool {
        let (terms, denominator) = self.over_one_denominator();
        let power = |base: i128, exponent| num_traits::pow(BigInt::from(base), exponent);
        let term = |([i, j], weight): (Exponents, BigInt)| {
            weight * power(point.row, i) * power(point.col, j)
        };
        terms.into_iter().map(term).sum::<BigInt>() == value * denominator
    }

    /// Whole terms in the order in which they are written, and what their sum is divided by.
    pub fn over_one_denominator(&self) -> (Vec<(Exponents, BigInt)>, BigInt) {
        let denominator = self
            .0
            .values()
            .fold(BigInt::one(), |all, it| all.lcm(it.denom()));
        let whole = |(&exponents, it): (_, &BigRational)| {
            (exponents, it.numer() * (&denominator / it.denom()))
        };
        let mut terms: Vec<(Exponents, BigInt)> = self.0.iter().map(whole).collect();
        terms.sort_by_key(|([i, j], weight)| Reverse((i + j, weight.is_positive(), *i)));
        (terms, denominator)
    }
}

/// Replaces entry i by the i-th difference at the first entry.
fn difference<T>(entries: &mut [T], minus: impl Fn(&T, &T) -> T) {
    for order in 1..entries.len() {
        for at in (order..entries.len()).rev() {
            entries[at] = minus(&entries[at], &entries[at - 1]);
        }
    }
}
