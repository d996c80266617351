//! The slow, obvious methods that the others are checked against. They answer only when asked for.

use num_bigint::BigUint;

use crate::engine::count::{Routes, reference as counting, region};
use crate::engine::tally::Tally;
use crate::engine::{NoRoute, Span, reference};
use crate::error::Result;
use crate::math::ring::reduced;
use crate::model::goal::Goal;
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::{Detail, Question, Survey};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

pub const FAMILY: Family = Family {
    solve: &[method(|planner, asked| {
        let Some(goal) = asked.goal.square() else {
            return Ok(None);
        };
        let solution = reference::solve(&asked.problem, goal, planner.budget)?;
        Ok(Some(solution.ok_or(NoRoute::Exhausted)))
    })],
    reach: &[method(|planner, asked| {
        let count = reference::reach(&asked.problem, asked.span, asked.unit, planner.budget)?;
        Ok(Some(count.into()))
    })],
    survey: &[method(survey)],
    all_routes: &[method(|planner, asked| {
        let routes = |goal| count(planner, &asked.problem, goal, Routes::All, asked.modulus);
        asked.goals.iter().map(routes).collect()
    })],
    walks: &[method(|planner, asked| {
        let routes = |&length| {
            count(
                planner,
                &asked.problem,
                &asked.goal,
                Routes::Length(length),
                asked.modulus,
            )
        };
        asked.lengths.iter().map(routes).collect()
    })],
    best_routes: &[method(|planner, asked| {
        count(
            planner,
            &asked.problem,
            &asked.goal,
            Routes::Shortest,
            asked.modulus,
        )
    })],
    ..Family::EMPTY
};

const fn method<Q: Question>(run: fn(&mut Planner, &Q) -> Result<Option<Q::Answer>>) -> Method<Q> {
    Method {
        name: "reference",
        why: "it was asked for",
        supports: Features::SWITCHES.union(Features::SPLITS),
        engines: &[Engine::Reference],
        stage: Stage::Search,
        estimate: |_, asked| asked.problem().window(1).is_finite().then_some(0),
        run,
    }
}

fn survey(planner: &mut Planner, Survey { reach, keeps }: &Survey) -> Result<Option<Tally>> {
    if *keeps != Detail::Distances || reach.span != Span::Ever {
        return Ok(None);
    }
    let distances = reference::distances(&reach.problem, planner.budget)?;
    Ok(Some(Tally::new(reach.unit).with_field(distances)))
}

fn count(
    planner: &Planner,
    problem: &Problem,
    goal: &Goal,
    routes: Routes,
    modulus: Option<u64>,
) -> Result<Option<BigUint>> {
    let problem = region::bounded(problem, goal.square());
    let count = counting::routes(&problem, goal.square(), routes, planner.budget)?;
    Ok(Some(reduced(count, modulus)))
}
