//! The graph of the positions that a route can pass through, for counts that no denser method serves.

use std::collections::VecDeque;

use num_integer::Integer;
use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::effort::Weight;
use super::operator::{Operator, Stepper};
use super::pruner::Pruner;
use crate::budget::Budget;
use crate::budget::work;
use crate::error::{Result, refuse};
use crate::math::ring::Ring;
use crate::math::square::{Rect, Square};
use crate::model::board::Board;
use crate::rules::features::Features;
use crate::rules::game::Exit;
use crate::rules::position::{Body, Position, State};
use crate::rules::problem::Problem;

const BYTES_PER_POSITION: u128 = 5 * size_of::<Position>() as u128;
const BYTES_PER_MOVE: u128 = 24;

pub struct Transfer {
    operator: Operator,
    /// The states of move 0 come first.
    seeds: usize,
    /// The states in which a route ends, each with its fewest moves.
    ends: Vec<(usize, u128)>,
    /// The lengths of the routes to one state differ by multiples of this.
    period: u128,
}

/// Which of rows and columns make no difference to `moves` moves that may end anywhere, beyond a map's period.
pub fn uniform_axes(problem: &Problem, moves: u128) -> [bool; 2] {
    let (rules, board) = (problem.table(), problem.board());
    let anywhere = problem
        .with_board(Board::open(Rect::PLANE))
        .window(moves)
        .swept(rules.reads());
    if problem.game.has_any(Features::MEMORY)
        || board.blocked.meets(anywhere)
        || board.map.is_some() && board.area().is_finite()
    {
        return [false; 2];
    }
    let within = |reach: Rect, area: Rect| {
        reach.has_finite_rows() && area.min.row <= reach.min.row && reach.max.row <= area.max.row
    };
    [
        within(anywhere, board.area()),
        within(anywhere.transposed(), board.area().transposed()),
    ]
}

impl Transfer {
    /// Holds the routes of up to `most` moves. Without a goal, positions that differ only along a uniform axis are one.
    pub fn new(pruner: &Pruner, most: u128, budget: &Budget) -> Result<Self> {
        let problem = pruner.problem;
        if pruner.fewest_moves() < most {
            budget.hold(
                pruner.fewest_moves() * BYTES_PER_POSITION,
                "the graph of every move",
            )?;
        }
        let uniform = if pruner.goal.is_none() {
            uniform_axes(problem, most)
        } else {
            [false; 2]
        };
        let class = |mut position: Position| {
            if let Body::Whole(State { square, .. }) = &mut position.body {
                let phase = if uniform == [false; 2] {
                    *square
                } else {
                    problem.board().phase(*square)
                };
                let pick = |is_uniform, phase, exact| if is_uniform { phase } else { exact };
                *square = Square::new(
                    pick(uniform[0], phase.row, square.row),
                    pick(uniform[1], phase.col, square.col),
                );
            }
            position.canonical()
        };
        // A class is stood for by its first position, whose moves are real ones of a route.
        let mut found: Vec<(Position, u128)> = problem.seeds().map(|seed| (seed, 0)).collect();
        let mut numbers: FxHashMap<Position, u32> = problem.seeds().map(class).zip(0..).collect();
        let (seeds, mut edges, mut from) = (found.len(), Vec::new(), 0);
        while let Some((position, moves)) =
            found.get(from).cloned().filter(|&(_, moves)| moves < most)
        {
            pruner.successors(
                &position,
                most - moves,
                budget,
                |Exit { to: next, .. }| {
                    let to = *numbers.entry(class(next.clone())).or_insert_with(|| {
                        found.push((next, moves + 1));
                        found.len() as u32 - 1
                    });
                    edges.push([to, from as u32]);
                    budget.spend(work::HASHED_MOVE)
                },
            )?;
            let bytes =
                found.len() as u128 * BYTES_PER_POSITION + edges.len() as u128 * BYTES_PER_MOVE;
            budget.hold(
                if found.len() < 1 << 31 {
                    bytes
                } else {
                    u128::MAX
                },
                "the graph of every move",
            )?;
            budget.report("searching states", found.len() as u128, None);
            from += 1;
        }
        let ends = (0..found.len())
            .filter(|&state| pruner.arrives(&found[state].0))
            .collect();
        let moves: Vec<u128> = found.into_iter().map(|(_, moves)| moves).collect();
        Ok(Self::trimmed(
            &Operator::new(moves.len(), edges),
            seeds,
            ends,
            &moves,
        ))
    }

