//! The memoised search, for boards of any size.

use num_bigint::BigUint;

use crate::engine::bounds::{self, NEARBY, fewest};
use crate::engine::huge::quadtree::{self, LeafSize, Quadtree, Tree, Verdict};
use crate::engine::outcome::Solved;
use crate::engine::route::verify;
use crate::engine::{NoRoute, Span};
use crate::error::{Error, Result, refuse};
use crate::math::square::{Rect, Square};
use crate::model::blocked::Blocked;
use crate::plan::cache::Kept;
use crate::plan::estimates::{self, QUADTREE_FEATURES};
use crate::plan::planner::{Engine, Family, Method, Planner};
use crate::plan::questions::{Reach, Solve};
use crate::rules::problem::Problem;

const ENGINES: &[Engine] = &[Engine::Auto, Engine::Quadtree];
const REPEATS: &str = "the board is large, and a front that repeats itself is advanced in jumps";
/// How often a route is sought without distant obstacles before all are taken in.
const RELAXED_ROUNDS: usize = 10;
/// Leaving out no more blocked squares than this saves nothing.
const FEW_BLOCKED: usize = 4;
/// A search of a periodic map that takes more work than this is put on trial before it goes on.
const WORK_BEFORE_TRIAL: u64 = 300_000_000;
const TRIAL_EFFORT: u64 = 1_600_000_000;
/// About 10^27 moves.
const LAST_HORIZON: u128 = 1 << 90;

pub const FAMILY: Family = Family {
    solve: &[Method {
        supports: QUADTREE_FEATURES,
        engines: ENGINES,
        estimate: |_, Solve { problem, goal, .. }| {
            let goal = goal.square()?;
            let window = fewest::window_between(problem, goal, fewest::likely_moves(problem, goal));
            estimates::quadtree_route(problem, window)
        },
        ..Method::new("quadtree", REPEATS, solve)
    }],
    reach: &[Method {
        supports: QUADTREE_FEATURES,
        engines: ENGINES,
        estimate: |_, asked| {
            let (problem, window) = (&asked.problem, asked.window());
            let blocked = problem.board().blocked.inside(window).count();
            Some(estimates::quadtree(
                problem,
                LeafSize::of(problem)?,
                window,
                blocked,
            ))
        },
        ..Method::new("quadtree", REPEATS, reach)
    }],
    ..Family::EMPTY
};

impl Kept for Tree {
    fn bytes(&self) -> u128 {
        Self::bytes(self)
    }
}

/// Runs the quadtree, and adds the likely cause to a limit that it meets. The search is expected to
/// need `moves` or more.
fn with_quadtree<T>(
    planner: &mut Planner,
    problem: &Problem,
    accumulates: bool,
    moves: u128,
    search: impl Fn(&mut Quadtree) -> Result<T>,
) -> Result<T> {
    let too_long = || Error::bug("the quadtree was given a ride that is too long");
    let leaf_size = LeafSize::of(problem).ok_or_else(too_long)?;
    let budget = planner.budget;
    let rules = problem.table().clamped(problem.board().area());
    let serves = |tree: &Tree| tree.kernel.serves(&rules, leaf_size, accumulates);
    let new = || Tree::new(rules.clone(), leaf_size, accumulates);
    let tree = planner.cache.entry(budget.memory(), serves, new);
    let mut search = || search(&mut Quadtree::new(problem, tree, budget));
    if planner.engine == Engine::Auto && problem.board().periodic_map().is_some() {
        // The cache keeps what an interrupted search has found.
        if let Some(found) = budget.attempt(WORK_BEFORE_TRIAL, &mut search)? {
            return Ok(found);
        }
        if quadtree::is_hopeless(problem, leaf_size, moves, TRIAL_EFFORT, budget)? {
            refuse!(
                Memory,
                "this map is so rough that the front shows no sign of repeating itself, and at \
                 its present rate the quadtree's cache will pass `max_memory`; ask a smaller \
                 question, or give `engine` quadtree to search on, which may take minutes"
            );
        }
    }
    search().map_err(|error| match problem.board().is_open() {
        true => error,
        false => error.and("these obstacles keep the front from repeating itself"),
    })
}

