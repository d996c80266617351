//! A position as a few words: usually one.

use smallvec::SmallVec;

use crate::math::bits::{self, low_bits};
use crate::math::square::{Rect, Square};
use crate::rules::features::Features;
use crate::rules::position::{Body, Memory, Position, State};
use crate::rules::problem::Problem;

/// The bridges come first, then the pose, then one square or two. A split block has a pose of its own.
pub struct Packing {
    window: Rect,
    /// The first bit of the pose, of each row and column, and of what would follow.
    starts: [usize; 6],
    split_pose: u64,
    pub words: usize,
}

impl Packing {
    pub fn new(problem: &Problem, window: Rect) -> Self {
        let window = window.intersection(Rect::at(problem.start().square()).grown((1 << 63) - 1));
        let bits_for = |values: i128| (i128::BITS - (values - 1).max(0).leading_zeros()) as usize;
        let bridge_bits = problem
            .board()
            .map
            .as_ref()
            .map_or(0, |map| map.bridges().count());
        let split_pose = problem.table().poses.len() as u64;
        let (row_bits, col_bits) = (bits_for(window.rows()), bits_for(window.cols()));
        let mut starts = [
            bridge_bits,
            bits_for(i128::from(split_pose) + 1),
            row_bits,
            col_bits,
            row_bits,
            col_bits,
        ];
        (1..starts.len()).for_each(|index| starts[index] += starts[index - 1]);
        Self {
            window,
            starts,
            split_pose,
            words: starts[if problem.game.has_any(Features::DISPLACING) {
                5
            } else {
                3
            }]
            .div_ceil(64),
        }
    }

    /// Writes `words` words, or gives `None` outside the window. A split block's cubes are stored in reading order.
    #[inline(always)]
    pub fn pack(&self, position: &Position, into: &mut [u64]) -> Option<()> {
        let local = |square: Square| {
            let local = square - self.window.min;
            self.window
                .contains(square)
                .then_some([local.row as u64, local.col as u64])
        };
        let (pose, first, second) = match position.body {
            Body::Whole(state) => (state.pose as u64, local(state.square)?, [0, 0]),
            Body::Split([a, b]) => {
                let (a, b) = (local(a)?, local(b)?);
                if (a[0], a[1]) < (b[0], b[1]) {
                    (self.split_pose, a, b)
                } else {
                    (self.split_pose, b, a)
                }
            }
        };
        let fields = [pose, first[0], first[1], second[0], second[1]]
            .into_iter()
            .zip(self.starts);
        if let [word] = into {
            let bridges = position.memory.0.first().copied().unwrap_or(0);
            *word = fields.fold(bridges, |word, (field, start)| {
                word | field.wrapping_shl(start as u32)
            });
            return Some(());
        }
        into.fill(0);
        into[..position.memory.0.len()].copy_from_slice(&position.memory.0);
        fields
            .filter(|&(field, _)| field != 0)
            .for_each(|(field, start)| bits::write(into, start, field));
        Some(())
    }

    #[inline(always)]
    pub fn unpack(&self, words: &[u64]) -> Position {
        let field = |index: usize| {
            let (start, end) = (self.starts[index], self.starts[index + 1]);
            bits::read(words, start as isize) & low_bits(end - start)
        };
        let square = |index: usize| {
            self.window.min + Square::new(field(index).into(), field(index + 1).into())
        };
        let body = match field(0) {
            pose if pose == self.split_pose => Body::Split([square(1), square(3)]),
            pose => Body::Whole(State {
                square: square(1),
                pose: pose as usize,
            }),
        };
        let bridge_bits = self.starts[0];
        let mut bridges = Memory(SmallVec::from_slice(&words[..bridge_bits.div_ceil(64)]));
        if let Some(last) = bridges.0.last_mut() {
            *last &= low_bits((bridge_bits - 1) % 64 + 1);
        }
        Position {
            body,
            memory: bridges,
        }
    }
}
