//! The states of a window in which a route arrives.

use super::history::Queued;
use super::layout::WindowLayout;
use crate::budget::{Budget, filled, work};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::Rect;
use crate::model::goal::Goal;
use crate::rules::problem::Problem;

pub struct Goals<'a> {
    problem: &'a Problem,
    layout: WindowLayout,
    cells: Vec<u64>,
    /// All lie in this range, which rules out most states at once.
    states: std::ops::Range<u32>,
}

impl<'a> Goals<'a> {
    pub fn new(
        problem: &'a Problem,
        layout: &WindowLayout,
        goal: &Goal,
        budget: &Budget,
    ) -> Result<Self> {
        let mut cells = filled(0, layout.cells as usize / 64 + 1)?;
        let mut first_cell = layout.cells;
        let mut end_cell = 0;
        for (part, shift) in problem.board().parts(layout.window) {
            let rects = match goal {
                Goal::Square(square) => vec![Rect::at(*square).intersection(part)],
                Goal::Among(region) => region.inside(part).collect(),
                Goal::Anywhere => vec![part],
            };
            for rect in rects.into_iter().filter(|rect| !rect.is_empty()) {
                let [top, left] = layout.place_of(rect.min + shift);
                let [bottom, right] = layout.place_of(rect.max + shift);
                for row in top..=bottom {
                    budget.spend(work::ARITHMETIC + right.abs_diff(left) / 64)?;
                    let end = layout.cell([row, right]) as usize + 1;
                    for cell in (layout.cell([row, left]) as usize..end).step_by(64) {
                        bits::write(&mut cells, cell, bits::low_bits(end - cell));
                    }
                }
                first_cell = first_cell.min(layout.cell([top, left]));
                end_cell = end_cell.max(layout.cell([bottom, right]) + 1);
            }
        }
        Ok(Self {
            problem,
            layout: *layout,
            cells,
            states: first_cell << layout.pose_bits..end_cell << layout.pose_bits,
        })
    }

    pub fn first_among(&self, batch: &[Queued]) -> Option<Queued> {
        // This pass has no branch, so it is vectorised.
        let is_near = |entry: &Queued| self.states.contains(&entry.state);
        if !batch.iter().fold(false, |any, entry| any | is_near(entry)) {
            return None;
        }
        batch.iter().copied().find(|entry| {
            let (cell, pose) = self.layout.split(entry.state);
            bits::get(&self.cells, cell as usize) && self.problem.table().poses[pose].ends
        })
    }
}
