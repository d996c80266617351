//! Picks the engine for the squares that a piece reaches, and for their distances.

use num_bigint::BigUint;

use super::{Engine, FORCED, Found, HAS_SWITCHES, Planner, cost, is_drawn, riders_too_large};
use crate::engine::flood::Flood;
use crate::engine::proof::endless;
use crate::engine::quadtree::Shape;
use crate::engine::riders::{self, Lines, Reach};
use crate::engine::tally::{Field, Tally};
use crate::engine::{Span, Unit, graph, reference};
use crate::error::{Error, Result, bad_input, over_limit};
use crate::model::problem::Problem;

/// The work spent looking for a way out to infinity, before a search for the end of a finite reach.
const ESCAPE_EFFORT: u64 = 400_000_000;

fn infinite() -> Error {
    Error::input("the piece reaches infinitely many squares; use a finite `board`, or for a leaper give `within`")
}

impl Planner<'_> {
    pub fn reach(&mut self, problem: &Problem, span: Span, unit: Unit) -> Result<Found<BigUint>> {
        let (area, budget) = (problem.board.area, self.budget);
        self.check_forced(problem)?;
        let closed = Lines::of(problem).filter(|_| self.engine == Engine::Auto);
        match closed.and_then(|lines| riders::reach(lines, area, problem.start.square(), span)) {
            Some(Reach::Finite(count)) => {
                return Ok(Found::new(count, "closed-form", "the piece rides along lines on an open board"));
            }
            Some(Reach::Infinite) => return Err(infinite()),
            None => {}
        }
        let window = problem.window(span.horizon());
        if !window.is_finite() {
            let alive = problem.with_rules(problem.rules().without_dead_ends(), problem.start.square());
            return self.reach_unbounded(&alive, span, unit);
        }
        if self.engine == Engine::Reference {
            return Ok(Found::new(reference::reach(problem, span, unit, budget)?.into(), "reference", FORCED));
        }
        let tallied = |planner: &Self, why: String| {
            let mut tally = Tally::new(unit);
            let engine = planner.tally(problem, span, &mut tally)?;
            Ok(Found::new(tally.count(span).into(), engine, why))
        };
        if problem.is_dynamic() || self.engine == Engine::Flood {
            return tallied(self, if problem.is_dynamic() { HAS_SWITCHES } else { FORCED }.into());
        }
        let fits = self.engine == Engine::Auto
            && (budget.fits(Flood::new(problem, window, budget).bytes()) || is_drawn(problem));
        let flood_cost = match span {
            Span::Length(length) if !by_parity(problem, length) => cost::walk(problem, window, length),
            _ => cost::flood(problem, window, span.horizon()),
        };
        let Some(shape) = Shape::of(problem) else {
            return if fits { tallied(self, cost::compared(flood_cost, None)) } else { Err(riders_too_large()) };
        };
        let quadtree_cost = cost::quadtree(problem, shape, window, problem.board.blocked.inside(window).count());
        let why =
            if self.engine == Engine::Auto { cost::compared(flood_cost, Some(quadtree_cost)) } else { FORCED.into() };
        let count = if !fits {
            Some(self.reach_by_quadtree(problem, shape, span, unit)?)
        } else if quadtree_cost < flood_cost {
            // A rough map can defeat the cache, and then the flood is still there.
            budget.attempt(flood_cost.try_into().unwrap_or(u64::MAX), || {
                self.reach_by_quadtree(problem, shape, span, unit)
            })?
        } else {
            None
        };
        match count {
            Some(count) => Ok(Found::new(count, "quadtree", why)),
            None => tallied(self, why),
        }
    }

    fn reach_by_quadtree(&mut self, problem: &Problem, shape: Shape, span: Span, unit: Unit) -> Result<BigUint> {
        let count = self.with_quadtree(problem, shape, !matches!(span, Span::Length(_)), |quadtree| match span {
            Span::Ever => quadtree.count_ever(1 << 90, unit),
            Span::Distance(moves @ 1..) => {
                Ok(Some(quadtree.count_after(moves, unit)? - quadtree.count_after(moves - 1, unit)?))
            }
            _ => quadtree.count_after(span.horizon(), unit).map(Some),
        })?;
        match count {
            Some(count) => Ok(count),
            None => over_limit!("the reach still grows after 10^27 moves, but is not proved infinite; give `within`"),
        }
    }

    /// No rectangle is known to hold the answer, which may be infinite.
    fn reach_unbounded(&mut self, problem: &Problem, span: Span, unit: Unit) -> Result<Found<BigUint>> {
        let (budget, horizon) = (self.budget, span.horizon());
        let is_finite = if problem.window(1).is_finite() {
            match budget.attempt(ESCAPE_EFFORT, || endless::has_escape(problem, budget))? {
                Some(true) => return Err(infinite()),
                escapes => escapes.is_some(),
            }
        } else {
            match (budget.attempt(ESCAPE_EFFORT, || endless::first_endless_ride(problem, horizon, budget))?, span) {
                (Some(None), _) => true,
                (Some(Some((_, true))), Span::Ever | Span::Within(_)) => return Err(infinite()),
                (Some(Some((moves, true))), _) if moves == horizon => return Err(infinite()),
                _ => false,
            }
        };
        match (self.engine, Shape::of(problem)) {
            (Engine::Flood, _) => bad_input!("engine: the flood needs a finite board or `within`; use auto"),
            (Engine::Reference, _) => {
                Ok(Found::new(reference::reach(problem, span, unit, budget)?.into(), "reference", FORCED))
            }
            (Engine::Auto, _) if is_finite => {
                let mut tally = Tally::new(unit);
                search_states(problem, span, &mut tally, self)?;
                Ok(Found::new(tally.count(span).into(), "states", "obstacles hold the piece in"))
            }
            (_, Some(shape)) => {
                Ok(Found::new(self.reach_by_quadtree(problem, shape, span, unit)?, "quadtree", "the board is infinite"))
            }
            (_, None) => Err(riders_too_large()),
        }
    }

    /// Searches every square that the span can touch, and names the engine.
    fn tally(&self, problem: &Problem, span: Span, tally: &mut Tally) -> Result<&'static str> {
        let window = problem.window(span.horizon());
        match span {
            _ if problem.is_dynamic() => return search_states(problem, span, tally, self).map(|()| "states"),
            Span::Length(length) if tally.field.is_none() && by_parity(problem, length) => {
                let doubled =
                    problem.with_rules(problem.rules().with_parity((length % 2) as usize), problem.start.square());
                Flood::new(&doubled, window, self.budget).explore(length, tally)?;
            }
            Span::Length(length) => Flood::new(problem, window, self.budget).walk(length, tally)?,
            _ => Flood::new(problem, window, self.budget).explore(span.horizon(), tally)?,
        }
        Ok("flood")
    }

    /// The fewest moves to each square within the span's horizon. For a length, 0 on each square where a walk ends.
    pub fn field(&mut self, problem: &Problem, span: Span) -> Result<Found<Field>> {
        self.check_forced(problem)?;
        let region = Flood::new(problem, problem.window(span.horizon()), self.budget).region;
        if !region.is_finite() {
            bad_input!("the board is infinite; give a finite `board`, such as 8x8");
        }
        match self.engine {
            Engine::Quadtree => bad_input!("engine: the quadtree gives no distance for every square; use auto"),
            Engine::Reference if span == Span::Ever && problem.board.area.is_finite() => {
                return Ok(Found::new(reference::distances(problem, self.budget)?, "reference", FORCED));
            }
            _ => {}
        }
        let mut tally = Tally::new(Unit::Squares).with_field(Field::new(region, self.budget)?);
        let engine = self.tally(problem, span, &mut tally)?;
        let field = tally.field.map_or_else(|| Field::new(region, self.budget), Ok)?;
        Ok(Found::new(field, engine, "every square's distance is wanted"))
    }

    /// The number of squares or states at each distance up to `horizon`, if one search beats `queries` separate ones.
    pub fn series(&mut self, problem: &Problem, horizon: u128, unit: Unit, queries: usize) -> Result<Option<Vec<u64>>> {
        if !self.shares_search(problem, horizon, queries) {
            return Ok(None);
        }
        let mut tally = Tally::new(unit).with_series();
        self.tally(problem, Span::Within(horizon), &mut tally)?;
        Ok(tally.series)
    }

    /// Whether one search of all within `horizon` moves is cheaper than so many queries of that size.
    pub fn shares_search(&self, problem: &Problem, horizon: u128, queries: usize) -> bool {
        let window = problem.window(horizon);
        // A warm cache answers a query for a small part of its first cost.
        let apart = Shape::of(problem)
            .map(|shape| cost::quadtree(problem, shape, window, 0).saturating_mul(1 + queries as u128 / 8));
        self.engine == Engine::Auto
            && queries > 1
            && Lines::of(problem).is_none()
            && window.is_finite()
            && self.budget.fits(Flood::new(problem, window, self.budget).bytes())
            && apart.is_none_or(|apart| cost::flood(problem, window, horizon) < apart)
    }
}

fn search_states(problem: &Problem, span: Span, tally: &mut Tally, planner: &Planner) -> Result<()> {
    match span {
        Span::Length(length) => graph::walk(problem, length, tally, planner.budget),
        _ => graph::explore(problem, span.horizon(), tally, planner.budget),
    }
}

/// Whether any shorter walk of the same parity can be padded to `length`, by a move and its reverse.
fn by_parity(problem: &Problem, length: u128) -> bool {
    let can_move = || {
        problem
            .rules()
            .moves_from(problem.rules().seeds[0])
            .iter()
            .any(|m| problem.after(&problem.start, m, 1).is_some())
    };
    length > 16 && problem.rules().seeds.len() == 1 && problem.rules().is_reversible() && can_move()
}
