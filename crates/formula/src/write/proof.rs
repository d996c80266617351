//! A Python program that proves a field again from the moves, and holds a formula in `n` to it.

use piecewalk_core::budget::Budget;
use piecewalk_core::engine::Unit;
use piecewalk_core::error::{Cause, Error, Result, over_limit};
use piecewalk_core::math::affine::Affine;
use piecewalk_core::math::square::Rect;

use crate::derive::{self, law};
use crate::program::Expr;
use crate::sequence::formula::{Formula, InField, Law};
use crate::template::{Asked, Template};
use crate::write::Language;

/// The most squares that the program counts.
const MOST_SQUARES: u128 = 1 << 22;

pub fn program(formula: &Formula, budget: &Budget) -> Result<String> {
    let (Some(in_field), Law::Quasi(_)) = (&formula.in_field, &formula.law) else {
        return Err(no_proof());
    };
    let (field, reading) = match &in_field.template.asked {
        Asked::LeastCost => along_line(in_field, budget)?,
        Asked::ReachWithin(Unit::Squares, cost) => counted(in_field, cost, "<=", budget)?,
        Asked::ReachAtDistance(Unit::Squares, cost) => counted(in_field, cost, "==", budget)?,
        _ => return Err(no_proof()),
    };
    let (program, _) = law::program(formula, Language::Python, None, budget)?;
    let function = program
        .code(Language::Python)?
        .replacen("def f(", "def formula(", 1);
    let field = field.trim_end();
    let first = formula.first;
    let last = in_field.fixed_by;
    let gaps = Vec::from_iter(formula.gaps());
    Ok(format!(
        r#"{field}


# The formula in n. The rays bound its period and its degree, so the terms below fix it.
{function}


{reading}


for n in range({first}, {last} + 1):
    require(n in {gaps:?} or formula(n) == term(n), f"formula({{n}}) should be {{term(n)}}")
print("the formula in n agrees with them from n = {first} to n = {last}")"#
    ))
}

fn no_proof() -> Error {
    Error::new(
        Cause::NoMethod,
        "`emit proof` is for the fewest moves, or the squares within some moves, where those are \
         proved on an endless board; `emit tests` gives cases to check this formula with",
    )
}

/// The program that proves the field, and a function `term(n)` that reads it along the line.
fn along_line(in_field: &InField, budget: &Budget) -> Result<(String, String)> {
    let plane = derive::piecewise(&in_field.template, budget)?;
    let way = Vec::from_iter(plane.arguments.iter().map(in_n)).join(", ");
    let reading = format!("def term(n):\n    return f({way})");
    Ok((plane.proof.ok_or_else(no_proof)?, reading))
}

/// The same, with a function that counts the squares whose cost stands in a relation to `cost`.
fn counted(
    in_field: &InField,
    cost: &Affine,
    relation: &str,
    budget: &Budget,
) -> Result<(String, String)> {
    const SQUARE: [char; 2] = ['r', 'c'];
    let problem = &in_field.template.sample;
    let highest = cost.at(&[(in_field.template.variables[0], in_field.fixed_by)]);
    let highest = highest.map_or(u128::MAX, i128::unsigned_abs);
    let window = problem.window(problem.moves_within(highest));
    if window.area() > MOST_SQUARES {
        over_limit!("the proof of this formula would count too many squares; use `--emit tests`");
    }
    let Rect { min, max } = window.shifted(-problem.start().square());
    let to_any_square = Template {
        variables: SQUARE.to_vec(),
        asked: Asked::LeastCost,
        goal: Some(SQUARE.map(Affine::variable)),
        ..in_field.template.clone()
    };
    let plane = derive::piecewise(&to_any_square, budget)?;
    let rows = format!("range({}, {})", min.row, max.row + 1);
    let cols = format!("range({}, {})", min.col, max.col + 1);
    let cost = in_n(cost);
    let reading = format!(
        "# How many squares have each cost. No route that matters leaves this window.
SQUARES = {{}}
for square in ((r, c) for r in {rows} for c in {cols}):
    if inside(square, BOARD):
        least = f(*square)
        SQUARES[least] = SQUARES.get(least, 0) + 1


def term(n):
    return sum(count for least, count in SQUARES.items() if 0 <= least {relation} {cost})"
    );
    Ok((plane.proof.ok_or_else(no_proof)?, reading))
}

fn in_n(number: &Affine) -> String {
    let slope = number.terms().first().map_or(0, |&(_, slope)| slope);
    (Expr::variable('n') * slope + number.constant).to_string()
}
