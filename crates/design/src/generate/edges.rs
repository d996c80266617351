//! Every move that a piece could make on a board, whatever its tiles turn out to be.
//!
//! Each edge keeps a tally of the tiles under the squares that it needs. Changing one square then touches only the
//! few edges that watch it, and a search tests a whole move with one AND.

use std::collections::BTreeMap;

use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::rules::move_table::{MoveTable, Need};

use super::tiles::{self, Cell, Contact, Effects, Tally};

/// A node is a square and a pose: `square * poses + pose`, with squares in reading order.
pub struct EdgeTable {
    pub area: Rect,
    pub poses: usize,
    pub start_pose: usize,
    pub end_poses: Vec<usize>,
    /// Edges of each node. A node with fewer moves is padded with loops, which a search ignores.
    pub degree: usize,
    /// The node that each edge leads to.
    pub targets: Vec<u32>,
    /// For each square, the edges that need it.
    watchers: Vec<Vec<(u32, Contact)>>,
    /// For each square, those that must be plain floor if the piece starts there; `None` where it does not fit.
    pub starts: Vec<Option<Vec<usize>>>,
    effects: Effects,
}

impl EdgeTable {
    /// `rules` has no tile rules. `copies` is how many drafts will keep tallies.
    pub fn new(rules: &MoveTable, area: Rect, copies: usize, budget: &Budget) -> Result<Self> {
        let rules = rules.clamped(area);
        let (poses, squares) = (rules.poses.len(), area.area() as usize);
        let index = |square: Square| area.contains(square).then(|| area.index(square));
        let under = |square: Square, need: Need| index(square + need.at);
        let (mut exits, mut watchers) = (Vec::new(), vec![Vec::new(); squares]);
        let (mut degree, mut contacts) = (1, 0);
        for (from, pose) in area
            .squares()
            .flat_map(|square| (0..poses).map(move |pose| (square, pose)))
        {
            let mut targets = Vec::new();
            for m in rules.moves_from(pose) {
                let rest = &rules.poses[m.to].rest;
                let landing = if rest.len() == 1 {
                    Contact::LandsAlone
                } else {
                    Contact::Lands
                };
                let mut needs = BTreeMap::new();
                for to in (1..=m.range.steps_in_memory())
                    .map(|times| from + Square::from(m.step) * times.into())
                {
                    let passage: Option<Vec<usize>> =
                        rules.passage(m).map(|need| under(to, need)).collect();
                    let Some((passage, target)) = passage.zip(index(to)) else {
                        break;
                    };
                    needs
                        .values_mut()
                        .for_each(|contact| *contact = Contact::Passes);
                    needs.extend(passage.iter().map(|&square| (square, Contact::Passes)));
                    needs.extend(
                        passage[..rest.len()]
                            .iter()
                            .map(|&square| (square, landing)),
                    );
                    for (&square, &contact) in &needs {
                        watchers[square].push((exits.len(), targets.len(), contact));
                    }
                    targets.push((target * poses + m.to) as u32);
                    contacts += needs.len();
                    budget.spend(work::HASHED_MOVE * needs.len() as u64)?;
                }
            }
            degree = degree.max(targets.len());
            exits.push(targets);
            let edges = (degree * squares * poses) as u128;
            let bytes = 32 * contacts as u128 + edges * (8 + 8 * copies as u128);
            budget.hold(
                if edges < u32::MAX.into() {
                    bytes
                } else {
                    u128::MAX
                },
                "the table of every move",
            )?;
        }
        let padded = |(node, exits): (usize, Vec<u32>)| {
            exits
                .into_iter()
                .chain(std::iter::repeat(node as u32))
                .take(degree)
        };
        let numbered = |(node, exit, contact): (usize, usize, Contact)| {
            ((node * degree + exit) as u32, contact)
        };
        let start_pose = rules.seeds[0];
        let start = |square: Square| {
            let covered = rules.poses[start_pose]
                .rest
                .iter()
                .map(|&need| under(square, need));
            covered.chain([index(square)]).collect()
        };
        Ok(Self {
            area,
            poses,
            start_pose,
            end_poses: (0..poses).filter(|&pose| rules.poses[pose].ends).collect(),
            degree,
            targets: exits.into_iter().enumerate().flat_map(padded).collect(),
            watchers: watchers
                .into_iter()
                .map(|edges| edges.into_iter().map(numbered).collect())
                .collect(),
            starts: area.squares().map(start).collect(),
            effects: tiles::effects()?,
        })
    }

    pub fn squares(&self) -> usize {
        self.starts.len()
    }

    pub fn edges_needing(&self, square: usize) -> impl Iterator<Item = usize> {
        self.watchers[square].iter().map(|&(edge, _)| edge as usize)
    }

    /// Updates the tallies for a square that changes, and tells how many there were.
    #[inline]
    pub fn retally(&self, tallies: &mut [Tally], square: usize, old: Cell, new: Cell) -> usize {
        let [old, new] = [old, new].map(|cell| self.effects[cell as usize]);
        let change: [Tally; 3] =
            std::array::from_fn(|contact| new[contact].wrapping_sub(old[contact]));
        for &(edge, contact) in &self.watchers[square] {
            // The old tile was counted, so no count goes below zero.
            tallies[edge as usize] = tallies[edge as usize].wrapping_add(change[contact as usize]);
        }
        self.watchers[square].len()
    }
}
