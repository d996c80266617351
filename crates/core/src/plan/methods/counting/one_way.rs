//! Counts all routes of a piece whose moves lead one way.

use num_bigint::BigUint;

use super::size::with_size;
use crate::budget::Budget;
use crate::engine::count::binomial::Binomial;
use crate::engine::count::effort::is_feasible;
use crate::engine::count::generating::Generating;
use crate::engine::count::pruner::cone;
use crate::engine::count::region;
use crate::engine::count::wavefront::Wavefront;
use crate::error::Result;
use crate::in_ring;
use crate::math::cone::Cone;
use crate::math::ring::Ring;
use crate::math::short_ring::ShortModular;
use crate::math::square::{Rect, Square};
use crate::plan::planner::{Family, Method, Planner, Stage};
use crate::plan::questions::AllRoutes;

pub const ONE_WAY: &str = "the moves that matter are one-way, so one sweep counts every route";

pub const FAMILY: Family = Family {
    all_routes: &[
        Method {
            stage: Stage::Immediate,
            estimate: |_, asked| {
                region::is_clear(&asked.problem, GoalsAhead::of(asked)?.whole).then_some(0)
            },
            ..Method::new(
                "generating-function",
                "the poses form simple cycles, and no edge or obstacle is in reach",
                by_generating_function,
            )
        },
        Method {
            estimate: binomial_work,
            ..Method::new(
                "binomial",
                "routes mix just two steps, and no edge is in reach",
                by_binomials,
            )
        },
        Method {
            estimate: sweep_work,
            ..Method::new("wavefront", ONE_WAY, by_sweep)
        },
    ],
    ..Family::EMPTY
};

/// The goals of one-way routes, all of which lie in the cone of the moves.
struct GoalsAhead {
    cone: Cone,
    goals: Vec<Square>,
    /// Holds every route.
    whole: Rect,
}

impl GoalsAhead {
    fn of(AllRoutes { problem, goals, .. }: &AllRoutes) -> Option<Self> {
        let (cone, start) = (cone(problem.table())?, problem.start().square());
        let is_ahead = |&goal: &Square| cone.contains(goal - start);
        let goals = goals.iter().map(|goal| goal.square().filter(is_ahead));
        let goals: Vec<Square> = goals.collect::<Option<_>>()?;
        let boxes = goals.iter().map(|&goal| region::between(start, goal, cone));
        let whole = boxes.fold(Rect::at(start), Rect::union);
        Some(Self { cone, goals, whole })
    }

    fn binomial(&self, planner: &Planner, asked: &AllRoutes, goal: Square) -> Option<Binomial> {
        let between = region::between(asked.problem.start().square(), goal, self.cone);
        Binomial::new(&asked.problem, goal, between, asked.modulus, planner.budget)
    }

    /// The work of one addition. An exact count has about a bit for each move.
    fn addition(&self, modulus: Option<u64>) -> u128 {
        let bits = (self.whole.rows() + self.whole.cols()).unsigned_abs();
        if modulus.is_some() {
            1
        } else {
            20 + bits.min(1 << 20) / 64
        }
    }
}

fn by_generating_function(
    planner: &mut Planner,
    asked: &AllRoutes,
) -> Result<Option<Vec<BigUint>>> {
    let Some((ahead, generating)) =
        GoalsAhead::of(asked).zip(Generating::new(asked.problem.table()))
    else {
        return Ok(None);
    };
    let start = asked.problem.start().square();
    let routes = |&goal: &Square| {
        let routes = generating.routes(goal - start, planner.budget)?;
        Ok(Some(crate::math::ring::reduced(routes, asked.modulus)))
    };
    ahead.goals.iter().map(routes).collect()
}

fn binomial_work(planner: &Planner, asked: &AllRoutes) -> Option<u128> {
    let ahead = GoalsAhead::of(asked)?;
    let mut work: u128 = 0;
    for &goal in &ahead.goals {
        // Planning many goals among many obstacles is itself slow. The run reports the limit.
        planner
            .budget
            .spend(asked.problem.board().blocked.len() as u64)
            .ok()?;
        work = work.saturating_add(ahead.binomial(planner, asked, goal)?.work());
    }
    Some(work)
}

fn by_binomials(planner: &mut Planner, asked: &AllRoutes) -> Result<Option<Vec<BigUint>>> {
    let Some(ahead) = GoalsAhead::of(asked) else {
        return Ok(None);
    };
    let routes = |&goal: &Square| match ahead.binomial(planner, asked, goal) {
        Some(binomial) => in_ring!(asked.modulus, |ring| {
            Ok(Some(ring.count(binomial.routes(ring, planner.budget)?)))
        }),
        None => Ok(None),
    };
    ahead.goals.iter().map(routes).collect()
}

fn sweep_work(_: &Planner, asked: &AllRoutes) -> Option<u128> {
    let ahead = GoalsAhead::of(asked)?;
    let additions = in_ring!(asked.modulus, |ring| {
        Wavefront::new(ring, &asked.problem, &ahead.goals, ahead.cone, ahead.whole)?.work()
    });
    Some(additions.saturating_mul(ahead.addition(asked.modulus)))
}

fn by_sweep(planner: &mut Planner, asked: &AllRoutes) -> Result<Option<Vec<BigUint>>> {
    match asked.modulus.and_then(ShortModular::new) {
        Some(ring) => sweep_in(&ring, asked, planner.budget),
        None => in_ring!(asked.modulus, |ring| sweep_in(ring, asked, planner.budget)),
    }
}

fn sweep_in(ring: &impl Ring, asked: &AllRoutes, budget: &Budget) -> Result<Option<Vec<BigUint>>> {
    let Some(GoalsAhead { cone, goals, whole }) = GoalsAhead::of(asked) else {
        return Ok(None);
    };
    let problem = &asked.problem;
    let Some(sweep) = Wavefront::new(ring, problem, &goals, cone, whole) else {
        return Ok(None);
    };
    let way = goals[0] - problem.start().square();
    let moves = cone.forward().dot(way).unsigned_abs();
    let counts = sweep.routes(ring, budget);
    let is_hopeless = !is_feasible(sweep.work(), budget) && asked.modulus.is_none();
    let counts = counts.map_err(|error| with_size(error, is_hopeless, problem, moves))?;
    Ok(Some(ring.counts(counts)))
}
