//! Tallies states that are found one at a time.

use super::Flood;
use crate::budget::filled;
use crate::engine::tally::Tally;
use crate::error::Result;
use crate::math::bits;

pub struct Counter<'a> {
    tally: &'a mut Tally,
    /// For each pose, whether a route may end in it.
    ends: Vec<bool>,
    /// The cells from one row to the next.
    stride: usize,
    /// The cells that were counted; empty unless several poses could count one twice.
    counted: Vec<u64>,
}

impl<'a> Counter<'a> {
    pub fn new(flood: &Flood, tally: &'a mut Tally, stride: usize) -> Result<Self> {
        let words = (flood.region.rows() as usize * stride).div_ceil(64);
        Ok(Self {
            counted: filled(0, usize::from(flood.shares_squares(Some(tally))) * words)?,
            ends: flood.rules.poses.iter().map(|pose| pose.ends).collect(),
            tally,
            stride,
        })
    }

    /// `cell` is the square's row times the stride, plus its column.
    #[inline(always)]
    pub fn count(&mut self, cell: usize, pose: usize, depth: u64) {
        if !self.ends[pose] {
            return;
        }
        if !self.counted.is_empty() {
            if bits::get(&self.counted, cell) {
                return;
            }
            bits::set(&mut self.counted, cell, true);
        }
        self.tally.add(depth, 1);
        if self.tally.field.is_some() {
            self.tally
                .mark(depth, cell / self.stride, cell % self.stride, 1);
        }
    }
}
