//! One step of a count, as a sparse linear map.

use super::effort::Weight;
use crate::budget::Budget;
use crate::error::Result;
use crate::math::ring::Ring;

/// Each state's next count is the sum of the counts of its sources.
pub struct Operator {
    starts: Vec<usize>,
    sources: Vec<u32>,
}

impl Operator {
    /// Each edge is a state and one of its sources.
    pub fn new(states: usize, mut edges: Vec<[u32; 2]>) -> Self {
        edges.sort_unstable();
        let starts = (0..=states)
            .map(|state| edges.partition_point(|edge| (edge[0] as usize) < state))
            .collect();
        Self {
            starts,
            sources: edges.into_iter().map(|edge| edge[1]).collect(),
        }
    }

    pub fn states(&self) -> usize {
        self.starts.len() - 1
    }

    /// In rising order.
    #[inline]
    pub fn sources(&self, state: usize) -> impl Iterator<Item = usize> {
        self.sources[self.starts[state]..self.starts[state + 1]]
            .iter()
            .map(|&source| source as usize)
    }

    pub fn size(&self) -> u128 {
        (self.states() + self.sources.len()) as u128
    }

    pub fn bytes(&self) -> u128 {
        (size_of_val(&self.starts[..]) + size_of_val(&self.sources[..])) as u128
    }

    /// One step, among as many of the first states as there are counts.
    pub fn step<R: Ring>(
        &self,
        ring: &R,
        counts: &[R::Value],
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let addition = Weight::of(ring, [counts]).addition();
        let next = |state: usize| {
            budget.spend((self.starts[state + 1] - self.starts[state] + 1) as u64 * addition)?;
            Ok(ring.sum(self.sources(state).map_while(|source| counts.get(source))))
        };
        let mut further = Vec::with_capacity(counts.len());
        (0..counts.len()).try_for_each(|state| next(state).map(|count| further.push(count)))?;
        Ok(further)
    }
}
