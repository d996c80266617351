//! The layers of a region as bits, from which each search builds its own planes.

use crate::error::Result;
use crate::math::bits::{self, BitGrid};
use crate::math::square::Rect;
use crate::rules::move_table::{MoveTable, Need};
use crate::rules::problem::Problem;

pub struct Floor {
    pub rows: usize,
    /// Words in a row.
    pub words: usize,
    cols: usize,
    layers: Vec<BitGrid>,
}

impl Floor {
    pub fn new(problem: &Problem, region: Rect) -> Result<Self> {
        let layers = (0..problem.table().layers.len())
            .map(|layer| problem.board().grid(&problem.game.barred(layer), region));
        let (rows, cols) = (region.rows() as usize, region.cols() as usize);
        Ok(Self {
            rows,
            cols,
            words: cols.div_ceil(64),
            layers: layers.collect::<Result<_>>()?,
        })
    }

    pub fn into_layers(self) -> Vec<BitGrid> {
        self.layers
    }

    /// Fills `into` with the squares of a row on which all the needs hold.
    #[inline]
    pub fn meeting(&self, needs: &[Need], row: usize, into: &mut [u64]) {
        into.fill(u64::MAX);
        into[self.words - 1] = bits::low_bits(self.cols - (self.words - 1) * 64);
        for need in needs {
            let Some(row) = row
                .checked_add_signed(need.at.row as isize)
                .filter(|&row| row < self.rows)
            else {
                return into.fill(0);
            };
            let layer = self.layers[need.layer].row(row);
            if need.at.col == 0 {
                into.iter_mut()
                    .zip(layer)
                    .for_each(|(word, floor)| *word &= floor);
            } else {
                let starts = (need.at.col as isize..).step_by(64);
                into.iter_mut()
                    .zip(starts)
                    .for_each(|(word, start)| *word &= bits::read(layer, start));
            }
        }
    }

    /// Whether a large region, judged by a few rows, leaves a state little more than a way in and a way out.
    pub fn is_corridors(&self, rules: &MoveTable) -> bool {
        if self.rows < 256 || self.cols < 256 {
            return false;
        }
        let mut words = vec![0; self.words];
        let mut count = |needs: &[Need]| {
            let rows = (1..=16).map(|sample| sample * (self.rows / 34 * 2 - 1));
            let in_row = |row: usize| {
                self.meeting(needs, row, &mut words);
                words
                    .iter()
                    .map(|word| word.count_ones() as usize)
                    .sum::<usize>()
            };
            rows.map(in_row).sum::<usize>()
        };
        let (mut states, mut tried, mut legal) = (0, 0, 0);
        for (pose, rule) in rules.poses.iter().enumerate().take(4) {
            let here = count(&rule.rest);
            for m in rules.moves_from(pose) {
                let needs = rules
                    .landing(m)
                    .map(|need| need.shifted(m.step))
                    .chain(rule.rest.iter().copied());
                (tried, legal) = (tried + here, legal + count(&needs.collect::<Vec<_>>()));
            }
            states += here;
        }
        10 * legal < 22 * states && 10 * legal < 6 * tried
    }

    pub fn grid(&self, needs: &[Need]) -> Result<BitGrid> {
        let mut grid = BitGrid::new(self.rows, self.cols)?;
        (0..self.rows).for_each(|row| self.meeting(needs, row, grid.row_mut(row)));
        Ok(grid)
    }
}
