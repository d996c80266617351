//! Exact search on boards of any size.
//!
//! Breadth-first search is a cellular automaton: a square holds its floor and a visited bit for each pose, and
//! one step reads only squares within the piece's radius. HashLife runs such an automaton exactly. Equal blocks of
//! squares share one node, and a node remembers what becomes of its centre, so a front that repeats itself is
//! advanced in a number of steps that grows with the logarithm of the time. Nothing is extrapolated.

mod grammar;
mod leaf;
mod outlook;
mod terrain;
#[cfg(test)]
mod tests;
mod trace;
mod tree;
mod visited;

use num_bigint::BigUint;

pub use self::leaf::LeafSize;
pub use self::outlook::is_hopeless;
use self::terrain::Terrain;
use self::trace::Backtracer;
use self::tree::Id;
pub use self::tree::Tree;
use self::visited::VisitedCounter;
use crate::budget::Budget;
use crate::engine::route::repeats;
use crate::engine::{Solution, Unit};
use crate::error::{Error, Result, over_limit};
use crate::math::square::{Rect, Square};
use crate::model::route::Route;
use crate::rules::position::State;
use crate::rules::problem::Problem;

/// Keeps every coordinate far below `FAR`.
const LARGEST_SIDE: i128 = 1 << 104;

/// How a search for a goal ended.
pub enum Verdict {
    Found(Solution),
    /// Every state that can be reached was visited.
    Exhausted,
    /// The goal is further than the horizon, if it can be reached at all.
    BeyondHorizon,
}

/// A node that holds every visited state, with untouched board all round it.
#[derive(Clone, Copy)]
struct Patch {
    node: Id,
    height: u32,
    corner: Square,
}

/// A search of one problem. The board must have no switches.
pub struct Quadtree<'a> {
    problem: &'a Problem,
    tree: &'a mut Tree,
    terrain: Terrain<'a>,
    budget: &'a Budget,
}

impl<'a> Quadtree<'a> {
    /// The tree must serve the problem. It counts against the budget until the search is dropped.
    pub fn new(problem: &'a Problem, tree: &'a mut Tree, budget: &'a Budget) -> Self {
        Self {
            problem,
            tree,
            terrain: Terrain::new(problem, budget),
            budget,
        }
    }

    /// What is held after exactly `moves` steps of the automaton.
    pub fn count_after(&mut self, moves: u128, unit: Unit) -> Result<BigUint> {
        let steps = self.tree.kernel.leaf_size.steps as u128;
        // Short jumps come first, while the patch is small.
        let mut patch = self.seeded((moves % steps) as usize)?;
        let jumps = moves / steps;
        while jumps >> patch.height != 0 {
            self.budget.report(
                "doubling the time",
                patch.height.into(),
                Some(u128::from(jumps.ilog2()) + 1),
            );
            let quads = self.quads(patch)?;
            patch = self.grown(patch, quads, jumps >> patch.height & 1 == 1)?;
        }
        VisitedCounter::new(Some(unit), self.budget).count(self.tree, patch.node, self.budget)
    }

    /// All that is ever visited, if the search ends within about `horizon` moves.
    pub fn count_ever(&mut self, horizon: u128, unit: Unit) -> Result<Option<BigUint>> {
        let (mut patch, mut visited) = (self.seeded(0)?, VisitedCounter::new(None, self.budget));
        while self.elapsed(patch) <= horizon {
            self.budget
                .report("doubling the time", patch.height.into(), None);
            let quads = self.quads(patch)?;
            let next = self.grown(patch, quads, true)?;
            if self.is_settled(patch, next, &mut visited)? {
                return VisitedCounter::new(Some(unit), self.budget)
                    .count(self.tree, patch.node, self.budget)
                    .map(Some);
            }
            patch = next;
        }
        Ok(None)
    }

    pub fn solve(&mut self, goal: Square, horizon: u128, keeps_route: bool) -> Result<Verdict> {
        let (mut patch, mut visited) = (self.seeded(0)?, VisitedCounter::new(None, self.budget));
        let mut history = Vec::new();
        while self.elapsed(patch) <= horizon {
            self.budget
                .report("doubling the time", patch.height.into(), None);
            let quads = self.quads(patch)?;
            history.push(quads);
            // The goal's own quarter is advanced first: if it is reached, the other three are never needed.
            if let Some(quad) = quad_for(self.tree.kernel.leaf_size, quads, goal) {
                let mut tracer = Backtracer::new(self.tree, self.budget);
                if let Some((moves, pose)) =
                    tracer.arrival(quad.node, quad.height, goal - quad.corner)?
                {
                    let route = keeps_route
                        .then(|| self.route(&history, State { square: goal, pose }))
                        .transpose()?;
                    return Ok(Verdict::Found(Solution::unpriced(
                        self.elapsed(patch) + moves,
                        route,
                    )));
                }
            }
            let next = self.grown(patch, quads, true)?;
            if self.rect(patch).contains(goal) && self.is_settled(patch, next, &mut visited)? {
                return Ok(Verdict::Exhausted);
            }
            patch = next;
        }
        Ok(Verdict::BeyondHorizon)
    }

