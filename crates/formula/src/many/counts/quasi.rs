//! One polynomial for each residue class, with the classes told apart as simply as can be.

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_integer::Integer;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;
use rustc_hash::FxHashMap;

use super::polynomial::Polynomial;

/// The product of a shift with `form`, modulo `modulus`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Residue {
    pub form: Square,
    pub modulus: i128,
}

fn residues(keys: &[Residue], point: Square) -> Vec<i128> {
    let residue = |key: &Residue| key.form.dot(point).rem_euclid(key.modulus);
    keys.iter().map(residue).collect()
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Quasi {
    /// At most two, whose values name a class.
    pub keys: Vec<Residue>,
    /// In the row and the column of the shift. No two are equal.
    polynomials: Vec<Polynomial>,
    /// The number of each class's polynomial. A line may miss some classes.
    classes: BTreeMap<Vec<i128>, usize>,
}

impl Quasi {
    pub fn zero() -> Self {
        Self {
            keys: Vec::new(),
            polynomials: vec![Polynomial::default()],
            classes: [(Vec::new(), 0)].into(),
        }
    }

    /// `fits` has a point and the polynomial of each class of `periods` that can occur.
    pub fn new(periods: Square, fits: Vec<(Square, Polynomial)>, budget: &Budget) -> Result<Self> {
        let mut numbers: FxHashMap<Polynomial, usize> = FxHashMap::default();
        let mut polynomials = Vec::new();
        let mut numbered = Vec::new();
        for (point, polynomial) in fits {
            let number = *numbers.entry(polynomial).or_insert_with_key(|new| {
                polynomials.push(new.clone());
                polynomials.len() - 1
            });
            numbered.push((point, number));
        }
        'keys: for keys in candidate_keys(periods) {
            let mut classes = BTreeMap::new();
            for &(point, number) in &numbered {
                budget.spend(work::ALLOCATION)?;
                if *classes.entry(residues(&keys, point)).or_insert(number) != number {
                    continue 'keys;
                }
            }
            return Ok(Self {
                keys,
                polynomials,
                classes,
            });
        }
        Err(Error::bug("one class has two polynomials"))
    }

    pub fn gives(&self, point: Square, value: &BigInt) -> bool {
        let number = self.classes.get(&residues(&self.keys, point));
        number.is_some_and(|&number| self.polynomials[number].gives(point, value))
    }

    /// Each polynomial with its classes. The one that has the most comes last.
    pub fn groups(&self) -> Vec<(&Polynomial, Vec<&[i128]>)> {
        let mut groups: Vec<_> = self.polynomials.iter().map(|it| (it, Vec::new())).collect();
        for (class, &number) in &self.classes {
            groups[number].1.push(&class[..]);
        }
        groups.sort_by_key(|(_, classes)| classes.len());
        groups
    }
}

/// Ways to name classes that the periods do not change, from those with the fewest classes.
fn candidate_keys(periods: Square) -> Vec<Vec<Residue>> {
    let divisors = |number: i128| (1..=number).filter(move |divisor| number % divisor == 0);
    let key = |row, col, modulus| Residue {
        form: Square::new(row, col),
        modulus,
    };
    let mut candidates: Vec<Vec<Residue>> = Vec::new();
    for rows in divisors(periods.row) {
        for cols in divisors(periods.col) {
            let pair = [key(1, 0, rows), key(0, 1, cols)];
            candidates.push(pair.into_iter().filter(|key| key.modulus > 1).collect());
        }
    }
    for modulus in divisors(periods.row.lcm(&periods.col)) {
        for slope in 1..modulus {
            for slanted in [key(1, slope, modulus), key(slope, 1, modulus)] {
                let steps = [
                    slanted.form.row * periods.row,
                    slanted.form.col * periods.col,
                ];
                if steps.iter().all(|step| step % modulus == 0) {
                    candidates.push(vec![slanted]);
                }
            }
        }
    }
    candidates.sort_by_key(|keys| keys.iter().map(|key| key.modulus).product::<i128>());
    candidates
}
