//! A route, played out on its board.

use piecewalk_core::budget::Budget;
use piecewalk_core::budget::work;
use piecewalk_core::error::{Result, over_limit};
use piecewalk_core::math::square::{Rect, Square};
use piecewalk_core::model::route::{Route, Step};
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::position::{Position, State};
use piecewalk_core::rules::problem::Problem;

use super::outline::Tracer;

/// A longer route is outlined instead of played.
const MOST_STEPS: usize = 20_000;

pub enum Trail<'a> {
    Played(Played),
    Outlined { route: &'a Route, start: State },
}

pub struct Played {
    /// The start, then the position after each word.
    pub positions: Vec<Position>,
    /// The words that were legal.
    pub steps: Vec<Step>,
    /// Whether the next one was not.
    pub is_cut_short: bool,
}

impl<'a> Trail<'a> {
    pub fn new(problem: &Problem, route: &'a Route, budget: &Budget) -> Result<Self> {
        let Some(mut steps) = route.unrolled(MOST_STEPS) else {
            return match problem
                .start()
                .whole()
                .filter(|_| !problem.game.has_any(Features::DISPLACING))
            {
                Some(start) => Ok(Self::Outlined { route, start }),
                None => over_limit!(
                    "a route that splits is drawn up to {MOST_STEPS} moves; draw a part of it"
                ),
            };
        };
        let mut positions = vec![problem.start().clone()];
        for (before, &step) in steps.iter().enumerate() {
            budget.spend(work::BIG_NUMBER_STEP)?;
            let Some(next) = problem
                .game
                .after_step(&positions[before], step, budget)?
                .map(|exit| exit.to)
            else {
                break;
            };
            positions.push(next);
        }
        let is_cut_short = positions.len() <= steps.len();
        steps.truncate(positions.len() - 1);
        Ok(Self::Played(Played {
            positions,
            steps,
            is_cut_short,
        }))
    }

    /// A box round every square that the piece covers on the way.
    pub fn bounds(&self, problem: &Problem, budget: &Budget) -> Result<Option<Rect>> {
        Ok(match *self {
            Self::Played(ref played) => Rect::around(
                played
                    .positions
                    .iter()
                    .flat_map(|at| problem.game.covered(at.body)),
            ),
            Self::Outlined { route, start } => {
                Some(Tracer::new(problem.table(), budget).bounds(route, start)?)
            }
        })
    }

    /// The corners of a line that follows the piece's square to within `grain`.
    pub fn course(&self, problem: &Problem, grain: Square, budget: &Budget) -> Result<Vec<Square>> {
        match *self {
            Self::Played(ref played) => Ok(played.positions.iter().map(Position::square).collect()),
            Self::Outlined { route, start } => {
                Tracer::new(problem.table(), budget).points(route, start, grain)
            }
        }
    }
}

/// Where the piece, or one of its cubes, comes to rest.
pub struct Footprint {
    /// The number of the move: 0 for the start.
    pub number: usize,
    pub squares: Vec<Square>,
    /// The earlier footprints that it comes from.
    pub sources: Vec<usize>,
    /// Whether a split tile sent it here.
    pub is_sent: bool,
}

impl Played {
    pub fn moves(&self) -> usize {
        self.steps
            .iter()
            .filter(|&&step| step != Step::Swap)
            .count()
    }

    /// One for the start and one for each move. A split leaves three: on its tile, and under each cube.
    pub fn footprints(&self, problem: &Problem) -> Vec<Footprint> {
        let squares = problem.game.covered(self.positions[0].body);
        let mut prints = vec![Footprint {
            number: 0,
            squares,
            sources: Vec::new(),
            is_sent: false,
        }];
        // The latest footprints of the active part and, while the block is split, of the idle one.
        let (mut number, mut active, mut idle) = (0, 0, None);
        for (pair, &step) in self.positions.windows(2).zip(&self.steps) {
            if step == Step::Swap {
                active = idle.replace(active).unwrap_or(active);
                continue;
            }
            number += 1;
            let mut print = |squares, sources, is_sent| {
                prints.push(Footprint {
                    number,
                    squares,
                    sources,
                    is_sent,
                });
                prints.len() - 1
            };
            let covered = problem.game.covered(pair[1].body);
            active = match (pair[0].whole(), pair[1].whole()) {
                (_, Some(_)) => print(
                    covered,
                    [active].into_iter().chain(idle.take()).collect(),
                    false,
                ),
                (None, None) => print(vec![covered[0]], vec![active], false),
                (Some(before), None) => {
                    let mut moves = problem.table().moves_from(before.pose).iter();
                    let roll = moves.find(|m| step.times_of(m.roll, m.step).is_some());
                    let tile = print(
                        vec![roll.map_or(before.square, |m| before.square + m.step)],
                        vec![active],
                        false,
                    );
                    idle = Some(print(vec![covered[1]], vec![tile], true));
                    print(vec![covered[0]], vec![tile], true)
                }
            };
        }
        prints
    }
}
