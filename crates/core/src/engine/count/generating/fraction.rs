//! The generating function of a move table, as N / ∏(1 - m).

use std::collections::BTreeMap;

use num_bigint::BigInt;
use num_traits::{One, Zero};
use petgraph::algo::tarjan_scc;
use petgraph::graph::DiGraph;

use crate::rules::move_table::{MoveRule, MoveTable};

/// The most terms in a numerator, zeros included.
pub const MAX_TERMS: usize = 1 << 14;

/// The exponents of x and y.
pub type Power = [usize; 2];

pub type Polynomial = BTreeMap<Power, BigInt>;

/// Adds `sign` times `terms`, shifted by a monomial.
fn add_shifted(sum: &mut Polynomial, terms: &Polynomial, by: Power, sign: i8) {
    for (power, coefficient) in terms {
        *sum.entry([power[0] + by[0], power[1] + by[1]]).or_default() += coefficient * sign;
    }
    sum.retain(|_, coefficient| !coefficient.is_zero());
}

/// Multiplies by `1 + sign * monomial`.
pub fn times_binomial(terms: Polynomial, monomial: Power, sign: i8) -> Polynomial {
    let mut product = terms.clone();
    add_shifted(&mut product, &terms, monomial, sign);
    product
}

#[derive(Clone, Default)]
pub struct Fraction {
    pub numerator: Polynomial,
    /// How often each `1 - monomial` divides it.
    pub cycles: BTreeMap<Power, usize>,
}

impl Fraction {
    pub fn one() -> Self {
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

/// Works back from the last components. From a pose on a cycle, a route goes round any number of times, then part
/// of the way, then ends or leaves.
#[expect(clippy::cast_possible_truncation, reason = "poses are few")]
pub fn routes_from_seeds(
    rules: &MoveTable,
    power: impl Fn(&MoveRule) -> Power,
) -> Option<Fraction> {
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
            let mut sum = Fraction::default();
            let mut pose = first;
            let mut gone = [0, 0];
            for _ in &poses {
                sum.add(leaving[&pose].clone(), gone)?;
                match moves(pose, true)[..] {
                    [] => {}
                    [m] => {
                        pose = m.to;
                        gone = [0, 1].map(|axis| gone[axis] + power(m)[axis]);
                    }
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
