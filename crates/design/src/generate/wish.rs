//! What a designer asks of the generator.

use std::ops::RangeInclusive;

use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::Rect;
use piecewalk_core::model::piece::Piece;

use super::draft::Standard;
use super::survey::Reading;

#[derive(Clone, Debug)]
pub struct Wish {
    pub piece: Piece,
    /// The piece as typed, for the level's `piece` key.
    pub piece_name: String,
    pub area: Rect,
    /// `None` asks for the hardest.
    pub par: Option<RangeInclusive<u32>>,
    pub unique: bool,
    pub fragile: bool,
    pub switches: bool,
    pub count: usize,
    pub seed: u64,
    pub effort: u64,
}

impl Wish {
    pub(super) fn standard(&self) -> Result<Standard> {
        let sizes = || self.piece.poses.iter().map(|pose| pose.footprint.len());
        if self.fragile && sizes().all(|size| size > 1) {
            bad_input!(
                "this piece never rests on one square, so it breaks no tile; drop `fragile` from `features`"
            );
        }
        let readings = [
            (self.switches, Reading::SwitchAsFloor),
            (self.fragile, Reading::FragileAsFloor),
            // A piece that can lie on fragile tiles must have to, or they would be holes by another name.
            (
                self.fragile && sizes().any(|size| size > 1),
                Reading::FragileAsHole,
            ),
        ];
        Ok(Standard {
            longest: self.par.as_ref().map_or(u32::MAX, |par| *par.end()),
            unique: self.unique,
            readings: readings
                .into_iter()
                .filter_map(|(wanted, reading)| wanted.then_some(reading))
                .collect(),
        })
    }

    pub(super) fn least_par(&self) -> u32 {
        self.par.as_ref().map_or(1, |par| *par.start())
    }
}
