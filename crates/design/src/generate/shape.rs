//! The blemishes that can be seen on a map without playing it, kept up to date square by square.

use super::canvas::Canvas;
use super::palette::{Content, FLOOR, HOLE};

/// A square that differs from the floor plan.
const OFF_PLAN: u64 = 2;
/// A tile with rules that is no part of a carpet.
const CLUTTER: u64 = 3;
/// A corner of the floor's outline.
const CORNER: u64 = 2;
/// Two tiles that meet only at a point.
const PINCH: u64 = 10;
/// A tile with at most one tile beside it, or a hole with no hole beside it.
const SPECK: u64 = 4;

/// Holes all round the map spare the tests for its edges.
const MARGIN: usize = 2;

pub struct Silhouette<'a> {
    canvas: &'a Canvas<'a>,
    plan: &'a [Content],
    /// The map within its margin.
    grid: Vec<Content>,
    width: usize,
    pub blemishes: u64,
}

impl<'a> Silhouette<'a> {
    pub fn new(canvas: &'a Canvas, plan: &'a [Content], cells: &[Content]) -> Self {
        let width = canvas.cols() + 2 * MARGIN;
        let height = cells.len() / canvas.cols() + 2 * MARGIN;
        let mut shape = Self {
            canvas,
            plan,
            grid: vec![HOLE; height * width],
            width,
            blemishes: OFF_PLAN * plan.iter().flatten().count() as u64,
        };
        for (square, &cell) in cells.iter().enumerate() {
            shape.set(square, cell);
        }
        shape
    }

    pub fn set(&mut self, square: usize, cell: Content) {
        let cols = self.canvas.cols();
        let at = (square / cols + MARGIN) * self.width + square % cols + MARGIN;
        if self.grid[at] != cell {
            self.blemishes -= self.touching(square, at);
            self.grid[at] = cell;
            self.blemishes += self.touching(square, at);
        }
    }

    /// The blemishes in which one square has a part. A carpet's outline counts half as much as the floor's.
    fn touching(&self, square: usize, at: usize) -> u64 {
        let cell = self.grid[at];
        let carpets = &self.canvas.palette.carpets;
        let is_clutter = cell != HOLE && cell != FLOOR && !carpets.contains(&cell);
        let mut sum =
            OFF_PLAN * u64::from(cell != self.plan[square]) + CLUTTER * u64::from(is_clutter);
        sum += self.outline(at, |cell| cell != HOLE);
        for &carpet in carpets {
            sum += self.outline(at, |cell| cell == carpet) / 2;
        }
        sum
    }

    fn outline(&self, centre: usize, belongs: impl Fn(Content) -> bool) -> u64 {
        let width = self.width;
        let bit = |at: usize| u64::from(belongs(self.grid[at]));
        let mut sum = 0;
        for at in [
            centre,
            centre - 1,
            centre + 1,
            centre - width,
            centre + width,
        ] {
            let beside = bit(at - 1) + bit(at + 1) + bit(at - width) + bit(at + width);
            sum += SPECK
                * u64::from(if bit(at) == 1 {
                    beside <= 1
                } else {
                    beside == 4
                });
        }
        // Each block of two squares by two has a point of the outline at its middle.
        for at in [centre, centre - 1, centre - width, centre - width - 1] {
            let falling = bit(at) + bit(at + width + 1);
            let rising = bit(at + 1) + bit(at + width);
            sum += CORNER * ((falling + rising) % 2);
            sum += PINCH * u64::from(falling.abs_diff(rising) == 2);
        }
        sum
    }
}
