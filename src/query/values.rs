//! The values of many instances of one question, with work shared between them. Tables and formulas live on this.

use num_bigint::BigUint;
use piecewalk_core::budget::work;
use piecewalk_core::engine::Span;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::Result;
use piecewalk_core::plan::Planner;
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;

use super::job::{Instance, Job};
use super::{count, reach, solve};

/// One value for each instance, in order. `None` is "no route".
pub fn values(
    job: &Job,
    planner: &mut Planner,
    instances: &[Instance],
) -> Result<Vec<Option<BigUint>>> {
    let mut values = Vec::new();
    let same_board = |a: &Instance, b: &Instance| {
        a.problem.start() == b.problem.start() && a.problem.board() == b.problem.board()
    };
    for group in instances.chunk_by(same_board) {
        match job.keys.question {
            Ask::Count => values.extend(count::values(job, planner, group)?.into_iter().map(Some)),
            Ask::Reach => values.extend(reaches(job, planner, group)?.into_iter().map(Some)),
            _ => values.extend(
                distances(job, planner, group)?
                    .into_iter()
                    .map(|moves| moves.map(BigUint::from)),
            ),
        }
    }
    Ok(values)
}

fn reaches(job: &Job, planner: &mut Planner, group: &[Instance]) -> Result<Vec<BigUint>> {
    let (problem, horizon) = (
        &group[0].problem,
        group
            .iter()
            .map(|instance| instance.span.horizon())
            .max()
            .unwrap_or(0),
    );
    let is_by_distance = matches!(group[0].span, Span::Within(_) | Span::Distance(_));
    let mut totals = if is_by_distance {
        planner.series(problem, horizon, job.unit(), group.len())?
    } else {
        None
    };
    totals.iter_mut().flatten().fold(0, |before, count| {
        *count += before;
        *count
    });
    let count = |instance: &Instance| {
        let within = |totals: &[u64], moves: u128| {
            totals
                .get(moves.min(usize::MAX as u128) as usize)
                .or(totals.last())
                .map_or(0, |&n| n)
        };
        let count = match (&totals, instance.span) {
            (Some(totals), Span::Distance(moves @ 1..)) => {
                (within(totals, moves) - within(totals, moves - 1)).into()
            }
            (Some(totals), span) => within(totals, span.horizon()).into(),
            (None, span) => planner.reach(problem, span, job.unit())?.value,
        };
        planner
            .budget
            .spend(work::BIG_NUMBER_STEP)
            .map(|()| reach::reduced(count, instance))
    };
    group.iter().map(count).collect()
}

fn distances(job: &Job, planner: &mut Planner, group: &[Instance]) -> Result<Vec<Option<u128>>> {
    let problem = solve::after_played(job, &group[0], planner)?;
    let goals = group
        .iter()
        .map(|instance| job.goal(instance))
        .collect::<Result<Vec<_>>>()?;
    // One search finds the goals that are as near as they look; each other one gets its own.
    let furthest = goals
        .iter()
        .map(|&goal| (goal - problem.start().square()).size() as u128)
        .max()
        .unwrap_or(0);
    let horizon = 2 * furthest + 8;
    let is_shared = goals.len() > 8
        && job.keys.text(Key::Played).is_none()
        && planner.shares_search(&problem, horizon, goals.len())
        && planner
            .budget
            .fits(DistanceGrid::bytes(problem.window(horizon)).saturating_mul(2));
    let field = is_shared
        .then(|| planner.field(&problem, Span::Within(horizon)))
        .transpose()?;
    let moves = |&goal: &_| match field.as_ref().and_then(|field| field.value.get(goal)) {
        Some(moves) => Ok(Some(moves.into())),
        None => planner.budget.spend(work::BIG_NUMBER_STEP).and_then(|()| {
            Ok(planner
                .solve(&problem, goal, false)?
                .value
                .ok()
                .map(|found| found.moves))
        }),
    };
    goals.iter().map(moves).collect()
}
