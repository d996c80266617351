//! What a sweep remembers of each front, to find its way back from the goal.

use super::Flood;
use super::plane::Plane;
use crate::budget::Held;
use crate::error::{Error, Result};
use crate::math::bits::{self, BitGrid};
use crate::model::route::Step;
use crate::rules::position::State;

/// Each state's depth, one bit to a plane. Where moves can be taken back, neighbours differ by at most one
/// depth, and the depth modulo 3 tells them apart.
pub struct Labels {
    is_reversible: bool,
    planes: Vec<Vec<BitGrid>>,
    held: Vec<Held>,
}

impl Labels {
    pub fn new(flood: &Flood) -> Self {
        Self {
            is_reversible: flood.rules.is_reversible(),
            planes: Vec::new(),
            held: Vec::new(),
        }
    }

    fn label(&self, depth: u64) -> u64 {
        1 + if self.is_reversible { depth % 3 } else { depth }
    }

    pub fn write(&mut self, flood: &Flood, frontier: &[Plane], depth: u64) -> Result<()> {
        for bit in bits::ones(self.label(depth)) {
            if bit == self.planes.len() {
                self.held.push(flood.hold_planes(frontier.len())?);
                let grids = frontier.iter().map(|_| flood.empty_grid());
                self.planes.push(grids.collect::<Result<_>>()?);
            }
            for (plane, labels) in frontier.iter().zip(&mut self.planes[bit]) {
                plane.each_word(|row, index, word| labels.row_mut(row)[index] |= word);
            }
        }
        Ok(())
    }

    pub fn words_to(&self, flood: &Flood, mut state: State, depths: u64) -> Result<Vec<Step>> {
        let (problem, arrivals, mut steps) = (flood.problem, flood.rules.arrivals(), Vec::new());
        let read = |state: State| {
            let (row, col) = flood.region.local(state.square);
            self.planes.iter().rev().fold(0, |label, planes| {
                label << 1 | u64::from(planes[state.pose].get(row, col))
            })
        };
        let bridges = &problem.start().memory;
        let holds = |need, square| {
            flood.region.contains(square) && problem.game.holds(need, square, bridges)
        };
        for depth in (0..depths).rev() {
            let is_origin = |state: State| {
                flood.region.contains(state.square) && read(state) == self.label(depth)
            };
            let origin = |m| flood.rules.way_back(m, state.square, holds, is_origin);
            let moves = arrivals[state.pose]
                .iter()
                .map(|&number| &flood.rules.moves[number]);
            let mut moves = moves.filter(|m| problem.game.may_land(m, state.square, bridges));
            let (before, step) = moves.find_map(origin).ok_or_else(Error::lost_route)?;
            steps.push(step);
            state = before;
        }
        steps.reverse();
        Ok(steps)
    }
}
