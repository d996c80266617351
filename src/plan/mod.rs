//! The one place that picks an engine, and says why.
//!
//! The choice rests on the problem alone, never on a cache or a clock, so a query always gets the same route.

mod cost;
pub mod count;
mod reach;
mod solve;

use crate::budget::Budget;
use crate::engine::quadtree::{Cache, Quadtree, Shape};
use crate::error::{Error, Result, bad_input};
use crate::format::ask::choice;
use crate::model::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Engine {
    Auto,
    Reference,
    Flood,
    Quadtree,
}

impl Engine {
    pub fn named(text: &str) -> Result<Self> {
        choice(
            text,
            &[
                ("auto", Self::Auto),
                ("reference", Self::Reference),
                ("flood", Self::Flood),
                ("quadtree", Self::Quadtree),
            ],
        )
    }
}

/// A result, with the engine that gave it and the reason for choosing that one.
#[derive(Clone, Debug)]
pub struct Found<T> {
    pub value: T,
    pub engine: &'static str,
    pub why: String,
}

impl<T> Found<T> {
    pub fn new(value: T, engine: &'static str, why: impl Into<String>) -> Self {
        Self { value, engine, why: why.into() }
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Found<U> {
        Found { value: change(self.value), engine: self.engine, why: self.why }
    }
}

pub struct Planner<'a> {
    pub cache: &'a mut Cache,
    pub budget: &'a Budget,
    pub engine: Engine,
}

const FORCED: &str = "it was asked for";
const HAS_SWITCHES: &str = "switches or splits make a state more than a square and a pose";

impl Planner<'_> {
    /// Refuses a forced engine that cannot serve the problem at all.
    fn check_forced(&self, problem: &Problem) -> Result<()> {
        match self.engine {
            Engine::Flood | Engine::Quadtree if problem.is_dynamic() => {
                bad_input!("engine: this one cannot follow switches or splits; use auto")
            }
            Engine::Quadtree if Shape::of(problem).is_none() => {
                bad_input!("engine: the quadtree needs every ride to end within 64 squares; use auto")
            }
            Engine::Flood | Engine::Reference if !problem.window(1).is_finite() => {
                bad_input!("engine: this one cannot follow a ride without end; use auto or a finite board")
            }
            _ => Ok(()),
        }
    }

    /// Runs the quadtree, and adds the likely cause to a limit that it meets.
    fn with_quadtree<T>(
        &mut self,
        problem: &Problem,
        shape: Shape,
        accumulates: bool,
        search: impl FnOnce(&mut Quadtree) -> Result<T>,
    ) -> Result<T> {
        self.cache.trim(self.budget.memory());
        search(&mut Quadtree::new(problem, shape, accumulates, self.cache, self.budget)).map_err(|error| {
            if problem.board.is_open() {
                error
            } else {
                error.and("these obstacles keep the front from repeating itself")
            }
        })
    }
}

/// A finite map that is too large to flood is too large for every engine, so the flood's refusal is the quickest.
fn is_drawn(problem: &Problem) -> bool {
    problem.board.map.is_some() && problem.board.area.is_finite()
}

fn riders_too_large() -> Error {
    Error::limit(
        "rides of over 64 squares have no exact method at this size, but for a bishop, rook or queen on an open board; \
         use a smaller board, or limit the ride as in betza:R8",
    )
}
