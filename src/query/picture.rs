//! From an answer to its picture.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::explorer::{self, Explorer};
use piecewalk_core::engine::tally::{DistanceGrid, Tally};
use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::error::{Result, bad_input, over_limit};
use piecewalk_core::math::square::Rect;
use piecewalk_core::plan::Planner;
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::problem::Problem;
pub use piecewalk_draw::Picture;
use piecewalk_draw::{Overlay, Scene};
use piecewalk_text::ask::Ask;
use piecewalk_text::key::Key;
use piecewalk_text::words::counted;

use super::answer::Answer;
use super::answer::Value;
use super::job::{Instance, Job};
use super::routes;

/// The most squares in a box round all that `reach` counts: 8,192 a side.
const LARGEST_REACH: u128 = 1 << 26;
/// The work spent on finding out whether obstacles keep the piece within such a box.
const ENCLOSURE_EFFORT: u64 = 100_000_000;

/// The job's poses are not merged.
pub fn draw(
    job: &Job,
    planner: &mut Planner,
    answer: &Answer,
    picture: Picture,
) -> Result<Vec<u8>> {
    if matches!(job.keys.query.ask, Ask::Table | Ask::Formula) {
        bad_input!(
            "a table or a formula has no picture; draw one of its questions, with a number for each variable"
        );
    }
    let instance = job.instance(&[], planner.budget)?;
    let budget = planner.budget;
    let typed =
        |key| routes::read(job, key, &instance, budget).map(|route| route.unwrap_or_default());
    let overlay = match (job.keys.question, answer.reply().value()) {
        (_, Value::Distances(_, field)) => {
            planner.budget.hold(
                2 * DistanceGrid::bytes(field.rect),
                "a picture of the distances",
            )?;
            Overlay::Distances(field.clone())
        }
        (Ask::Reach, _) => reached(&instance, planner)?,
        (Ask::Verify, _) => typed(Key::Route)?.map_or(Overlay::None, Overlay::Route),
        _ => {
            let parts = typed(Key::Played)?
                .into_iter()
                .chain(answer.reply().route().cloned());
            let whole = parts.reduce(|mut played, rest| {
                played.push_repeat(rest, 1);
                played
            });
            whole.map_or(Overlay::None, Overlay::Route)
        }
    };
    let (title, caption) = (
        job.keys.level().and_then(|level| level.title.clone()),
        caption(job, &instance, answer),
    );
    let Instance { problem, goal, .. } = instance;
    Scene {
        problem,
        origin: job.origin(),
        title,
        caption,
        goal: goal.and_then(|goal| goal.square()),
        overlay,
    }
    .render(picture, planner.budget)
}

fn caption(job: &Job, instance: &Instance, answer: &Answer) -> String {
    let text = if job.keys.question == Ask::Distances {
        String::new()
    } else {
        answer.to_string()
    };
    let first_line = text.lines().next().unwrap_or_default();
    match (job.keys.question, answer.value(), instance.span) {
        (Ask::Solve, Some(moves), _) if job.keys.text(Key::Played).is_some() => {
            format!("{} after those played", counted(moves, "move"))
        }
        (Ask::Solve, Some(moves), _) => counted(moves, "move"),
        (Ask::Check, Some(par), _) => format!("par {par}"),
        (Ask::Solve | Ask::Check, None, _) => "no route".into(),
        (Ask::Distances, ..) => format!("fewest moves{}", job.ending(&instance.problem)),
        (Ask::Reach, _, Span::Within(moves)) => {
            format!("within {}: {first_line}", counted(moves, "move"))
        }
        (Ask::Reach, _, Span::Distance(moves)) => format!("at distance {moves}: {first_line}"),
        (Ask::Reach, _, Span::Length(moves)) => {
            format!("after {}: {first_line}", counted(moves, "move"))
        }
        _ => first_line.into(),
    }
}

