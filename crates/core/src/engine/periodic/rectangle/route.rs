//! A cheapest route, traced back from the goal with its cycles repeated by arithmetic.
//!
//! The lookup gives the least cost to every square and pose, so a cheapest route can be traced back
//! one move at a time. When the last few stretches form a cycle of poses, we ask how many more copies
//! of it can go before them. So many copies can, if the earliest of them is on the board, for then
//! all those between are too; and if the least cost to its beginning is lower by just their cost, for
//! then the route is still a cheapest one. The copies become one stretch, which may be part of a
//! longer cycle in its turn, as when a route bounces between the sides of a long board.

use super::lookup::RectangleLookup;
use super::moves::Leap;
use crate::budget::{Budget, work};
use crate::engine::Solution;
use crate::error::{Error, Result};
use crate::math::square::{Rect, Square};
use crate::model::route::Route;

/// A cycle is written as a repeat only where that saves so many copies.
const FEWEST_COPIES: u128 = 3;
/// Routes fall into their cycles after far fewer single moves than this.
const MOST_TRACED: usize = 4096;

#[derive(Clone, Copy)]
struct Stop {
    square: Square,
    pose: usize,
    /// The least cost of coming here.
    cost: u128,
}

struct Stretch {
    end: Stop,
    route: Route,
    moves: u128,
    touches: Rect,
}

/// So many more copies of the stretches from the one at `first` on.
struct Cycle {
    first: usize,
    copies: u128,
    touches: Rect,
    /// Where the earliest copy begins.
    from: Stop,
}

struct Tracer<'a> {
    lookup: &'a RectangleLookup,
    area: Rect,
    start: Square,
    /// From the goal backward.
    stretches: Vec<Stretch>,
    /// Where the earliest stretch begins.
    at: Stop,
    budget: &'a Budget,
}

/// `None` if there is no route.
pub fn best_route(
    lookup: &RectangleLookup,
    area: Rect,
    [start, goal]: [Square; 2],
    budget: &Budget,
) -> Result<Option<Solution>> {
    let stop = |&pose: &usize| {
        let cost = lookup.least_cost_in(&[pose], area, start, goal)?;
        let square = goal;
        Some(Stop { square, pose, cost })
    };
    let ends = lookup.moves().ends.iter().filter_map(stop);
    let Some(end) = ends.min_by_key(|end| end.cost) else {
        return Ok(None);
    };
    let mut tracer = Tracer {
        lookup,
        area,
        start,
        stretches: Vec::new(),
        at: end,
        budget,
    };
    tracer.trace()?;
    let (route, moves) = joined(tracer.stretches);
    Ok(Some(Solution {
        cost: end.cost,
        ..Solution::unpriced(moves, Some(route))
    }))
}

/// The route of some stretches that run backward, and its number of moves.
fn joined(stretches: Vec<Stretch>) -> (Route, u128) {
    let moves = stretches.iter().map(|stretch| stretch.moves).sum();
    let parts = stretches.into_iter().rev().flat_map(|it| it.route.0);
    (Route(parts.collect()), moves)
}

impl Tracer<'_> {
    fn trace(&mut self) -> Result<()> {
        for _ in 0..MOST_TRACED {
            let is_seed = self.lookup.moves().seeds.contains(&self.at.pose);
            if is_seed && self.at.square == self.start {
                return Ok(());
            }
            self.go_back()?;
            while let Some(cycle) = self.longest_cycle()? {
                self.repeat(&cycle);
            }
        }
        Err(Error::limit("the route does not fall into cycles"))
    }

    fn is_cheapest(&self, stop: Stop) -> bool {
        let least = self
            .lookup
            .least_cost_in(&[stop.pose], self.area, self.start, stop.square);
        least == Some(stop.cost)
    }

    fn go_back(&mut self) -> Result<()> {
        let end = self.at;
        let before = |leap: &Leap| {
            let stop = Stop {
                square: end.square - leap.step,
                pose: leap.from,
                cost: end.cost.checked_sub(leap.cost.into())?,
            };
            let is_legal = self.area.covers(leap.touches.shifted(end.square));
            (is_legal && self.is_cheapest(stop)).then_some(stop)
        };
        let mut leaps = self.lookup.moves().landing_in(end.pose);
        let found = leaps.find_map(|leap| Some((leap, before(leap)?)));
        let (leap, from) = found.ok_or_else(Error::lost_route)?;
        self.stretches.push(Stretch {
            end,
            route: leap.name.into(),
            moves: 1,
            touches: leap.touches.shifted(end.square),
        });
        self.at = from;
        Ok(())
    }

    /// Of the cycles that begin here, the one whose copies lead nearest to the start.
    fn longest_cycle(&self) -> Result<Option<Cycle>> {
        let mut best: Option<Cycle> = None;
        let mut touches = Rect::at(self.at.square);
        for (first, stretch) in self.stretches.iter().enumerate().rev() {
            self.budget.spend(work::HASHED_MOVE)?;
            touches = touches.union(stretch.touches);
            if stretch.end.pose != self.at.pose {
                continue;
            }
            let Some(cycle) = self.most_copies(first, touches) else {
                continue;
            };
            if best
                .as_ref()
                .is_none_or(|it| cycle.from.cost < it.from.cost)
            {
                best = Some(cycle);
            }
        }
        Ok(best)
    }

    fn most_copies(&self, first: usize, touches: Rect) -> Option<Cycle> {
        let mut cycle = self.copied(first, touches, FEWEST_COPIES)?;
        // No cycle is free, so the doubling ends once the copies cost more than the route.
        while let Some(longer) = self.copied(first, touches, 2 * cycle.copies) {
            cycle = longer;
        }
        for bit in (0..=cycle.copies.ilog2()).rev() {
            let longer = self.copied(first, touches, cycle.copies + (1 << bit));
            cycle = longer.unwrap_or(cycle);
        }
        Some(cycle)
    }

    /// The cycle with so many copies, if they are legal and part of a cheapest route.
    fn copied(&self, first: usize, touches: Rect, copies: u128) -> Option<Cycle> {
        let end = self.stretches[first].end;
        let back = (self.at.square - end.square) * copies.cast_signed();
        let from = Stop {
            square: self.at.square + back,
            pose: self.at.pose,
            cost: self
                .at
                .cost
                .checked_sub(copies * (end.cost - self.at.cost))?,
        };
        let touches = touches.union(touches.shifted(back));
        (self.area.covers(touches) && self.is_cheapest(from)).then_some(Cycle {
            first,
            copies,
            touches,
            from,
        })
    }

    fn repeat(&mut self, cycle: &Cycle) {
        let end = self.stretches[cycle.first].end;
        let (body, moves) = joined(self.stretches.split_off(cycle.first));
        let mut route = Route::default();
        route.push_repeat(body, cycle.copies + 1);
        self.stretches.push(Stretch {
            end,
            route,
            moves: moves * (cycle.copies + 1),
            touches: cycle.touches,
        });
        self.at = cycle.from;
    }
}
