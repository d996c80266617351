//! Two-step routes beside edges.

use num_bigint::BigUint;

use crate::engine::count::reflection::Reflection;
use crate::error::Result;
use crate::in_ring;
use crate::math::ring::Ring;
use crate::plan::planner::{Engine, Family, Method, Planner, Stage};
use crate::plan::questions::{AllRoutes, Walks};
use crate::rules::features::Features;

const WHY: &str = "routes mix just two steps, and those that cross an edge can be mirrored in it";
/// Routes by length that take less work than this go to no other method.
const QUICK: u128 = 2_000_000_000;

pub const FAMILY: Family = Family {
    all_routes: &[Method {
        name: "reflection",
        why: WHY,
        supports: Features::PLAIN,
        engines: &[Engine::Auto],
        stage: Stage::Search,
        estimate: |planner, asked| work(planner, to_goals(asked), asked.modulus),
        run: |planner, asked| counts(planner, to_goals(asked), asked.modulus),
    }],
    walks: &[Method {
        name: "reflection",
        why: WHY,
        supports: Features::PLAIN,
        engines: &[Engine::Auto],
        stage: Stage::Immediate,
        estimate: |planner, asked| {
            work(planner, of_lengths(asked), asked.modulus).filter(|&work| work < QUICK)
        },
        run: |planner, asked| counts(planner, of_lengths(asked), asked.modulus),
    }],
    ..Family::EMPTY
};

fn to_goals(asked: &AllRoutes) -> impl Iterator<Item = Option<Reflection>> {
    asked
        .goals
        .iter()
        .map(|goal| Reflection::new(&asked.problem, goal.square()?, None))
}

fn of_lengths(asked: &Walks) -> impl Iterator<Item = Option<Reflection>> {
    asked
        .lengths
        .iter()
        .map(|&length| Reflection::new(&asked.problem, asked.goal.square()?, Some(length)))
}

fn work(
    planner: &Planner,
    mut each: impl Iterator<Item = Option<Reflection>>,
    modulus: Option<u64>,
) -> Option<u128> {
    each.try_fold(0_u128, |work, one| {
        Some(work.saturating_add(one?.work(modulus, planner.budget)))
    })
}

fn counts(
    planner: &Planner,
    each: impl Iterator<Item = Option<Reflection>>,
    modulus: Option<u64>,
) -> Result<Option<Vec<BigUint>>> {
    let count = |one: Reflection| {
        in_ring!(modulus, |ring| Ok(
            ring.count(one.routes(ring, planner.budget)?)
        ))
    };
    each.map(|one| one.map(count).transpose()).collect()
}