/// The squares that `reach` counts, with their distances where those differ.
fn reached(instance: &Instance, planner: &mut Planner) -> Result<Overlay> {
    let (mut problem, span, budget) = (instance.problem.clone(), instance.span, planner.budget);
    if !problem.game.has_any(Features::DISPLACING) {
        problem = problem.with_table(problem.table().merged());
    }
    let field = if problem.window(span.horizon()).area() <= LARGEST_REACH {
        planner.unforced().distances(&problem, span)?.value
    } else if let Some(field) =
        budget.attempt(ENCLOSURE_EFFORT, || enclosed(&problem, span, budget))?
    {
        field
    } else {
        over_limit!(
            "the squares reached may spread over more than 8,192 x 8,192; draw fewer moves or a smaller board"
        )
    };
    Ok(match span {
        Span::Ever | Span::Within(_) => Overlay::Distances(field),
        Span::Length(_) => Overlay::Squares(field),
        Span::Distance(moves) => {
            let mut ring = DistanceGrid::new(field.rect, budget)?;
            for square in field
                .rect
                .squares()
                .filter(|&square| field.get(square).map(u128::from) == Some(moves))
            {
                ring.set(square, 0);
            }
            Overlay::Squares(ring)
        }
    })
}

/// The field of a piece that stays in a small part of a large board.
fn enclosed(problem: &Problem, span: Span, budget: &Budget) -> Result<DistanceGrid> {
    let (mut search, mut bounds) = (
        Explorer::new(problem, problem.window(span.horizon()), budget)?,
        Rect::at(problem.start().square()),
    );
    while !search.frontier().is_empty() && u128::from(search.level()) < span.horizon() {
        search.advance(budget)?;
        bounds = search
            .frontier()
            .map(|number| Rect::at(search.position(number).square()))
            .fold(bounds, Rect::union);
    }
    if bounds.area() > LARGEST_REACH {
        over_limit!("the piece is not enclosed");
    }
    let mut tally = Tally::new(Unit::Squares).with_field(DistanceGrid::new(bounds, budget)?);
    match span {
        Span::Length(length) => explorer::walk(problem, length, &mut tally, budget)?,
        _ => explorer::explore(problem, span.horizon(), &mut tally, budget)?,
    }
    tally
        .field
        .map_or_else(|| DistanceGrid::new(bounds, budget), Ok)
}

#[cfg(test)]
mod tests {
    use crate::{Ask, Error, Picture, Query, Session};

    fn drawn(query: &Query, picture: Picture) -> Result<(Option<u128>, String), Error> {
        let mut session = Session::new();
        let answer = session.run(query)?;
        Ok((
            answer.to_u128(),
            String::from_utf8(session.draw(query, &answer, picture)?).unwrap(),
        ))
    }

    #[test]
    fn the_picture_in_the_readme_is_what_the_program_draws() {
        let query = Query::new(Ask::Solve).set("level", "examples/levels/drawbridges.toml");
        let is_current = drawn(&query, Picture::Svg)
            .unwrap()
            .1
            .lines()
            .eq(include_str!("../../docs/images/level.svg").lines());
        assert!(
            is_current,
            "run: piecewalk solve examples/levels/drawbridges.toml --draw docs/images/level.svg"
        );
    }

    #[test]
    fn marks_as_many_squares_as_reach_counts() {
        let walls = "-1,0 -1,1 -1,2 0,-1 0,3 1,0 1,1 1,2";
        let reach = |piece| Query::new(Ask::Reach).piece(piece);
        let queries = [
            reach("knight").set("distance", 2),
            reach("knight").set("length", 2),
            reach("die").set("end_pose", "top=1").set("length", 6),
            reach("block:1x1x2").set("distance", 5),
            reach("bishop").set("board", "3x7").set("distance", 2),
            reach("wazir").set("blocked", walls).set("length", "1e18"),
        ];
        for query in queries {
            let (count, text) = drawn(&query, Picture::Text).unwrap();
            let marks = text
                .lines()
                .take_while(|line| !line.starts_with('S'))
                .flat_map(|line| line.matches('o'));
            assert_eq!(
                count.filter(|&count| count > 0),
                Some(marks.count() as u128),
                "{text}"
            );
        }
    }

    #[test]
    fn draws_the_moves_played_before_the_answer() {
        let query = Query::new(Ask::Solve)
            .piece("wazir")
            .set("board", "2x3")
            .set("goal", "1,2")
            .set("played", "D");
        assert!(
            drawn(&query, Picture::Text)
                .unwrap()
                .1
                .contains("1  1  2  G")
        );
    }

    #[test]
    fn refuses_a_reach_that_is_too_wide() {
        let query = Query::new(Ask::Reach).piece("knight").set("within", 2048);
        assert!(
            drawn(&query, Picture::Svg)
                .unwrap_err()
                .to_string()
                .contains("8,192")
        );
    }
}
