//! A piece as data: poses with footprints, and moves between them.

use super::route::Direction;
use super::square::Offset;

pub const MAX_LEAP: i32 = 64;
pub const MAX_POSES: usize = 256;
pub const MAX_FOOTPRINT_SIDE: i32 = 16;
/// Keeps a move's number within 16 bits, with room for the moves of a source pose.
pub const MAX_MOVES: usize = 30_000;

/// The range of a ride that only the board ends.
pub const UNLIMITED: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Pose {
    pub name: String,
    /// The words that select it, such as `standing` or `top=1`.
    pub tags: Vec<String>,
    /// The squares covered, in reading order, from the piece's square.
    pub footprint: Vec<Offset>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: usize,
    pub to: usize,
    pub step: Offset,
    /// How many steps one move may take: 1 for a leap.
    pub range: u64,
    /// Squares that need floor, from where each step begins.
    pub clear: Vec<Offset>,
    /// A roll is named by its direction, whatever its offset.
    pub roll: Option<Direction>,
}

impl Move {
    pub fn leap(step: Offset) -> Self {
        Self { from: 0, to: 0, step, range: 1, clear: Vec::new(), roll: None }
    }
}

/// Pose 0 is the piece as written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Piece {
    pub poses: Vec<Pose>,
    pub moves: Vec<Move>,
    /// Whether a route ends in pose 0 unless the query says otherwise, as a block's does.
    pub ends_as_written: bool,
}

impl Piece {
    /// A piece of one square and one pose.
    pub fn plain(moves: Vec<Move>) -> Self {
        let pose = Pose { name: "any".into(), tags: Vec::new(), footprint: vec![Offset::ZERO] };
        Self { poses: vec![pose], moves, ends_as_written: false }
    }

    /// The pose that covers exactly these squares.
    pub fn pose_covering(&self, footprint: &[Offset]) -> Option<usize> {
        self.poses.iter().position(|pose| pose.footprint == footprint)
    }
}
