//! Counts one-way routes on open floor at any distance, when their number grows like a polynomial.
//!
//! If each component of the pose graph is a simple cycle, the routes have the generating function
//! N(x, y) / ∏(1 - m), with one monomial m for each cycle. Multiplying above and below by ∏(1 + m) leaves only even
//! powers below. So only the terms above with the goal's parities matter, and every exponent can be halved. That
//! gives the same denominator again, a numerator that is no larger, and a goal half as far.

use std::collections::BTreeMap;

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{CheckedAdd, CheckedMul, One, ToPrimitive, Zero};
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use super::pruner::cone;
use crate::budget::Budget;
use crate::budget::work;
use crate::error::Result;
use crate::math::square::Square;
use crate::rules::move_table::{MoveRule, MoveTable};

/// The most terms in a numerator, zeros included.
const MAX_TERMS: usize = 1 << 14;

/// The exponents of x and y.
type Power = [usize; 2];

type Polynomial = BTreeMap<Power, BigInt>;

/// Adds `sign` times `terms`, shifted by a monomial.
fn add_shifted(sum: &mut Polynomial, terms: &Polynomial, by: Power, sign: i8) {
    for (power, coefficient) in terms {
        *sum.entry([power[0] + by[0], power[1] + by[1]]).or_default() += coefficient * sign;
    }
    sum.retain(|_, coefficient| !coefficient.is_zero());
}

/// Multiplies by `1 + sign * monomial`.
fn times_binomial(terms: Polynomial, monomial: Power, sign: i8) -> Polynomial {
    let mut product = terms.clone();
    add_shifted(&mut product, &terms, monomial, sign);
    product
}

#[derive(Clone, Default)]
struct Fraction {
    numerator: Polynomial,
    /// How often each `1 - monomial` divides it.
    cycles: BTreeMap<Power, usize>,
}

impl Fraction {
    fn one() -> Self {
        Self {
            numerator: [([0, 0], BigInt::one())].into(),
            ..Self::default()
        }
    }

    /// Adds `other` times a monomial, over the least common denominator. `None` if that is too large.
    fn add(&mut self, mut other: Self, by: Power) -> Option<()> {
        self.widen(&other.cycles)?;
        other.widen(&self.cycles)?;
        add_shifted(&mut self.numerator, &other.numerator, by, 1);
        (self.numerator.len() <= MAX_TERMS).then_some(())
    }

    fn widen(&mut self, cycles: &BTreeMap<Power, usize>) -> Option<()> {
        for (&cycle, &times) in cycles {
            let held = self.cycles.entry(cycle).or_default();
            while *held < times {
                self.numerator = times_binomial(std::mem::take(&mut self.numerator), cycle, -1);
                *held += 1;
                (self.numerator.len() <= MAX_TERMS).then_some(())?;
            }
        }
        Some(())
    }
}

/// The generating function of a move table, ready to be read at any goal.
pub struct Generating {
    /// Directions in which no move goes back, each with the unit that every move is a multiple of.
    axes: [(Square, i128); 2],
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
        let unit = |normal: Square| {
            rules
                .moves
                .iter()
                .fold(0, |unit, m| normal.dot(m.step).gcd(&unit))
                .max(1)
        };
        let axes = normals.map(|normal| (normal, unit(normal)));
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
        let wide = Terms {
            numerator: Vec::from_iter(routes.numerator),
            conjugate: Vec::from_iter(conjugate),
        };
        Some(Self {
            axes,
            size,
            narrow,
            wide,
        })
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

/// Works back from the last components. From a pose on a cycle, a route goes round any number of times, then part
/// of the way, then ends or leaves.
fn routes_from_seeds(rules: &MoveTable, power: impl Fn(&MoveRule) -> Power) -> Option<Fraction> {
    let mut graph =
        DiGraph::<(), ()>::from_edges(rules.moves.iter().map(|m| (m.from as u32, m.to as u32)));
    while graph.node_count() < rules.poses.len() {
        graph.add_node(());
    }
    let mut from = vec![Fraction::default(); rules.poses.len()];
    for component in tarjan_scc(&graph) {
        let poses: Vec<usize> = component.iter().map(|node| node.index()).collect();
        let moves = |pose: usize, inside: bool| {
            rules
                .moves_from(pose)
                .iter()
                .filter(|m| poses.contains(&m.to) == inside)
                .collect::<Vec<_>>()
        };
        let mut leaving = BTreeMap::new();
        for &pose in &poses {
            let mut sum = if rules.poses[pose].ends {
                Fraction::one()
            } else {
                Fraction::default()
            };
            moves(pose, false)
                .into_iter()
                .try_for_each(|m| sum.add(from[m.to].clone(), power(m)))?;
            leaving.insert(pose, sum);
        }
        if leaving.values().all(|sum| sum.numerator.is_empty()) {
            continue;
        }
        for &first in &poses {
            let (mut sum, mut pose, mut gone) = (Fraction::default(), first, [0, 0]);
            for _ in &poses {
                sum.add(leaving[&pose].clone(), gone)?;
                match moves(pose, true)[..] {
                    [] => {}
                    [m] => (pose, gone) = (m.to, [0, 1].map(|axis| gone[axis] + power(m)[axis])),
                    _ => return None,
                }
            }
            if gone != [0, 0] {
                *sum.cycles.entry(gone).or_default() += 1;
            }
            from[first] = sum;
        }
    }
    let mut routes = Fraction::default();
    rules
        .seeds
        .iter()
        .try_for_each(|&seed| routes.add(from[seed].clone(), [0, 0]))?;
    Some(routes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::route::Direction;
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
        let generating = Generating::new(&MoveTable::compile(&die).merged()).unwrap();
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
