//! The question `count`.

#[cfg(test)]
mod tests;

use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use piecewalk_core::engine::count::pruner::{ANY_LENGTH, Pruner};
use piecewalk_core::engine::count::{Routes, list, reference, region};
use piecewalk_core::engine::{Span, proof};
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::ring::{Exact, Modular, Ring};
use piecewalk_core::model::route::Route;
use piecewalk_core::plan::count::{Counter, one_way_cone};
use piecewalk_core::plan::{Engine, Found, Planner};
use piecewalk_core::rules::features::Features;
use piecewalk_text::key::Key;
use piecewalk_text::number;
use piecewalk_text::words::counted;

use super::job::{Instance, Job};
use super::{Answer, reach};

/// The work spent on proving that there is no route, once counting has met a limit.
const PROOF_EFFORT: u64 = 500_000_000;

/// The work spent on explaining a count of 0.
const REASON_EFFORT: u64 = 2_000_000;

struct Count {
    routes: BigUint,
    /// Why there is no route at all, where that has been proved.
    reason: Option<String>,
}

impl Count {
    fn of(routes: BigUint) -> Self {
        Self {
            routes,
            reason: None,
        }
    }

    fn none(reason: String) -> Self {
        Self {
            routes: BigUint::ZERO,
            reason: Some(reason),
        }
    }
}

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let (instance, budget) = (job.instance(&[])?, planner.budget);
    let wanted = job
        .keys
        .read(Key::List, |text| number::at_least(0, text, &[]))?;
    let Found {
        value: mut count,
        engine,
        why,
    } = counts(job, planner, std::slice::from_ref(&instance))?.remove(0);
    let problem = &instance.problem;
    if let Some(goal) = instance.goal.filter(|_| {
        count.routes.is_zero() && count.reason.is_none() && !problem.game.has_any(Features::MEMORY)
    }) {
        count.reason = budget
            .attempt(REASON_EFFORT, || proof::by_invariant(problem, goal, budget))?
            .flatten();
    }
    let listed = wanted
        .map(|wanted| listed(job, planner, &instance, &count, wanted))
        .transpose()?;
    let listed = listed.map(|routes| routes.iter().map(Route::to_string).collect::<Vec<_>>());

    let mut text = counted(&count.routes, "route");
    text.extend(instance.modulus.map(|modulus| format!(" modulo {modulus}")));
    // An end pose that the user typed needs no reminder.
    text.extend(job.keys.text(Key::EndPose).is_none().then(|| job.ending()));
    text.extend(count.reason.iter().map(|reason| format!(": {reason}")));
    text.extend(listed.iter().flatten().map(|route| format!("\n{route}")));
    let answer = Answer::new(Found::new(Some(count.routes), engine, why), text);
    let answer = count
        .reason
        .into_iter()
        .fold(answer, |answer, reason| answer.with("reason", reason));
    Ok(listed
        .into_iter()
        .fold(answer, |answer, routes| answer.with("listed", routes)))
}

/// The count for each of some instances that share a board and a start.
pub fn values(job: &Job, planner: &mut Planner, group: &[Instance]) -> Result<Vec<BigUint>> {
    let mut values = Vec::new();
    for alike in group.chunk_by(|a, b| a.modulus == b.modulus) {
        values.extend(
            counts(job, planner, alike)?
                .into_iter()
                .map(|count| count.value.routes),
        );
    }
    Ok(values)
}

fn which(job: &Job, instance: &Instance) -> Routes {
    match instance.span {
        Span::Length(length) => Routes::Length(length),
        _ if job.keys.flag(Key::Shortest) => Routes::Shortest,
        _ => Routes::All,
    }
}

/// The instances share a modulus too. A count that is out of reach is still 0 if no route exists.
fn counts(job: &Job, planner: &mut Planner, group: &[Instance]) -> Result<Vec<Found<Count>>> {
    let (first, budget) = (&group[0], planner.budget);
    if job.keys.flag(Key::Shortest) && job.keys.text(Key::Length).is_some() {
        bad_input!(
            "{} and {} exclude each other; give one",
            job.keys.label(Key::Shortest),
            job.keys.label(Key::Length)
        );
    }
    let outcome = match (planner.engine, first.modulus) {
        (Engine::Reference, _) => {
            return group
                .iter()
                .map(|instance| by_reference(job, planner, instance))
                .collect();
        }
        (Engine::Flood | Engine::Quadtree, _) if which(job, first) != Routes::Shortest => {
            bad_input!(
                "{}: this one finds routes but cannot count them; use auto",
                job.keys.label(Key::Engine)
            )
        }
        (_, Some(modulus)) => in_ring(&Modular::new(modulus), job, planner, group),
        (_, None) => in_ring(&Exact, job, planner, group),
    };
    match (outcome, first.goal) {
        (Err(error), _) if error.is_limit() && group.len() > 1 => {
            budget.poll()?;
            group
                .chunks(1)
                .map(|lone| Ok(counts(job, planner, lone)?.remove(0)))
                .collect()
        }
        (Err(error), Some(goal)) if error.is_limit() && which(job, first) != Routes::Shortest => {
            let solved =
                budget.attempt(PROOF_EFFORT, || planner.solve(&first.problem, goal, false))?;
            let Some(Found { value, engine, why }) = solved else {
                return Err(error);
            };
            let reason = match (value, first.span) {
                (Err(reason), _) => reason,
                (Ok(best), Span::Length(length)) if length < best.moves => {
                    format!("the shortest route has {}", counted(best.moves, "move"))
                }
                _ => return Err(error),
            };
            Ok(vec![Found::new(Count::none(reason), engine, why)])
        }
        (outcome, _) => outcome,
    }
}

