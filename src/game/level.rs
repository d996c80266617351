//! A level, read from text.

use std::path::Path;
use std::str::FromStr;

use piecewalk_core::budget::DEFAULT_MEMORY;
use piecewalk_core::math::square::{MAX_TYPED, Rect};
use piecewalk_core::model::goal::Goal;
use piecewalk_core::rules::game::Game;
use piecewalk_core::rules::problem::Starts;
use piecewalk_text::ask::Ask;
use piecewalk_text::public_error::invalid;
use piecewalk_text::source::Source;

use super::solver::Solver;
use super::square::{Area, Square};
use crate::Error;
use crate::query::{Query, Session};

/// A puzzle, parsed from the text of a level file. No file is read, so the text may come from
/// anyone. Its squares count from 0, whatever its `origin`. Its `played`, `timeout` and
/// `max_memory` are ignored.
///
/// ```
/// use piecewalk::game::Level;
///
/// let level: Level = "piece = 'king'\nmap = ['S.#', '..G']".parse()?;
/// let mut solver = level.solver();
/// let start = solver.start(level.start())?;
/// let route = solver.solve(&start, level.goals())?;
/// assert_eq!(route.map(|route| route.cost()), Some(2));
/// # Ok::<(), piecewalk::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Level {
    title: Option<String>,
    game: Game,
    start: Square,
    starts: Vec<Area>,
    goals: Vec<Area>,
}

impl Level {
    /// Its title, if it has one.
    pub fn title(&self) -> Option<&str> {
        self.title.as_deref()
    }

    /// Its start, or the first of several.
    pub fn start(&self) -> Square {
        self.start
    }

    /// All its starts.
    pub fn starts(&self) -> Vec<Area> {
        self.starts.clone()
    }

    /// Where a route may end.
    pub fn goals(&self) -> Vec<Area> {
        self.goals.clone()
    }

    /// A solver for its piece on its board.
    pub fn solver(&self) -> Solver {
        Solver::of(self.game.clone())
    }
}

impl FromStr for Level {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let query = Query::new(Ask::Solve)
            .set("no_files", true)
            .set("timeout", 0)
            .set("max_memory", DEFAULT_MEMORY);
        let levels = query.for_levels_in(&Source::new("level", text), Path::new(""))?;
        let [query] = &levels[..] else {
            return Err(invalid(format!(
                "this text has {} levels; give one at a time",
                levels.len()
            )));
        };
        let level = Session::new().with_job(query, false, |job, planner| {
            let instance = job.instance(&[], planner.budget)?;
            let problem = &instance.problem;
            let typed_range = Rect::at(Default::default()).grown(MAX_TYPED);
            let starts = match problem.starts() {
                Starts::Among(region) => region.rects().collect(),
                _ => vec![problem.start_bounds()],
            };
            let goals = match job.goal(&instance)? {
                Goal::Square(goal) => vec![Rect::at(*goal)],
                Goal::Among(region) => region.rects().collect(),
                Goal::Anywhere => vec![problem.board().area().intersection(typed_range)],
            };
            Ok(Self {
                title: job.keys.level().and_then(|level| level.title.clone()),
                game: problem.game.clone(),
                start: Square::of(problem.start().square()),
                starts: starts.into_iter().map(Area::of).collect(),
                goals: goals.into_iter().map(Area::of).collect(),
            })
        })?;
        Ok(level)
    }
}
