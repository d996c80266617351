//! The question `solve`.

use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::math::square::MAX_TYPED;
use piecewalk_core::plan::Planner;
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::key::Key;
use piecewalk_text::words::counted;

use super::job::{Instance, Job};
use super::{Answer, verify};

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let instance = job.instance(&[])?;
    let keeps_route = !job.keys.flag(Key::NoRoute);
    let found = planner.solve(
        &after_played(job, &instance, planner)?,
        job.goal(&instance)?,
        keeps_route,
    )?;
    let mut solved = Err(String::new());
    let found = found.map(|value| {
        solved = value;
        solved.as_ref().ok().map(|solution| solution.moves.into())
    });
    Ok(match solved {
        Err(reason) => {
            Answer::new(found, format!("no route{}: {reason}", job.ending())).with("reason", reason)
        }
        Ok(solution) => {
            let mut answer = Answer::new(found, counted(solution.moves, "move"));
            if let Some(route) = solution.route.filter(|_| keeps_route) {
                answer = answer.with_route(route);
                answer.text += &answer
                    .route()
                    .filter(|route| !route.is_empty())
                    .map_or_else(String::new, |route| format!(": {route}"));
            }
            answer
        }
    })
}

/// The problem from the end of the moves already played.
pub fn after_played(job: &Job, instance: &Instance, planner: &Planner) -> Result<Problem> {
    let (problem, label) = (&instance.problem, job.keys.label(Key::Played));
    let Some(route) = verify::route(job, Key::Played)? else {
        return Ok(problem.clone());
    };
    match verify::play(job, problem, &route, planner.budget)? {
        Ok(played) if played.end.square().size() > 2 * MAX_TYPED => {
            over_limit!("{label}: it ends too far beyond 10^18")
        }
        Ok(played) => Ok(problem.starting_at(played.end)),
        Err(reason) => bad_input!("{label}: {reason}; give only moves that were legal"),
    }
}
