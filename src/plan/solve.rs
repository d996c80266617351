//! Picks the engine for the fewest moves to a goal.

use super::{Engine, FORCED, Found, HAS_SWITCHES, Planner, cost, is_drawn, riders_too_large};
use crate::engine::flood::Flood;
use crate::engine::proof::{self, NEARBY, endless};
use crate::engine::quadtree::{Shape, Verdict};
use crate::engine::riders::{self, Lines};
use crate::engine::{Solution, graph, reference, two_moves, verify};
use crate::error::{Result, over_limit};
use crate::model::board::Blocked;
use crate::model::cone::speed_limits;
use crate::model::problem::Problem;
use crate::model::square::{Rect, Square};

/// A shortest route, or the reason that there is none.
pub type Solved = std::result::Result<Solution, String>;

const EXHAUSTED: &str = "the piece was followed everywhere that it can go";
/// Boards up to this many squares are searched whole, with no thought of a cheaper way.
const SMALL: u128 = 1 << 14;
/// A flood of up to this many nanoseconds is tried before any proof.
const CHEAP: u128 = 1_000_000;
/// How often a route is sought without distant obstacles before all are taken in.
const RELAXED_ROUNDS: usize = 10;

impl Planner<'_> {
    pub fn solve(&mut self, problem: &Problem, goal: Square, keeps_route: bool) -> Result<Found<Solved>> {
        self.check_forced(problem)?;
        let (area, budget) = (problem.board.area, self.budget);
        let searched = |solution: Option<Solution>| solution.ok_or_else(|| EXHAUSTED.to_string());
        if !fits_on(problem, goal) {
            return Ok(Found::new(
                Err("the end pose does not fit on the goal".into()),
                "proof",
                "no search was needed",
            ));
        }
        if let Some(lines) = Lines::of(problem).filter(|_| self.engine == Engine::Auto) {
            let solution = riders::solve(lines, problem, goal, budget)?;
            let solved = solution.ok_or_else(|| "no diagonals lead to the goal".into());
            return Ok(Found::new(solved, "closed-form", "the piece rides along lines on an open board"));
        }
        if problem.is_dynamic() && self.engine == Engine::Auto {
            return Ok(Found::new(searched(graph::solve(problem, goal, budget)?), "states", HAS_SWITCHES));
        }
        match self.engine {
            Engine::Reference => {
                match (!area.is_finite()).then(|| self.ruled_out(problem, goal)).transpose()?.flatten() {
                    Some(proof) => Ok(proof),
                    None => Ok(Found::new(searched(reference::solve(problem, goal, budget)?), "reference", FORCED)),
                }
            }
            Engine::Auto | Engine::Flood if area.area() <= SMALL => {
                let solution = Flood::new(problem, area, budget).solve(goal, u128::MAX, keeps_route)?;
                Ok(Found::new(searched(solution), "flood", "the board is small"))
            }
            _ => self.solve_large(problem, goal, keeps_route),
        }
    }

    fn ruled_out(&self, problem: &Problem, goal: Square) -> Result<Option<Found<Solved>>> {
        let reason = proof::by_invariant(problem, goal, self.budget)?;
        Ok(reason.map(|reason| Found::new(Err(reason), "proof", "the moves alone rule the goal out")))
    }

    /// Floods ever wider windows while that is the cheaper way, then turns to the quadtree.
    fn solve_large(&mut self, problem: &Problem, goal: Square, keeps_route: bool) -> Result<Found<Solved>> {
        let (area, budget, shape) = (problem.board.area, self.budget, Shape::of(problem));
        let near = (shape.is_none() && self.engine == Engine::Auto).then(|| two_moves::solve(problem, goal, budget));
        if let Some(solution) = near.transpose()?.flatten() {
            return Ok(Found::new(Ok(solution), "closed-form", "two rides reach the goal"));
        }
        let longest = proof::longest_route(problem, goal).unwrap_or(u128::MAX);
        let mut moves = (fewest_possible(problem, goal) * 5 / 4 + 8).min(longest);
        let mut may_prove = self.engine == Engine::Auto || !area.is_finite();
        for round in 0.. {
            let mut window = window_between(problem, goal, moves);
            if window.area().saturating_mul(2) >= area.area() && area.is_finite() {
                (window, moves) = (area, longest);
            }
            let (flood, flood_cost) = (Flood::new(problem, window, budget), cost::flood(problem, window, moves));
            let blocked = if is_sparse(problem, window) { 0 } else { problem.board.blocked.inside(window).count() };
            let quadtree_cost = shape.map(|shape| cost::quadtree(problem, shape, window, blocked));
            let why = cost::compared(flood_cost, quadtree_cost);
            let floods = match self.engine {
                Engine::Auto => {
                    (budget.fits(flood.bytes()) || is_drawn(problem))
                        && quadtree_cost.is_none_or(|cost| flood_cost <= cost)
                }
                forced => forced == Engine::Flood,
            };
            // A first cheap flood usually finds the goal, and then no proof is needed.
            if (round > 0 || !floods || flood_cost > CHEAP || moves == longest && !area.is_finite())
                && std::mem::take(&mut may_prove)
                && let Some(proof) = self.ruled_out(problem, goal)?
            {
                return Ok(proof);
            }
            if !floods {
                let why = if self.engine == Engine::Auto { why } else { FORCED.into() };
                return match shape {
                    Some(shape) => {
                        Ok(Found::new(self.solve_relaxed(problem, shape, goal, keeps_route)?, "quadtree", why))
                    }
                    None => self.solve_boxed_in(problem, goal),
                };
            }
            let solved = match flood.solve(goal, moves, keeps_route)? {
                None if moves == longest => Some(Err(EXHAUSTED.into())),
                None if round == 3 && !area.is_finite() && shape.is_some() => {
                    proof::by_obstacles(problem, goal, budget)?.map(Err)
                }
                solution => solution.map(Ok),
            };
            if let Some(solved) = solved {
                return Ok(Found::new(solved, "flood", why));
            }
            moves = moves.saturating_mul(2).min(longest);
        }
        Err(riders_too_large())
    }

    /// A rider on a board too large to flood can still be searched if obstacles hold it in.
    fn solve_boxed_in(&mut self, problem: &Problem, goal: Square) -> Result<Found<Solved>> {
        let solution = self.budget.attempt(200_000_000, || {
            match endless::first_endless_ride(problem, u128::MAX, self.budget)? {
                Some(_) => Err(riders_too_large()),
                None => graph::solve(problem, goal, self.budget),
            }
        })?;
        let solved = solution.ok_or_else(riders_too_large)?.ok_or_else(|| EXHAUSTED.into());
        Ok(Found::new(solved, "states", "obstacles end every ride"))
    }

    /// A shortest route on a board with fewer obstacles is a shortest one on the real board, if it is legal there.
    fn solve_relaxed(&mut self, problem: &Problem, shape: Shape, goal: Square, keeps_route: bool) -> Result<Solved> {
        let (all, mut heeded) = (&problem.board.blocked, proof::blocked_near(problem, goal));
        for _ in 0..RELAXED_ROUNDS {
            if all.len() <= heeded.len() + 4 || self.engine != Engine::Auto {
                break;
            }
            let relaxed = problem.with_board(problem.board.with_blocked(heeded.clone()));
            let solution = match self.solve_by_quadtree(&relaxed, shape, goal, true)? {
                Ok(solution) => solution,
                none => return Ok(none),
            };
            let Some(route) = &solution.route else { break };
            let Err(fault) = verify::play(problem, route, self.budget)? else { return Ok(Ok(solution)) };
            heeded = Blocked::new(heeded.iter().chain(all.inside(Rect::at(fault.from.square()).grown(NEARBY))));
        }
        self.solve_by_quadtree(problem, shape, goal, keeps_route)
    }

    fn solve_by_quadtree(
        &mut self,
        problem: &Problem,
        shape: Shape,
        goal: Square,
        keeps_route: bool,
    ) -> Result<Solved> {
        let longest = proof::longest_route(problem, goal).unwrap_or(u128::MAX);
        let is_finite = problem.board.area.is_finite();
        // On an infinite board the search ends only at the goal, so a long one is interrupted to look for a proof.
        let likely = if is_finite { longest } else { longest.min(8 * fewest_possible(problem, goal) + 1000) };
        for horizon in [likely, longest.min(1 << 90)] {
            match self.with_quadtree(problem, shape, true, |quadtree| quadtree.solve(goal, horizon, keeps_route))? {
                Verdict::Found(solution) => return Ok(Ok(solution)),
                Verdict::BeyondHorizon if horizon < longest => {}
                _ => return Ok(Err(EXHAUSTED.into())),
            }
            if let Some(reason) =
                (horizon == likely).then(|| proof::by_obstacles(problem, goal, self.budget)).transpose()?.flatten()
            {
                return Ok(Err(reason));
            }
        }
        over_limit!("no route has up to 10^27 moves, but there is no proof that none exists; ask on a finite board")
    }
}

