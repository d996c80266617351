//! The question `farthest`.

use std::fmt::{self, Display, Formatter};

use piecewalk_core::error::Result;
use piecewalk_core::math::square::Square;
use piecewalk_core::plan::questions::{Extent, Farthest};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::key::Key;
use piecewalk_text::words::counted;

use super::answer::{Answer, Members, Reply, Value, json_square};
use super::job::Job;
use super::number::Number;
use super::reach::finite_board;

/// Squares are as the user would type them.
struct Greatest {
    distance: Option<Number>,
    from: Option<Square>,
    to: Option<Square>,
    unreached: u128,
    is_priced: bool,
    ending: String,
}

pub fn extent(job: &Job, planner: &mut Planner, problem: &Problem) -> Result<Found<Extent>> {
    finite_board(job, problem)?;
    let from_each_start = job.keys.flag(Key::Diameter);
    planner.answer(&Farthest {
        problem: problem.clone(),
        from_each_start,
    })
}

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let problem = job.instance(&[], planner.budget)?.problem;
    let reply = |extent: Extent| Greatest {
        distance: extent.farthest.map(|(distance, _)| distance.into()),
        from: extent.from.map(|from| job.shown(from)),
        to: extent.farthest.map(|(_, to)| job.shown(to)),
        unreached: extent.unreached,
        is_priced: problem.game.has_any(Features::PRICES),
        ending: job.ending(&problem),
    };
    Ok(Answer::new(extent(job, planner, &problem)?.map(reply)))
}

impl Reply for Greatest {
    fn value(&self) -> Value<'_> {
        Value::Number(self.distance.as_ref())
    }

    fn members(&self) -> Members {
        let mut members = Members::new();
        members.extend(self.from.map(|from| ("from", json_square(from))));
        members.extend(self.to.map(|to| ("to", json_square(to))));
        members.push(("unreached", self.unreached.to_string().into()));
        members
    }
}

impl Display for Greatest {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let Some((distance, to)) = self.distance.as_ref().zip(self.to) else {
            return write!(f, "no square is reached{}", self.ending);
        };
        match self.is_priced {
            true => write!(f, "cost {distance}")?,
            false => f.write_str(&counted(distance, "move"))?,
        }
        self.from
            .iter()
            .try_for_each(|from| write!(f, " from {from}"))?;
        write!(f, " to {to}{}", self.ending)?;
        match self.unreached {
            0 => Ok(()),
            unreached => write!(f, "; {} not reached", counted(unreached, "square")),
        }
    }
}
