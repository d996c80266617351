//! Counts one-way routes on open floor at any distance, when their number grows like a polynomial.
//!
//! If each component of the pose graph is a simple cycle, the routes have the generating function
//! N(x, y) / ∏(1 - m), with one monomial m for each cycle. Multiplying above and below by ∏(1 + m) leaves only even
//! powers below. So only the terms above with the goal's parities matter, and every exponent can be halved. That
//! gives the same denominator again, a numerator that is no larger, and a goal half as far.

mod chambers;
mod fraction;

use num_bigint::{BigInt, BigUint};
use num_traits::{CheckedAdd, CheckedMul, ToPrimitive, Zero};

pub use self::chambers::{Chambers, LineBound, Wall};
use self::fraction::{Fraction, MAX_TERMS, Polynomial, Power, routes_from_seeds, times_binomial};
use super::pruner::cone;
use crate::budget::{Budget, work};
use crate::error::Result;
use crate::math::square::Square;
use crate::rules::move_table::MoveTable;

/// The generating function of a move table, ready to be read at any goal.
pub struct Generating {
    /// Directions in which no move goes back, each with the unit that every move is a multiple of.
    axes: [(Square, i128); 2],
    /// The monomials m, each as often as it divides.
    cycles: Vec<Power>,
    /// Bounds the exponents of every numerator.
    size: Power,
    /// Most counts never leave `i128`, which is many times faster.
    narrow: Option<Terms<i128>>,
    wide: Terms<BigInt>,
}

struct Terms<T> {
    numerator: Vec<(Power, T)>,
    /// ∏(1 + m).
    conjugate: Vec<(Power, T)>,
}

impl Generating {
    /// `None` unless the moves are one-way leaps, and the poses that can lead to an end form only simple cycles.
    pub fn new(rules: &MoveTable) -> Option<Self> {
        let normals = cone(rules)
            .filter(|_| !rules.has_rides() && !rules.has_overlaps())?
            .normals();
        let steps = rules.steps();
        let axes = normals.map(|normal| (normal, normal.unit_of(&steps)));
        let routes = routes_from_seeds(rules, |m| {
            axes.map(|(normal, unit)| (normal.dot(m.step) / unit) as usize)
        })?;
        let cycles = || {
            routes
                .cycles
                .iter()
                .flat_map(|(&cycle, &times)| std::iter::repeat_n(cycle, times))
        };
        let size = [0, 1].map(|axis| {
            let below = cycles().map(|cycle| cycle[axis]).sum();
            routes
                .numerator
                .keys()
                .map(|power| power[axis])
                .fold(below, usize::max)
                + 1
        });
        (size[0].saturating_mul(size[1]) <= MAX_TERMS).then_some(())?;
        let conjugate = cycles().fold(Fraction::one().numerator, |terms, cycle| {
            times_binomial(terms, cycle, 1)
        });
        let narrowed = |terms: &Polynomial| -> Option<Vec<_>> {
            terms
                .iter()
                .map(|(&power, coefficient)| Some((power, coefficient.to_i128()?)))
                .collect()
        };
        let narrow = narrowed(&routes.numerator).zip(narrowed(&conjugate));
        let narrow = narrow.map(|(numerator, conjugate)| Terms {
            numerator,
            conjugate,
        });
        let cycles = cycles().collect();
        let wide = Terms {
            numerator: Vec::from_iter(routes.numerator),
            conjugate: Vec::from_iter(conjugate),
        };
        Some(Self {
            axes,
            cycles,
            size,
            narrow,
            wide,
        })
    }

    /// Where the count is polynomial in the shift. `None` if the cycles are too long.
    pub fn chambers(&self) -> Option<Chambers> {
        let [(first, first_unit), (second, second_unit)] = self.axes;
        // Cramer's rule. Each monomial is a sum of steps, so the divisions are exact.
        let shift = |power: &Power| {
            let along_first = first_unit.checked_mul(power[0].try_into().ok()?)?;
            let along_second = second_unit.checked_mul(power[1].try_into().ok()?)?;
            let solved = |a: i128, b: i128| {
                let area = a
                    .checked_mul(along_first)?
                    .checked_sub(b.checked_mul(along_second)?)?;
                Some(area / first.cross(second))
            };
            Some(Square::new(
                solved(second.col, first.col)?,
                -solved(second.row, first.row)?,
            ))
        };
        let cycles = self.cycles.iter().map(shift).collect::<Option<_>>()?;
        let terms = self.wide.numerator.iter().map(|(power, _)| shift(power));
        Chambers::new(cycles, terms.collect::<Option<_>>()?)
    }

