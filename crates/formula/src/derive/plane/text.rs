//! The rule for people. Lists that are too long to read are left to the code.

use piecewalk_core::math::affine::Point;
use piecewalk_core::math::square::Square;

use super::exceptions::{Exceptions, HalfLine};
use super::law::{Linear, SectorLaw, product};
use super::rule::PlaneRule;
use super::sectors::SectorCase;
use crate::program::{Cond, Expr};

/// The most characters for the exceptions, and for the laws.
const LONGEST_PART: usize = 2000;
const NO_ROUTE: &str = "none";
const LETTERS: &str = "abcdpqrsuvwghij";

pub fn text(rule: &PlaneRule, way: &Point, variables: &[char]) -> String {
    let mut unused = LETTERS.chars().filter(|letter| !variables.contains(letter));
    let mut names = Vec::new();
    let images = rule.domain.image_of([(&way[0]).into(), (&way[1]).into()]);
    let at = images.map(|image| {
        if image.to_string().len() == 1 {
            return image;
        }
        let name = unused
            .next()
            .map_or(format!("z{}", names.len()), String::from);
        names.push(format!("{name} = {image}"));
        Expr::variable(name)
    });
    let counter = if variables.contains(&'k') { "k0" } else { "k" };

    let variables: Vec<String> = variables.iter().map(char::to_string).collect();
    let head = format!("f({})", variables.join(", "));
    let mut lines = exceptions(&rule.exceptions, &at, counter);
    lines.extend(laws(&rule.cases, &at));
    match &mut lines[..] {
        [only] => *only = format!("{head} = {only}"),
        _ => lines.insert(0, format!("{head} is the first of these that applies:")),
    }
    if !names.is_empty() {
        lines.push(format!("where {}", names.join(" and ")));
    }
    let mut text = lines.join("\n  ");
    if text.contains('[') {
        text.push_str("\nLists count from 0, and % is never negative.");
    }
    text
}

fn length(lines: &[String]) -> usize {
    lines.iter().map(String::len).sum()
}

fn exceptions(exceptions: &Exceptions, at: &[Expr; 2], counter: &str) -> Vec<String> {
    let pair = format!("({}, {})", at[0], at[1]);
    let written = |square: Square| format!("({}, {})", square.row, square.col);
    let mut by_cost: Vec<(Option<i128>, Square)> = exceptions
        .squares
        .iter()
        .map(|(&square, &cost)| (cost, square))
        .collect();
    by_cost.sort_unstable();
    let mut lines = Vec::new();
    for group in by_cost.chunk_by(|a, b| a.0 == b.0) {
        let cost = group[0].0.map_or(NO_ROUTE.into(), |cost| cost.to_string());
        let squares: Vec<String> = group.iter().map(|&(_, square)| written(square)).collect();
        lines.push(format!("{cost} if {pair} = {}", squares.join(" or ")));
    }
    for &HalfLine { step, base, cost } in &exceptions.lines {
        let linear = |first: i128, each: i128| Expr::variable(counter) * each + first;
        let cost = cost.map_or(NO_ROUTE.into(), |(value, gain)| {
            linear(value, gain).to_string()
        });
        let square = format!(
            "({}, {})",
            linear(base.row, step.row),
            linear(base.col, step.col)
        );
        lines.push(format!(
            "{cost} if {pair} = {square} for a whole {counter} >= 0"
        ));
    }
    if length(&lines) <= LONGEST_PART {
        return lines;
    }
    let furthest = exceptions.squares.keys().map(|square| square.size()).max();
    let squares = furthest.map(|furthest| {
        let count = exceptions.squares.len();
        format!("what the code lists for {count} squares {pair}, none further out than {furthest}")
    });
    let count = exceptions.lines.len();
    let half_lines = (count > 0).then(|| format!("what the code lists for {count} half-lines"));
    squares.into_iter().chain(half_lines).collect()
}

fn laws(cases: &[SectorCase], at: &[Expr; 2]) -> Vec<String> {
    let written = |value: fn(&SectorLaw, &[Expr; 2]) -> String| {
        let line = |case: &SectorCase| {
            let condition = Cond::all(case.tests.iter().map(|test| test.test(at)));
            match condition.fixed() {
                Some(true) => value(&case.law, at),
                _ => format!("{} if {condition}", value(&case.law, at)),
            }
        };
        cases.iter().map(line).collect::<Vec<String>>()
    };
    let mut forms = [in_full, in_outline].into_iter().map(written);
    let fitting = forms.find(|lines| length(lines) <= LONGEST_PART);
    fitting.unwrap_or_else(|| vec![format!("one of {} laws that the code lists", cases.len())])
}

fn divided(sum: String, law: &SectorLaw) -> String {
    match law.divisor {
        1 => sum,
        divisor if sum.contains(' ') => format!("({sum})/{divisor}"),
        divisor => format!("{sum}/{divisor}"),
    }
}

fn in_full(law: &SectorLaw, at: &[Expr; 2]) -> String {
    let whole = |linear: &Linear| (product(linear.slope, at) + linear.constant).to_string();
    let list = |entry: &dyn Fn(&Linear) -> String| {
        let entries = law
            .scaled
            .classes()
            .map(|class| class.map_or(NO_ROUTE.into(), entry));
        format!(
            "[{}][{}]",
            entries.collect::<Vec<_>>().join(", "),
            law.class_expr(at)
        )
    };
    match (
        &Vec::from_iter(law.scaled.classes())[..],
        law.common_slope(),
    ) {
        ([None], _) => NO_ROUTE.into(),
        ([Some(only)], _) => divided(whole(only), law),
        (_, Some(slope)) => {
            let constants = list(&|linear| linear.constant.to_string());
            divided(format!("{} + {constants}", product(slope, at)), law)
        }
        (_, None) => divided(list(&whole), law),
    }
}

fn in_outline(law: &SectorLaw, at: &[Expr; 2]) -> String {
    let listed = format!("T[{}]", law.class_expr(at));
    match law.common_slope() {
        _ if law.scaled.period() == 1 => in_full(law, at),
        Some(slope) => {
            let sum = divided(format!("{} + {listed}", product(slope, at)), law);
            format!("{sum}, with a list T in the code,")
        }
        None => format!("{listed}, with a list T of linear costs in the code,"),
    }
}
