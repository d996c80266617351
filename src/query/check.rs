//! The question `check`.

use std::path::Path;

use num_bigint::BigUint;
use piecewalk_core::budget::Budget;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::error::{Result, bad_input};
use piecewalk_core::math::square::Square;
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::problem::Problem;
use piecewalk_design::hints;
use piecewalk_design::report::Report;
use piecewalk_text::key::Key;
use piecewalk_text::words::{counted, printable, quoted};
use piecewalk_text::{files, route};
use serde_json::json;

use super::job::Job;
use super::{Answer, verify};

/// How many untouched squares the text names.
const NAMED_SQUARES: usize = 8;

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let (instance, budget) = (job.instance(&[])?, planner.budget);
    let (problem, goal) = (&instance.problem, job.goal(&instance)?);
    if !problem.board().area().is_finite() {
        bad_input!(
            "`check` looks at every state, so it needs a finite board; give a level, a map or a board's size"
        );
    }
    let graph = StateGraph::new(problem, goal, budget)?;
    let report = Report::new(&graph, goal, budget)?;
    let faults = faults(job, problem, goal, &report, budget)?;
    if let Some(path) = job.keys.text(Key::Export) {
        files::write(
            Path::new(path),
            hints::json(&graph, job.origin, budget)?.as_bytes(),
        )?;
    }

    let found = Found::new(
        report.par.map(BigUint::from),
        "states",
        "a report needs every state",
    );
    let mut answer =
        Answer::new(found, text(job, &report, &faults)).with("routes", report.routes.to_string());
    answer.holds = faults.is_empty();
    answer = match report.route {
        Some(route) => answer.with_route(route),
        None => answer.with("route", ()),
    };
    let pair = |&square: &Square| [job.shown(square).row as i64, job.shown(square).col as i64];
    let spare = |&(symbol, par): &(char, u128)| json!({ "switch": symbol, "par": par as u64 });
    let loaded = job.keys.query.loaded.as_ref();
    Ok(answer
        .with(
            "second_route",
            report.second_route.map(|route| route.to_string()),
        )
        .with("file", loaded.map(|loaded| loaded.file.as_str()))
        .with(
            "title",
            loaded.and_then(|loaded| loaded.level.title.as_deref()),
        )
        .with("faults", faults)
        .with("par", report.par)
        .with("states", report.states)
        .with("traps", report.traps)
        .with("untouched", report.untouched.to_string())
        .with(
            "untouched_squares",
            report
                .untouched_squares
                .iter()
                .map(pair)
                .collect::<Vec<_>>(),
        )
        .with(
            "spare_switches",
            report.spare_switches.iter().map(spare).collect::<Vec<_>>(),
        ))
}

/// A sentence for each claim that is false. Every level claims that it can be won.
fn faults(
    job: &Job,
    problem: &Problem,
    goal: Square,
    report: &Report,
    budget: &Budget,
) -> Result<Vec<String>> {
    let (level, mut faults) = (job.keys.level(), Vec::new());
    match (report.par, level.and_then(|level| level.par)) {
        (None, _) => faults.push(format!(
            "no route leads to the goal {}{}",
            job.shown(goal),
            job.ending()
        )),
        (Some(par), Some(claim)) if claim != par.into() => {
            faults.push(format!(
                "`par` is {claim}, but the shortest route has {}",
                counted(par, "move")
            ));
        }
        _ => {}
    }
    let claims_unique =
        job.keys.flag(Key::Unique) || level.is_some_and(|level| level.unique == Some(true));
    if claims_unique && report.second_route.is_some() {
        faults.push(format!(
            "`unique` is claimed, but there are {} shortest routes",
            report.routes
        ));
    }
    if let Some(solution) = level.and_then(|level| level.solution.as_deref()) {
        let solution = route::route(solution).map_err(|error| error.at("solution"))?;
        match (
            verify::judge(job, problem, Some(goal), &solution, budget)?,
            report.par,
        ) {
            (Err(reason), _) => faults.push(format!("`solution` fails: {reason}")),
            (Ok(played), Some(par)) if played.moves > par.into() => {
                faults.push(format!(
                    "`solution` has {}, but a shortcut has {par}",
                    counted(played.moves, "move")
                ));
            }
            _ => {}
        }
    }
    Ok(faults)
}

fn text(job: &Job, report: &Report, faults: &[String]) -> String {
    let name = job
        .keys
        .query
        .loaded
        .as_ref()
        .map_or_else(String::new, |loaded| match loaded.number {
            Some(number) => format!("{}, level {number}: ", loaded.file),
            None => format!("{}: ", loaded.file),
        });
    let verdict = if faults.is_empty() {
        "ok".into()
    } else {
        counted(faults.len(), "fault")
    };
    let summary = match report.par {
        Some(par) => format!("par {par}, {}", counted(&report.routes, "shortest route")),
        None => "unsolvable".into(),
    };
    let mut lines = vec![format!("{name}{verdict}, {summary}")];
    let mut add =
        |label: &str, text: String| lines.push(format!("  {label:10}{}", printable(text.chars())));
    faults.iter().for_each(|fault| add("fault", fault.clone()));
    for (label, route) in [("route", &report.route), ("another", &report.second_route)] {
        route
            .iter()
            .filter(|route| !route.0.is_empty())
            .for_each(|route| add(label, route.to_string()));
    }
    add(
        "states",
        format!("{}, with {}", report.states, counted(report.traps, "trap")),
    );
    if report.untouched > 0 {
        let named = report
            .untouched_squares
            .iter()
            .take(NAMED_SQUARES)
            .map(|&square| format!(" {}", job.shown(square)));
        let more = if report.untouched > NAMED_SQUARES as u128 {
            " …"
        } else {
            ""
        };
        add(
            "untouched",
            format!(
                "{}:{}{more}",
                counted(report.untouched, "square"),
                named.collect::<String>()
            ),
        );
    }
    for (symbol, par) in &report.spare_switches {
        add(
            "spare",
            format!(
                "without the switch {} the level is won in {par}",
                quoted(&symbol.to_string())
            ),
        );
    }
    lines.join("\n")
}
