//! The question `check`.

use std::fmt::{self, Display, Formatter};

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::state_graph::StateGraph;
use piecewalk_core::error::{Result, bad_input, refuse};
use piecewalk_core::math::square::Square;
use piecewalk_core::model::route::Route;
use piecewalk_core::plan::{Found, Planner};
use piecewalk_core::rules::features::Features;
use piecewalk_core::rules::problem::Problem;
use piecewalk_design::hints;
use piecewalk_design::report::Report;
use piecewalk_text::key::Key;
use piecewalk_text::route;
use piecewalk_text::words::{counted, printable, quoted};
use serde_json::json;

use super::answer::{Answer, Members, Reply, Value};
use super::job::Job;
use super::number::Number;
use super::routes;
use crate::save;

/// How many untouched squares the text names.
const NAMED_SQUARES: usize = 8;

struct Checked {
    par: Option<Number>,
    report: Report,
    faults: Vec<String>,
    file: Option<String>,
    title: Option<String>,
    origin: i128,
    text: String,
}

pub fn answer(job: &Job, planner: &mut Planner) -> Result<Answer> {
    let budget = planner.budget;
    let instance = job.instance(&[], budget)?;
    let (problem, goal) = (&instance.problem, job.goal(&instance)?);
    if !problem.board().area().is_finite() {
        bad_input!(
            "`check` looks at every state, so it needs a finite board; give a level, a map or a board's size"
        );
    }
    let Some(square) = goal
        .square()
        .filter(|_| (Features::SWITCHES | Features::SPLITS).contains(problem.features()))
    else {
        refuse!(NoMethod, "`check` does not follow this level's rules")
    };
    let graph = StateGraph::new(problem, goal, budget)?;
    let report = Report::new(&graph, square, budget)?;
    let faults = faults(job, problem, square, &report, budget)?;
    let output = export(job, &graph, budget).map_err(job.keys.blame(Key::Export))?;
    let loaded = job.keys.query.loaded.as_ref();
    let checked = Checked {
        par: report.par.map(|par| u128::from(par).into()),
        text: text(job, &report, &faults),
        file: loaded.map(|loaded| loaded.file.clone()),
        title: loaded.and_then(|loaded| loaded.level.title.clone()),
        origin: job.origin(),
        report,
        faults,
    };
    let mut answer = Answer::new(Found::new(checked, "states", "a report needs every state"));
    answer.output = output;
    Ok(answer)
}

/// Writes the hints to their file, or gives them if they are for standard output.
fn export(job: &Job, graph: &StateGraph, budget: &Budget) -> Result<Option<String>> {
    let hints = || hints::json(graph, job.origin(), budget);
    let owns_console = job.keys.query.caller.owns_console;
    let path = match job.keys.text(Key::Export) {
        None => return Ok(None),
        Some("-") if owns_console => return hints().map(Some),
        Some("-") => {
            bad_input!("`-` is standard output, which only a single command can use; name a file")
        }
        Some(path) => job.keys.output_path(path)?,
    };
    if owns_console && save::is_standard_output(&path) {
        return hints().map(Some);
    }
    save::write(&path, hints()?.as_bytes()).map(|()| None)
}

impl Reply for Checked {
    fn value(&self) -> Value<'_> {
        Value::Number(self.par.as_ref())
    }

    fn members(&self) -> Members {
        let report = &self.report;
        let pair = |square: &Square| [square.row, square.col].map(|at| (at + self.origin) as i64);
        let spare =
            |(symbol, par): &(String, u128)| json!({ "switch": symbol, "par": *par as u64 });
        vec![
            ("routes", report.routes.to_string().into()),
            ("route", report.route.as_ref().map(Route::to_string).into()),
            (
                "second_route",
                report.second_route.as_ref().map(Route::to_string).into(),
            ),
            ("file", self.file.clone().into()),
            ("title", self.title.clone().into()),
            ("faults", self.faults.clone().into()),
            ("par", report.par.into()),
            ("states", report.states.into()),
            ("traps", report.traps.into()),
            ("untouched", report.untouched.to_string().into()),
            (
                "untouched_squares",
                report.untouched_squares.iter().map(pair).collect(),
            ),
            (
                "spare_switches",
                report.spare_switches.iter().map(spare).collect(),
            ),
        ]
    }

    fn holds(&self) -> bool {
        self.faults.is_empty()
    }

    fn route(&self) -> Option<&Route> {
        self.report.route.as_ref()
    }
}

impl Display for Checked {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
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
            job.ending(problem)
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
            routes::judge(job, problem, Some(&goal.into()), &solution, budget)?,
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
                quoted(symbol)
            ),
        );
    }
    lines.join("\n")
}
