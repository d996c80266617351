//! `table` and `formula`: one question for many values of a variable.

use num_bigint::BigUint;
use piecewalk::{Ask, ErrorKind, Query};
use piecewalk_core::budget::Budget;
use piecewalk_core::engine::count::Routes;
use piecewalk_core::engine::{Span, Unit};
use piecewalk_core::model::axis::Axis;
use piecewalk_core::model::goal::Goal;

use super::case::Case;
use super::expected::json;
use super::trial::{Trial, hold};

const MODULUS: u64 = 1_000_000_007;
/// A formula is compared with the reference up to this value of its variable.
const LAST_TERM: u128 = 12;
/// A recurrence among more states than this is slow to find.
const FEW_STATES: usize = 50;

/// `None` is "no route".
type Entry = Option<BigUint>;

fn compare_table(what: &'static str, query: &Query, expected: Vec<Entry>, trial: &mut Trial) {
    if let Some(answer) = trial.answer(query) {
        let entries = answer.entries().unwrap().iter();
        let entries = entries.map(|entry| Some(entry.as_ref()?.to_u128()?.into()));
        trial.compare(what, entries.collect(), expected);
    }
}

/// A question about `n` moves, with the reference's answer for any `n`.
fn over_moves(ask: Ask, case: &Case, trial: &mut Trial) -> (Query, Box<dyn Fn(u128) -> Entry>) {
    if trial.dice.one_in(3) {
        let case = case.without_goal();
        let query = trial.query(ask, &case).set("of", "reach");
        let reach = move |n| Some(case.reach(Span::Within(n), Unit::Squares).into());
        return (query.set("within", "n"), Box::new(reach));
    }
    let (query, case) = (trial.query(ask, case).set("of", "count"), case.clone());
    let count = move |n| case.count(Routes::Length(n));
    (query.set("length", "n"), Box::new(count))
}

#[test]
fn a_table_over_moves() {
    hold(120, &[("table", 120), ("meeting", 20)], |case, trial| {
        let (query, term) = over_moves(Ask::Table, case, trial);
        let expected = (0..=5).map(term).collect();
        compare_table("table", &query.set("over", "n=0..5"), expected, trial);
        trial.tally("meeting", case.has_moves_that_meet());
    });
}

#[test]
fn a_table_over_goals() {
    hold(70, &[("solve", 50), ("count", 45)], |case, trial| {
        if case.setup.round_trip {
            return;
        }
        let (area, origin) = (case.board.area(), case.origin);
        let [rows, cols] = [area.max.row, area.max.col].map(|last| last + origin);
        let query = trial.query(Ask::Table, case).set("goal", "x,y");
        let query = query.set("over", format!("x={origin}..{rows},y={origin}..{cols}"));
        let query = query.set("invalid", -1);
        let to = |goal| {
            let mut aimed = case.clone();
            aimed.goal = Goal::Square(goal);
            case.board.kind(goal).map(|_| aimed)
        };
        let aimed = Vec::from_iter(area.squares().map(to));
        let cost = |case: &Option<Case>| case.as_ref()?.least_cost().map(BigUint::from);
        let costs = aimed.iter().map(cost).collect();
        compare_table("solve", &query.clone().set("of", "solve"), costs, trial);
        let count = |case: &Option<Case>| match case {
            Some(case) => case.count(Routes::Shortest).map(Some),
            None => Some(None),
        };
        if let Some(counts) = aimed.iter().map(count).collect() {
            let query = query.set("of", "count").set("shortest", true);
            compare_table("count", &query, counts, trial);
        }
    });
}

/// One compiled piece serves sides on which its moves meet, and sides on which they cannot.
#[test]
fn a_table_over_sizes() {
    hold(200, &[("table", 50), ("meeting", 10)], |case, trial| {
        if !case.has_key("board") {
            return;
        }
        let ([rows, cols], area) = (case.board.axes(), case.board.area());
        let grown = |more| {
            let length = area.rows() + more;
            let rows = match rows.wraps() {
                true => Axis::Wrapped { length },
                false => Axis::sized(length),
            };
            let mut grown = case.clone();
            grown.board = grown.board.with_axes([rows, cols]);
            grown
        };
        let grown = Vec::from_iter((0..=3).map(grown));
        let has_start = |case: &Case| !case.reference(&Budget::default()).starts.is_empty();
        if !grown.iter().all(has_start) {
            return;
        }
        let query = trial.query(Ask::Table, case).set("of", "count");
        let query = query.board(&format!("n+{}x{}", area.rows(), area.cols()));
        let query = query.set("length", 4).set("over", "n=0..3");
        let counts = grown.iter().map(|case| case.count(Routes::Length(4)));
        compare_table("table", &query, counts.collect(), trial);
        trial.tally("meeting", case.has_moves_that_meet());
    });
}

#[test]
fn a_proved_formula_gives_every_term() {
    hold(60, &[("proved", 30), ("meeting", 4)], |case, trial| {
        if case.states() > FEW_STATES {
            return;
        }
        let (query, term) = over_moves(Ask::Formula, case, trial);
        let query = query.set("engine", "auto").set("emit", "tests");
        let formula = match trial.run(&query.set("modulus", MODULUS)) {
            Ok(answer) => json(&answer),
            Err(error) if error.kind() == ErrorKind::Limit => return,
            Err(error) => return trial.refused(&error),
        };
        if formula["status"] != "proved" {
            return;
        }
        let mut terms = 0;
        for line in formula["code"].as_str().unwrap().lines() {
            let (n, value) = line.split_once(' ').unwrap();
            if let Ok(n @ ..=LAST_TERM) = n.parse() {
                let expected = term(n).map(|term| term % MODULUS);
                trial.compare("term", (n, value.parse().ok()), (n, expected));
                terms += 1;
            }
        }
        trial.tally("proved", terms > 3);
        trial.tally("meeting", terms > 3 && case.has_moves_that_meet());
    });
}
