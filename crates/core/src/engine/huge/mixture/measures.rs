//! The measures on which to split, by Lenstra, Lenstra and Lovász's reduction of a lattice.
//!
//! Two mixtures with the same sum differ by one that sums to nothing. A measure is *thin* if it
//! changes little along such differences, and then the cheap mixtures have only a few values of it.
//! Thinness is a length, so a reduced basis of all whole measures lists the thinnest first. Only
//! the speed rests on that: whatever the lengths, the result is a basis.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::One;

use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::Square;

/// Fixing the sum of a mixture counts for so many bits more than keeping its counts small.
const STIFFNESS_BITS: u32 = 64;

/// A basis of the whole measures. Each has a weight for each step.
pub fn thinnest_first(steps: &[Square], budget: &Budget) -> Result<Vec<Vec<BigInt>>> {
    let mut basis = Basis::of_units(products(steps));
    let mut next = 1;
    while next < steps.len() {
        budget.spend(work::BIG_NUMBER_STEP * steps.len() as u64)?;
        for earlier in (0..next).rev() {
            basis.shorten(next, earlier);
        }
        next = match basis.swap_if_shorter(next) {
            true => (next - 1).max(1),
            false => next + 1,
        };
    }
    Ok(basis.vectors)
}

/// The inner products of the unit measures. With the steps as the columns of S and the stiffness
/// k, they are a multiple of the inverse of I + k SᵀS, which is I - k Sᵀ (I + k SSᵀ)⁻¹ S.
fn products(steps: &[Square]) -> Vec<Vec<BigInt>> {
    let stiff = |number: BigInt| number << STIFFNESS_BITS;
    let moment = |part: fn(&Square) -> i128| stiff(steps.iter().map(part).sum::<i128>().into());
    let rows = moment(|step| step.row * step.row) + 1;
    let cols = moment(|step| step.col * step.col) + 1;
    let mixed = moment(|step| step.row * step.col);
    let determinant: BigInt = &rows * &cols - &mixed * &mixed;
    let product = |a: &Square, b: &Square| -> BigInt {
        let straight = &cols * (a.row * b.row) + &rows * (a.col * b.col);
        stiff(&mixed * (a.row * b.col + a.col * b.row) - straight)
    };
    let mut products = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        products.push(Vec::from_iter(steps.iter().map(|b| product(step, b))));
        products[index][index] += &determinant;
    }
    products
}

/// A basis with its Gram-Schmidt numbers, scaled to be whole as in de Weger's method.
struct Basis {
    vectors: Vec<Vec<BigInt>>,
    /// `volumes[k]` is the squared volume that the first k vectors span.
    volumes: Vec<BigInt>,
    /// `leans[k][j] / volumes[j + 1]` is how far vector k leans along the part of an earlier
    /// vector j that is square to all before it.
    leans: Vec<Vec<BigInt>>,
}

impl Basis {
    fn of_units(mut leans: Vec<Vec<BigInt>>) -> Self {
        let size = leans.len();
        let mut volumes = vec![BigInt::one()];
        for k in 0..size {
            for j in 0..=k {
                for i in 0..j {
                    let crossed = &volumes[i + 1] * &leans[k][j] - &leans[k][i] * &leans[j][i];
                    leans[k][j] = crossed / &volumes[i];
                }
            }
            volumes.push(leans[k][k].clone());
        }
        let unit = |k: usize| (0..size).map(|j| u8::from(j == k).into()).collect();
        Self {
            vectors: (0..size).map(unit).collect(),
            volumes,
            leans,
        }
    }

    /// Takes the nearest multiple of an earlier vector j from vector k.
    fn shorten(&mut self, k: usize, j: usize) {
        let volume = &self.volumes[j + 1];
        let times = (&self.leans[k][j] + (volume >> 1u8)).div_floor(volume);
        if times == BigInt::ZERO {
            return;
        }
        self.leans[k][j] -= &times * volume;
        for i in 0..j {
            self.leans[k][i] = &self.leans[k][i] - &times * &self.leans[j][i];
        }
        for i in 0..self.vectors.len() {
            self.vectors[k][i] = &self.vectors[k][i] - &times * &self.vectors[j][i];
        }
    }

    /// Swaps vector k with the one before, if that takes a quarter off `volumes[k]`.
    fn swap_if_shorter(&mut self, k: usize) -> bool {
        let volumes = &mut self.volumes;
        let lean = self.leans[k][k - 1].clone();
        let swapped = (&volumes[k - 1] * &volumes[k + 1] + &lean * &lean) / &volumes[k];
        if &swapped * 4u8 >= &volumes[k] * 3u8 {
            return false;
        }
        self.vectors.swap(k - 1, k);
        self.leans.swap(k - 1, k);
        self.leans[k][k - 1] = lean.clone();
        for later in &mut self.leans[k + 1..] {
            let old = later[k].clone();
            later[k] = (&volumes[k + 1] * &later[k - 1] - &lean * &old) / &volumes[k];
            later[k - 1] = (&swapped * old + &lean * &later[k]) / &volumes[k + 1];
        }
        volumes[k] = swapped;
        true
    }
}
