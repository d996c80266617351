//! The question `tweak`.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use num_traits::One;
use piecewalk_core::engine::count::Routes;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::{Cause, Result, bad_input};
use piecewalk_core::math::square::Square;
use piecewalk_core::plan::{Found, Planner};
use piecewalk_design::tweaks::{Pars, Tweaker};
use piecewalk_text::key::Key;
use piecewalk_text::ranges;
use piecewalk_text::words::counted;

use super::answer::{Answer, Members, Reply, Value, json_square};
use super::job::Job;

struct Tweaks {
    present: Option<u64>,
    /// The par after each edit.
    pars: DistanceGrid,
    /// The edits that meet the wish, if there is one, in reading order.
    marked: Option<Vec<Square>>,
    origin: i128,
}

struct Aim {
    pars: Option<RangeInclusive<u128>>,
    unique: bool,
}

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let budget = planner.budget;
    let instance = job.instance(&[], budget)?;
    let (problem, goal) = (&instance.problem, job.goal(&instance)?);
    let Some(map) = problem
        .board()
        .map
        .as_ref()
        .filter(|_| problem.board().area().is_finite())
    else {
        bad_input!("`tweak` edits a drawn map; give a level, or a map that does not repeat")
    };
    let wish = Aim {
        pars: job.keys.read(Key::Par, ranges::pars)?,
        unique: job.keys.is_given(Key::Unique),
    };
    let tweaker = Tweaker::new(problem, map, goal);
    let Pars { present, edited } = Pars::find(&tweaker, planner)?;
    let has_wish = wish.pars.is_some() || wish.unique;
    let marked = has_wish.then(|| wish.edits(&tweaker, &edited, planner));
    let tweaks = Tweaks {
        present,
        marked: marked.transpose()?,
        pars: edited,
        origin: job.origin(),
    };
    Ok(Answer::new(Found::new(
        tweaks,
        "states",
        "the edits are searched together",
    )))
}

impl Aim {
    /// The edits that meet it.
    fn edits(
        &self,
        tweaker: &Tweaker,
        pars: &DistanceGrid,
        planner: &mut Planner,
    ) -> Result<Vec<Square>> {
        let budget = planner.budget;
        let is_wanted = |par: u64| self.pars.iter().all(|pars| pars.contains(&par.into()));
        let mut edits = Vec::new();
        for (done, square) in (0..).zip(pars.rect.squares()) {
            budget.report("testing the wish", done, Some(pars.rect.area()));
            if !tweaker.may_edit(square) || !pars.get(square).is_some_and(is_wanted) {
                continue;
            }
            if !self.unique || budget.quietly(|| has_one_route(tweaker, square, planner))? {
                edits.push(square);
            }
        }
        Ok(edits)
    }
}

fn has_one_route(tweaker: &Tweaker, edit: Square, planner: &mut Planner) -> Result<bool> {
    let Some(edited) = tweaker.edited(edit, planner.budget)? else {
        return Ok(false);
    };
    match planner.count(&edited, tweaker.goal, Routes::Shortest, None) {
        Err(error) if error.caused_by() == Cause::Infinite => Ok(false),
        count => Ok(count?.value.routes.is_one()),
    }
}

impl Reply for Tweaks {
    fn value(&self) -> Value<'_> {
        Value::Distances(self.pars.rect, &self.pars)
    }

    fn members(&self) -> Members {
        let shown = |&square: &Square| json_square(square + Square::new(self.origin, self.origin));
        let mut members = vec![("par", self.present.into())];
        members.extend(
            self.marked
                .as_ref()
                .map(|marked| ("marked", marked.iter().map(shown).collect())),
        );
        members
    }
}

/// A grid in which `.` is the present par, `x` is unsolvable, and `*` marks a wish that is met.
impl Display for Tweaks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        match self.present {
            Some(par) => write!(f, "par {par}")?,
            None => f.write_str("unsolvable")?,
        }
        if let Some(marked) = &self.marked {
            write!(
                f,
                "; * marks {} meeting the wish",
                counted(marked.len(), "edit")
            )?;
        }
        let marked = self.marked.as_deref().unwrap_or_default();
        let highest = self.pars.rows().flatten().flatten().max().unwrap_or(0);
        let width = highest.to_string().len() + 1 + usize::from(!marked.is_empty());
        for square in self.pars.rect.squares() {
            let mark = if marked.binary_search(&square).is_ok() {
                "*"
            } else {
                ""
            };
            let cell = match self.pars.get(square) {
                par if par == self.present => format!("{mark}."),
                Some(par) => format!("{mark}{par}"),
                None => "x".into(),
            };
            write!(
                f,
                "{}{cell:>width$}",
                if square.col == 0 { "\n" } else { "" }
            )?;
        }
        Ok(())
    }
}
