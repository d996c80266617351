//! The layers of a region as bits, from which each search builds its own planes.

use crate::error::Result;
use crate::model::bits::{self, BitGrid};
use crate::model::problem::Problem;
use crate::model::rules::Need;
use crate::model::square::Rect;

pub struct Floor {
    pub rows: usize,
    /// Words in a row.
    pub words: usize,
    cols: usize,
    layers: Vec<BitGrid>,
}

impl Floor {
    pub fn new(problem: &Problem, region: Rect) -> Result<Self> {
        let layers = (0..problem.rules().layers.len()).map(|layer| problem.board.grid(&problem.barred(layer), region));
        let (rows, cols) = (region.rows() as usize, region.cols() as usize);
        Ok(Self { rows, cols, words: cols.div_ceil(64), layers: layers.collect::<Result<_>>()? })
    }

    /// Fills `into` with the squares of a row on which all the needs hold.
    #[inline]
    pub fn meeting(&self, needs: &[Need], row: usize, into: &mut [u64]) {
        into.fill(u64::MAX);
        into[self.words - 1] = bits::low_bits(self.cols - (self.words - 1) * 64);
        for need in needs {
            let Some(row) = row.checked_add_signed(need.at.row as isize).filter(|&row| row < self.rows) else {
                return into.fill(0);
            };
            let layer = self.layers[need.layer].row(row);
            if need.at.col == 0 {
                into.iter_mut().zip(layer).for_each(|(word, floor)| *word &= floor);
            } else {
                let starts = (need.at.col as isize..).step_by(64);
                into.iter_mut().zip(starts).for_each(|(word, start)| *word &= bits::read(layer, start));
            }
        }
    }

    pub fn grid(&self, needs: &[Need]) -> Result<BitGrid> {
        let mut grid = BitGrid::new(self.rows, self.cols)?;
        (0..self.rows).for_each(|row| self.meeting(needs, row, grid.row_mut(row)));
        Ok(grid)
    }
}
