//! What `emit` gives for a formula in one variable.

mod cases;
mod dialect;
mod modular;
mod proof;
mod quasi;
mod recurrence;

use piecewalk_core::budget::Budget;
use piecewalk_core::error::Result;
use piecewalk_core::math::square::MAX_TYPED;

use self::dialect::Function;
use super::formula::{Evidence, Formula, Law};
use crate::many::Language;
use crate::many::program::heading;

/// A function `f(n)`, or lines of test data.
pub fn code(
    formula: &Formula,
    language: Language,
    modulus: Option<u64>,
    budget: &Budget,
) -> Result<String> {
    let function = match (language, &formula.law, modulus) {
        (Language::Proof, ..) => return proof::program(formula, budget),
        (Language::Tests, ..) => return cases::lines(formula, modulus, budget),
        (_, _, Some(modulus)) => modular::function(formula, language, modulus, budget)?,
        (_, Law::Quasi(law), None) => quasi::function(formula, law, language)?,
        (_, Law::Recurrence(law), None) => recurrence::function(formula, law, language, budget)?,
    };
    let notes = notes(formula, &function, modulus);
    Ok(format!(
        "{}\n{}",
        heading(language, &notes).trim_end(),
        function.source
    ))
}

/// The first line: the range in which the code computes the formula, and whether that is a conjecture.
fn headline(formula: &Formula, function: &Function) -> String {
    let first = formula.first;
    let range = match function.last {
        None => format!("every n >= {first}"),
        Some(MAX_TYPED) => format!("{first} <= n <= 10^18"),
        Some(last) => format!("{first} <= n <= {last}"),
    };
    match (&formula.evidence, function.last) {
        (Evidence::Conjectured(_), _) => format!("A conjecture, which this computes for {range}."),
        (Evidence::Proved(_), None) => format!("Exact integer arithmetic for {range}."),
        (Evidence::Proved(_), Some(_)) => format!("Safe for {range}."),
    }
}

fn notes(formula: &Formula, function: &Function, modulus: Option<u64>) -> Vec<String> {
    let mut notes = vec![headline(formula, function)];
    notes.extend(modulus.map(|modulus| format!("It answers modulo {modulus}.")));
    let lacks_class = matches!(&formula.law, Law::Quasi(quasi) if quasi.classes.contains(&None));
    if lacks_class || formula.exceptions().any(|(_, value)| value.is_none()) {
        notes.push("-1 means no route.".into());
    }
    let gaps: Vec<String> = formula.gaps().map(|n| n.to_string()).collect();
    if !gaps.is_empty() {
        let gaps = gaps.join(", ");
        notes.push(format!("The question has no meaning at n = {gaps}."));
    }
    notes.push(match &formula.evidence {
        Evidence::Proved(reason) => format!("Proved: {reason}."),
        Evidence::Conjectured(tested) => format!("Not proved, and checked only at {tested}."),
    });
    notes
}
