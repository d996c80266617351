//! Endless rides applied to a whole plane.
//!
//! A ride is one pass over the rows in its direction, each row's rays being those of the row
//! before, shifted. Most of the time goes on finding a row's words, so rides that visit the rows in
//! the same order share a pass.

use super::plane::{Plane, Span, joined, trimmed};
use crate::math::bits::BitGrid;
use crate::math::square::Offset;
use crate::model::piece::SHORT_LEAP;

/// Up to three rides that cross rows at the same pace: to the left, straight on and to the right.
pub struct Bundle {
    row_step: i32,
    /// The columns of one step to either side; 0 if no ride goes sideways.
    slant: u32,
    /// All bits are set for each ride that is in the bundle.
    members: Rays,
}

/// One word of a row, for each direction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
struct Rays {
    left: u64,
    straight: u64,
    right: u64,
}

/// The squares that a ride may cross, and those on which it may end.
#[derive(Clone, Copy)]
pub struct Ways<'a> {
    pub pass: &'a BitGrid,
    pub land: &'a BitGrid,
    pub rows: usize,
    pub width: usize,
}

impl Bundle {
    pub fn of(step: Offset) -> Self {
        let mut bundle = Self {
            row_step: step.row,
            slant: 0,
            members: Rays::default(),
        };
        bundle.add(step);
        bundle
    }

    pub fn takes(&self, step: Offset) -> bool {
        let slant = step.col.unsigned_abs();
        step.row == self.row_step && (slant == 0 || self.slant == 0 || slant == self.slant)
    }

    /// A ride's step is never 0,0, and at most `SHORT_LEAP` long, which is the width of a word.
    pub fn add(&mut self, step: Offset) {
        debug_assert!((1..=SHORT_LEAP).contains(&step.size()));
        self.slant = self.slant.max(step.col.unsigned_abs());
        match step.col {
            ..0 => self.members.left = u64::MAX,
            0 => self.members.straight = u64::MAX,
            1.. => self.members.right = u64::MAX,
        }
    }

    pub fn ride(&self, from: &Plane, ways: Ways, into: &mut Plane) {
        // The commonest slants get loops of their own, with constant shifts.
        match (self.row_step, self.slant) {
            (0, 1) => self.along_rows(1, from, ways, into),
            (0, slant) => self.along_rows(slant, from, ways, into),
            (_, 0) => self.across_rows(0, from, ways, into),
            (_, 1) => self.across_rows(1, from, ways, into),
            (_, slant) => self.across_rows(slant, from, ways, into),
        }
    }

    #[inline(always)]
    fn across_rows(&self, slant: u32, from: &Plane, ways: Ways, into: &mut Plane) {
        // The spare word at the end stays empty.
        let mut rays = vec![Rays::default(); ways.width + 1];
        let gap = self.row_step.unsigned_abs() as usize;
        for skipped in 0..gap.min(from.rows.len()) {
            let mut row = match self.row_step {
                1.. => from.rows.start + skipped,
                _ => from.rows.end - 1 - skipped,
            };
            let mut span: Span = 0..0;
            while row < ways.rows && (from.rows.contains(&row) || !span.is_empty()) {
                if slant > 0 && !span.is_empty() {
                    span = span.start.saturating_sub(1)..ways.width.min(span.end + 1);
                }
                span = joined(span, from.row(row).1);
                into.add(row, |landed| {
                    let words = [from.row(row).0, ways.pass.row(row), ways.land.row(row)];
                    self.enter_row(slant, &mut rays, words, landed, span.clone());
                    span.clone()
                });
                span = trimmed(&rays, span);
                row = row.wrapping_add_signed(self.row_step as isize);
            }
            rays[span].fill(Rays::default());
        }
    }

    /// Takes the rays one step, into a row, where they may land and where new ones begin.
    #[inline(always)]
    fn enter_row(
        &self,
        slant: u32,
        rays: &mut [Rays],
        words: [&[u64]; 3],
        landed: &mut [u64],
        span: Span,
    ) {
        let [fresh, pass, land] = words.map(|words| &words[span.clone()]);
        let rays = &mut rays[span.start..][..span.len() + 1];
        let landed = &mut landed[span];
        let mut carry = 0;
        for index in 0..landed.len() {
            let before = rays[index];
            let ray = &mut rays[index].straight;
            let straight = *ray & pass[index];
            *ray = straight | (fresh[index] & self.members.straight);
            let mut arrived = straight;
            if slant > 0 {
                let left = down(before.left, slant) | (rays[index + 1].left << (64 - slant));
                let left = left & pass[index];
                let right = (up(before.right, slant) | carry) & pass[index];
                carry = before.right >> (64 - slant);
                rays[index].left = left | (fresh[index] & self.members.left);
                rays[index].right = right | (fresh[index] & self.members.right);
                arrived |= left | right;
            }
            landed[index] |= arrived & land[index];
        }
    }

    #[inline(always)]
    fn along_rows(&self, slant: u32, from: &Plane, ways: Ways, into: &mut Plane) {
        for row in from.rows.clone() {
            let (fresh, span) = from.row(row);
            if span.is_empty() {
                continue;
            }
            let (pass, land) = (ways.pass.row(row), ways.land.row(row));
            into.add(row, |landed| {
                let (mut end, mut carry) = (span.start, 0);
                while end < span.end || (carry != 0 && end < ways.width) {
                    let begun = fresh[end] & self.members.right;
                    let ray = filled_up(up(begun, slant) | carry, pass[end], slant);
                    carry = (ray | begun) >> (64 - slant);
                    landed[end] |= ray & land[end];
                    end += 1;
                }
                let (mut start, mut carry) = (span.end, 0);
                while start > span.start || (carry != 0 && start > 0) {
                    start -= 1;
                    let begun = fresh[start] & self.members.left;
                    let ray = filled_down(down(begun, slant) | carry, pass[start], slant);
                    carry = (ray | begun) << (64 - slant);
                    landed[start] |= ray & land[start];
                }
                start..end
            });
        }
    }
}

/// A shift by 1 to 64 bits.
#[inline(always)]
fn up(word: u64, by: u32) -> u64 {
    word << (by - 1) << 1
}

#[inline(always)]
fn down(word: u64, by: u32) -> u64 {
    word >> (by - 1) >> 1
}

/// The seeds that lie in `pass`, and all that steps of `size` bits reach from them through it.
#[inline(always)]
fn filled_up(mut seeds: u64, mut pass: u64, mut size: u32) -> u64 {
    seeds &= pass;
    if size == 1 {
        // Adding a seed carries through its run of set bits.
        return seeds | pass & !pass.wrapping_add(seeds);
    }
    while size < 64 {
        seeds |= pass & seeds << size;
        pass &= pass << size;
        size *= 2;
    }
    seeds
}

#[inline(always)]
fn filled_down(mut seeds: u64, mut pass: u64, mut size: u32) -> u64 {
    seeds &= pass;
    while size < 64 {
        seeds |= pass & seeds >> size;
        pass &= pass >> size;
        size *= 2;
    }
    seeds
}
