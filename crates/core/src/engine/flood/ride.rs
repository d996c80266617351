//! A move applied to a whole plane.
//!
//! A ride is one pass over the rows in its direction, each row's rays being those of the row before, shifted.

use super::plane::{Plane, Span, joined, shifted, trimmed};
use crate::math::bits::BitGrid;
use crate::rules::move_table::MoveRule;

/// One move, with the grids that its steps and its landing must lie in.
pub struct Ride<'a> {
    pub m: &'a MoveRule,
    pub pass: &'a BitGrid,
    pub land: Option<&'a BitGrid>,
    pub rows: usize,
}

impl Ride<'_> {
    fn row_after(&self, row: usize) -> Option<usize> {
        row.checked_add_signed(self.m.step.row as isize)
            .filter(|&row| row < self.rows)
    }

    pub fn step(&self, from: &Plane, into: &mut Plane) {
        for (row, to) in from
            .rows
            .clone()
            .filter_map(|row| Some((row, self.row_after(row)?)))
        {
            let ((words, span), pass) = (from.row(row), self.pass.row(to));
            into.add(to, |into| {
                shifted(words, span, self.m.step.col, |index, word| {
                    into[index] |= word & pass[index]
                })
            });
        }
    }

    #[inline(always)]
    pub fn land(&self, row: usize, ray: &[u64], span: Span, into: &mut Plane) {
        into.add(row, |into| {
            let words = into[span.clone()].iter_mut().zip(&ray[span.clone()]);
            match self.land {
                None => words.for_each(|(into, ray)| *into |= ray),
                Some(land) => words
                    .zip(&land.row(row)[span.clone()])
                    .for_each(|((into, ray), land)| *into |= ray & land),
            }
            span
        });
    }

    pub fn across_rows(&self, from: &Plane, width: usize, into: &mut Plane) {
        let mut ray = vec![0; width];
        let gap = (self.m.step.row.unsigned_abs() as usize).min(from.rows.len());
        for skipped in 0..gap {
            let mut row = if self.m.step.row > 0 {
                from.rows.start + skipped
            } else {
                from.rows.end - 1 - skipped
            };
            let mut span = 0..0;
            while let Some(to) = self
                .row_after(row)
                .filter(|_| from.rows.contains(&row) || !span.is_empty())
            {
                let ((words, fresh), pass) = (from.row(row), self.pass.row(to));
                span = advanced(&mut ray, words, pass, joined(span, fresh), self.m.step.col);
                self.land(to, &ray, span.clone(), into);
                row = to;
            }
            ray[span].fill(0);
        }
    }

    pub fn along_rows(&self, from: &Plane, width: usize, into: &mut Plane) {
        let (mut ray, size) = (vec![0; width], self.m.step.col.unsigned_abs());
        for row in from.rows.clone() {
            let ((words, span), pass) = (from.row(row), self.pass.row(row));
            if span.is_empty() {
                continue;
            }
            let (mut carry, mut written) = (0, span.clone());
            // Seen in a mirror, a ride to the left is one to the right.
            let mut fill = |index: usize, seen: fn(u64) -> u64| {
                if words[index] | carry == 0 {
                    ray[index] = 0;
                    return false;
                }
                let (word, pass) = (seen(words[index]), seen(pass[index]));
                let filled = filled_upward((word << (size - 1) << 1 | carry) & pass, pass, size);
                (ray[index], carry) = (seen(filled), (filled | word) >> (64 - size));
                written = written.start.min(index)..written.end.max(index + 1);
                carry != 0
            };
            if self.m.step.col > 0 {
                (span.start..width)
                    .find(|&index| !fill(index, |word| word) && index + 1 >= span.end);
            } else {
                (0..span.end)
                    .rfind(|&index| !fill(index, u64::reverse_bits) && index <= span.start);
            }
            self.land(row, &ray, written, into);
        }
    }
}

/// Adds `fresh` to the rays, moves them `by` columns and keeps those in `pass`, all in one go. Gives their span.
#[inline(always)]
fn advanced(ray: &mut [u64], fresh: &[u64], pass: &[u64], mut span: Span, by: i32) -> Span {
    if span.is_empty() {
        return span;
    }
    span = span.start.saturating_sub(usize::from(by < 0))
        ..(span.end + usize::from(by > 0)).min(ray.len());
    let words = ray[span.clone()]
        .iter_mut()
        .zip(&fresh[span.clone()])
        .zip(&pass[span.clone()]);
    let (size, mut carry) = (by.unsigned_abs(), 0);
    match by {
        0 => words.for_each(|((ray, fresh), pass)| *ray = (*ray | fresh) & pass),
        1.. => words.for_each(|((ray, fresh), pass)| {
            let word = *ray | fresh;
            (*ray, carry) = (
                (word << (size - 1) << 1 | carry) & pass,
                word >> (64 - size),
            );
        }),
        _ => words.rev().for_each(|((ray, fresh), pass)| {
            let word = *ray | fresh;
            (*ray, carry) = (
                (word >> (size - 1) >> 1 | carry) & pass,
                word << (64 - size),
            );
        }),
    }
    trimmed(ray, span)
}

/// `seeds` and all that steps of `size` bits reach from them through `pass`, which holds the seeds.
#[inline(always)]
fn filled_upward(mut seeds: u64, mut pass: u64, mut size: u32) -> u64 {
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
