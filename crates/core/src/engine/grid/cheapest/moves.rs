//! The moves of a problem inside a window, followed by their coordinates.

use super::layout::{WindowLayout, WindowPlace};
use super::prices::TilePrices;
use super::terrain::Layers;
use crate::budget::{Budget, work};
use crate::error::{Error, Result};
use crate::model::route::Step;
use crate::rules::features::Features;
use crate::rules::move_table::{MoveRule, sum_of_prices};
use crate::rules::problem::Problem;

pub struct WindowMoves<'a> {
    pub problem: &'a Problem,
    pub layout: WindowLayout,
    pub layers: Layers,
    pub tile_prices: Option<TilePrices<'a>>,
}

impl WindowMoves<'_> {
    /// Where one more step of a move that began on `start` leads, if it has floor.
    #[inline]
    pub fn stepped(
        &self,
        rule: &MoveRule,
        start: WindowPlace,
        place: WindowPlace,
    ) -> Option<WindowPlace> {
        let next = self.layout.stepped(place, rule.step)?;
        let holds = |need| self.layers.holds(need, next);
        let is_free = match rule.range.is_ride() {
            true => next != start && self.problem.table().passage(rule).all(holds),
            false => rule.legs.iter().copied().all(holds),
        };
        is_free.then_some(next)
    }

    #[inline]
    pub fn may_enter(&self, rule: &MoveRule, place: WindowPlace) -> bool {
        let mut needs = rule.enter.iter();
        needs.all(|&need| self.layers.holds(need, place))
    }

    /// What a move with this price of its own costs, when it ends in a state.
    #[inline(always)]
    pub fn cost(&self, price: Option<u64>, state: u32) -> u64 {
        let tiles = self.tile_prices.as_ref();
        sum_of_prices([price, tiles.and_then(|tiles| tiles.under(state))]).unwrap_or(1)
    }

    /// The cheapest move from one state to another.
    pub fn word_between(&self, from: u32, to: u32, budget: &Budget) -> Result<Step> {
        let (cell, pose) = self.layout.split(from);
        let (to_cell, to_pose) = self.layout.split(to);
        let [start, end] = [cell, to_cell].map(|cell| self.layout.place(cell));
        let mut ways = Vec::new();
        for rule in self.problem.table().moves_from(pose) {
            if rule.to != to_pose || !self.may_enter(rule, end) {
                continue;
            }
            let step = |&place: &WindowPlace| self.stepped(rule, start, place);
            let places = std::iter::successors(step(&start), step);
            for (times, place) in (1..=rule.range.steps()).zip(places) {
                budget.spend(work::ARITHMETIC)?;
                if place == end {
                    ways.push((rule, times));
                    break;
                }
            }
        }
        let cost = |rule: &MoveRule| self.cost(rule.price, to);
        let (rule, times) = match ways[..] {
            [only] => only,
            _ => ways
                .into_iter()
                .min_by_key(|(rule, _)| cost(rule))
                .ok_or_else(Error::lost_route)?,
        };
        Ok(rule.name(times))
    }
}

/// For each pose, the price that all moves into it have. `None` if two such moves differ.
pub fn price_of_each_pose(problem: &Problem) -> Option<Vec<Option<u64>>> {
    let table = problem.table();
    let mut prices = vec![None; table.poses.len()];
    let mut moves = table.moves.iter();
    let agree = moves.all(|m| *prices[m.to].get_or_insert(m.price) == m.price);
    agree.then(|| prices.into_iter().map(Option::flatten).collect())
}

/// No move costs less.
pub fn cheapest_move(problem: &Problem) -> u64 {
    let costs = problem.table().moves.iter().map(MoveRule::cost);
    match problem.game.has_any(Features::TILE_PRICES) {
        true => 0,
        false => costs.min().unwrap_or(0),
    }
}

/// No move costs more.
pub fn dearest_move(problem: &Problem) -> u64 {
    let table = problem.table();
    let maps = problem.board().map.iter();
    let tile = maps.flat_map(|map| map.price_bounds()).max();
    let cost = |m: &MoveRule| {
        let squares = table.poses[m.to].rest.len() as u64;
        m.price.unwrap_or(0) + squares * tile.unwrap_or(0)
    };
    table.moves.iter().map(cost).fold(1, u64::max)
}
