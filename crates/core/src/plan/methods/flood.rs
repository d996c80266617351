//! The bit-parallel search, on the whole board or on a window that holds every short route.

use super::bare_board;
use super::quadtree::Task;
use crate::engine::bounds::{self, fewest};
use crate::engine::grid::flood::Flood;
use crate::engine::outcome::Solved;
use crate::engine::tally::Tally;
use crate::engine::{NoRoute, Span};
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::plan::estimates::{self, SMALL_BOARD};
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::{Reach, Solve, Survey};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

const SUPPORTS: Features = Features::RECTANGLES.union(Features::PASS);
const ENGINES: &[Engine] = &[Engine::Auto, Engine::Flood];
const FITS: &str = "the squares in reach fit in memory";
/// A flood of up to this many nanoseconds is tried before any proof.
const CHEAP: u128 = 1_000_000;
/// After this many windows on an endless board, obstacles are suspected of cutting the goal off.
const ROUNDS_BEFORE_PROOF: usize = 3;
/// A lower bound may cost one part in so many of the search that it could save.
const BOUND_SHARE: u128 = 4;
/// A walk up to this long is followed move by move.
const SHORT_WALK: u128 = 16;

pub const FAMILY: Family = Family {
    solve: &[
        Method {
            name: "flood",
            why: "a short search settles it",
            supports: SUPPORTS,
            engines: ENGINES,
            stage: Stage::Probe,
            estimate: |planner, asked| Round::first(asked)?.probe_work(planner),
            run: |planner, asked| match Round::first(asked) {
                Some(round) => round.search(planner),
                None => Ok(None),
            },
        },
        Method {
            supports: SUPPORTS,
            engines: ENGINES,
            estimate: |planner, asked| Round::after_probe(planner, asked)?.work(planner),
            ..Method::new("flood", FITS, solve_in_wider_windows)
        },
    ],
    reach: &[Method {
        name: "flood",
        why: FITS,
        supports: SUPPORTS,
        engines: ENGINES,
        stage: Stage::Search,
        estimate: |planner, asked| {
            let work = estimates::flooded_reach(asked, pads_by_parity(asked));
            estimates::may_flood(planner, &asked.problem, asked.window()).then_some(work)
        },
        run: |planner, asked| {
            let tally = tallied(planner, asked, Tally::new(asked.unit))?;
            Ok(Some(tally.count(asked.span).into()))
        },
    }],
    survey: &[Method {
        supports: SUPPORTS,
        engines: ENGINES,
        estimate: |_, asked| {
            asked
                .is_plain()
                .then(|| estimates::flooded_reach(&asked.reach, false))
        },
        ..Method::new("flood", "one search gives every distance", survey)
    }],
    ..Family::EMPTY
};

/// One search, of the window that holds every route of up to `moves` moves.
#[derive(Clone, Copy)]
struct Round<'a> {
    asked: &'a Solve,
    goal: Square,
    moves: u128,
    /// No route at all is longer.
    longest: u128,
    window: Rect,
}

impl<'a> Round<'a> {
    fn first(asked: &'a Solve) -> Option<Self> {
        let (problem, goal) = (&asked.problem, asked.goal.square()?);
        let window = problem.board().area();
        let whole = Self {
            asked,
            goal,
            moves: u128::MAX,
            longest: u128::MAX,
            window,
        };
        if window.area() <= SMALL_BOARD {
            return Some(whole);
        }
        let longest = bounds::longest_route(problem, goal).unwrap_or(u128::MAX);
        Some(Self { longest, ..whole }.of(fewest::likely_moves(problem, goal)))
    }

    fn after_probe(planner: &Planner, asked: &'a Solve) -> Option<Self> {
        let first = Self::first(asked)?;
        Some(if first.probe_work(planner).is_some() {
            first.doubled()
        } else {
            first
        })
    }

    fn of(self, moves: u128) -> Self {
        let (problem, moves) = (&self.asked.problem, moves.min(self.longest));
        let window = fewest::window_between(problem, self.goal, moves);
        // Once a window is half of all that can be reached, no further round is worth its cost.
        let whole = problem.window(self.longest);
        if whole.is_finite() && window.area().saturating_mul(2) >= whole.area() {
            return Self {
                moves: self.longest,
                window: whole,
                ..self
            };
        }
        Self {
            moves,
            window,
            ..self
        }
    }

