//! Shared nodes, each of which remembers the future of its centre.

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::leaf::{Automaton, LeafSize};
use crate::budget::{Budget, Held, out_of_memory, work};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::Square;
use crate::rules::move_table::MoveTable;
use crate::rules::position::State;

/// A leaf or a node. Equal blocks of squares have equal ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(u32);

impl Id {
    pub const NONE: Self = Self(u32::MAX);
    const LEAF: u32 = 1 << 31;
    const OCCUPIED: u32 = 1 << 30;

    pub fn is_leaf(self) -> bool {
        self.0 & Self::LEAF != 0
    }

    /// Whether any state in it is visited.
    pub fn is_occupied(self) -> bool {
        self.0 & Self::OCCUPIED != 0
    }

    fn index(self) -> usize {
        (self.0 % Self::OCCUPIED) as usize
    }
}

struct QuadNode {
    /// In reading order.
    quarters: [Id; 4],
    /// The centre after a full jump, once known.
    future: Id,
}

pub const WHAT: &str = "the quadtree's cache";

/// It outlives a search, so that the next one with the same moves starts warm.
pub struct Tree {
    pub kernel: Automaton,
    nodes: Vec<QuadNode>,
    node_ids: HashTable<Id>,
    leaves: Vec<Box<[u64]>>,
    leaf_ids: HashTable<Id>,
    held: Option<Held>,
}

impl Tree {
    /// With `accumulates` a state stays visited; without, the automaton holds the ends of walks of one length.
    pub fn new(rules: MoveTable, leaf_size: LeafSize, accumulates: bool) -> Self {
        let kernel = Automaton::new(rules, leaf_size, accumulates);
        Self {
            kernel,
            nodes: Vec::new(),
            node_ids: HashTable::new(),
            leaves: Vec::new(),
            leaf_ids: HashTable::new(),
            held: None,
        }
    }

    /// Counts the tables twice over, since growing one holds the old beside the new.
    pub fn bytes(&self) -> u128 {
        let leaf = 8 * self.kernel.planes() * self.kernel.leaf_size.plane_words() + 48;
        let tables = 12 * (self.node_ids.capacity() + self.leaf_ids.capacity());
        (self.leaves.len() * leaf + self.nodes.capacity() * size_of::<QuadNode>() + tables) as u128
            + self.kernel.bytes()
    }

    pub fn release(&mut self) {
        self.held = None;
    }

    fn hold(&mut self, more_bytes: u128, budget: &Budget) -> Result<()> {
        let is_numbered = self.nodes.len().max(self.leaves.len()) < Id::OCCUPIED as usize - 1;
        let bytes = if is_numbered {
            self.bytes() + more_bytes
        } else {
            u128::MAX
        };
        self.held
            .get_or_insert_with(|| budget.holder(WHAT))
            .resize(bytes)
    }