/// A shortest route on a board with fewer obstacles is a shortest one on the real board, if it is
/// legal there.
fn solve(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let Some(goal) = asked.goal.square() else {
        return Ok(None);
    };
    let problem = &asked.problem;
    let all = &problem.board().blocked;
    let mut heeded = bounds::blocked_near(problem, goal);
    for _ in 0..RELAXED_ROUNDS {
        if all.len() <= heeded.len() + FEW_BLOCKED || planner.engine != Engine::Auto {
            break;
        }
        let relaxed = problem.with_board(problem.board().with_blocked(heeded.clone()));
        let solved = solve_exactly(planner, &relaxed, goal, true)?;
        let Some(route) = solved
            .as_ref()
            .ok()
            .and_then(|solution| solution.route.as_ref())
        else {
            return Ok(Some(solved));
        };
        let Err(fault) = verify::play(problem, route, planner.budget)? else {
            return Ok(Some(solved));
        };
        let near_fault = all.inside(Rect::at(fault.from.square()).grown(NEARBY));
        heeded = Blocked::new(heeded.iter().chain(near_fault));
    }
    solve_exactly(planner, problem, goal, asked.keeps_route).map(Some)
}

fn solve_exactly(
    planner: &mut Planner,
    problem: &Problem,
    goal: Square,
    keeps_route: bool,
) -> Result<Solved> {
    let longest = bounds::longest_route(problem, goal).unwrap_or(u128::MAX);
    // On an endless board the search ends only at the goal, so a long one is interrupted to look
    // for a proof.
    let fewest = fewest::fewest_possible(problem, goal);
    let likely = match problem.board().area().is_finite() {
        true => longest,
        false => longest.min(8 * fewest + 1000),
    };
    for horizon in [likely, longest.min(LAST_HORIZON)] {
        let search = |quadtree: &mut Quadtree| quadtree.solve(goal, horizon, keeps_route);
        match with_quadtree(planner, problem, true, fewest, search)? {
            Verdict::Found(solution) => return Ok(Ok(solution)),
            Verdict::BeyondHorizon if horizon < longest => {}
            _ => return Ok(Err(NoRoute::Exhausted)),
        }
        if horizon == likely
            && let Some(proof) = bounds::by_obstacles(problem, goal, planner.budget)?
        {
            return Ok(Err(proof));
        }
    }
    refuse!(
        NoMethod,
        "no route has up to 10^27 moves, but there is no proof that none exists; \
         ask on a finite board"
    )
}

fn reach(planner: &mut Planner, asked: &Reach) -> Result<Option<BigUint>> {
    let budget = planner.budget;
    if planner.engine != Engine::Auto
        || !estimates::may_flood(planner, &asked.problem, asked.window())
    {
        return count(planner, asked).map(Some);
    }
    // A rough map can defeat the cache, and then the flood is still there.
    let effort = estimates::flooded_reach(asked, false)
        .try_into()
        .unwrap_or(u64::MAX);
    budget.attempt(effort, || count(planner, asked))
}

fn count(planner: &mut Planner, asked: &Reach) -> Result<BigUint> {
    let Reach { span, unit, .. } = asked;
    // Moves after which no route can end might spread for ever.
    let table = asked.problem.table().without_dead_ends();
    let problem = &asked.problem.with_table(table);
    let accumulates = !matches!(span, Span::Length(_));
    let window = asked.window();
    let crossing = window.rows().max(window.cols()) / problem.table().clamped(window).radius();
    let moves = span.horizon().min(crossing.unsigned_abs());
    let count = with_quadtree(
        planner,
        problem,
        accumulates,
        moves,
        |quadtree| match *span {
            Span::Ever => quadtree.count_ever(LAST_HORIZON, *unit),
            Span::Distance(moves @ 1..) => {
                let within = quadtree.count_after(moves, *unit)?;
                Ok(Some(within - quadtree.count_after(moves - 1, *unit)?))
            }
            _ => quadtree.count_after(span.horizon(), *unit).map(Some),
        },
    )?;
    match count {
        Some(count) => Ok(count),
        None => refuse!(
            NoMethod,
            "the reach still grows after 10^27 moves, but is not proved infinite; give `within`"
        ),
    }
}
