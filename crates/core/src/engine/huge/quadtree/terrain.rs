//! The untouched board, as nodes.

use rustc_hash::FxHashMap;

use super::tree::{Id, Tree, WHAT};
use crate::budget::{Budget, Held, work};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::{Rect, Square};
use crate::rules::problem::Problem;

/// All that decides a block with no blocked square: its height, the part of it on the board, and where on the map.
type Likeness = (u32, Rect, Square);

pub struct Terrain<'a> {
    problem: &'a Problem,
    known: FxHashMap<Likeness, Id>,
    held: Held,
}

impl<'a> Terrain<'a> {
    pub fn new(problem: &'a Problem, budget: &Budget) -> Self {
        Self {
            problem,
            known: FxHashMap::default(),
            held: budget.holder(WHAT),
        }
    }

    pub fn node(
        &mut self,
        tree: &mut Tree,
        height: u32,
        corner: Square,
        budget: &Budget,
    ) -> Result<Id> {
        let (board, side) = (self.problem.board(), tree.kernel.leaf_size.side_at(height));
        let inside = Rect::sized(corner, side, side).intersection(board.area());
        let look = if inside.is_empty() {
            Some((height, Rect::PLANE, Square::default()))
        } else if board.blocked.meets(inside) || board.is_drawn() {
            None
        } else {
            Some((height, inside.shifted(-corner), board.phase(corner)))
        };
        budget.spend(work::HASHED_MOVE)?;
        if let Some(&known) = look.and_then(|look| self.known.get(&look)) {
            return Ok(known);
        }
        let node = if height == 0 {
            self.leaf(tree, corner, std::iter::empty(), budget)?
        } else {
            let mut quarters = [Id::NONE; 4];
            for (index, quarter) in (0..).zip(&mut quarters) {
                *quarter = self.node(
                    tree,
                    height - 1,
                    corner + Square::new(index / 2, index % 2) * (side / 2),
                    budget,
                )?;
            }
            tree.join(quarters, budget)?
        };
        if self.known.len() == self.known.capacity() {
            self.held
                .resize(4 * (self.known.len() * size_of::<(Likeness, Id)>()) as u128)?;
        }
        self.known.extend(look.map(|look| (look, node)));
        Ok(node)
    }

    /// The leaf at `corner`, with its first square visited in the poses of `seeds`.
    pub fn leaf(
        &self,
        tree: &mut Tree,
        corner: Square,
        seeds: impl Iterator<Item = usize>,
        budget: &Budget,
    ) -> Result<Id> {
        let (side, plane) = (
            tree.kernel.leaf_size.side,
            tree.kernel.leaf_size.plane_words(),
        );
        budget.spend(tree.kernel.work(0))?;
        let mut words = vec![0; tree.kernel.planes() * plane];
        seeds.for_each(|pose| words[pose * plane] = 1);
        for (layer, into) in words
            .chunks_mut(plane)
            .skip(tree.kernel.rules.poses.len())
            .enumerate()
        {
            let grid = self.problem.board().grid(
                &self.problem.game.barred(layer),
                Rect::sized(corner, side as i128, side as i128),
            )?;
            (0..side).for_each(|row| bits::copy(grid.row(row), 0, into, row * side, side));
        }
        tree.intern(words, budget)
    }
}
