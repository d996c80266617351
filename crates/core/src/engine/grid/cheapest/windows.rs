//! Searches ever wider windows until one holds the answer.
//!
//! The search of a window is the search of the whole board for as long as it has settled no state
//! from which a move could leave the window. So it needs no bound on the piece's speed, and a
//! search that runs dry before then has found all that the piece can reach.

use super::both_ends;
use super::goals::Goals;
use super::history::Queued;
use super::layout::{WindowLayout, circles};
use super::search::WindowSearch;
use crate::budget::{Budget, filled};
use crate::engine::grid::lane::{LANE_SIDE, Lane};
use crate::engine::grid::meeting::Pairing;
use crate::engine::outcome::Solved;
use crate::engine::route::repeats;
use crate::engine::tally::Tally;
use crate::engine::{NoRoute, Solution, Unit};
use crate::error::Result;
use crate::math::bits;
use crate::math::square::{Rect, Square};
use crate::model::goal::Goal;
use crate::rules::features::Features;
use crate::rules::problem::Problem;

const FIRST_MARGIN: i128 = 32;
/// A window with more than this share of all the squares is not worth searching first.
const SHARE_OF_WHOLE: u128 = 16;
/// Where the whole is out of reach, windows grow to this many states, or to this multiple of the
/// first, before the search is given up.
const HOPEFUL_STATES: usize = 1 << 24;
const HOPEFUL_GROWTH: usize = 32;

pub struct Windows<'a> {
    problem: &'a Problem,
    /// Holds every route that matters.
    whole: Rect,
    /// Those that fit in memory, the smallest first.
    layouts: Vec<WindowLayout>,
    keeps_routes: bool,
    pub pairing: Pairing,
    budget: &'a Budget,
}

impl<'a> Windows<'a> {
    /// Each window holds `core`, which holds the starts.
    pub fn new(
        problem: &'a Problem,
        core: Rect,
        whole: Rect,
        keeps_routes: bool,
        budget: &'a Budget,
    ) -> Self {
        // The start is known only from the route.
        let keeps_routes = keeps_routes || problem.features().contains(Features::MANY_STARTS);
        let fits = |layout: &WindowLayout| budget.fits(WindowSearch::bytes(problem, layout));
        let lay_out = |window| WindowLayout::new(problem, window).filter(fits);
        let last = lay_out(whole);
        let mut layouts: Vec<WindowLayout> = Vec::new();
        let mut margin = FIRST_MARGIN.max(core.rows().max(core.cols()) / 2);
        while let Some(layout) = lay_out(widened(problem, core, margin, whole)) {
            let first = layouts.first().unwrap_or(&layout).states();
            let is_worthwhile = match last {
                Some(_) => layout.window.area() * SHARE_OF_WHOLE < whole.area(),
                None => layout.states() <= HOPEFUL_STATES.max(first.saturating_mul(HOPEFUL_GROWTH)),
            };
            if !is_worthwhile {
                break;
            }
            layouts.push(layout);
            margin *= 2;
        }
        layouts.extend(last);
        Self {
            problem,
            whole,
            layouts,
            keeps_routes,
            pairing: Pairing::DEFAULT,
            budget,
        }
    }

    /// The states of the first window, if any fits in memory.
    pub fn first_states(&self) -> Option<usize> {
        self.layouts.first().map(WindowLayout::states)
    }

    /// `None` if no window that fits in memory settles it.
    pub fn solve(&self, goal: &Goal) -> Result<Option<Solved>> {
        for &layout in &self.layouts {
            let inner = self.inner(&layout);
            if let (None, Some(goal)) = (inner, goal.square())
                && let Some(solved) = self.solve_from_both_ends(layout, goal)?
            {
                return Ok(Some(solved));
            }
            let mut search = self.search(layout, &Lane::default(), self.keeps_routes)?;
            let goals = Goals::new(self.problem, &layout, goal, self.budget)?;
            loop {
                if let Some(last) = goals.first_among(&search.batch) {
                    let solution = self.solution(&search, last, goal)?;
                    return Ok(Some(Ok(solution)));
                } else if may_escape(&search, inner) {
                    break;
                } else if !search.advance()? {
                    return Ok(Some(Err(NoRoute::Exhausted)));
                }
            }
        }
        Ok(None)
    }

    /// The window must hold every route. `None` if one search must do.
    fn solve_from_both_ends(&self, layout: WindowLayout, goal: Square) -> Result<Option<Solved>> {
        let trip = both_ends::Trip {
            problem: self.problem,
            layout,
            goal,
            keeps_route: self.keeps_routes,
        };
        trip.solve(self.pairing, self.budget)
    }

    /// Whether the first window is so large that a lane is a small part of it.
    pub fn has_lanes(&self) -> bool {
        let is_large = |layout: &WindowLayout| {
            layout
                .sides
                .iter()
                .all(|&side| i128::from(side) >= LANE_SIDE)
        };
        self.layouts.first().is_some_and(is_large)
    }