    /// Drops the states that lead to no end, whose counts could grow for nothing.
    fn trimmed(whole: &Operator, seeds: usize, ends: Vec<usize>, moves: &[u128]) -> Self {
        let (mut is_kept, mut waiting) = (vec![false; whole.states()], ends.clone());
        while let Some(state) = waiting.pop() {
            if !std::mem::replace(&mut is_kept[state], true) {
                waiting.extend(whole.sources(state).filter(|&source| !is_kept[source]));
            }
        }
        let kept: Vec<usize> = (0..whole.states())
            .filter(|&state| is_kept[state])
            .collect();
        let number = |state: usize| kept.partition_point(|&other| other < state);
        let edges = || {
            kept.iter()
                .flat_map(|&to| whole.sources(to).map(move |from| [to, from]))
        };
        Self {
            operator: Operator::new(
                kept.len(),
                edges()
                    .map(|edge| edge.map(|state| number(state) as u32))
                    .collect(),
            ),
            seeds: number(seeds),
            ends: ends
                .into_iter()
                .map(|state| (number(state), moves[state]))
                .collect(),
            period: edges().fold(0, |period, [to, from]| {
                (moves[from] + 1 - moves[to]).gcd(&period)
            }),
        }
    }

    /// The routes of each of some lengths, which must not fall.
    pub fn by_length<R: Ring>(
        &self,
        ring: &R,
        lengths: &[u128],
        budget: &Budget,
    ) -> Result<Vec<R::Value>> {
        let stepper = Stepper::new(ring, &self.operator);
        let (mut counts, mut done) = (vec![R::Value::zero(); self.operator.states()], 0);
        counts[..self.seeds].fill(ring.one());
        let routes = |&length: &u128| {
            budget.spend(work::ARITHMETIC * self.ends.len() as u64)?;
            let may_end = |&(_, fewest): &(usize, u128)| {
                fewest <= length && (length - fewest).is_multiple_of(self.period)
            };
            if !self.ends.iter().any(may_end) {
                return Ok(R::Value::zero());
            }
            counts = stepper.advance(std::mem::take(&mut counts), length - done, budget)?;
            done = length;
            Ok(ring.sum(self.ends.iter().map(|&(state, _)| &counts[state])))
        };
        lengths.iter().map(routes).collect()
    }

    /// The routes of every length. Those from a state are known once those from all its successors are.
    pub fn all<R: Ring>(&self, ring: &R, budget: &Budget) -> Result<R::Value> {
        let (operator, states) = (&self.operator, self.operator.states());
        let (mut onward, mut unknown) = (vec![R::Value::zero(); states], vec![0_u32; states]);
        self.ends
            .iter()
            .for_each(|&(state, _)| onward[state] = ring.one());
        (0..states)
            .flat_map(|state| operator.sources(state))
            .for_each(|source| unknown[source] += 1);
        let mut ready: VecDeque<usize> = (0..states).filter(|&state| unknown[state] == 0).collect();
        let mut total = R::Value::zero();
        for done in 0..states {
            let Some(state) = ready.pop_front() else {
                refuse!(
                    Infinite,
                    "a split lets a route go round for ever, so routes are infinitely many; give `length` or `shortest`"
                );
            };
            if done.is_multiple_of(states / 64 + 1) {
                Weight::of(ring, [&onward[..]]).check(1, 0, budget)?;
            }
            let routes = std::mem::take(&mut onward[state]);
            for source in operator.sources(state) {
                ring.add(&mut onward[source], &routes);
                unknown[source] -= 1;
                ready.extend((unknown[source] == 0).then_some(source));
                budget.spend(work::ARITHMETIC + ring.bits(&routes) / 64)?;
            }
            if state < self.seeds {
                ring.add(&mut total, &routes);
            }
        }
        Ok(total)
    }
}
