//! A large flood in panels, from the start and from the goal at once. `meeting` says why it is exact.

use std::borrow::Cow;

use super::floor::Floor;
use super::rounds::PanelSearch;
use super::trail::{Arrival, Traced};
use super::{Flood, Outcome, Task, WHAT, panels};
use crate::budget::Budget;
use crate::engine::grid::lane::Lane;
use crate::engine::grid::meeting::{Outlet, Stop, meet};
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::rules::problem::Problem;
use crate::threads::cores;

/// With less than one move in so many to spare, a search keeps to so thin a front that a second one
/// would only take memory.
const LEAST_SLACK: u64 = 64;

/// `None` if one search must do. The caller holds the memory of the outward one.
pub fn search(flood: &Flood, floor: &Floor, lane: &Lane, task: &Task) -> Result<Option<Outcome>> {
    let states = flood.region.area() * flood.rules.poses.len() as u128;
    let is_large = flood.has_lanes() && states >= flood.tuning.pairing.least_states;
    let start = Rect::at(flood.problem.start().square());
    let is_hurried = lane.is_too_late(start, task.horizon / LEAST_SLACK);
    let Some(goal) = task.goal.filter(|_| is_large && !is_hurried) else {
        return Ok(None);
    };
    let Some(homeward) = flood.problem.homeward(goal, flood.rules.reversed()) else {
        return Ok(None);
    };
    // One search is quicker on one core, but a route must be the same on any machine.
    let pays = task.keeps_route || cores() > 1;
    if !pays || !panels::suits(homeward.table()) {
        return Ok(None);
    }
    side_by_side(flood, &homeward, floor, lane, task)
}

fn side_by_side(
    flood: &Flood,
    homeward: &Problem,
    floor: &Floor,
    lane: &Lane,
    task: &Task,
) -> Result<Option<Outcome>> {
    let (horizon, keeps_route) = (task.horizon, task.keeps_route);
    let toward = move |goal: Option<Square>| Task {
        horizon,
        goal,
        keeps_route,
        tally: None,
    };
    let start = flood.problem.start().square();
    let (region, tuning) = (flood.region, flood.tuning);
    let from_start = || PanelSearch::sparing(flood, floor, lane, toward(task.goal));
    let from_goal = |budget: &Budget, outlet: Outlet<_>| {
        let flood = Flood {
            problem: homeward,
            rules: Cow::Borrowed(homeward.table()),
            region,
            tuning,
            budget,
        };
        let lane = lane.homeward();
        let _held = budget.hold(flood.bytes(), WHAT)?;
        let mut search = PanelSearch::sparing(&flood, floor, &lane, toward(Some(start)))?;
        outlet.feed(&mut search, budget);
        Ok(search.into_trail())
    };
    let met = meet(
        tuning.pairing,
        flood.bytes(),
        flood.budget,
        from_start,
        from_goal,
    )?;
    let Some(mut met) = met else {
        return Ok(None);
    };
    let onward = match met.stop {
        Stop::Arrived(Arrival { left: 1.., .. }) => Some(met.take_trail()?),
        _ => None,
    };
    let onward = onward.as_ref().map(|last_move| Traced {
        rules: homeward.table(),
        last_move,
    });
    let last_move = met.outward.into_trail();
    flood
        .outcome(met.stop, keeps_route, &last_move, onward)
        .map(Some)
}
