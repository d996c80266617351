//! One move on one panel, in vector instructions.

use fearless_simd::{Simd, prelude::*, u32x16};

pub const ROWS: usize = 16;
pub const COLS: usize = 32;
/// The planes that number a pose's arrivals.
pub const ROUTE_BITS: usize = 4;

pub const DISTANCE: u8 = 0;
pub const ROUTE: u8 = 1;
pub const TALLY: u8 = 2;
/// Tallies without depths: each panel is filled in place as far as it goes.
pub const SATURATE: u8 = 3;

/// Reads a plane at a fixed offset from a panel.
#[derive(Clone, Copy)]
pub struct Tap {
    pub at: usize,
    pub shift: u32,
}

pub struct Inflow {
    pub tap: Tap,
    pub conditions: Vec<Tap>,
    /// Each bit of its number, spread over a word.
    pub number: [u32; ROUTE_BITS],
}

pub struct PoseInflows {
    pub arrivals: Vec<Inflow>,
    pub has_conditions: bool,
    pub ends: bool,
    /// Where its unvisited squares, and then its route planes, lie among a panel's records.
    pub record: usize,
    pub route_bits: usize,
}

/// What a visit to a panel has found.
pub struct New<S: Simd> {
    pub any: u32x16<S>,
    /// Squares on which a route may end.
    pub ending: u32x16<S>,
    /// In each row, the number of states in which a route may end.
    pub states: u32x16<S>,
    /// Whether the panel has no unvisited state left.
    pub is_full: bool,
}

pub struct Kernel<'a, S> {
    pub simd: S,
    pub poses: &'a [PoseInflows],
    pub plane: usize,
    pub height: usize,
    pub read: usize,
    pub write: usize,
    pub by_state: bool,
}

impl<S: Simd> Kernel<'_, S> {
    #[inline(always)]
    fn pull(&self, planes: &[u32], at: usize, tap: Tap) -> u32x16<S> {
        let at = at.wrapping_add(tap.at);
        let low = u32x16::from_slice(self.simd, &planes[at..at + ROWS]);
        if tap.shift == 0 {
            return low;
        }
        let next_strip = at + self.height;
        (low >> tap.shift)
            | (u32x16::from_slice(self.simd, &planes[next_strip..next_strip + ROWS])
                << (32 - tap.shift))
    }

    /// One move on one panel. Tells whether the panel should be stepped again at once.
    #[inline(always)]
    pub fn step<const MODE: u8>(
        &self,
        planes: &mut [u32],
        record: &mut [u32],
        at: usize,
        all: &mut New<S>,
    ) -> bool {
        let zero = u32x16::splat(self.simd, 0);
        let (mut any, mut left, mut write) = (zero, zero, self.write + at);
        for pose in self.poses {
            let before = u32x16::from_slice(self.simd, &record[pose.record..][..ROWS]);
            let (mut open, mut route) = (before, [zero; ROUTE_BITS]);
            for arrival in &pose.arrivals {
                let mut hit = self.pull(planes, self.read + at, arrival.tap);
                for &condition in if pose.has_conditions {
                    &arrival.conditions[..]
                } else {
                    &[]
                } {
                    hit &= self.pull(planes, at, condition);
                }
                if MODE == ROUTE {
                    for (plane, &bit) in route.iter_mut().zip(&arrival.number) {
                        *plane |= hit & open & u32x16::splat(self.simd, bit);
                    }
                }
                open &= !hit;
            }
            let new = before ^ open;
            open.store_slice(&mut record[pose.record..][..ROWS]);
            let frontier = &mut planes[write..write + ROWS];
            if MODE == SATURATE {
                new | u32x16::from_slice(self.simd, frontier)
            } else {
                new
            }
            .store_slice(frontier);
            for (index, plane) in route.into_iter().enumerate() {
                if MODE == ROUTE && index < pose.route_bits {
                    let kept = &mut record[pose.record + (1 + index) * ROWS..][..ROWS];
                    (plane | u32x16::from_slice(self.simd, kept)).store_slice(kept);
                }
            }
            if MODE >= TALLY && pose.ends {
                all.ending |= new;
                if self.by_state {
                    all.states += new.count_ones();
                }
            }
            any |= new;
            left |= open;
            write += self.plane;
        }
        all.any |= any;
        all.is_full = !left.simd_ne(zero).any_true();
        MODE == SATURATE && !all.is_full && any.simd_ne(zero).any_true()
    }
}
