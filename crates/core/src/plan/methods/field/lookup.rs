//! A proved field for a caller with many starts or goals, to be read without the planner.

use std::sync::Arc;

use super::shelf::{Heading, Site};
use crate::engine::periodic::field::{Field, Scene, Surroundings, THOROUGH_EFFORT};
use crate::error::Result;
use crate::math::square::{Rect, Square};
use crate::plan::estimates::QUADTREE_FEATURES;
use crate::plan::planner::{Engine, Planner};
use crate::rules::features::Features;
use crate::rules::problem::Problem;

/// A failed proof costs about as much as a hundred queries to the quadtree.
const EFFORT_BESIDE_QUADTREE: u64 = THOROUGH_EFFORT / 8;

/// What changes from one query of a run to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Varying {
    Start {
        goal: Square,
    },
    /// The start is the problem's own.
    Goal,
    Both,
}

#[derive(Clone, Debug)]
pub struct Lookup {
    field: Arc<Field>,
    heading: Heading,
}

impl Lookup {
    /// `None` if there is no route. An end that does not vary must be the one that the lookup was
    /// made for. The piece must fit on the start, and each coordinate must lie within 2^70.
    #[inline]
    pub fn least_cost(&self, start: Square, goal: Square) -> Option<u128> {
        self.field.least_cost(match self.heading {
            Heading::Forward => goal - start,
            Heading::Backward => start - goal,
        })
    }
}

impl Planner<'_> {
    /// `None` if no one field is found that answers the whole run. The board's edges and obstacles
    /// must be near the end that does not vary.
    pub fn lookup(&mut self, problem: &Problem, varying: Varying) -> Result<Option<Lookup>> {
        let board = problem.board();
        let supported = Scene::SUPPORTS - Features::MANY_STARTS;
        if self.engine != Engine::Auto || !supported.contains(problem.features()) {
            return Ok(None);
        }
        let is_open_plane = board.area() == Rect::PLANE && board.is_open();
        let (heading, origin) = match varying {
            Varying::Start { goal } if !is_open_plane => (Heading::Backward, goal),
            Varying::Both if !is_open_plane => return Ok(None),
            _ => (Heading::Forward, problem.start().square()),
        };
        let Some(whole) = Surroundings::whole(board, origin) else {
            return Ok(None);
        };
        let effort = match QUADTREE_FEATURES.contains(problem.features()) {
            true => EFFORT_BESIDE_QUADTREE,
            false => THOROUGH_EFFORT,
        };
        let site = Site::new(problem, heading, whole);
        let field = site.proved(self.cache, effort, self.budget)?;
        Ok(field.cloned().map(|field| Lookup { field, heading }))
    }
}
