//! The question `tweak`.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use piecewalk_core::engine::tally::DistanceGrid;
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::plan::{Found, Planner};

use super::answer::{Answer, CSV, Reply, Value, rows, write_grid};
use super::job::Job;

/// The par after each edit of one square.
struct Tweaks(DistanceGrid);

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let instance = job.instance(&[], planner.budget)?;
    let (problem, goal) = (&instance.problem, job.goal(&instance)?);
    let Some(map) = problem
        .board()
        .map
        .as_ref()
        .filter(|_| problem.board().area().is_finite())
    else {
        bad_input!("`tweak` edits a drawn map; give a level or a map")
    };
    let mut pars = DistanceGrid::new(map.rect(), planner.budget)?;
    let mut named = problem.game.covered(problem.start().body);
    named.extend(goal.square());
    named.extend(map.kinds.iter().filter_map(|kind| kind.tile.teleport()));
    named.extend(
        map.kinds
            .iter()
            .filter_map(|kind| kind.tile.split())
            .flatten(),
    );
    for square in map.rect().squares() {
        let (row, col) = map.rect().local(square);
        let mut edited = (**map).clone();
        match map.kind(row, col) {
            _ if named.contains(&square) || map.pit_at(square).is_some() => {}
            None => edited.lay(row, col, 0)?,
            Some(0) => edited.clear(row, col),
            Some(_) => {}
        }
        let edited = problem.with_board(problem.board().clone().with_map(Some(Arc::new(edited))));
        let par = planner.least_cost(&edited, goal)?.value.ok();
        if let Some(par) = par.and_then(|par| u64::try_from(par.cost).ok()) {
            pars.set(square, par);
        }
    }
    Ok(Answer::new(Found::new(
        Tweaks(pars),
        "states",
        "each edit is solved",
    )))
}

impl Reply for Tweaks {
    fn value(&self) -> Value<'_> {
        Value::Distances(self.0.rect, &self.0)
    }
}

impl Display for Tweaks {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write_grid(f, rows(self.0.rect, &self.0), &CSV)
    }
}
