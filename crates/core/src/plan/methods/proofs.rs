//! Proofs that there is no route, or that a reach is infinite.

use num_bigint::BigUint;

use crate::engine::bounds::{self, endless};
use crate::engine::graph::explorer;
use crate::engine::outcome::Solved;
use crate::engine::tally::Tally;
use crate::engine::{NoRoute, Span};
use crate::error::{Result, refuse};
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::{Reach, Solve};
use crate::rules::features::Features;

const EVERY_ENGINE: &[Engine] = &[
    Engine::Auto,
    Engine::Reference,
    Engine::Flood,
    Engine::Quadtree,
];
/// The work spent looking for a way out to infinity.
const ESCAPE_EFFORT: u64 = 400_000_000;

pub const FAMILY: Family = Family {
    solve: &[
        Method {
            name: "proof",
            why: "no end pose fits on the goal",
            supports: Features::GAME_RULES,
            engines: EVERY_ENGINE,
            stage: Stage::Immediate,
            estimate: |_, asked| (!fits_on_goal(asked)).then_some(0),
            run: |_, _| Ok(Some(Err(NoRoute::Unfit))),
        },
        Method {
            // Prices change no route's legality, and the proof drops all obstacles.
            supports: Features::PRICES
                .union(Features::RECTANGLES)
                .union(Features::PASS),
            engines: EVERY_ENGINE,
            stage: Stage::Proof,
            estimate: |planner, asked| {
                let is_endless = !asked.problem.board().area().is_finite();
                (planner.engine == Engine::Auto || is_endless).then_some(0)
            },
            ..Method::new("proof", "the moves alone rule the goal out", by_invariant)
        },
    ],
    reach: &[Method {
        name: "states",
        why: "obstacles hold the piece in",
        supports: Features::PASS,
        engines: EVERY_ENGINE,
        stage: Stage::Proof,
        estimate: |_, asked| (!asked.window().is_finite()).then_some(0),
        run: infinite_or_enclosed,
    }],
    ..Family::EMPTY
};

/// Whether some end pose has a tile under every square, on the goal.
fn fits_on_goal(Solve { problem, goal, .. }: &Solve) -> bool {
    let Some(goal) = goal.square() else {
        return true;
    };
    let mut ends = problem.table().poses.iter().filter(|pose| pose.ends);
    ends.any(|pose| {
        pose.rest
            .iter()
            .all(|need| problem.board().kind(goal + need.at).is_some())
    })
}

fn by_invariant(planner: &mut Planner, asked: &Solve) -> Result<Option<Solved>> {
    let Some(goal) = asked.goal.square() else {
        return Ok(None);
    };
    Ok(bounds::by_invariant(&asked.problem, goal, planner.budget)?.map(Err))
}

/// No rectangle is known to hold the answer. It is refused if it is proved infinite, and counted
/// if the piece turns out to be enclosed.
fn infinite_or_enclosed(planner: &mut Planner, asked: &Reach) -> Result<Option<BigUint>> {
    let (budget, span) = (planner.budget, asked.span);
    let problem = &asked
        .problem
        .with_table(asked.problem.table().without_dead_ends());
    let is_infinite = if problem.window(span.horizon()).is_finite() {
        Some(false)
    } else if problem.window(1).is_finite() {
        budget.attempt(ESCAPE_EFFORT, || endless::has_escape(problem, budget))?
    } else {
        let first_ride = || endless::first_endless_ride(problem, span.horizon(), budget);
        match (budget.attempt(ESCAPE_EFFORT, first_ride)?, span) {
            (Some(None), _) => Some(false),
            (Some(Some((_, true))), Span::Ever | Span::Within(_)) => Some(true),
            (Some(Some((moves, true))), _) if moves == span.horizon() => Some(true),
            _ => None,
        }
    };
    match is_infinite {
        Some(true) => refuse!(Infinite, "{}", endless::INFINITE_REACH),
        Some(false) if planner.engine == Engine::Auto => {
            let mut tally = Tally::new(asked.unit);
            explorer::tally(problem, span, &mut tally, budget)?;
            Ok(Some(tally.count(span).into()))
        }
        _ => Ok(None),
    }
}
