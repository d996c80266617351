//! The states of a region as one array of bits with an empty margin, for searches that take one
//! state at a time. A move adds a constant to a bit's number.

use super::Flood;
use super::floor::Floor;
use crate::budget::{Held, filled};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::Offset;
use crate::rules::move_table::Need;
use crate::rules::position::State;

pub struct StateBits {
    /// Bits from one row to the next, and from one plane to the next.
    pub stride: usize,
    plane: usize,
    /// The bit of the region's first square.
    corner: usize,
    /// The unvisited legal squares of each pose, then the layers that conditions read.
    pub open: Vec<u64>,
    pub arrivals: LastMoves,
    _held: Held,
}

/// For each state, the number of the move that found it among those into its pose.
pub struct LastMoves {
    /// Empty if no route is kept.
    words: Vec<u64>,
    /// A number takes `1 << log_bits` bits.
    log_bits: u32,
}

impl LastMoves {
    #[inline(always)]
    pub fn record(&mut self, bit: usize, number: u64) {
        let at = bit << self.log_bits;
        if let Some(word) = self.words.get_mut(at / 64) {
            *word |= number << (at % 64);
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "moves are few")]
    pub fn read(&self, bit: usize) -> usize {
        let at = bit << self.log_bits;
        (self.words[at / 64] >> (at % 64) & bits::low_bits(1 << self.log_bits)) as usize
    }
}

impl StateBits {
    pub fn new(flood: &Flood, floor: Floor, keeps_route: bool) -> Result<Self> {
        let rules = &*flood.rules;
        let margin = 2 * rules.radius() as usize;
        let stride = floor.cols + margin;
        let plane = (floor.rows + margin) * stride;
        let corner = margin * stride + margin;
        let mut planes: Vec<Vec<Need>> = rules.poses.iter().map(|pose| pose.rest.clone()).collect();
        if rules.has_conditions() {
            let at = Offset::ZERO;
            planes.extend((0..rules.layers.len()).map(|layer| vec![Need { layer, at }]));
        }
        let log_bits = flood.arrival_bits().next_power_of_two().ilog2();
        let words = |planes: usize| (planes * plane + 2 * corner) / 64 + 2;
        let route_words = usize::from(keeps_route) * (words(rules.poses.len()) << log_bits);

        let held = flood
            .budget
            .hold(8 * (words(planes.len()) + route_words) as u128, super::WHAT)?;
        let mut open = filled(0, words(planes.len()))?;
        let mut row_bits = vec![0; floor.words];
        for (number, needs) in planes.iter().enumerate() {
            for row in 0..floor.rows {
                floor.meeting(needs, row, 0, &mut row_bits);
                let first = number * plane + corner + row * stride;
                for (start, &word) in (first..).step_by(64).zip(&row_bits) {
                    bits::write(&mut open, start, word);
                }
            }
        }
        Ok(Self {
            _held: held,
            stride,
            plane,
            corner,
            open,
            arrivals: LastMoves {
                words: filled(0, route_words)?,
                log_bits,
            },
        })
    }

    pub fn bit(&self, flood: &Flood, state: State) -> usize {
        let (row, col) = flood.region.local(state.square);
        state.pose * self.plane + self.corner + row * self.stride + col
    }

    /// From a bit of one plane to the bit that lies `by` away in another.
    pub fn shift(&self, from_plane: usize, to_plane: usize, by: Offset) -> isize {
        (to_plane as isize - from_plane as isize) * self.plane as isize
            + by.row as isize * self.stride as isize
            + by.col as isize
    }

    /// A bit's row times the stride, plus its column.
    #[inline(always)]
    pub fn cell(&self, bit: usize, pose: usize) -> usize {
        bit - pose * self.plane - self.corner
    }
}