    #[inline]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        self.nodes[node.index()].quarters
    }

    pub fn leaf(&self, leaf: Id) -> &[u64] {
        &self.leaves[leaf.index()]
    }

    #[expect(
        clippy::cast_possible_truncation,
        reason = "`hold` bounds the number of ids"
    )]
    pub fn intern(&mut self, words: Vec<u64>, budget: &Budget) -> Result<Id> {
        let (hash, leaves) = (FxBuildHasher.hash_one(&words[..]), &self.leaves);
        if let Some(&known) = self.leaf_ids.find(hash, |id| *leaves[id.index()] == *words) {
            return Ok(known);
        }
        self.hold(0, budget)?;
        let states = &words[..self.kernel.rules.poses.len() * self.kernel.leaf_size.plane_words()];
        let id = Id(self.leaves.len() as u32
            | Id::LEAF
            | if states.iter().any(|&word| word != 0) {
                Id::OCCUPIED
            } else {
                0
            });
        self.leaves.push(words.into());
        self.leaf_ids.insert_unique(hash, id, |id| {
            FxBuildHasher.hash_one(&self.leaves[id.index()][..])
        });
        Ok(id)
    }

    #[inline]
    #[expect(
        clippy::cast_possible_truncation,
        reason = "`hold` bounds the number of ids"
    )]
    pub fn join(&mut self, quarters: [Id; 4], budget: &Budget) -> Result<Id> {
        let (hash, nodes) = (hash_of(quarters), &self.nodes);
        if let Some(&known) = self
            .node_ids
            .find(hash, |id| nodes[id.index()].quarters == quarters)
        {
            return Ok(known);
        }
        if self.nodes.len() == self.nodes.capacity() {
            let more = (self.nodes.len() / 4).max(1024);
            self.hold((more * size_of::<QuadNode>()) as u128, budget)?;
            self.nodes
                .try_reserve_exact(more)
                .map_err(|_| out_of_memory())?;
        }
        let id = Id(self.nodes.len() as u32
            | quarters.iter().fold(0, |any, quarter| any | quarter.0) & Id::OCCUPIED);
        self.nodes.push(QuadNode {
            quarters,
            future: Id::NONE,
        });
        self.node_ids
            .insert_unique(hash, id, |id| hash_of(self.nodes[id.index()].quarters));
        Ok(id)
    }

    pub fn load(&mut self, leaves: [Id; 4]) {
        self.kernel
            .load(leaves.map(|leaf| &*self.leaves[leaf.index()]));
    }

    /// The centre of four leaves after at most a full jump.
    pub fn step_leaves(&mut self, leaves: [Id; 4], steps: usize, budget: &Budget) -> Result<Id> {
        budget.spend(self.kernel.work(steps))?;
        self.load(leaves);
        self.kernel.run(steps, |_| ());
        self.intern(self.kernel.centre(), budget)
    }

    pub fn centre(&mut self, node: Id, budget: &Budget) -> Result<Id> {
        let quarters = self.quarters(node);
        if quarters[0].is_leaf() {
            return self.step_leaves(quarters, 0, budget);
        }
        self.join(
            [0, 1, 2, 3].map(|index| self.quarters(quarters[index])[3 - index]),
            budget,
        )
    }

    /// The centre of a node, later by the time that light takes to cross a quarter of its side.
    #[inline]
    pub fn jump(&mut self, node: Id, budget: &Budget) -> Result<Id> {
        match self.nodes[node.index()].future {
            Id::NONE => self.first_jump(node, budget),
            known => Ok(known),
        }
    }

    fn first_jump(&mut self, node: Id, budget: &Budget) -> Result<Id> {
        let quarters = self.quarters(node);
        let future = if !node.is_occupied() {
            self.centre(node, budget)?
        } else if quarters[0].is_leaf() {
            self.step_leaves(quarters, self.kernel.leaf_size.steps, budget)?
        } else {
            budget.spend(work::NODE)?;
            let (_, mut late) = self.halves(node, budget)?;
            for part in &mut late {
                *part = self.jump(*part, budget)?;
            }
            self.join(late, budget)?
        };
        self.nodes[node.index()].future = future;
        Ok(future)
    }

    /// The nodes whose jumps make up a node's own: nine for the first half of the time, and four for the second.
    #[inline]
    pub fn halves(&mut self, node: Id, budget: &Budget) -> Result<([Id; 9], [Id; 4])> {
        let quarters = self.quarters(node);
        let inner = quarters.map(|quarter| self.quarters(quarter));
        let cell = |row: usize, col: usize| inner[row / 2 * 2 + col / 2][row % 2 * 2 + col % 2];
        let (mut early, mut halfway, mut late) = ([Id::NONE; 9], [Id::NONE; 9], [Id::NONE; 4]);
        for (index, (row, col)) in (0..9).map(|index| (index, (index / 3, index % 3))) {
            early[index] = match (row % 2, col % 2) {
                (0, 0) => quarters[row + col / 2],
                _ => self.join(
                    [
                        cell(row, col),
                        cell(row, col + 1),
                        cell(row + 1, col),
                        cell(row + 1, col + 1),
                    ],
                    budget,
                )?,
            };
            halfway[index] = self.jump(early[index], budget)?;
        }
        for (part, first) in late.iter_mut().zip([0, 1, 3, 4]) {
            *part = self.join([0, 1, 3, 4].map(|index| halfway[first + index]), budget)?;
        }
        Ok((early, late))
    }

    /// The leaf that holds a square of a node, and the square's bit in each of its planes.
    fn descend(&self, mut node: Id, height: u32, mut square: Square) -> Option<(&[u64], usize)> {
        for below in (0..height).rev() {
            let half = self.kernel.leaf_size.side_at(below);
            let (lower, right) = (square.row >= half, square.col >= half);
            square = square - Square::new(lower.into(), right.into()) * half;
            node = Some(self.quarters(node)[2 * usize::from(lower) + usize::from(right)])
                .filter(|part| part.is_occupied())?;
        }
        Some((
            self.leaf(node),
            square.row as usize * self.kernel.leaf_size.side + square.col as usize,
        ))
    }

    pub fn holds(&self, node: Id, height: u32, state: State) -> bool {
        let words = self.kernel.leaf_size.plane_words();
        self.descend(node, height, state.square)
            .is_some_and(|(leaf, bit)| bits::get(&leaf[state.pose * words..], bit))
    }

    /// Whether a route may end on a square of a node.
    pub fn rests(&self, node: Id, height: u32, square: Square) -> bool {
        self.descend(node, height, square)
            .is_some_and(|(leaf, bit)| {
                let planes = leaf.chunks(self.kernel.leaf_size.plane_words());
                planes
                    .zip(&self.kernel.rules.poses)
                    .any(|(plane, pose)| pose.ends && bits::get(plane, bit))
            })
    }
}

#[inline]
fn hash_of([a, b, c, d]: [Id; 4]) -> u64 {
    let pair = |low: Id, high: Id| u64::from(low.0) | u64::from(high.0) << 32;
    FxBuildHasher.hash_one((pair(a, b), pair(c, d)))
}
