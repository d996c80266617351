//! How much of a node is visited. The numbers pass 2^128 for long leapers.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use super::tree::{Id, Tree, WHAT};
use crate::budget::{Budget, Held, work};
use crate::engine::Unit;
use crate::error::Result;

pub struct VisitedCounter {
    /// `None` counts every state, whether or not a route may end in it.
    unit: Option<Unit>,
    known: FxHashMap<Id, BigUint>,
    held: Held,
}

impl VisitedCounter {
    pub fn new(unit: Option<Unit>, budget: &Budget) -> Self {
        Self {
            unit,
            known: FxHashMap::default(),
            held: budget.holder(WHAT),
        }
    }

    pub fn count(&mut self, tree: &Tree, node: Id, budget: &Budget) -> Result<BigUint> {
        let mut total = BigUint::ZERO;
        self.add(tree, node, &mut total, budget)?;
        Ok(total)
    }

    fn add(&mut self, tree: &Tree, node: Id, total: &mut BigUint, budget: &Budget) -> Result<()> {
        if !node.is_occupied() {
            return Ok(());
        }
        if let Some(known) = self.known.get(&node) {
            *total += known;
            return Ok(());
        }
        budget.spend(work::HASHED_MOVE)?;
        let mut count = BigUint::ZERO;
        if node.is_leaf() {
            count += self.in_leaf(tree, node);
        } else {
            tree.quarters(node)
                .into_iter()
                .try_for_each(|quarter| self.add(tree, quarter, &mut count, budget))?;
        }
        *total += &count;
        if self.known.len() == self.known.capacity() {
            self.held.resize(192 * self.known.len() as u128)?;
        }
        self.known.insert(node, count);
        Ok(())
    }

    fn in_leaf(&self, tree: &Tree, leaf: Id) -> u64 {
        let words = tree.kernel.leaf_size.plane_words();
        let planes = tree.leaf(leaf).chunks(words).zip(&tree.kernel.rules.poses);
        let planes = planes
            .filter(|(_, pose)| pose.ends || self.unit.is_none())
            .map(|(plane, _)| plane);
        let ones = |word: u64| u64::from(word.count_ones());
        match self.unit {
            Some(Unit::Squares) => (0..words)
                .map(|index| ones(planes.clone().fold(0, |any, plane| any | plane[index])))
                .sum(),
            _ => planes.flatten().copied().map(ones).sum(),
        }
    }
}