    fn doubled(self) -> Self {
        self.of(self.moves.saturating_mul(2))
    }

    /// `None` if the window is too large, or the quadtree would cross it sooner.
    fn work(&self, planner: &Planner) -> Option<u128> {
        let problem = &self.asked.problem;
        let work = estimates::flood(problem, self.window, self.moves);
        let rival = Task::of_route_across(self.asked, self.window).work();
        let is_cheaper = planner.engine == Engine::Flood || rival.is_none_or(|rival| work <= rival);
        (is_cheaper && estimates::may_flood(planner, problem, self.window)).then_some(work)
    }

    /// On an endless board a last round waits for the proofs, which give the better reason.
    fn probe_work(&self, planner: &Planner) -> Option<u128> {
        let area = self.asked.problem.board().area();
        if area.area() <= SMALL_BOARD {
            return Some(0);
        }
        let may_go_first = self.moves < self.longest || area.is_finite();
        self.work(planner)
            .filter(|&work| work <= CHEAP && may_go_first)
    }

    /// `None` if there may be a longer route.
    fn search(&self, planner: &mut Planner) -> Result<Option<Solved>> {
        let flood = Flood::new(&self.asked.problem, self.window, planner.budget);
        let keeps_route = self.asked.keeps_route;
        let Some(straight) = flood.try_straight(self.goal, self.moves, keeps_route)? else {
            return Ok(match flood.solve(self.goal, self.moves, keeps_route)? {
                None if self.moves == self.longest => Some(Err(NoRoute::Exhausted)),
                solution => solution.map(Ok),
            });
        };
        let work = estimates::flood(&self.asked.problem, self.window, self.moves);
        let bound = bare_board::least_cost(planner, self.asked, work / BOUND_SHARE)?;
        if straight.moves <= bound.unwrap_or(0) {
            return Ok(Some(Ok(straight)));
        }
        let shorter = flood.solve(self.goal, straight.moves - 1, keeps_route)?;
        Ok(Some(Ok(shorter.unwrap_or(straight))))
    }
}

fn solve_in_wider_windows(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let problem = &asked.problem;
    let board = problem.board();
    let may_prove = !board.area().is_finite() && !board.has_rects();
    let rounds = std::iter::successors(Round::after_probe(planner, asked), |round| {
        Some(round.doubled())
    });
    for (number, round) in (1..).zip(rounds) {
        if round.work(planner).is_none() {
            break;
        }
        if let Some(solved) = round.search(planner)? {
            return Ok(Some(solved));
        }
        if number == ROUNDS_BEFORE_PROOF
            && may_prove
            && let Some(proof) = bounds::by_obstacles(problem, &asked.goal, planner.budget)?
        {
            return Ok(Some(Err(proof)));
        }
    }
    Ok(None)
}

fn survey(planner: &mut Planner, asked: &Survey) -> Result<Option<Tally>> {
    let reach = &asked.reach;
    let region = Flood::new(&reach.problem, reach.window(), planner.budget).region;
    tallied(planner, reach, asked.tally(region, planner.budget)?).map(Some)
}

fn tallied(planner: &Planner, asked: &Reach, mut tally: Tally) -> Result<Tally> {
    let (problem, window, budget) = (&asked.problem, asked.window(), planner.budget);
    match asked.span {
        Span::Length(length) if tally.field.is_none() && pads_by_parity(asked) => {
            let doubled = problem.with_table(
                problem
                    .table()
                    .counting_moves(2, usize::from(length % 2 == 1)),
            );
            Flood::new(&doubled, window, budget).explore(length, &mut tally)?;
        }
        Span::Length(length) => Flood::new(problem, window, budget).walk(length, &mut tally)?,
        span => Flood::new(problem, window, budget).explore(span.horizon(), &mut tally)?,
    }
    Ok(tally)
}

/// Whether any shorter walk of the same parity can be padded to the length, by a move and its
/// reverse.
fn pads_by_parity(Reach { problem, span, .. }: &Reach) -> bool {
    let table = problem.table();
    matches!(*span, Span::Length(length) if length > SHORT_WALK)
        && table.pads_by_two()
        && can_move(problem)
}

fn can_move(problem: &Problem) -> bool {
    let (table, start) = (problem.table(), problem.start());
    let mut moves = table.moves_from(table.seeds[0]).iter();
    moves.any(|m| {
        problem
            .game
            .may_land(m, start.square() + m.step, &start.memory)
    })
}
