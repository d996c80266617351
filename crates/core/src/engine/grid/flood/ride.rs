//! One step of a move, applied to a whole plane.

use super::plane::{Plane, WordRange, shifted};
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
    pub fn land(&self, row: usize, ray: &[u64], span: WordRange, into: &mut Plane) {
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
}