    /// Looks near the straight line for a route that costs at most `most`. `None` proves nothing.
    pub fn try_straight(&self, square: Square, most: u128) -> Result<Option<Solution>> {
        let Some(&layout) = self.layouts.first() else {
            return Ok(None);
        };
        let lane = Lane::straight(self.problem.start().square(), square);
        let mut search = self.search(layout, &lane, self.keeps_routes)?;
        let goal = Goal::Square(square);
        let goals = Goals::new(self.problem, &layout, &goal, self.budget)?;
        while u128::from(search.cost) <= most {
            if let Some(last) = goals.first_among(&search.batch) {
                return self.solution(&search, last, &goal).map(Some);
            } else if !search.advance()? {
                break;
            }
        }
        Ok(None)
    }

    fn search(
        &self,
        layout: WindowLayout,
        lane: &Lane,
        keeps_routes: bool,
    ) -> Result<WindowSearch<'a>> {
        WindowSearch::new(self.problem, layout, lane, keeps_routes, self.budget)
    }

    fn solution(&self, search: &WindowSearch, last: Queued, goal: &Goal) -> Result<Solution> {
        let mut solution = Solution {
            cost: search.cost.into(),
            moves: search.moves_to(last).into(),
            route: None,
            ends: None,
        };
        let mut from = self.problem.start().square();
        if self.keeps_routes {
            let (start, words) = search.route_to(last)?;
            from = search.square(start);
            solution.moves = words.len() as u128;
            solution.route = Some(repeats::folded(&words));
        }
        if goal.square().is_none() || self.problem.features().contains(Features::MANY_STARTS) {
            solution.ends = Some([from, search.square(last.state)]);
        }
        Ok(solution)
    }

    /// Tallies all that costs `horizon` or less. Gives `false` if no window that fits holds it.
    pub fn tally(&self, horizon: u128, tally: &mut Tally) -> Result<bool> {
        let poses = self.problem.table().poses.iter();
        let ends: Vec<bool> = poses.map(|pose| pose.ends).collect();
        for &layout in &self.layouts {
            tally.restart();
            let mut search = self.search(layout, &Lane::default(), false)?;
            let mut counted = filled(0, layout.cells as usize / 64 + 1)?;
            let inner = self.inner(&layout);
            while !may_escape(&search, inner) {
                count_batch(&search, &ends, &mut counted, tally);
                if !search.advance_within(horizon)? || u128::from(search.cost) > horizon {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// The squares from which no move leaves the window, unless that is all of them.
    fn inner(&self, layout: &WindowLayout) -> Option<Rect> {
        let (window, whole) = (layout.window, self.whole);
        let stride = self.problem.table().stride(self.problem.flat_area());
        let circles = circles(self.problem, whole);
        let is_unrolled = [0, 1].map(|axis| circles[axis] && !layout.wraps[axis]);
        let pulled_in = |axis: usize, edge: i128, last_edge: i128, stride: i128| {
            let is_open = is_unrolled[axis] || edge != last_edge;
            if is_open { edge - stride } else { edge }
        };
        let corner = |edge: Square, last_edge: Square, stride: Square| {
            Square::new(
                pulled_in(0, edge.row, last_edge.row, stride.row),
                pulled_in(1, edge.col, last_edge.col, stride.col),
            )
        };
        let inner = Rect {
            min: corner(window.min, whole.min, stride.min),
            max: corner(window.max, whole.max, stride.max),
        };
        (inner != window).then_some(inner)
    }
}

/// The core with a margin. A wrapped axis is unrolled while the window is well short of its length.
fn widened(problem: &Problem, core: Rect, margin: i128, whole: Rect) -> Rect {
    let wide = core.grown(margin);
    let [rows_circle, cols_circle] = circles(problem, whole);
    let mut window = wide.intersection(whole);
    let source = |side: fn(Rect) -> i128| match 2 * side(wide) < side(whole) {
        true => wide,
        false => whole,
    };
    if rows_circle {
        window.min.row = source(Rect::rows).min.row;
        window.max.row = source(Rect::rows).max.row;
    }
    if cols_circle {
        window.min.col = source(Rect::cols).min.col;
        window.max.col = source(Rect::cols).max.col;
    }
    window
}

fn may_escape(search: &WindowSearch, inner: Option<Rect>) -> bool {
    let layout = search.layout();
    inner.is_some_and(|inner| {
        let mut cells = search.batch.iter().map(|entry| layout.split(entry.state).0);
        cells.any(|cell| !inner.contains(layout.square(cell)))
    })
}

fn count_batch(search: &WindowSearch, ends: &[bool], counted: &mut [u64], tally: &mut Tally) {
    let mut count = 0;
    for entry in &search.batch {
        let (cell, pose) = search.layout().split(entry.state);
        if !ends[pose] {
            continue;
        }
        let is_new_square = !bits::get(counted, cell as usize);
        bits::set(counted, cell as usize, true);
        count += u64::from(is_new_square || tally.unit == Unit::States);
        if let Some(field) = tally.field.as_mut().filter(|_| is_new_square) {
            field.set(search.square(entry.state), search.cost);
        }
    }
    if count > 0 {
        tally.add(search.cost, count);
    }
}
