//! One polynomial for each residue class, with the classes told apart as simply as can be.

use num_integer::Integer;
use piecewalk_core::budget::{Budget, work};
use piecewalk_core::error::{Error, Result};
use piecewalk_core::math::square::Square;
use rustc_hash::FxHashMap;

use crate::algebra::polynomial::Polynomial;
use crate::algebra::quasi::{QuasiPolynomial, Remainder, class_of};

/// `fits` has a point and the polynomial of each class of `periods` that can occur. A line may miss
/// some classes.
pub fn with_fewest_classes(
    periods: Square,
    fits: Vec<(Square, Polynomial)>,
    budget: &Budget,
) -> Result<QuasiPolynomial> {
    'keys: for keys in candidate_keys(periods) {
        let mut classes = FxHashMap::default();
        for (point, polynomial) in &fits {
            budget.spend(work::ALLOCATION)?;
            if *classes.entry(class_of(&keys, *point)).or_insert(polynomial) != polynomial {
                continue 'keys;
            }
        }
        let known = fits
            .into_iter()
            .map(|(point, it)| (class_of(&keys, point), it));
        return Ok(QuasiPolynomial::new(keys.clone(), known));
    }
    Err(Error::bug("one class has two polynomials"))
}

/// Ways to name classes that the periods do not change, from those with the fewest classes.
fn candidate_keys(periods: Square) -> Vec<Vec<Remainder>> {
    let divisors = |number: i128| (1..=number).filter(move |divisor| number % divisor == 0);
    let key = |row, col, modulus| Remainder {
        factors: Square::new(row, col),
        modulus,
    };
    let mut candidates: Vec<Vec<Remainder>> = Vec::new();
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
                    slanted.factors.row * periods.row,
                    slanted.factors.col * periods.col,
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