    /// The routes that shift the piece by `shift`, where no edge or obstacle is in their way.
    pub fn routes(&self, shift: Square, budget: &Budget) -> Result<BigUint> {
        let [x, y] = self.axes.map(|(normal, unit)| {
            let distance = normal.dot(shift);
            u128::try_from(distance / unit)
                .ok()
                .filter(|_| distance % unit == 0)
        });
        let (Some(x), Some(y)) = (x, y) else {
            return Ok(BigUint::ZERO);
        };
        if let Some(narrow) = &self.narrow
            && let Some(routes) = narrow.coefficient([x, y], self.size, budget)?
        {
            return Ok(routes.unsigned_abs().into());
        }
        Ok(self
            .wide
            .coefficient([x, y], self.size, budget)?
            .unwrap_or_default()
            .into_parts()
            .1)
    }
}

impl<T: Clone + Default + Zero + CheckedAdd + CheckedMul> Terms<T> {
    /// `None` on overflow.
    fn coefficient(&self, mut goal: [u128; 2], size: Power, budget: &Budget) -> Result<Option<T>> {
        let mut numerator = self.numerator.clone();
        let mut halved = vec![T::zero(); size[0] * size[1]];
        while goal != [0, 0] && !numerator.is_empty() {
            for (power, a) in &numerator {
                budget.spend(work::ARITHMETIC * self.conjugate.len() as u64)?;
                for (by, b) in &self.conjugate {
                    let [x, y] = [power[0] + by[0], power[1] + by[1]];
                    if ((x ^ goal[0] as usize) | (y ^ goal[1] as usize)) & 1 == 0 {
                        let cell = &mut halved[x / 2 * size[1] + y / 2];
                        let Some(sum) = a.checked_mul(b).and_then(|term| term.checked_add(cell))
                        else {
                            return Ok(None);
                        };
                        *cell = sum;
                    }
                }
            }
            numerator.clear();
            for (x, row) in halved.chunks_mut(size[1]).enumerate() {
                let terms = row
                    .iter_mut()
                    .enumerate()
                    .filter(|(_, cell)| !cell.is_zero());
                numerator.extend(terms.map(|(y, cell)| ([x, y], std::mem::take(cell))));
            }
            goal = goal.map(|distance| distance / 2);
        }
        Ok(Some(
            numerator
                .into_iter()
                .find(|(power, _)| *power == [0, 0])
                .map_or_else(T::zero, |(_, term)| term),
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::route::Direction;
    use crate::rules::compiled::Compiled;
    use crate::rules::purpose::Purpose;
    use crate::testing::setup;

    #[test]
    fn dice_rotation_has_its_published_answers() {
        let mut die = setup("die");
        die.piece
            .moves
            .retain(|m| matches!(m.roll, Some(Direction::Up | Direction::Right)));
        die.ends = die
            .piece
            .poses
            .iter()
            .map(|pose| pose.tags.iter().any(|tag| tag == "top=1"))
            .collect();
        die.avoid_between = die.ends.clone();
        let generating = Generating::new(&Compiled::new(die, Purpose::Routes).table).unwrap();
        let routes = |x: i128, y: i128| {
            generating
                .routes(Square::new(-y, x), &Budget::default())
                .unwrap()
                .to_string()
        };
        assert_eq!(
            [routes(4, 4), routes(1, 5), routes(3, 3), routes(-1, 3)],
            ["12", "0", "2", "0"]
        );
        assert_eq!(routes(4, 1_000_000_000), "1000000003");
        assert_eq!(routes(1_000_000_000_000_000_000, 4), "1000000000000000003");
    }
}
