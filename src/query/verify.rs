//! The question `verify`, and the words for what is wrong with a route.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::verify::{self, Fault, Played};
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::map::Tile;
use piecewalk_core::model::route::{Route, Step};
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::position::{Body, State};
use piecewalk_core::rules::problem::Problem;
use piecewalk_text::key::Key;
use piecewalk_text::words::counted;
use piecewalk_text::{files, route};

use super::Answer;
use super::job::Job;

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let instance = job.instance(&[])?;
    let Some(route) = route(job, Key::Route)? else {
        bad_input!(
            "{} is missing; give the moves to check, such as \"R U R\"",
            job.keys.label(Key::Route)
        )
    };
    let (problem, is_shortest) = (&instance.problem, job.keys.flag(Key::Shortest));
    let mut verdict = judge(job, problem, instance.goal, &route, planner.budget)?;
    if let Some(played) = verdict.as_ref().ok().filter(|_| is_shortest) {
        let goal = instance
            .goal
            .or(Some(played.end.square()).filter(|end| end.size() < 1 << 62));
        let merged = if problem.game.has_any(Features::DISPLACING) {
            problem.clone()
        } else {
            problem.with_table(problem.table().merged())
        };
        let best = planner
            .solve(
                &merged,
                goal.map_or_else(|| job.goal(&instance), Ok)?,
                false,
            )?
            .value;
        if let Some(best) = best.ok().filter(|best| played.moves > best.moves.into()) {
            verdict = Err(format!(
                "the route is legal, but has {} where {} will do",
                counted(&played.moves, "move"),
                best.moves
            ));
        }
    }
    let found = Found::new(
        verdict.as_ref().ok().map(|played| played.moves.clone()),
        "verify",
        "a route is checked by arithmetic",
    );
    Ok(match verdict {
        Ok(played) => {
            let praise = if is_shortest {
                "legal and shortest"
            } else {
                "legal"
            };
            let mut answer = Answer::new(
                found,
                format!("{}: {praise}", counted(played.moves, "move")),
            );
            answer.steps = Some(route);
            answer
        }
        Err(reason) => {
            let mut answer =
                Answer::new(found, format!("refused: {reason}")).with("reason", reason);
            answer.holds = false;
            answer
        }
    })
}

pub fn route(job: &Job, key: Key) -> Result<Option<Route>> {
    job.keys.read(key, |text| {
        route::route(
            files::named_by(text, job.keys.folder(key))?
                .as_ref()
                .map_or(text, |file| &file.text),
        )
    })
}

/// Plays a route, and checks where and how it ends. The inner error is the reason for refusing it.
pub fn judge(
    job: &Job,
    problem: &Problem,
    goal: Option<Square>,
    route: &Route,
    budget: &Budget,
) -> Result<std::result::Result<Played, String>> {
    Ok(play(job, problem, route, budget)?.and_then(|played| {
        let ends = if played.moves.bits() == 0 {
            problem.seeds().collect()
        } else {
            vec![played.end.clone()]
        };
        let (at, last) = (played.end.square(), format!("after move {}", played.moves));
        match (played.end.whole(), goal) {
            (None, None) => Ok(played),
            (None, _) => Err(format!("{last} the block is still split")),
            (_, Some(goal)) if at != goal => Err(format!(
                "{last} the piece is on {}, not on the goal {}",
                job.shown(at),
                job.shown(goal)
            )),
            _ if goal.is_none() && job.keys.text(Key::EndPose).is_none() => Ok(played),
            _ if ends
                .iter()
                .any(|end| problem.game.resting_square(end).is_some()) =>
            {
                Ok(played)
            }
            _ if job.piece.setup.round_trip && played.moves.bits() == 0 => {
                Err("a round trip needs at least one move".into())
            }
            (Some(state), _) => Err(format!(
                "{last} the piece is {}, which is not its end pose",
                pose_name(problem, state.pose)
            )),
        }
    }))
}

/// The inner error names the first illegal move and its cause.
pub fn play(
    job: &Job,
    problem: &Problem,
    route: &Route,
    budget: &Budget,
) -> Result<std::result::Result<Played, String>> {
    Ok(verify::play(problem, route, budget)?.map_err(|fault| {
        let (number, from) = (&fault.moves + 1u8, job.shown(fault.from.square()));
        format!(
            "move {number}, `{}` from {from}, is not legal: {}",
            fault.step,
            cause(job, problem, &fault)
        )
    }))
}

fn pose_name(problem: &Problem, pose: usize) -> &str {
    &problem.game.piece.setup.piece.poses[problem.table().poses[pose].origin].name
}

fn cause(job: &Job, problem: &Problem, Fault { step, from, .. }: &Fault) -> String {
    let State { square, pose } = match from.body {
        _ if *step == Step::Swap => return "the block is not split".into(),
        Body::Split(_) => return "the cube cannot go there".into(),
        Body::Whole(state) => state,
    };
    let rules = problem.table();
    let mut named = rules
        .moves_from(pose)
        .iter()
        .filter_map(|m| Some((m, step.times_of(m.roll, m.step)?)));
    let Some((m, times)) = named.find(|&(m, times)| times <= m.range.steps()) else {
        let is_restricted = [Key::Directions, Key::Avoid, Key::AvoidBetween]
            .iter()
            .any(|&key| job.keys.text(key).is_some());
        return format!(
            "the piece has no such move{}",
            if is_restricted {
                " among those allowed here"
            } else {
                ""
            }
        );
    };
    let stop = square
        + Square::from(m.step)
            * (problem.game.free_steps(square, m, times, &from.memory) + 1).min(times);
    let unmet = rules
        .passage(m)
        .chain(rules.landing(m))
        .find(|&need| !problem.game.holds(need, stop, &from.memory));
    let at = unmet.map_or(stop, |need| stop + need.at);
    let what = match problem.board().tile(at) {
        None if problem.board().area().contains(at) => "has no floor",
        None => "is off the board",
        Some(Tile::Bridge { .. }) => "is a bridge that is off",
        Some(Tile::Fragile) => "is too fragile to bear the whole piece",
        Some(_) => "needs another pose",
    };
    format!("{} {what}", job.shown(at))
}