    fn route(&mut self, history: &[[Patch; 4]], mut state: State) -> Result<Route> {
        let leaf_size = self.tree.kernel.leaf_size;
        let mut tracer = Backtracer::new(self.tree, self.budget);
        let mut whole = grammar::EMPTY;
        for quads in history.iter().rev() {
            let quad = quad_for(leaf_size, *quads, state.square).ok_or_else(Error::lost_route)?;
            let (before, steps) =
                tracer.back(quad.node, quad.height, state.shifted(-quad.corner))?;
            whole = tracer.grammar.joined(steps, whole);
            state = before.shifted(quad.corner);
        }
        repeats::folded_lazily(&tracer.grammar.steps(whole), self.budget)
    }

    /// The moves made by the time that a patch has this height, if every jump was taken.
    fn elapsed(&self, patch: Patch) -> u128 {
        self.tree.kernel.leaf_size.steps as u128 * ((1 << patch.height) - 1)
    }

    fn rect(&self, patch: Patch) -> Rect {
        let side = self.tree.kernel.leaf_size.side_at(patch.height);
        Rect::sized(patch.corner, side, side)
    }

    /// Visited states are never lost, so an unchanged number of them is a fixed point.
    fn is_settled(
        &self,
        before: Patch,
        after: Patch,
        visited: &mut VisitedCounter,
    ) -> Result<bool> {
        Ok(visited.count(self.tree, before.node, self.budget)?
            == visited.count(self.tree, after.node, self.budget)?)
    }

    /// The leaf round the start, after fewer steps than carry the piece out of it.
    fn seeded(&mut self, steps: usize) -> Result<Patch> {
        let (side, start) = (
            self.tree.kernel.leaf_size.side as i128,
            self.problem.start().square(),
        );
        let mut leaves = [Id::NONE; 4];
        for (quarter, leaf) in (0..).zip(&mut leaves) {
            let corner = start + Square::new(quarter / 2 - 1, quarter % 2 - 1) * side;
            let seeds = self.problem.seed_poses().filter(|_| corner == start);
            *leaf = self.terrain.leaf(self.tree, corner, seeds, self.budget)?;
        }
        let node = self.tree.step_leaves(leaves, steps, self.budget)?;
        Ok(Patch {
            node,
            height: 0,
            corner: start - Square::new(side / 2, side / 2),
        })
    }

    /// The four nodes, each twice as wide, that have the patch as one of their quarters.
    fn quads(&mut self, patch: Patch) -> Result<[Patch; 4]> {
        let side = self.tree.kernel.leaf_size.side_at(patch.height);
        if side > LARGEST_SIDE {
            over_limit!("the search has not ended after 10^29 moves");
        }
        let corner = |row: usize, col: usize| {
            patch.corner + Square::new(row as i128 - 1, col as i128 - 1) * side
        };
        let mut cells = [patch.node; 9];
        for index in (0..9).filter(|&index| index != 4) {
            cells[index] = self.terrain.node(
                self.tree,
                patch.height,
                corner(index / 3, index % 3),
                self.budget,
            )?;
        }
        let mut quads = [patch; 4];
        for (quad, first) in quads.iter_mut().zip([0, 1, 3, 4]) {
            let node = self
                .tree
                .join([0, 1, 3, 4].map(|index| cells[first + index]), self.budget)?;
            *quad = Patch {
                node,
                height: patch.height + 1,
                corner: corner(first / 3, first % 3),
            };
        }
        Ok(quads)
    }

    /// The patch of twice the side, and if `jumps`, later by the time that light takes to cross half of it.
    fn grown(&mut self, patch: Patch, quads: [Patch; 4], jumps: bool) -> Result<Patch> {
        let mut quarters = [Id::NONE; 4];
        for (quarter, quad) in quarters.iter_mut().zip(quads) {
            *quarter = if jumps {
                self.tree.jump(quad.node, self.budget)?
            } else {
                self.tree.centre(quad.node, self.budget)?
            };
        }
        let corner = centre(self.tree.kernel.leaf_size, quads[0]).min;
        Ok(Patch {
            node: self.tree.join(quarters, self.budget)?,
            height: patch.height + 1,
            corner,
        })
    }
}

impl Drop for Quadtree<'_> {
    fn drop(&mut self) {
        self.tree.release();
    }
}

fn quad_for(leaf_size: LeafSize, quads: [Patch; 4], square: Square) -> Option<Patch> {
    let is_round = |&quad: &Patch| centre(leaf_size, quad).contains(square);
    quads.into_iter().find(is_round)
}

fn centre(leaf_size: LeafSize, patch: Patch) -> Rect {
    let quarter = leaf_size.side_at(patch.height) / 4;
    Rect::sized(
        patch.corner + Square::new(quarter, quarter),
        2 * quarter,
        2 * quarter,
    )
}
