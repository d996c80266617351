//! Polynomials in `n` with rational coefficients.

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

/// The value at `n` of whole coefficients that rise from the constant.
pub fn value_at(coefficients: &[BigInt], n: i128) -> BigInt {
    let falling = coefficients.iter().rev();
    falling.fold(BigInt::ZERO, |sum, coefficient| sum * n + coefficient)
}

/// No product or partial sum on the way to the value at `n >= 1` exceeds this.
pub fn size_at(coefficients: &[BigInt], n: i128) -> BigInt {
    let sizes: Vec<BigInt> = coefficients.iter().map(Signed::abs).collect();
    value_at(&sizes, n)
}

/// The first value, the first of the differences, the first of their differences, and so on up to
/// the last row that is not all 0.
pub fn leading_differences(mut values: Vec<BigInt>, most: usize) -> Option<Vec<BigInt>> {
    let mut leading = Vec::new();
    while leading.len() < most {
        leading.push(values.first()?.clone());
        values = values.windows(2).map(|pair| &pair[1] - &pair[0]).collect();
        if values.iter().all(Zero::is_zero) {
            return Some(leading);
        }
    }
    None
}

/// Whole coefficients, rising from the constant, over one positive denominator, in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Polynomial {
    pub numerator: Vec<BigInt>,
    pub denominator: BigInt,
}

impl Polynomial {
    pub fn constant(value: i32) -> Self {
        Self::reduced(vec![value.into()], BigInt::one())
    }

    fn reduced(mut numerator: Vec<BigInt>, denominator: BigInt) -> Self {
        while numerator.len() > 1 && numerator.pop_if(|top| top.is_zero()).is_some() {}
        let common = numerator.iter().fold(denominator.clone(), |a, b| a.gcd(b));
        Self {
            numerator: numerator.iter().map(|part| part / &common).collect(),
            denominator: denominator / common,
        }
    }

    /// Newton's form: the sum of `differences[j] * binomial((n - origin) / step, j)`.
    pub fn from_differences(differences: &[BigInt], origin: i128, step: usize) -> Self {
        let mut numerator = vec![BigInt::ZERO];
        let mut denominator = BigInt::one();
        for (order, difference) in differences.iter().enumerate().rev() {
            // Horner's rule: multiply by (n - root) / ((order + 1) * step), then add.
            let root = origin + (order * step) as i128;
            numerator.insert(0, BigInt::ZERO);
            for power in 1..numerator.len() {
                let product = &numerator[power] * root;
                numerator[power - 1] -= product;
            }
            denominator *= (order + 1) * step;
            numerator[0] += difference * &denominator;
        }
        Self::reduced(numerator, denominator)
    }

    pub fn minus(&self, other: &Self) -> Self {
        let length = self.numerator.len().max(other.numerator.len());
        let mut numerator = vec![BigInt::ZERO; length];
        for (sum, part) in numerator.iter_mut().zip(&self.numerator) {
            *sum += part * &other.denominator;
        }
        for (sum, part) in numerator.iter_mut().zip(&other.numerator) {
            *sum -= part * &self.denominator;
        }
        Self::reduced(numerator, &self.denominator * &other.denominator)
    }

    /// Whole throughout its residue class, as it is whole at more members in a row than its degree.
    pub fn at(&self, n: i128) -> BigInt {
        value_at(&self.numerator, n) / &self.denominator
    }

    pub fn coefficients(&self) -> impl Iterator<Item = BigRational> {
        let over = |part: &BigInt| BigRational::new(part.clone(), self.denominator.clone());
        self.numerator.iter().map(over)
    }
}