fn in_ring<R: Ring>(
    ring: &R,
    job: &Job,
    planner: &mut Planner,
    group: &[Instance],
) -> Result<Vec<Found<Count>>> {
    let (problem, counter) = (&group[0].problem, Counter::new(ring, planner.budget));
    let goals = || {
        group
            .iter()
            .map(|instance| job.goal(instance))
            .collect::<Result<Vec<_>>>()
    };
    let found = |routes: R::Value| {
        let (engine, why) = counter.method.get();
        Found::new(Count::of(ring.count(routes)), engine, why)
    };
    match which(job, &group[0]) {
        Routes::All => Ok(counter
            .all(problem, &goals()?)?
            .into_iter()
            .map(found)
            .collect()),
        Routes::Length(_) => {
            let asked: Vec<_> = group
                .iter()
                .map(|instance| (instance.span.horizon(), instance.goal))
                .collect();
            Ok(counter
                .by_length_and_goal(problem, &asked)?
                .into_iter()
                .map(found)
                .collect())
        }
        Routes::Shortest => {
            let goals = goals()?;
            let nearby = counter.shortest_nearby(problem, &goals)?;
            let count = |goal| match nearby.get(&goal) {
                Some(routes) => Ok(found(routes.clone())),
                None => match planner.solve(&region::bounded(problem, Some(goal)), goal, false)? {
                    Found {
                        value: Ok(best), ..
                    } => counter.shortest(problem, goal, best.moves).map(found),
                    Found {
                        value: Err(reason),
                        engine,
                        why,
                    } => Ok(Found::new(Count::none(reason), engine, why)),
                },
            };
            goals.into_iter().map(count).collect()
        }
    }
}

fn by_reference(job: &Job, planner: &mut Planner, instance: &Instance) -> Result<Found<Count>> {
    let (problem, routes) = (
        region::bounded(&instance.problem, instance.goal),
        which(job, instance),
    );
    if routes == Routes::All {
        job.goal(instance).and(one_way_cone(&problem))?;
    } else if !problem.window(1).is_finite() {
        bad_input!(
            "{}: this one cannot follow a ride without end; use auto",
            job.keys.label(Key::Engine)
        );
    } else if routes == Routes::Shortest
        && let Found {
            value: Err(reason),
            engine,
            why,
        } = planner.solve(&problem, job.goal(instance)?, false)?
    {
        return Ok(Found::new(Count::none(reason), engine, why));
    }
    let routes = reference::routes(&problem, instance.goal, routes, planner.budget)?;
    Ok(Found::new(
        Count::of(reach::reduced(routes, instance)),
        "reference",
        "it was asked for",
    ))
}

/// The first `wanted` routes.
fn listed(
    job: &Job,
    planner: &mut Planner,
    instance: &Instance,
    count: &Count,
    wanted: u128,
) -> Result<Vec<Route>> {
    let (problem, budget) = (
        &region::bounded(&instance.problem, instance.goal),
        planner.budget,
    );
    let is_whole = instance.modulus.is_none() || count.reason.is_some();
    let total = count
        .routes
        .to_u128()
        .filter(|_| is_whole)
        .unwrap_or(u128::MAX);
    let wanted = wanted.min(total).min(usize::MAX as u128) as usize;
    if wanted == 0 {
        return Ok(Vec::new());
    }
    let pruner = Pruner::new(problem, instance.goal);
    let routes = match which(job, instance) {
        Routes::All => list::first_routes(&pruner, ANY_LENGTH, wanted, budget),
        Routes::Length(length) => list::first_routes(&pruner, length, wanted, budget),
        Routes::Shortest => match planner.solve(problem, job.goal(instance)?, false)?.value {
            Ok(best) => list::first_shortest(&pruner, best.moves, wanted, budget),
            Err(_) => Ok(Vec::new()),
        },
    };
    routes.map_err(|error| error.at(job.keys.label(Key::List)))
}
