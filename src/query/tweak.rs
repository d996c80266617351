//! The question `tweak`.

use std::fmt::{self, Display, Formatter};
use std::ops::RangeInclusive;

use num_traits::One;
use piecewalk_core::engine::count::Routes;
use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::{Cause, Result, bad_input, over_limit};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::goal::Goal;
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::problem::Problem;
use piecewalk_design::tweaks::{Edit, Tweaker};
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

struct Wish {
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
    let wish = Wish {
        pars: job.keys.read(Key::Par, ranges::pars)?,
        unique: job.keys.is_given(Key::Unique),
    };
    let mut tweaks = Tweaks {
        present: par(planner, problem, goal)?,
        pars: DistanceGrid::new(map.rect(), budget)?,
        marked: (wish.pars.is_some() || wish.unique).then(Vec::new),
        origin: job.origin(),
    };
    let tweaker = Tweaker::new(problem, map, goal);
    for (done, square) in (0..).zip(map.rect().squares()) {
        budget.report("trying each edit", done, Some(map.rect().area()));
        let par = match tweaker.edit(square, budget)? {
            Edit::NotAllowed => tweaks.present,
            Edit::NoStart => None,
            Edit::Made(edited) => {
                let par = budget.quietly(|| par(planner, &edited, goal))?;
                if let Some((marked, par)) = tweaks.marked.as_mut().zip(par) {
                    marked.extend(wish.is_met(planner, &edited, goal, par)?.then_some(square));
                }
                par
            }
        };
        par.into_iter().for_each(|par| tweaks.pars.set(square, par));
    }
    Ok(Answer::new(Found::new(
        tweaks,
        "states",
        "each edit is solved",
    )))
}

fn par(planner: &mut Planner, problem: &Problem, goal: &Goal) -> Result<Option<u64>> {
    match planner
        .least_cost(problem, goal)?
        .value
        .map(|best| u64::try_from(best.cost))
    {
        Ok(Ok(par)) => Ok(Some(par)),
        Ok(Err(_)) => over_limit!("a par is over 2^64; give lower prices"),
        Err(_) => Ok(None),
    }
}

impl Wish {
    fn is_met(
        &self,
        planner: &mut Planner,
        problem: &Problem,
        goal: &Goal,
        par: u64,
    ) -> Result<bool> {
        let has_par = self
            .pars
            .as_ref()
            .is_none_or(|pars| pars.contains(&par.into()));
        if !has_par || !self.unique {
            return Ok(has_par);
        }
        match planner.count(problem, goal, Routes::Shortest, None) {
            Err(error) if error.caused_by() == Cause::Infinite => Ok(false),
            count => Ok(count?.value.routes.is_one()),
        }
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
