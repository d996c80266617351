//! Numbers the states of a window, so that a short leap is one addition.

use crate::math::square::{Offset, Rect, Square};
use crate::model::axis::Axis;
use crate::rules::move_table::MoveRule;
use crate::rules::problem::Problem;

/// A longer leap is followed by its coordinates, so that margins stay thin.
const WIDEST_MARGIN: i32 = 8;
/// Rows of this many squares or more are padded, lest a front crowd into a few cache sets.
const WIDE_ROW: i128 = 512;
const PADDED_ROW_UNIT: i128 = 128;
const PADDED_ROW_SKEW: i128 = 72;

/// A row and a column, counted from the window's corner.
pub type WindowPlace = [i64; 2];

/// A state's number is its cell, followed by the bits of its pose. Cells run in reading order, with
/// margins on which no piece can rest.
#[derive(Clone, Copy)]
pub struct WindowLayout {
    /// On a wrapped axis that it does not span, it may reach over the seam.
    pub window: Rect,
    pub sides: WindowPlace,
    /// Whether the window spans a wrapped axis.
    pub wraps: [bool; 2],
    pub pose_bits: u32,
    pub cells: u32,
    stride: u32,
    first_cell: u32,
}

impl WindowLayout {
    /// `None` if there are 2^32 states or more.
    pub fn new(problem: &Problem, window: Rect) -> Option<Self> {
        let sides = [window.rows(), window.cols()];
        let mut layout = Self {
            window,
            sides: [
                u32::try_from(sides[0]).ok()?.into(),
                u32::try_from(sides[1]).ok()?.into(),
            ],
            wraps: circles(problem, window),
            pose_bits: problem.table().poses.len().next_power_of_two().ilog2(),
            cells: 0,
            stride: 0,
            first_cell: 0,
        };
        let mut margin = Square::default();
        for m in problem.table().moves.iter().filter(|m| layout.is_plain(m)) {
            margin.row = margin.row.max(m.step.row.abs().into());
            margin.col = margin.col.max(m.step.col.abs().into());
        }
        let mut stride = window.cols() + margin.col;
        if stride >= WIDE_ROW {
            stride += (PADDED_ROW_SKEW - stride).rem_euclid(PADDED_ROW_UNIT);
        }
        let first_cell = margin.row * stride + margin.col;
        layout.stride = stride.try_into().ok()?;
        layout.first_cell = first_cell.try_into().ok()?;
        layout.cells = (2 * first_cell + window.rows() * stride).try_into().ok()?;
        layout.cells.checked_mul(1 << layout.pose_bits)?;
        Some(layout)
    }

    pub fn states(&self) -> usize {
        (self.cells << self.pose_bits) as usize
    }

    /// Whether a move needs nothing but its landing, and ends in the window or its margin.
    pub fn is_plain(&self, m: &MoveRule) -> bool {
        let is_short = |axis: usize, step: i32| {
            let fits = i64::from(step.abs()) < self.sides[axis] && step.abs() <= WIDEST_MARGIN;
            step == 0 || fits && !self.wraps[axis]
        };
        !m.range.is_ride()
            && m.conditions().next().is_none()
            && is_short(0, m.step.row)
            && is_short(1, m.step.col)
    }

    /// What a plain move adds to the number of a state, modulo 2^32.
    #[expect(clippy::cast_possible_truncation, reason = "the sum wraps")]
    pub fn jump(&self, m: &MoveRule) -> u32 {
        let cells = i64::from(m.step.row) * i64::from(self.stride) + i64::from(m.step.col);
        ((cells << self.pose_bits) + m.to as i64 - m.from as i64) as u32
    }

    /// The place one step on, unless that is outside the window.
    #[inline]
    pub fn stepped(&self, place: WindowPlace, step: Offset) -> Option<WindowPlace> {
        let along = |axis: usize, step: i32| {
            let at = place[axis] + i64::from(step);
            if (0..self.sides[axis]).contains(&at) {
                Some(at)
            } else {
                self.wraps[axis].then(|| at.rem_euclid(self.sides[axis]))
            }
        };
        Some([along(0, step.row)?, along(1, step.col)?])
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "cells are below 2^32")]
    pub fn cell(&self, [row, col]: WindowPlace) -> u32 {
        self.first_cell + row as u32 * self.stride + col as u32
    }

    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "states are below 2^32")]
    pub fn state(&self, place: WindowPlace, pose: usize) -> u32 {
        (self.cell(place) << self.pose_bits) + pose as u32
    }

    /// The cell and the pose of a state.
    #[inline(always)]
    pub fn split(&self, state: u32) -> (u32, usize) {
        let pose = state & ((1 << self.pose_bits) - 1);
        (state >> self.pose_bits, pose as usize)
    }

    #[inline]
    pub fn place(&self, cell: u32) -> WindowPlace {
        let cell = cell - self.first_cell;
        [(cell / self.stride).into(), (cell % self.stride).into()]
    }

    /// A square of the window as a place.
    #[expect(clippy::cast_possible_truncation, reason = "sides are below 2^32")]
    pub fn place_of(&self, square: Square) -> WindowPlace {
        let square = square - self.window.min;
        [square.row as i64, square.col as i64]
    }

    /// The square of a cell, before any wrapping.
    #[inline]
    pub fn square(&self, cell: u32) -> Square {
        let [row, col] = self.place(cell);
        self.window.min + Square::new(row.into(), col.into())
    }
}

/// For the rows and the columns, whether routes inside a window may cross a seam.
pub fn circles(problem: &Problem, window: Rect) -> [bool; 2] {
    let [rows, cols] = problem.board().axes();
    let spans = |axis, length| axis == Axis::Wrapped { length };
    [spans(rows, window.rows()), spans(cols, window.cols())]
}
