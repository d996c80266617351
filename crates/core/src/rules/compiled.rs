//! A piece with its restrictions, and the move table that they give.

use std::sync::Arc;

use super::features::Features;
use super::merge::merged;
use super::move_table::{MoveRule, MoveTable};
use super::purpose::Purpose;
use crate::math::square::Offset;
use crate::model::board::Board;
use crate::model::piece::{Move, SHORT_LEAP};
use crate::model::setup::Setup;

#[derive(Debug, PartialEq, Eq)]
pub struct Compiled {
    pub setup: Setup,
    pub table: MoveTable,
    pub(super) features: Features,
    pub(super) overlaps: bool,
    /// What the table was merged for. It is `States` if nothing was merged.
    pub(super) purpose: Purpose,
    /// The same piece with every pose, for boards on which they may not merge.
    unmerged: Option<Arc<Self>>,
}

impl Compiled {
    /// With `merges` it serves routes and costs, and without it states too.
    pub fn new(setup: Setup, merges: bool) -> Self {
        match merges {
            true => Self::for_purpose(setup, Purpose::Routes),
            false => Self::for_purpose(setup, Purpose::States),
        }
    }

    /// It suits every board, since a game takes the unmerged piece where it must.
    pub fn for_purpose(setup: Setup, purpose: Purpose) -> Self {
        let table = MoveTable::compile(&setup);
        let unmerged = Self::with_table(setup, table, Purpose::States);
        let table = (purpose != Purpose::States).then(|| merged(&unmerged.table));
        let Some(table) = table.filter(|table| *table != unmerged.table) else {
            return unmerged;
        };
        let setup = unmerged.setup.clone();
        Self {
            unmerged: Some(Arc::new(unmerged)),
            ..Self::with_table(setup, table, purpose)
        }
    }

    pub(super) fn with_table(setup: Setup, table: MoveTable, purpose: Purpose) -> Self {
        // The piece's own numbers tell a pass from a turn, which merging may join with it.
        let is_pass = |m: &Move| m.step == Offset::ZERO && m.from == m.to;
        let mut features: Features = table.moves.iter().map(features_of).collect();
        features.set(Features::PASS, setup.piece.moves.iter().any(is_pass));
        Self {
            overlaps: table.has_overlaps(),
            features,
            setup,
            table,
            purpose,
            unmerged: None,
        }
    }

    /// This piece, or the unmerged one if merging is not safe on this board.
    pub(super) fn suited_to(self: Arc<Self>, board: &Board) -> Arc<Self> {
        match &self.unmerged {
            Some(unmerged) if !self.purpose.lets_poses_merge(&self.table, board) => {
                unmerged.clone()
            }
            _ => self,
        }
    }
}

fn features_of(m: &MoveRule) -> Features {
    let mut features = Features::PLAIN;
    features.set(Features::MOVE_PRICES, m.price.is_some());
    features.set(Features::LONG_LEAPS, m.step.size() > SHORT_LEAP);
    features
}
