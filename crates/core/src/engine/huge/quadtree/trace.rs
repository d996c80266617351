//! Runs a jump backwards, to find when a square was reached and by which moves.
//!
//! The way back through a node depends only on the node and the state's place in it, so it is remembered. Always
//! taking the first move that fits keeps the route periodic, and so the number of different ways small.

use rustc_hash::FxHashMap;

use super::grammar::{EMPTY, Grammar, Symbol};
use super::tree::{Id, Tree, WHAT};
use crate::budget::{Budget, Held, work};
use crate::error::{Error, Result};
use crate::math::square::Square;
use crate::rules::position::State;

/// Squares are counted from the corner of the node at hand, and lie in its centre.
pub struct Backtracer<'a> {
    tree: &'a mut Tree,
    budget: &'a Budget,
    pub grammar: Grammar,
    known: FxHashMap<(Id, State), (State, Symbol)>,
    held: Held,
}

impl<'a> Backtracer<'a> {
    pub fn new(tree: &'a mut Tree, budget: &'a Budget) -> Self {
        Self {
            tree,
            budget,
            grammar: Grammar::new(),
            known: FxHashMap::default(),
            held: budget.holder(WHAT),
        }
    }

    /// The first step of a node's jump at which a route may end on `goal`, and the pose.
    pub fn arrival(
        &mut self,
        node: Id,
        height: u32,
        goal: Square,
    ) -> Result<Option<(u128, usize)>> {
        let (future, quarter) = (
            self.tree.jump(node, self.budget)?,
            self.tree.kernel.leaf_size.side_at(height) / 4,
        );
        if !self
            .tree
            .rests(future, height - 1, goal - Square::new(quarter, quarter))
        {
            return Ok(None);
        }
        if height == 1 {
            let (history, kernel) = (self.history(node)?, &self.tree.kernel);
            let ends = |cells: &[u64]| {
                let mut poses = kernel.rules.poses.iter().zip(0..);
                poses.position(|(rule, pose)| {
                    rule.ends && kernel.holds(cells, State { square: goal, pose })
                })
            };
            return Ok((0..)
                .zip(&history)
                .find_map(|(step, cells)| Some((step, ends(cells)?))));
        }
        let (early, late) = self.tree.halves(node, self.budget)?;
        let (index, corner) = early_part(goal, quarter);
        if let Some(found) = self.arrival(early[index], height - 1, goal - corner)? {
            return Ok(Some(found));
        }
        let (index, corner) = late_part(goal, quarter);
        let half = (self.tree.kernel.leaf_size.steps as u128) << (height - 2);
        Ok(self
            .arrival(late[index], height - 1, goal - corner)?
            .map(|(step, pose)| (half + step, pose)))
    }

    /// For a state that is visited after a node's jump: one visited before it, and a shortest way between them.
    pub fn back(&mut self, node: Id, height: u32, end: State) -> Result<(State, Symbol)> {
        if let Some(&known) = self.known.get(&(node, end)) {
            return Ok(known);
        }
        self.budget.spend(work::SET_UP)?;
        let way = if self.tree.holds(node, height, end) {
            (end, EMPTY)
        } else if height == 1 {
            self.back_through_leaves(node, end)?
        } else {
            let quarter = self.tree.kernel.leaf_size.side_at(height) / 4;
            let (early, late) = self.tree.halves(node, self.budget)?;
            let mut through = |parts: &[Id],
                               (index, corner): (usize, Square),
                               state: State|
             -> Result<(State, Symbol)> {
                let (before, steps) =
                    self.back(parts[index], height - 1, state.shifted(-corner))?;
                Ok((before.shifted(corner), steps))
            };
            let (middle, second) = through(&late, late_part(end.square, quarter), end)?;
            let (start, first) = through(&early, early_part(middle.square, quarter), middle)?;
            (start, self.grammar.joined(first, second))
        };
        if self.known.len() == self.known.capacity() {
            self.held.resize(600 * self.known.len() as u128)?;
        }
        self.known.insert((node, end), way);
        Ok(way)
    }

    fn history(&mut self, node: Id) -> Result<Vec<Vec<u64>>> {
        let (kernel, steps) = (&self.tree.kernel, self.tree.kernel.leaf_size.steps);
        self.budget
            .check_room(kernel.bytes() / 2 * steps as u128, WHAT)?;
        self.budget.spend(kernel.work(steps))?;
        self.tree.load(self.tree.quarters(node));
        Ok(self.tree.kernel.history())
    }

    fn back_through_leaves(&mut self, node: Id, mut state: State) -> Result<(State, Symbol)> {
        let (history, kernel) = (self.history(node)?, &self.tree.kernel);
        let unvisited = history
            .iter()
            .take_while(|cells| !kernel.holds(cells, state))
            .count();
        let mut steps = Vec::new();
        for cells in history[..unvisited].iter().rev() {
            let last_move = kernel.move_into(state, cells);
            let (before, step) = last_move.ok_or_else(Error::lost_route)?;
            steps.push(step);
            state = before;
        }
        steps.reverse();
        Ok((state, self.grammar.word(steps)))
    }
}

/// Which of the nine early parts has `square` in its centre, and that part's corner.
fn early_part(square: Square, quarter: i128) -> (usize, Square) {
    let (row, col) = (
        (square.row - quarter / 2) / quarter,
        (square.col - quarter / 2) / quarter,
    );
    ((3 * row + col) as usize, Square::new(row, col) * quarter)
}

/// The same for the four late parts.
fn late_part(square: Square, quarter: i128) -> (usize, Square) {
    let (row, col) = (square.row / quarter - 1, square.col / quarter - 1);
    (
        (2 * row + col) as usize,
        Square::new(row, col) * quarter + Square::new(quarter / 2, quarter / 2),
    )
}
