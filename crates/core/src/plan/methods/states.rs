//! The search of packed positions, which follows every rule.

use num_bigint::BigUint;

use crate::engine::count::pruner::{ANY_LENGTH, Pruner};
use crate::engine::count::transfer::Transfer;
use crate::engine::count::{region, shortest};
use crate::engine::outcome::Solved;
use crate::engine::proof::endless;
use crate::engine::tally::{DistanceGrid, Tally};
use crate::engine::{NoRoute, explorer};
use crate::error::Result;
use crate::in_ring;
use crate::math::ring::Ring;
use crate::plan::planner::{Engine, Family, Method, Planner, Stage, at_once};
use crate::plan::questions::{AllRoutes, BestRoutes, Detail, Solve, Survey, Walks};
use crate::rules::features::Features;

const SUPPORTS: Features = Features::SWITCHES.union(Features::SPLITS);
const ONE_BY_ONE: &str = "positions must be told apart one by one";
/// The work spent on finding that obstacles hold a rider in.
const BOXED_IN_EFFORT: u64 = 200_000_000;

pub const FAMILY: Family = Family {
    solve: &[Method {
        name: "states",
        why: ONE_BY_ONE,
        supports: SUPPORTS,
        engines: &[Engine::Auto],
        stage: Stage::LastResort,
        estimate: at_once,
        run: solve,
    }],
    reach: &[Method {
        name: "states",
        why: ONE_BY_ONE,
        supports: SUPPORTS,
        engines: &[Engine::Auto],
        stage: Stage::LastResort,
        estimate: |_, asked| asked.problem.game.has_any(SUPPORTS).then_some(0),
        run: |planner, asked| {
            let mut tally = Tally::new(asked.unit);
            explorer::tally(&asked.problem, asked.span, &mut tally, planner.budget)?;
            Ok(Some(tally.count(asked.span).into()))
        },
    }],
    survey: &[Method {
        name: "states",
        why: ONE_BY_ONE,
        supports: SUPPORTS,
        engines: &[Engine::Auto],
        stage: Stage::LastResort,
        estimate: |_, asked| asked.reach.window().is_finite().then_some(0),
        run: survey,
    }],
    all_routes: &[Method {
        name: "graph",
        why: ONE_BY_ONE,
        supports: SUPPORTS,
        engines: &[Engine::Auto],
        stage: Stage::LastResort,
        estimate: at_once,
        run: all_routes,
    }],
    walks: &[Method {
        name: "graph",
        why: ONE_BY_ONE,
        supports: SUPPORTS,
        engines: &[Engine::Auto],
        stage: Stage::LastResort,
        estimate: at_once,
        run: walks,
    }],
    best_routes: &[Method {
        name: "graph",
        why: "a search visits each position once",
        supports: SUPPORTS,
        engines: &[Engine::Auto, Engine::Flood, Engine::Quadtree],
        stage: Stage::LastResort,
        estimate: at_once,
        run: best_routes,
    }],
    ..Family::EMPTY
};

fn solve(planner: &mut Planner, Solve { problem, goal, .. }: &Solve) -> Result<Option<Solved>> {
    let budget = planner.budget;
    let search = || Ok(explorer::solve(problem, goal, budget)?.ok_or(NoRoute::Exhausted));
    if problem.board().map.is_some() && problem.board().area().is_finite() {
        return search().map(Some);
    }
    let boxed_in = || match endless::first_endless_ride(problem, u128::MAX, budget)? {
        Some(_) => Ok(None),
        None => search().map(Some),
    };
    Ok(budget.attempt(BOXED_IN_EFFORT, boxed_in)?.flatten())
}

fn survey(planner: &mut Planner, Survey { reach, keeps }: &Survey) -> Result<Option<Tally>> {
    let tally = Tally::new(reach.unit);
    let mut tally = match keeps {
        Detail::Series => tally.with_series(),
        Detail::Distances => tally.with_field(DistanceGrid::new(reach.window(), planner.budget)?),
    };
    explorer::tally(&reach.problem, reach.span, &mut tally, planner.budget)?;
    Ok(Some(tally))
}

fn all_routes(planner: &mut Planner, asked: &AllRoutes) -> Result<Option<Vec<BigUint>>> {
    let budget = planner.budget;
    let count = |goal: Option<_>| {
        let problem = region::bounded(&asked.problem, goal);
        let graph = Transfer::new(&Pruner::new(&problem, goal), ANY_LENGTH, budget)?;
        in_ring!(asked.modulus, |ring| Ok(
            ring.count(graph.all(ring, budget)?)
        ))
    };
    asked
        .goals
        .iter()
        .map(|goal| count(goal.square()).map(Some))
        .collect()
}

fn walks(planner: &mut Planner, asked: &Walks) -> Result<Option<Vec<BigUint>>> {
    let pruner = Pruner::new(&asked.problem, asked.goal.square());
    let graph = Transfer::new(&pruner, asked.longest(), planner.budget)?;
    in_ring!(asked.modulus, |ring| {
        Ok(Some(ring.counts(graph.by_length(
            ring,
            &asked.lengths,
            planner.budget,
        )?)))
    })
}

fn best_routes(planner: &mut Planner, asked: &BestRoutes) -> Result<Option<BigUint>> {
    let Some(goal) = asked.goal.square() else {
        return Ok(None);
    };
    in_ring!(asked.modulus, |ring| {
        let routes = shortest::within(ring, &asked.problem, goal, asked.least, planner.budget)?;
        Ok(Some(ring.count(routes)))
    })
}
