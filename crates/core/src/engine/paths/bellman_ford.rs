//! The greatest gain along the paths of a graph, or a cycle that gains, by Bellman and Ford.
//!
//! A state is queued whenever a path to it gains more than any before, and remembers that path's
//! last edge. With no cycle that gains, the queue runs dry. With one, gains grow without bound, and
//! sooner or later the remembered edges close a cycle. Any cycle that they close gains, since each
//! of its edges was an improvement.

use std::collections::VecDeque;

use crate::budget::{Budget, work};
use crate::error::Result;

/// For each state, the edges out of it, each with the state that it leads to.
pub type Adjacency<E> = [Vec<(usize, E)>];

pub enum Gains<E> {
    /// For each state, unless no path leads there.
    Greatest(Vec<Option<i128>>),
    /// The edges of a cycle that gains.
    Endless(Vec<E>),
}

/// Paths begin on any of the first `starts` states.
pub fn gains<E: Copy>(
    edges: &Adjacency<E>,
    starts: usize,
    gain_of: impl Fn(E) -> i128,
    budget: &Budget,
) -> Result<Gains<E>> {
    let mut greatest = vec![None; edges.len()];
    greatest[..starts].fill(Some(0));
    let mut last_edges = vec![None; edges.len()];
    let mut queue = VecDeque::from_iter(0..starts);
    let mut is_queued = Vec::from_iter(greatest.iter().map(Option::is_some));
    let mut visits = 0;
    while let Some(from) = queue.pop_front() {
        budget.spend(work::SCAN * (1 + edges[from].len() as u64))?;
        is_queued[from] = false;
        for &(to, edge) in &edges[from] {
            let gain = greatest[from].map(|gain| gain + gain_of(edge));
            if gain > greatest[to] {
                greatest[to] = gain;
                last_edges[to] = Some((from, edge));
                if !std::mem::replace(&mut is_queued[to], true) {
                    queue.push_back(to);
                }
            }
        }
        visits += 1;
        if visits % edges.len() == 0
            && let Some(cycle) = cycle_among(&last_edges)
        {
            return Ok(Gains::Endless(cycle));
        }
    }
    Ok(Gains::Greatest(greatest))
}

/// Walks back from each state in turn, until a walk meets itself.
fn cycle_among<E: Copy>(last_edges: &[Option<(usize, E)>]) -> Option<Vec<E>> {
    // For each state, the walk that first met it, and the length of that walk by then.
    let mut met: Vec<Option<(usize, usize)>> = vec![None; last_edges.len()];
    let mut walked = Vec::new();
    for walk in 0..last_edges.len() {
        let mut state = walk;
        walked.clear();
        while let (None, Some((before, edge))) = (met[state], last_edges[state]) {
            met[state] = Some((walk, walked.len()));
            walked.push(edge);
            state = before;
        }
        if let Some((_, length)) = met[state].filter(|&(by, _)| by == walk) {
            return Some(walked.split_off(length));
        }
    }
    None
}
