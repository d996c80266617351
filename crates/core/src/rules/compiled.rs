//! A piece with its restrictions, and the move table that they give.

use super::features::Features;
use super::move_table::{MoveRule, MoveTable};
use crate::math::square::Offset;
use crate::model::piece::{Move, SHORT_LEAP};
use crate::model::setup::Setup;

#[derive(Debug, PartialEq, Eq)]
pub struct Compiled {
    pub setup: Setup,
    pub table: MoveTable,
    pub(super) features: Features,
    pub(super) overlaps: bool,
}

impl Compiled {
    /// With `merges`, poses that the question cannot tell apart become one.
    pub fn new(setup: Setup, merges: bool) -> Self {
        let table = MoveTable::compile(&setup);
        Self::with_table(setup, if merges { table.merged() } else { table })
    }

    pub(super) fn with_table(setup: Setup, table: MoveTable) -> Self {
        // The piece's own numbers tell a pass from a turn, which merging may join with it.
        let is_pass = |m: &Move| m.step == Offset::ZERO && m.from == m.to;
        let mut features: Features = table.moves.iter().map(features_of).collect();
        features.set(Features::PASS, setup.piece.moves.iter().any(is_pass));
        Self {
            overlaps: table.has_overlaps(),
            features,
            setup,
            table,
        }
    }
}

fn features_of(m: &MoveRule) -> Features {
    let mut features = Features::PLAIN;
    features.set(Features::MOVE_PRICES, m.price.is_some());
    features.set(Features::LONG_LEAPS, m.step.size() > SHORT_LEAP);
    features
}
