//! A piece as data: poses with footprints, and moves between them.

use super::route::Direction;
use crate::math::square::Offset;

/// The longest step of a ride, and the longest leap that every method can follow.
pub const SHORT_LEAP: i32 = 64;
pub const MAX_LEAP: i32 = 1_000_000_000;
pub const MAX_PRICE: u64 = 1_000_000_000;
pub const MAX_POSES: usize = 256;
pub const MAX_FOOTPRINT_SIDE: i32 = 16;
/// Keeps a move's number within 16 bits, with room for the moves of a source pose.
pub const MAX_MOVES: usize = 30_000;

/// More steps than any ride needs. Squares are typed within 2^61, and two lines of short steps
/// through such squares cross within 2^70 steps.
pub const PAST_EVERY_SQUARE: i128 = 1 << 80;

/// How many steps one move may take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum StepLimit {
    AtMost(u64),
    /// Only the board ends the ride.
    Endless,
}

impl StepLimit {
    pub const LEAP: Self = Self::AtMost(1);

    #[inline]
    pub fn is_ride(self) -> bool {
        self != Self::LEAP
    }

    /// The most steps that can matter on any board.
    #[inline]
    pub fn steps(self) -> i128 {
        match self {
            Self::AtMost(steps) => steps.into(),
            Self::Endless => PAST_EVERY_SQUARE,
        }
    }

    /// The most steps that can matter in a region that fits in memory.
    #[inline]
    pub fn steps_in_memory(self) -> u64 {
        match self {
            Self::AtMost(steps) => steps,
            Self::Endless => u64::MAX,
        }
    }
}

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
    pub range: StepLimit,
    /// Squares that need floor, from where each step begins.
    pub clear: Vec<Offset>,
    /// A roll is named by its direction, whatever its offset.
    pub roll: Option<Direction>,
    /// The move's own price, if it has one.
    pub price: Option<u64>,
}

impl Move {
    /// Whether a route writes one step of it with this letter.
    pub fn is_named(&self, direction: Direction) -> bool {
        self.roll
            .map_or(self.step == direction.offset(), |roll| roll == direction)
    }

    pub fn leap(step: Offset) -> Self {
        Self {
            from: 0,
            to: 0,
            step,
            range: StepLimit::LEAP,
            clear: Vec::new(),
            roll: None,
            price: None,
        }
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
        let pose = Pose {
            name: "any".into(),
            tags: Vec::new(),
            footprint: vec![Offset::ZERO],
        };
        Self {
            poses: vec![pose],
            moves,
            ends_as_written: false,
        }
    }

    /// The pose that covers exactly these squares.
    pub fn pose_covering(&self, footprint: &[Offset]) -> Option<usize> {
        self.poses
            .iter()
            .position(|pose| pose.footprint == footprint)
    }
}
