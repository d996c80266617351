//! Residues in half a word, of which a vector adds twice as many at once.

use fearless_simd::{Simd, dispatch};
use num_bigint::BigUint;

use super::ring::{Modular, Ring};
use super::simd;

/// The sum of two residues must fit in 32 bits.
const LARGEST_MODULUS: u32 = 1 << 31;

pub struct ShortModular {
    modulus: u32,
    wide: Modular,
}

impl ShortModular {
    /// `None` if the modulus is too large.
    pub fn new(modulus: u64) -> Option<Self> {
        let short = u32::try_from(modulus).ok()?;
        (short <= LARGEST_MODULUS).then(|| Self {
            modulus: short,
            wide: Modular::new(modulus),
        })
    }
}

#[expect(
    clippy::cast_possible_truncation,
    reason = "a residue is below the modulus"
)]
fn shortened(residue: u64) -> u32 {
    residue as u32
}

/// Taking the modulus from a smaller sum wraps round to something larger.
#[inline(always)]
fn residue_sum(a: u32, b: u32, modulus: u32) -> u32 {
    let sum = a.wrapping_add(b);
    sum.min(sum.wrapping_sub(modulus))
}

#[inline(always)]
fn add_residues(_: impl Simd, sums: &mut [u32], terms: &[u32], modulus: u32) {
    for (sum, &term) in sums.iter_mut().zip(terms) {
        *sum = residue_sum(*sum, term, modulus);
    }
}

/// Up to three slices are added in one pass.
#[inline(always)]
fn write_residues(simd: impl Simd, sums: &mut [u32], terms: &[&[u32]], modulus: u32) {
    let plus = |a, b| residue_sum(a, b, modulus);
    match *terms {
        [] => sums.fill(0),
        // A plain copy would go by `rep movsb`.
        [only] => (sums.iter_mut().zip(only)).for_each(|(sum, &a)| *sum = plus(a, 0)),
        [first, second] => {
            for (sum, (&a, &b)) in sums.iter_mut().zip(first.iter().zip(second)) {
                *sum = plus(a, b);
            }
        }
        [first, second, third, ref rest @ ..] => {
            let triples = first.iter().zip(second).zip(third);
            for (sum, ((&a, &b), &c)) in sums.iter_mut().zip(triples) {
                *sum = plus(plus(a, b), c);
            }
            for more in rest {
                add_residues(simd, sums, more, modulus);
            }
        }
    }
}

impl Ring for ShortModular {
    type Value = u32;

    fn modulus(&self) -> Option<u64> {
        self.wide.modulus()
    }

    fn value(&self, number: BigUint) -> u32 {
        shortened(self.wide.value(number))
    }

    fn word(&self, number: u64) -> u32 {
        shortened(self.wide.word(number))
    }

    fn count(&self, value: u32) -> BigUint {
        value.into()
    }

    #[inline]
    fn add(&self, sum: &mut u32, term: &u32) {
        *sum = residue_sum(*sum, *term, self.modulus);
    }

    fn negated(&self, value: u32) -> u32 {
        shortened(self.wide.negated(value.into()))
    }

    #[inline]
    fn dot<'a>(&self, pairs: impl Iterator<Item = (&'a u32, &'a u32)>) -> u32 {
        let products = pairs.map(|(&a, &b)| u128::from(u64::from(a) * u64::from(b)));
        shortened(self.wide.reduced(products.sum()))
    }

    fn inverse(&self, unit: u32) -> u32 {
        shortened(self.wide.inverse(unit.into()))
    }

    fn add_all(&self, sums: &mut [u32], terms: &[u32]) {
        dispatch!(simd::level(), simd => add_residues(simd, sums, terms, self.modulus));
    }

    fn write_sums(&self, sums: &mut [u32], terms: &[&[u32]]) {
        dispatch!(simd::level(), simd => write_residues(simd, sums, terms, self.modulus));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_whole_words_up_to_the_largest_modulus() {
        assert!(ShortModular::new(u64::from(LARGEST_MODULUS) + 1).is_none());
        for modulus in [1, 2, 1_000_000_007, LARGEST_MODULUS - 1, LARGEST_MODULUS] {
            let ring = ShortModular::new(modulus.into()).unwrap();
            let edges = [0, modulus / 2, modulus - 1].repeat(20);
            for count in 1..=5 {
                let mut sums = vec![1; edges.len()];
                ring.write_sums(&mut sums, &vec![&edges[..]; count]);
                let times = |&edge: &u32| ring.word(u64::from(edge) * count as u64);
                assert_eq!(sums, Vec::from_iter(edges.iter().map(times)));
            }
            for &term in &edges[..3] {
                let mut sums = edges.clone();
                ring.add_all(&mut sums, &vec![term; edges.len()]);
                for (sum, &edge) in sums.into_iter().zip(&edges) {
                    assert_eq!(sum, ring.word(u64::from(edge) + u64::from(term)));
                    let product = ring.word(u64::from(edge) * u64::from(term));
                    assert_eq!(ring.times(&edge, &term), product);
                }
            }
        }
    }
}
