//! The moves that are followed by their coordinates: rides, lame or long leaps, and seams.
//!
//! A ride costs the same however far it goes. So once a ride has crossed a square, the same ride
//! from any later state can stop there: all that lies beyond has had an offer at least as good.
//!
//! ```text
//! b > > a > > > > |      a was settled first, and rode to the wall; b stops once it is past a
//! ```

use super::layout::{WindowLayout, WindowPlace};
use super::moves::WindowMoves;
use crate::budget::filled;
use crate::error::Result;
use crate::math::bits;
use crate::model::piece::StepLimit;
use crate::rules::move_table::{MoveRule, MoveTable, steps_across};

pub struct Walked<'a> {
    pub rule: &'a MoveRule,
    /// The cells that this ride has crossed; empty if that cannot shorten it.
    crossed: Vec<u64>,
}

impl<'a> Walked<'a> {
    /// By the pose that they leave; empty if there are none at all.
    pub fn all(table: &'a MoveTable, layout: &WindowLayout) -> Result<Vec<Vec<Self>>> {
        let mut all = Vec::new();
        for rule in table.moves.iter().filter(|rule| !layout.is_plain(rule)) {
            all.resize_with(table.poses.len(), Vec::new);
            all[rule.from].push(Self::new(rule, layout)?);
        }
        Ok(all)
    }

    fn new(rule: &'a MoveRule, layout: &WindowLayout) -> Result<Self> {
        // A ride round a wrapped board skips its own square, which is settled unless the pose changes.
        let goes_all_the_way = match layout.wraps {
            [false, false] => rule.range >= steps_across(layout.window, rule.step),
            _ => rule.range == StepLimit::Endless && rule.from == rule.to,
        };
        let is_marked = rule.range.is_ride() && goes_all_the_way;
        let words = if is_marked { layout.cells / 64 + 1 } else { 0 };
        Ok(Self {
            rule,
            crossed: filled(0, words as usize)?,
        })
    }

    /// The place one step on, unless the move that began on `start` stops before it.
    #[inline]
    pub fn step(
        &mut self,
        moves: &WindowMoves,
        start: WindowPlace,
        place: WindowPlace,
    ) -> Option<WindowPlace> {
        let next = moves.stepped(self.rule, start, place)?;
        if !self.crossed.is_empty() {
            let cell = moves.layout.cell(next) as usize;
            if bits::get(&self.crossed, cell) {
                return None;
            }
            bits::set(&mut self.crossed, cell, true);
        }
        Some(next)
    }
}