/// Whether some end pose has a tile under every square, on the goal.
fn fits_on(problem: &Problem, goal: Square) -> bool {
    let mut ends = problem.rules().poses.iter().filter(|pose| pose.ends);
    ends.any(|pose| pose.rest.iter().all(|need| problem.board.kind(goal + need.at).is_some()))
}

/// No route to `goal` is shorter, by the piece's top speed in each direction.
fn fewest_possible(problem: &Problem, goal: Square) -> u128 {
    let ends = problem.rules().moves.iter().map(|m| Square::from(m.step) * m.range.min(1 << 40).into());
    let limits = speed_limits(&ends.collect::<Vec<_>>());
    let moves = limits.into_iter().filter(|&(way, speed)| speed > 0 && way.size() < 1 << 50);
    moves.map(|(way, speed)| way.dot(goal - problem.start.square()) / speed).max().unwrap_or(0).max(0) as u128
}

/// A rectangle that holds every route of at most `moves` moves to `goal`.
fn window_between(problem: &Problem, goal: Square, moves: u128) -> Rect {
    let (start, stride) = (problem.start.square(), problem.rules().stride());
    // The furthest point from which there is still time to come back.
    let furthest = |start: i128, goal: i128, out: i128, back: i128| {
        let detour = out.checked_mul(back)?.checked_mul(moves.try_into().ok()?)?;
        let sum = back.checked_mul(start)?.checked_add(out.checked_mul(goal)?)?.checked_add(detour)?;
        sum.checked_div_euclid(out + back)
    };
    let corner = |sign: i128, out: Square, back: Square| {
        let row = furthest(sign * start.row, sign * goal.row, out.row, back.row);
        let col = furthest(sign * start.col, sign * goal.col, out.col, back.col);
        Square::new(row.unwrap_or(Rect::PLANE.max.row), col.unwrap_or(Rect::PLANE.max.col)) * sign
    };
    let between = Rect { min: corner(-1, -stride.min, stride.max), max: corner(1, stride.max, -stride.min) };
    between.union(Rect::at(start)).intersection(problem.window(moves))
}

/// Whether a route across `window` is unlikely to meet any of the blocked squares.
fn is_sparse(problem: &Problem, window: Rect) -> bool {
    8 * (problem.board.blocked.len() as i128) < window.rows().min(window.cols())
}
