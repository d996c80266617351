//! A position as a few words: usually one.

use smallvec::{SmallVec, smallvec};

use crate::model::bits::{self, low_bits};
use crate::model::position::{Body, Bridges, Position, State};
use crate::model::problem::Problem;
use crate::model::square::{Rect, Square};

pub type Packed = SmallVec<[u64; 2]>;

/// The bridges come first, then the pose, then one square or two. A split block has a pose of its own.
pub struct Packing {
    window: Rect,
    bridge_bits: usize,
    pose_bits: usize,
    row_bits: usize,
    col_bits: usize,
    split_pose: u64,
    pub words: usize,
}

impl Packing {
    pub fn new(problem: &Problem, window: Rect) -> Self {
        let window = window.intersection(Rect::at(problem.start.square()).grown((1 << 63) - 1));
        let bits_for = |values: i128| (i128::BITS - (values - 1).max(0).leading_zeros()) as usize;
        let bridge_bits = problem.board.map.as_ref().map_or(0, |map| map.bridges().count());
        let split_pose = problem.rules().poses.len() as u64;
        let (pose_bits, row_bits, col_bits) =
            (bits_for(i128::from(split_pose) + 1), bits_for(window.rows()).max(1), bits_for(window.cols()).max(1));
        let squares = if problem.splits() { 2 } else { 1 };
        let words = (bridge_bits + pose_bits + squares * (row_bits + col_bits)).div_ceil(64);
        Self { window, bridge_bits, pose_bits, row_bits, col_bits, split_pose, words }
    }

    /// `None` outside the window. The two cubes of a split block are stored in reading order.
    #[inline]
    pub fn pack(&self, position: &Position) -> Option<Packed> {
        let mut words: Packed = smallvec![0; self.words];
        words.iter_mut().zip(&position.bridges.0).for_each(|(word, bridges)| *word = *bridges);
        let (pose, first, second) = match position.body {
            Body::Whole(state) => (state.pose as u64, state.square, None),
            Body::Split([a, b]) => (self.split_pose, a.min(b), Some(a.max(b))),
        };
        let slice = &mut words[..];
        bits::write(slice, self.bridge_bits, pose);
        let mut at = self.bridge_bits + self.pose_bits;
        for square in std::iter::once(first).chain(second) {
            let local = self.window.contains(square).then(|| square - self.window.min)?;
            bits::write(slice, at, local.row as u64);
            bits::write(slice, at + self.row_bits, local.col as u64);
            at += self.row_bits + self.col_bits;
        }
        Some(words)
    }

    #[inline]
    pub fn unpack(&self, words: &[u64]) -> Position {
        let field = |at: usize, width: usize| bits::read(words, at as isize) & low_bits(width);
        let square = |index: usize| {
            let at = self.bridge_bits + self.pose_bits + index * (self.row_bits + self.col_bits);
            self.window.min
                + Square::new(field(at, self.row_bits).into(), field(at + self.row_bits, self.col_bits).into())
        };
        let body = match field(self.bridge_bits, self.pose_bits) {
            pose if pose == self.split_pose => Body::Split([square(0), square(1)]),
            pose => Body::Whole(State { square: square(0), pose: pose as usize }),
        };
        let bridges = (0..self.bridge_bits).step_by(64).map(|at| field(at, self.bridge_bits - at));
        Position { body, bridges: Bridges(bridges.collect()) }
    }
}
